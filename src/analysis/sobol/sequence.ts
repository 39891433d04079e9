// Sobol's low-discrepancy sequence, with Owen's nested scrambling. Each scrambled point is uniform on the unit box, and
// the first 2^k of them fall one into each 2^-k of every axis.

import { type Key, rootKey, subkey } from '../../kernel/random/keys.ts';

const BITS = 30;

/**
 * For each axis but the first: the inner coefficients of a primitive polynomial, then as many initial direction numbers
 * as its degree. They are the first of Joe and Kuo's (2008), which were chosen for even two-dimensional projections.
 */
const AXES = [
  [0, 1],
  [1, 1, 3],
  [1, 1, 3, 1],
  [2, 1, 1, 1],
  [1, 1, 1, 3, 3],
  [4, 1, 3, 5, 13],
  [2, 1, 1, 5, 5, 17],
  [4, 1, 1, 5, 5, 5],
  [7, 1, 1, 7, 11, 19],
  [11, 1, 1, 5, 1, 1],
  [13, 1, 1, 1, 3, 11],
  [14, 1, 3, 5, 5, 31],
  [1, 1, 3, 3, 9, 7, 49],
  [13, 1, 1, 1, 15, 21, 21],
  [16, 1, 3, 1, 13, 27, 49],
  [19, 1, 1, 1, 15, 7, 5],
  [22, 1, 3, 1, 15, 13, 25],
  [25, 1, 1, 5, 5, 19, 61],
  [1, 1, 3, 7, 11, 23, 15, 103],
  [4, 1, 3, 7, 13, 13, 15, 69],
  [7, 1, 1, 3, 13, 7, 35, 63],
  [8, 1, 3, 5, 9, 1, 25, 53],
  [14, 1, 3, 1, 13, 9, 35, 107],
];

/** Sobol's recurrence. The direction numbers are binary fractions of `BITS` digits. */
function directionsOf([coefficients, ...initial]: readonly number[]): number[] {
  const degree = initial.length;
  const directions = initial.map((number, bit) => number << (BITS - 1 - bit));
  for (let bit = degree; bit < BITS; bit++) {
    let next = directions[bit - degree] ^ (directions[bit - degree] >> degree);
    for (let lag = 1; lag < degree; lag++) if ((coefficients >> (degree - 1 - lag)) & 1) next ^= directions[bit - lag];
    directions.push(next);
  }
  return directions;
}

const DIRECTIONS = [[0, ...new Array<number>(BITS).fill(1)], ...AXES].map(directionsOf);

/** Flips each binary digit by a coin that depends on the digits before it. */
function scramble(digits: number, key: Key): number {
  let flips = 0;
  for (let bit = BITS - 1; bit >= 0; bit--) flips |= (subkey(key, (digits | (1 << BITS)) >> (bit + 1))[0] & 1) << bit;
  return digits ^ flips;
}

/** One axis of the sequence, as a function of the point's index. `names` select the scrambling. */
export function sobolAxis(axis: number, seed: number, ...names: string[]): (index: number) => number {
  const lap = Math.floor(axis / DIRECTIONS.length);
  const [order, key] = [rootKey(seed, 'order', String(lap), ...names), rootKey(seed, 'axis', String(axis), ...names)];
  return (index) => {
    // Axes beyond the table reuse it, with the points in a shuffled order (Burley 2020).
    const position = lap === 0 ? index : scramble(index, order);
    const digits = DIRECTIONS[axis % DIRECTIONS.length].reduce(
      (total, direction, bit) => ((position >> bit) & 1 ? total ^ direction : total),
      0,
    );
    return (scramble(digits, key) + 0.5) / 2 ** BITS;
  };
}
