import { meanEach } from './statistics.ts';
import { mean, type Vector, zeros } from './vectors.ts';

const CAPACITY = 2 ** 15;
const MOST_ROWS = 256;
/** The tiles at a block's edge overhang it by up to this many columns, whose sums nobody reads. */
const OVERHANG = 2;

export interface Centring {
  /** May change rows, `stride` apart and up to `end`, just before they are multiplied. */
  centre(rows: Float64Array, stride: number, end: number): void;
}

/**
 * A streaming Gram matrix, XᵀX. A caller writes each row into `block`, from `offset`, and then calls `commit`. Rows are
 * multiplied a block at a time, in tiles of six sums, which fit in the processor's registers.
 */
export class Moments {
  readonly block: Float64Array;
  offset = 0;
  private readonly sums: Float64Array;
  /** Where the last row of a full block ends. */
  private readonly end: number;
  private flushed = 0;

  constructor(
    private readonly width: number,
    private readonly centring?: Centring,
  ) {
    this.end = Math.min(MOST_ROWS, Math.floor(CAPACITY / width)) * width;
    this.block = new Float64Array(this.end + OVERHANG);
    this.sums = new Float64Array((width + OVERHANG) ** 2);
  }

  get count(): number {
    return (this.flushed + this.offset) / this.width;
  }

  commit(): void {
    this.offset += this.width;
    if (this.offset === this.end) this.flush();
  }

  /** The symmetric matrix of mean products. */
  means(): number[][] {
    this.flush();
    const { sums, width, count } = this;
    const indices = zeros(width).map((_, index) => index);
    return indices.map((i) => indices.map((j) => sums[Math.min(i, j) * (width + OVERHANG) + Math.max(i, j)] / count));
  }

  private flush(): void {
    const { block, width, offset } = this;
    this.centring?.centre(block, width, offset);
    for (let i = 0; i < width; i += 3) {
      addTriangle(block, this.sums, width, offset, i);
      for (let j = i + 3; j < width; j += 2) addRectangle(block, this.sums, width, offset, i, j);
    }
    this.flushed += offset;
    this.offset = 0;
  }
}

/** The means and the covariance matrix of the columns of `rows`, and of one more column, `last`. */
export function covarianceOf(rows: readonly Vector[], last: Vector): { centre: Vector; covariance: Vector[] } {
  const centre = [...meanEach(rows), mean(last)];
  const width = centre.length - 1;
  const moments = new Moments(centre.length);
  rows.forEach((row, index) => {
    const { block, offset } = moments;
    for (let at = 0; at < width; at++) block[offset + at] = row[at] - centre[at];
    block[offset + width] = last[index] - centre[width];
    moments.commit();
  });
  return { centre, covariance: moments.means() };
}

/** The products of three columns, from `i`, with each other. */
function addTriangle(block: Float64Array, sums: Float64Array, width: number, end: number, i: number): void {
  let sum00 = 0;
  let sum01 = 0;
  let sum02 = 0;
  let sum11 = 0;
  let sum12 = 0;
  let sum22 = 0;
  for (let a = i; a < end; a += width) {
    const a0 = block[a];
    const a1 = block[a + 1];
    const a2 = block[a + 2];
    sum00 += a0 * a0;
    sum01 += a0 * a1;
    sum02 += a0 * a2;
    sum11 += a1 * a1;
    sum12 += a1 * a2;
    sum22 += a2 * a2;
  }
  const pitch = width + OVERHANG;
  const corner = i * pitch + i;
  sums[corner] += sum00;
  sums[corner + 1] += sum01;
  sums[corner + 2] += sum02;
  sums[corner + pitch + 1] += sum11;
  sums[corner + pitch + 2] += sum12;
  sums[corner + 2 * pitch + 2] += sum22;
}

/** The products of three columns, from `i`, with two, from `j`. */
function addRectangle(block: Float64Array, sums: Float64Array, width: number, end: number, i: number, j: number): void {
  let sum00 = 0;
  let sum01 = 0;
  let sum10 = 0;
  let sum11 = 0;
  let sum20 = 0;
  let sum21 = 0;
  for (let a = i, b = j; a < end; a += width, b += width) {
    const a0 = block[a];
    const a1 = block[a + 1];
    const a2 = block[a + 2];
    const b0 = block[b];
    const b1 = block[b + 1];
    sum00 += a0 * b0;
    sum01 += a0 * b1;
    sum10 += a1 * b0;
    sum11 += a1 * b1;
    sum20 += a2 * b0;
    sum21 += a2 * b1;
  }
  const pitch = width + OVERHANG;
  const corner = i * pitch + j;
  sums[corner] += sum00;
  sums[corner + 1] += sum01;
  sums[corner + pitch] += sum10;
  sums[corner + pitch + 1] += sum11;
  sums[corner + 2 * pitch] += sum20;
  sums[corner + 2 * pitch + 1] += sum21;
}
