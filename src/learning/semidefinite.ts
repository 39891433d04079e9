import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { addScaled, dot, type Vector, zeros } from './vectors.ts';

/** Directions with less than this share of the largest eigenvalue are rounding error. */
const NEGLIGIBLE = 1e-13;
/** With every pivot above this, no unknown is nearly a combination of those before it. */
const SAFE_PIVOT = 0.01;

/**
 * Solves `matrix` × x = `target` for a positive semi-definite matrix. If many x do, as with a repeated feature, it
 * gives the shortest once each unknown is scaled to unit size: the limit of ever weaker ridge.
 */
export function solveSemidefinite(matrix: readonly Vector[], target: Vector): number[] {
  const units = matrix.map((row, index) => (row[index] > 0 ? 1 / Math.sqrt(row[index]) : 0));
  // The order of the factors keeps the matrix exactly symmetric.
  const scaled = new Matrix(
    matrix.map((row, i) => row.map((entry, j) => entry * units[Math.min(i, j)] * units[Math.max(i, j)])),
  );
  const scaledTarget = target.map((entry, index) => entry * units[index]);
  const solution = onlySolution(scaled, scaledTarget) ?? shortestSolution(scaled, scaledTarget);
  return solution.map((value, index) => value * units[index]);
}

/** Far cheaper than eigenvectors. Undefined unless the matrix is clearly regular. */
function onlySolution(matrix: Matrix, target: number[]): number[] | undefined {
  if (!matrix.isSymmetric()) return undefined;
  const factors = new CholeskyDecomposition(matrix);
  const isSafe = factors.lowerTriangularMatrix.diag().every((pivot) => pivot > SAFE_PIVOT);
  return isSafe ? factors.solve(Matrix.columnVector(target)).getColumn(0) : undefined;
}

function shortestSolution(matrix: Matrix, target: Vector): number[] {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  const floor = NEGLIGIBLE * Math.max(...realEigenvalues);
  let solution = zeros(target.length);
  realEigenvalues.forEach((eigenvalue, index) => {
    const direction = eigenvectorMatrix.getColumn(index);
    if (eigenvalue > floor) solution = addScaled(solution, direction, dot(direction, target) / eigenvalue);
  });
  return solution;
}
