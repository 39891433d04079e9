// The interval of a mean over seeds. Student's is too short on the long side of a skewed outcome, and has no width at
// all if a rare event has not happened, so it is widened in those two cases. Under a heavy tail it is left open on that
// side. Nothing but more seeds reveals a rare regime.

import { clamp } from '../../math/bounds.ts';
import {
  centred,
  type Estimate,
  estimate,
  indexOfLargest,
  median,
  spreadOf,
  standardError,
} from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import { STOP_TIME } from '../../scenario/stopped.ts';

type Extent = readonly [low: number, high: number];
export type Sides = readonly [before: readonly number[], after: readonly number[]];

/** In standard errors: a smaller skewness is usual in normal samples. */
const NOTABLE_SKEW = 1.5;
/** A sample that lacks the far tail understates the skewness. This brings a log-normal's coverage to 95% by 64 seeds. */
const UNDERSTATED = 2;
/** A tail is heavy beyond so many typical deviations, times the root of the count. A standard log-normal's seldom is. */
const HEAVY = 4;
/** If so many of the farthest runs are within this factor, they have met a limit, such as a share of 1. */
const [AT_CAP, CAP] = [5, 1.5];
/** A smaller relative spread may be rounding error. */
const ROUNDING = 1e-12;

export const isConstant = (values: readonly number[]): boolean => values.every((value) => value === values[0]);

const isFlag = (value: number): boolean => value === 0 || value === 1;

/** Over the runs that have a number. `possible` is where another run could end, and counts only if all these agree. */
export function meanOverSeeds(all: readonly number[], confidence = 0.95, possible?: Extent): Estimate {
  const values = all.filter((value) => !Number.isNaN(value));
  const found = estimate(values, confidence);
  const { value } = found;
  const count = values.length;
  if (possible && count > 1 && isConstant(values)) {
    // Clopper and Pearson's bound on the chance of what has not been seen.
    const unseen = 1 - ((1 - confidence) / 2) ** (1 / count);
    return { value, low: value + unseen * (possible[0] - value), high: value + unseen * (possible[1] - value) };
  }
  const spread = spreadOf(values);
  if (count < 3 || !(spread > ROUNDING * Math.abs(value))) return found;
  return { ...allowingForSkew(values, found), ...openEnds(values) };
}

function allowingForSkew(values: readonly number[], found: Estimate): Estimate {
  const { value, low, high } = found;
  const [count, spread] = [values.length, spreadOf(values)];
  const skewness = mean(centred(values).map((one) => (one / spread) ** 3));
  if (!(Math.abs(skewness) > NOTABLE_SKEW * Math.sqrt((6 * (count - 2)) / (count + 1) / (count + 3)))) return found;
  // The first term of the t statistic's Cornish-Fisher expansion (Johnson 1978). It fails where it outgrows the margin.
  const quantile = (high - value) / standardError(values);
  const share = (UNDERSTATED * skewness * (2 * quantile ** 2 + 1)) / (6 * Math.sqrt(count) * quantile);
  const shift = (high - value) * clamp(share, -2, 2);
  return { value, low: low + Math.min(0, shift), high: high + Math.max(0, shift) };
}

/**
 * The ends that a heavy tail leaves open: runs stray by one order of magnitude after another, so the mean is set by
 * runs rarer than any seen. The checker can add runs until a tail is shown to be light. Here it must be shown heavy.
 */
function openEnds(values: readonly number[]): Partial<Estimate> {
  const centre = median(values);
  const deviations = values.map((value) => value - centre);
  const typical = median(deviations.map(Math.abs).filter((size) => size > ROUNDING * Math.abs(centre)));
  const [below, above] = [-1, 1].map((side) => {
    const sizes = [...deviations.map((one) => (side * one) / typical).filter((size) => size > 1), 1].sort(
      (a, b) => b - a,
    );
    // One leap is a second regime, as when a loop tips, and so is not counted.
    const leap = sizes.reduce((widest, size, at) => Math.max(widest, size / (sizes[at + 1] ?? size)), 1);
    const isCapped = sizes[0] < CAP * sizes[AT_CAP - 1];
    return !isCapped && sizes[0] / leap > HEAVY * Math.sqrt(values.length);
  });
  return { ...(below && { low: -Infinity }), ...(above && { high: Infinity }) };
}

/**
 * A mean of paired differences. The other side's noise can hide one side's heavy tail in them, so each is looked at
 * alone. A tail that both sides share cancels out.
 */
export function meanEffect(differences: readonly number[], sides?: Sides): Estimate {
  if (!sides) return meanOverSeeds(differences);
  const [before, after] = sides;
  const ends = { ...meanOverSeeds(differences, 0.95, sides.flat().every(isFlag) ? [-1, 1] : undefined) };
  for (const [own, other, sign] of [
    [after, before, 1],
    [before, after, -1],
  ] as const) {
    const centre = median(own);
    for (const end of Object.values(openEnds(own))) {
      const farthest = indexOfLargest(own.map((value) => Math.sign(end) * value));
      const strayed = own[farthest] - centre;
      if (Math.abs(other[farthest] - median(other) - strayed) < Math.abs(strayed) / 2) continue;
      ends[sign * end > 0 ? 'high' : 'low'] = sign * end;
    }
  }
  return ends;
}

/** A mean over the runs that have a value. Those with no time of stopping are the longest, and may be any length. */
export const allowingForUnstopped = (series: string, found: Estimate, missing: number): Estimate =>
  series === STOP_TIME && missing > 0 ? { ...found, high: Infinity } : found;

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
