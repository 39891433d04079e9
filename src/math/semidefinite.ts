import { symmetricEigen } from './matrices.ts';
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
 * The lower triangle of the result is Cholesky's factor, and any further rows undergo forward substitution. A column
 * whose pivot is at most `leastShare` of its diagonal entry is left 0, which ml-matrix's version cannot do.
 */
function cholesky(matrix: readonly Vector[], leastShare: number): number[][] {
  const rows = matrix.map((row) => row.slice());
  for (let j = 0; j < rows[0].length; j++) {
    const pivotRow = rows[j];
    for (let i = j; i < rows.length; i++) {
      const row = rows[i];
      let rest = row[j];
      for (let k = 0; k < j; k++) rest -= row[k] * pivotRow[k];
      if (i === j) row[j] = rest > leastShare * row[j] ? Math.sqrt(rest) : 0;
      else row[j] = pivotRow[j] && rest / pivotRow[j];
    }
  }
  return rows;
}

/** Undefined unless the matrix is clearly regular. */
function onlySolution(matrix: readonly Vector[], target: Vector): number[] | undefined {
  const size = target.length;
  const rows = cholesky([...matrix, target], SAFE_SHARE);
  if (target.some((_, index) => rows[index][index] === 0)) return undefined;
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
  const scaled = matrix.map((row, i) => row.map((entry, j) => entry * units[Math.min(i, j)] * units[Math.max(i, j)]));
  const scaledTarget = target.map((entry, index) => entry * units[index]);
  const { realEigenvalues, eigenvectorMatrix } = symmetricEigen(scaled);
  const floor = NEGLIGIBLE * Math.max(...realEigenvalues);
  let solution = zeros(target.length);
  realEigenvalues.forEach((eigenvalue, index) => {
    const direction = eigenvectorMatrix.getColumn(index);
    if (eigenvalue > floor) solution = addScaled(solution, direction, dot(direction, scaledTarget) / eigenvalue);
  });
  return solution.map((value, index) => value * units[index]);
}

/** The fewest points with this mean and covariance: a regular simplex (Helmert's contrasts) times Cholesky's factor. */
export function sigmaPoints(centre: Vector, covariance: readonly Vector[]): Vector[] {
  const factor = cholesky(covariance, NEGLIGIBLE).map((row, index) => row.slice(0, index + 1));
  const count = centre.length + 1;
  const lengths = centre.map((_, axis) => Math.sqrt(count / ((axis + 1) * (axis + 2))));
  return Array.from({ length: count }, (_, point) => {
    const corner = lengths.map((length, axis) => (point > axis + 1 ? 0 : point > axis ? -point * length : length));
    return centre.map((value, index) => value + dot(factor[index], corner));
  });
}
