import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { addScaled, dot, type Vector, zeros } from './vectors.ts';

/** Directions with less than this share of the largest eigenvalue are rounding error. */
const NEGLIGIBLE = 1e-13;
/** While each pivot exceeds this share of its diagonal entry, no column is nearly collinear with earlier ones. */
const SAFE_SHARE = 1e-4;

/**
 * Solves `matrix` × x = `target` for a positive semi-definite matrix. If many x do, as with a repeated feature, it
 * gives the shortest once each unknown is scaled to unit size: the limit of ever weaker ridge.
 */
export const solveSemidefinite = (matrix: readonly Vector[], target: Vector): number[] =>
  onlySolution(matrix, target) ?? shortestSolution(matrix, target);

/**
 * By Cholesky's method, or undefined unless the matrix is clearly regular. It runs every round, and at our sizes
 * ml-matrix's accessors and checks cost more than the arithmetic.
 */
function onlySolution(matrix: readonly Vector[], target: Vector): number[] | undefined {
  const size = target.length;
  // As one more row, the target undergoes forward substitution while the rest is factored.
  const rows = [...matrix, target].map((row) => row.slice());
  for (let j = 0; j < size; j++) {
    const pivotRow = rows[j];
    for (let i = j; i <= size; i++) {
      const row = rows[i];
      let rest = row[j];
      for (let k = 0; k < j; k++) rest -= row[k] * pivotRow[k];
      if (i === j && !(rest > SAFE_SHARE * row[j])) return undefined;
      row[j] = i === j ? Math.sqrt(rest) : rest / pivotRow[j];
    }
  }
  const solution = rows[size];
  for (let i = size - 1; i >= 0; i--) {
    for (let k = i + 1; k < size; k++) solution[i] -= rows[k][i] * solution[k];
    solution[i] /= rows[i][i];
  }
  return solution;
}

function shortestSolution(matrix: readonly Vector[], target: Vector): number[] {
  const units = matrix.map((row, index) => (row[index] > 0 ? 1 / Math.sqrt(row[index]) : 0));
  // The order of the factors keeps the matrix exactly symmetric.
  const scaled = new Matrix(
    matrix.map((row, i) => row.map((entry, j) => entry * units[Math.min(i, j)] * units[Math.max(i, j)])),
  );
  const scaledTarget = target.map((entry, index) => entry * units[index]);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(scaled, { assumeSymmetric: true });
  const floor = NEGLIGIBLE * Math.max(...realEigenvalues);
  let solution = zeros(target.length);
  realEigenvalues.forEach((eigenvalue, index) => {
    const direction = eigenvectorMatrix.getColumn(index);
    if (eigenvalue > floor) solution = addScaled(solution, direction, dot(direction, scaledTarget) / eigenvalue);
  });
  return solution.map((value, index) => value * units[index]);
}
