// The interval of a mean over seeds. Student's is too short on the long side of a skewed outcome, and has no width at
// all if a rare event has not happened, so it is widened in those two cases. Nothing but more seeds reveals a rare regime.

import { clamp } from '../../math/bounds.ts';
import { centred, type Estimate, estimate, spreadOf, standardError } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';

export type Extent = readonly [low: number, high: number];

/** In standard errors: a smaller skewness is usual in normal samples. */
const NOTABLE_SKEW = 1.5;
/** A sample that lacks the far tail understates the skewness. This brings a log-normal's coverage to 95% by 64 seeds. */
const UNDERSTATED = 2;
/** A smaller relative spread may be rounding error. */
const ROUNDING = 1e-12;

export const isConstant = (values: readonly number[]): boolean => values.every((value) => value === values[0]);

export const isFlag = (value: number): boolean => value === 0 || value === 1;

/** Over the runs that have a number. `possible` is where another run could end, and counts only if all these agree. */
export function meanOverSeeds(all: readonly number[], confidence = 0.95, possible?: Extent): Estimate {
  const values = all.filter((value) => !Number.isNaN(value));
  const found = estimate(values, confidence);
  const { value, low, high } = found;
  const count = values.length;
  if (possible && count > 1 && isConstant(values)) {
    // Clopper and Pearson's bound on the chance of what has not been seen.
    const unseen = 1 - ((1 - confidence) / 2) ** (1 / count);
    return { value, low: value + unseen * (possible[0] - value), high: value + unseen * (possible[1] - value) };
  }
  const spread = spreadOf(values);
  if (count < 3 || !(spread > ROUNDING * Math.abs(value))) return found;
  const skewness = mean(centred(values).map((one) => (one / spread) ** 3));
  if (!(Math.abs(skewness) > NOTABLE_SKEW * Math.sqrt((6 * (count - 2)) / (count + 1) / (count + 3)))) return found;
  // The first term of the t statistic's Cornish-Fisher expansion (Johnson 1978). It fails where it outgrows the margin.
  const quantile = (high - value) / standardError(values);
  const share = (UNDERSTATED * skewness * (2 * quantile ** 2 + 1)) / (6 * Math.sqrt(count) * quantile);
  const shift = (high - value) * clamp(share, -2, 2);
  return { value, low: low + Math.min(0, shift), high: high + Math.max(0, shift) };
}

/** Learns from all of a study's settings where else a run could end, at a setting whose runs all agree. */
export class Possibilities {
  private areFlags = true;
  /** For each extreme that several runs of one setting shared, such as a loss of 0: the others that came with it. */
  private readonly beside = new Map<number, Extent>();

  /** The runs of one setting. */
  add(all: readonly number[]): void {
    const sorted = Float64Array.from(all.filter(Number.isFinite)).sort();
    this.areFlags &&= sorted.every(isFlag);
    const [least, most] = [sorted[0], sorted[sorted.length - 1]];
    if (least === most) return;
    for (const end of [least, most]) {
      if (sorted.indexOf(end) === sorted.lastIndexOf(end)) continue;
      const [low, high] = this.beside.get(end) ?? [end, end];
      this.beside.set(end, [Math.min(low, least), Math.max(high, most)]);
    }
  }

  around(value: number): Extent | undefined {
    return this.areFlags && isFlag(value) ? [0, 1] : this.beside.get(value);
  }
}
