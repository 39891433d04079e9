import { tQuantile } from './t-quantile.ts';
import { mean, zeros } from './vectors.ts';

/** A value with its confidence interval, which is 95% unless stated. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The unbiased sample variance. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return values.reduce((total, value) => total + (value - centre) ** 2, 0) / (values.length - 1);
}

export const standardDeviation = (values: readonly number[]): number => Math.sqrt(variance(values));

export const meanSquare = (values: readonly number[]): number => mean(values.map((value) => value * value));

export function centred(values: readonly number[]): number[] {
  const centre = mean(values);
  return values.map((value) => value - centre);
}

/** The root-mean-square distance from the mean, which is 0 for a single value. */
export const spreadOf = (values: readonly number[]): number => Math.sqrt(meanSquare(centred(values)));

export const differences = (values: readonly number[], lag = 1): number[] =>
  values.slice(lag).map((value, at) => value - values[at]);

export const standardError = (values: readonly number[]): number => Math.sqrt(variance(values) / values.length);

/** The mean of independent values, with its Student's t interval, which is infinite for a single value. */
export function estimate(values: readonly number[], confidence = 0.95): Estimate {
  const value = mean(values);
  const margin =
    values.length < 2 ? Infinity : tQuantile((1 + confidence) / 2, values.length - 1) * standardError(values);
  return { value, low: value - margin, high: value + margin };
}

/** The columns of equally long rows. */
export const transpose = <Item>(rows: readonly (readonly Item[])[]): Item[][] =>
  rows[0].map((_, column) => rows.map((row) => row[column]));

export function meanEach(rows: readonly (readonly number[])[]): number[] {
  const totals = zeros(rows[0].length);
  for (const row of rows) for (let column = 0; column < totals.length; column++) totals[column] += row[column];
  return totals.map((total) => total / rows.length);
}

export const estimateEach = (rows: readonly (readonly number[])[]): Estimate[] =>
  transpose(rows).map((column) => estimate(column));

export const indexOfLargest = (values: readonly number[]): number =>
  values.reduce((best, value, index) => (value > values[best] || Number.isNaN(values[best]) ? index : best), 0);

/** The largest of several means. The interval allows for its having been picked, by Bonferroni's correction. */
export function estimateLargest(candidates: readonly (readonly number[])[]): Estimate {
  const estimates = candidates.map((values) => estimate(values, 1 - 0.05 / candidates.length));
  const largest = (values: number[]) => values[indexOfLargest(values)];
  const [value, low, high] = (['value', 'low', 'high'] as const).map((part) =>
    largest(estimates.map((one) => one[part])),
  );
  return { value, low, high };
}

/** At most `most` of the items, picked by the golden-ratio sequence, which does not alias with a periodic list. */
export function thinned<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  const golden = (Math.sqrt(5) - 1) / 2;
  return Array.from({ length: most }, (_, index) => items[Math.floor(((index * golden) % 1) * items.length)]);
}

export function median(values: readonly number[]): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[(sorted.length - 1) >> 1] / 2 + sorted[sorted.length >> 1] / 2;
}

/** Whether the mean of independent values is further than `allowance` from 0, by a two-sided t test. */
export function isSignificant(values: readonly number[], confidence: number, allowance = 0): boolean {
  const { low, high } = estimate(values, confidence);
  return low > allowance || high < -allowance;
}

/** A new value falls outside the range of this many others one time in twenty. */
export const LEAST_TO_PREDICT = 39;

/** The mean, and order statistics between which a further value falls with 95% certainty, whatever the distribution. */
export function predictionInterval(values: readonly number[]): Estimate {
  const sorted = Float64Array.from(values).sort();
  const rank = Math.max(0, Math.floor((values.length + 1) / (LEAST_TO_PREDICT + 1)) - 1);
  return { value: mean(values), low: sorted[rank] ?? Number.NaN, high: sorted.at(-1 - rank) ?? Number.NaN };
}
