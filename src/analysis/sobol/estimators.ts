// Pick-and-freeze estimates of variance shares for a noisy function. A row draws two points, A and B, and two seeds.
// Differences from A are taken on A's own seed (common random numbers). A polynomial (`polynomial.ts`) serves as a
// control variate: it is fitted to the other half of the rows, so however badly it fits, it adds no bias.

import { clamp } from '../../math/bounds.ts';
import { type Estimate, estimate, meanEach, meanSquare } from '../../math/statistics.ts';
import { addScaled, mean, type Vector } from '../../math/vectors.ts';
import { fitPolynomial } from './polynomial.ts';

export interface Row {
  /** A, A again, B, and then for each parameter A with that one taken from B. */
  points: Vector[];
  /** The second and third are on the second seed. */
  values: number[];
}

export interface Shares {
  first: Estimate[];
  total: Estimate[];
  noise: Estimate;
  /** The share of the variance that the most extreme row carries. */
  extreme: number;
}

const MOST_POINTS_FITTED = 2000;
/** Skewed errors, and stopping once the intervals are narrow, bring the true coverage down to about 95%. */
const NOMINAL = 0.975;

export const rowPoints = (a: Vector, b: Vector): Vector[] => [a, a, b, ...b.map((share, axis) => a.with(axis, share))];

/** Their expectations are the mean, the mean square, and the variances due to the seed and to each parameter. */
function termsOf(values: readonly number[]): number[] {
  const [a, again, b, ...mixed] = values;
  // Saltelli's (2010) first-order estimator, and Jansen's (1999) total less the part that only changes the random draws.
  const first = mixed.map((value) => b * (value - a));
  const total = mixed.map((value) => (a - value) * ((a - value) / 2 - (a - again)));
  return [mean(values), meanSquare(values), (a - again) ** 2 / 2, ...first, ...total];
}

/** Each block's mean terms, less the error that the same points make on a polynomial fitted to `others`. */
function controlledMeans(blocks: readonly Row[][], others: readonly Row[][]): number[][] {
  const fitted = others.flat().slice(0, MOST_POINTS_FITTED / others[0][0].values.length);
  const fit = fitPolynomial(
    fitted.flatMap(({ points }) => points),
    fitted.flatMap(({ values }) => values),
  );
  const exact = [fit.mean, fit.meanSquare, 0, ...fit.first, ...fit.total];
  return blocks.map((rows) => {
    const residuals = rows.map(({ points, values }) => addScaled(termsOf(values), termsOf(points.map(fit.at)), -1));
    return addScaled(meanEach(residuals), exact, 1);
  });
}

/** `blocks` are independent and equally large. Undefined if every value is the same. */
export function sharesOf(blocks: readonly (readonly Row[])[]): Shares | undefined {
  const all = blocks.flat().flatMap(({ values }) => values);
  const centre = mean(all);
  if (all.every((value) => Math.abs(value - all[0]) <= 1e-12 * Math.abs(centre))) return undefined;
  const reach = all.reduce((most, value) => Math.max(most, Math.abs(value - centre)), 0);
  const scaled = blocks.map((rows) =>
    rows.map(({ points, values }) => ({ points, values: values.map((value) => (value - centre) / reach) })),
  );
  const halves = [scaled.slice(0, blocks.length / 2), scaled.slice(blocks.length / 2)];
  const means = halves.flatMap((half, at) => controlledMeans(half, halves[1 - at]));
  const [offset, secondMoment, ...parts] = meanEach(means);
  const variance = secondMoment - offset ** 2;
  // One more row, as extreme as any seen, would move a share by about this much. Rare outcomes need the allowance.
  const extreme = variance > 0 ? 1 / (variance * blocks.flat().length) : Infinity;

  const [noise, ...indices] = parts.map((part, index): Estimate => {
    const share = part / variance;
    // The delta method for a ratio of means.
    const { value: middle, high } = estimate(
      means.map(([, square, ...own]) => (own[index] - share * square) / variance),
      NOMINAL,
    );
    const margin = Math.hypot(high - middle, extreme);
    const value = clamp(share, 0, 1);
    return { value, low: Math.max(0, value - margin), high: Math.min(1, value + margin) };
  });
  return { first: indices.slice(0, indices.length / 2), total: indices.slice(indices.length / 2), noise, extreme };
}
