import { EigenvalueDecomposition, Matrix, SingularValueDecomposition } from 'ml-matrix';
import { addScaled, dot, type Vector, zeros } from './vectors.ts';

type Rows = readonly Vector[];

const toMatrix = (rows: Rows) => new Matrix(rows.map((row) => [...row]));

export const multiply = (rows: Rows, vector: Vector): number[] => rows.map((row) => dot(row, vector));

export const pseudoInverse = (rows: Rows): Rows => new SingularValueDecomposition(toMatrix(rows)).inverse().to2DArray();

export const symmetricEigen = (rows: Rows) => new EigenvalueDecomposition(toMatrix(rows), { assumeSymmetric: true });

export function eigenvalues(rows: Rows): { real: number; imaginary: number }[] {
  const { realEigenvalues, imaginaryEigenvalues } = new EigenvalueDecomposition(toMatrix(rows));
  return realEigenvalues.map((real, index) => ({ real, imaginary: imaginaryEigenvalues[index] }));
}

export const spectralRadius = (rows: Rows): number =>
  Math.max(...eigenvalues(rows).map(({ real, imaginary }) => Math.hypot(real, imaginary)));

/** The sum of the rows, each times its weight. */
export function combine(rows: Rows, weights: Vector): number[] {
  const total = zeros(rows[0].length);
  rows.forEach((row, index) => {
    for (let at = 0; at < total.length; at++) total[at] += weights[index] * row[at];
  });
  return total;
}

/** What is left of `vector` at right angles to an orthonormal basis, and how much of each basis vector was removed. */
export function orthogonalize(vector: Vector, basis: Rows): { rest: Vector; parts: Vector } {
  const parts = multiply(basis, vector);
  return { rest: basis.length > 0 ? addScaled(vector, combine(basis, parts), -1) : vector, parts };
}

/**
 * The inverse of a Hessian whose eigenvalues are replaced by their absolute values, and raised to at least `least`, so
 * that Newton's step is a descent direction.
 */
export function downhillInverse(hessian: Rows, least: number): Rows {
  const { realEigenvalues, eigenvectorMatrix } = symmetricEigen(hessian);
  const reciprocals = Matrix.diag(realEigenvalues.map((curvature) => 1 / Math.max(Math.abs(curvature), least)));
  return eigenvectorMatrix.mmul(reciprocals).mmul(eigenvectorMatrix.transpose()).to2DArray();
}

/** A basis of the approximate null space, by SVD. The matrix must have no more columns than rows. */
export function nullDirections(rows: Rows): Vector[] {
  const { diagonal, rightSingularVectors } = new SingularValueDecomposition(toMatrix(rows));
  return diagonal.flatMap((gain, index) => (gain <= diagonal[0] / 100 ? [rightSingularVectors.getColumn(index)] : []));
}

/** The unit eigenvector of a symmetric matrix's least eigenvalue. */
export function leastEigenvector(rows: Rows): Vector {
  const { realEigenvalues, eigenvectorMatrix } = symmetricEigen(rows);
  return eigenvectorMatrix.getColumn(realEigenvalues.indexOf(Math.min(...realEigenvalues)));
}

/** The right singular vectors, each with its singular value, the largest first. */
export function principalAxes(rows: Rows): { axis: Vector; size: number }[] {
  const { diagonal, rightSingularVectors } = new SingularValueDecomposition(toMatrix(rows), { autoTranspose: true });
  return diagonal
    .slice(0, Math.min(rows.length, rows[0].length))
    .map((size, index) => ({ axis: rightSingularVectors.getColumn(index), size }));
}
