import type { Model } from '../model.ts';

/** Examples side by side in one array: for each, `dimension` entries and then its label. Entries start as 1. */
export class Rows {
  numbers: Float64Array;
  count = 0;
  readonly stride: number;

  constructor(dimension: number, expectedCount: number) {
    this.stride = dimension + 1;
    this.numbers = new Float64Array(expectedCount * this.stride).fill(1);
  }

  /** Returns the offset in `numbers` of the next row, which counts once `count` is raised. */
  makeRoom(): number {
    const end = this.count * this.stride;
    if (end === this.numbers.length) {
      const larger = new Float64Array(2 * end + this.stride).fill(1, end);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    return end;
  }

  /** A view of the rows from this one on. */
  from(row: number): Float64Array {
    return this.numbers.subarray(row * this.stride, this.count * this.stride);
  }

  /** The size of the score that is furthest from 0. */
  largestScore(model: Model): number {
    const { numbers, stride, count } = this;
    const weights = Float64Array.from(model);
    let largest = 0;
    for (let row = 0; row < count * stride; row += stride) {
      largest = Math.max(largest, Math.abs(scoreAt(numbers, row, weights)));
    }
    return largest;
  }
}

/** Four entries at a time, like `dot`. */
export function scoreAt(numbers: Float64Array, offset: number, weights: Float64Array): number {
  const { length } = weights;
  let score = 0;
  let index = 0;
  for (let at = offset; index < length - 3; index += 4, at += 4) {
    score +=
      weights[index] * numbers[at] +
      weights[index + 1] * numbers[at + 1] +
      (weights[index + 2] * numbers[at + 2] + weights[index + 3] * numbers[at + 3]);
  }
  for (; index < length; index++) score += weights[index] * numbers[offset + index];
  return score;
}
