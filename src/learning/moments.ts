import { EigenvalueDecomposition } from 'ml-matrix';
import { addScaled, dot, type Vector, zeros } from './vectors.ts';

const BLOCK_ROWS = 64;

/**
 * Sums of products of the entries of many rows. A caller writes each row into `block`, from `offset`, and then calls
 * `commit`. Rows are multiplied a block at a time, so that sums stay in registers.
 */
export class Moments {
  readonly block: Float64Array;
  offset = 0;
  private readonly sums: Float64Array;
  /** Padded to an even number, for tiles of two by two. */
  private readonly stride: number;

  constructor(private readonly width: number) {
    this.stride = width + (width % 2);
    this.block = new Float64Array(BLOCK_ROWS * this.stride);
    this.sums = new Float64Array(this.stride * this.stride);
  }

  commit(): void {
    this.offset += this.stride;
    if (this.offset === this.block.length) this.flush();
  }

  /** The symmetric matrix of sums, each divided by `count`. */
  means(count: number): number[][] {
    this.flush();
    const { sums, stride } = this;
    const indices = zeros(this.width).map((_, index) => index);
    return indices.map((i) => indices.map((j) => sums[Math.min(i, j) * stride + Math.max(i, j)] / count));
  }

  private flush(): void {
    const { block, sums, stride, offset } = this;
    for (let i = 0; i < stride; i += 2) {
      for (let j = i; j < stride; j += 2) {
        let topLeft = 0;
        let topRight = 0;
        let bottomLeft = 0;
        let bottomRight = 0;
        for (let row = 0; row < offset; row += stride) {
          const top = block[row + i];
          const bottom = block[row + i + 1];
          const left = block[row + j];
          const right = block[row + j + 1];
          topLeft += top * left;
          topRight += top * right;
          bottomLeft += bottom * left;
          bottomRight += bottom * right;
        }
        sums[i * stride + j] += topLeft;
        sums[i * stride + j + 1] += topRight;
        sums[(i + 1) * stride + j] += bottomLeft;
        sums[(i + 1) * stride + j + 1] += bottomRight;
      }
    }
    this.offset = 0;
  }
}

/** Directions with less than this share of the largest eigenvalue are rounding error. */
const NEGLIGIBLE = 1e-13;

/**
 * Solves `matrix` × x = `target` for a positive semi-definite matrix. If many x do, as with a repeated feature, it
 * gives the shortest once each unknown is scaled to unit size: the limit of ever weaker ridge.
 */
export function solveSemidefinite(matrix: readonly Vector[], target: Vector): number[] {
  const units = matrix.map((row, index) => (row[index] > 0 ? 1 / Math.sqrt(row[index]) : 0));
  const scaled = matrix.map((row, i) => row.map((entry, j) => entry * units[i] * units[j]));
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
