import { zeros } from './vectors.ts';

/** The block being multiplied. V8 reads it faster here than from an object. */
const factors = new Float64Array(2 ** 15);
const MOST_ROWS = 64;
/** Three by three sums, with their six factors, just fit in sixteen registers. */
const TILE = 3;

/**
 * Sums of products of the entries of many rows. A caller writes each row into `block`, from `offset`, and then calls
 * `commit`. Rows are multiplied a block at a time, so that sums stay in registers.
 */
export class Moments {
  readonly block: Float64Array;
  offset = 0;
  private readonly sums: Float64Array;
  /** Padded to a whole number of tiles. */
  private readonly stride: number;
  /** The length of `block`, which costs less to read from here. */
  private readonly end: number;
  private flushed = 0;

  /** `adjust` may change rows, `stride` apart, just before they are multiplied. */
  constructor(
    private readonly width: number,
    private readonly adjust?: (rows: Float64Array, stride: number) => void,
  ) {
    this.stride = TILE * Math.ceil(width / TILE);
    this.end = Math.min(MOST_ROWS, Math.floor(factors.length / this.stride)) * this.stride;
    this.block = new Float64Array(this.end);
    this.sums = new Float64Array(this.stride * this.stride);
  }

  get count(): number {
    return this.flushed + this.offset / this.stride;
  }

  commit(): void {
    this.offset += this.stride;
    if (this.offset === this.end) this.flush();
  }

  /** The symmetric matrix of mean products. */
  means(): number[][] {
    this.flush();
    const { sums, stride, count } = this;
    const indices = zeros(this.width).map((_, index) => index);
    return indices.map((i) => indices.map((j) => sums[Math.min(i, j) * stride + Math.max(i, j)] / count));
  }

  private flush(): void {
    const { stride } = this;
    const rows = this.block.subarray(0, this.offset);
    this.adjust?.(rows, stride);
    factors.set(rows);
    for (let i = 0; i < stride; i += TILE) {
      this.addDiagonalTile(i);
      for (let j = i + TILE; j < stride; j += TILE) this.addTile(i, j);
    }
    this.flushed = this.count;
    this.offset = 0;
  }

  private addTile(i: number, j: number): void {
    const { sums, stride, offset } = this;
    let sum00 = 0;
    let sum01 = 0;
    let sum02 = 0;
    let sum10 = 0;
    let sum11 = 0;
    let sum12 = 0;
    let sum20 = 0;
    let sum21 = 0;
    let sum22 = 0;
    for (let a = i, b = j; a < offset; a = (a + stride) | 0, b = (b + stride) | 0) {
      const a0 = factors[a];
      const a1 = factors[(a + 1) | 0];
      const a2 = factors[(a + 2) | 0];
      const b0 = factors[b];
      const b1 = factors[(b + 1) | 0];
      const b2 = factors[(b + 2) | 0];
      sum00 += a0 * b0;
      sum01 += a0 * b1;
      sum02 += a0 * b2;
      sum10 += a1 * b0;
      sum11 += a1 * b1;
      sum12 += a1 * b2;
      sum20 += a2 * b0;
      sum21 += a2 * b1;
      sum22 += a2 * b2;
    }
    addThree(sums, i * stride + j, sum00, sum01, sum02);
    addThree(sums, (i + 1) * stride + j, sum10, sum11, sum12);
    addThree(sums, (i + 2) * stride + j, sum20, sum21, sum22);
  }

  private addDiagonalTile(i: number): void {
    const { sums, stride, offset } = this;
    let sum00 = 0;
    let sum01 = 0;
    let sum02 = 0;
    let sum11 = 0;
    let sum12 = 0;
    let sum22 = 0;
    for (let at = i; at < offset; at = (at + stride) | 0) {
      const a0 = factors[at];
      const a1 = factors[(at + 1) | 0];
      const a2 = factors[(at + 2) | 0];
      sum00 += a0 * a0;
      sum01 += a0 * a1;
      sum02 += a0 * a2;
      sum11 += a1 * a1;
      sum12 += a1 * a2;
      sum22 += a2 * a2;
    }
    addThree(sums, i * stride + i, sum00, sum01, sum02);
    addThree(sums, (i + 1) * stride + i, 0, sum11, sum12);
    addThree(sums, (i + 2) * stride + i, 0, 0, sum22);
  }
}

function addThree(sums: Float64Array, at: number, first: number, second: number, third: number): void {
  sums[at] += first;
  sums[at + 1] += second;
  sums[at + 2] += third;
}
