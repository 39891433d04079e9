import { median } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import { real } from '../../scenario/param.ts';

// No test of a mean is valid for every distribution: a regime that no run has met can move it anywhere. So a measure
// with no stated range is run often enough to meet any regime that is not very rare, and is then bounded by how far its
// runs were seen to stray, in this case or in any other.

/** One run in a hundred. */
export const rarestParam = real(0.01, { min: 1e-5, max: 0.2 });

/** So many runs meet, with 99% certainty, what happens in this share of runs. */
export const runsToMeet = (rarest: number): number => Math.ceil(4.6 / rarest - 1e-9);

export const rarestMetIn = (runs: number): number => 1 - 0.01 ** (1 / runs);

/** A tail goes on beyond the farthest value seen, and a heavy one much further. */
const STRETCH = { light: 1.5, heavy: 4 };
/** Ordinary noise strays about five times its median deviation. */
const JUMP = 25;

/** How one case's values lie about their median. */
export interface Scatter {
  readonly centre: number;
  /** The median absolute deviation. */
  readonly scale: number;
  readonly below: number;
  readonly above: number;
  /** Every deviation that is not 0, in units of the median size of those. */
  readonly deviations: readonly number[];
}

/** `extras` are values of the same case that must not count towards its mean, since they got it chosen. */
export function scatterOf(values: readonly number[], extras: readonly number[] = []): Scatter {
  const centre = median(values);
  let [below, above] = [0, 0];
  for (const value of [...values, ...extras])
    [below, above] = [Math.max(below, centre - value), Math.max(above, value - centre)];
  const deviations = values.map((value) => value - centre);
  const apart = deviations.filter((deviation) => deviation !== 0);
  const unit = apart.length && median(apart.map(Math.abs));
  return { centre, scale: median(deviations.map(Math.abs)), below, above, deviations: apart.map((one) => one / unit) };
}

/**
 * How far a case may stray, down and up. A jump seen in another case may happen here too, at the lesser of its own
 * size and its size in units of each case's noise: cases differ in scale, and a large one's noise is no jump.
 */
const reachesOf = (own: Scatter, all: readonly Scatter[]): number[] =>
  (['below', 'above'] as const).map((side) =>
    Math.max(own[side], ...all.map((other) => other[side] * (other.scale > own.scale ? own.scale / other.scale : 1))),
  );

/** The range that a case is taken to keep to. */
export function plausibleRange(own: Scatter, all: readonly Scatter[]): [number, number] {
  const [below, above] = reachesOf(own, all).map(
    (reach) => reach * (own.scale > 0 && reach > JUMP * own.scale ? STRETCH.heavy : STRETCH.light),
  );
  return [own.centre - below, own.centre + above];
}

/** So many runs on one side of the median show a case's own tail. */
const ENOUGH_ALONE = 500;
/** Up to so many runs apart from the rest are a rare regime, which the range allows for, and no tail. */
const STRAYS = 2;
/** The powers of x that are bet on, against a tail of 1 / x. */
const POWERS = [2, 1.4];
/** The chance of missing such a tail, at each of the six or seven looks that a case gets. */
const MISS = 0.001;

/**
 * Whether sizes may fall off as slowly as 1 / x, which leaves no mean. In a tail of some power, the gaps between the
 * logarithms of the largest sizes, times their ranks, are independent and exponential with that rate (Rényi). So this is a
 * sequential likelihood ratio test, from the largest size down, which must reject a power of 1.
 */
function isEndless(sizes: readonly number[]): boolean {
  const sorted = sizes.toSorted((a, b) => b - a);
  const last = sorted.length - 1;
  // The chance that such a tail keeps all sizes this close together, as small counts do.
  if (last < STRAYS || (1 - sorted[last] / sorted[0]) ** last < MISS) return false;
  const gaps = sorted.slice(1, 1 + 3 * Math.sqrt(sizes.length)).map((size, at) => Math.log(sorted[at] / size));
  const [, nextWidest] = gaps.toSorted((a, b) => b - a);
  let total = 0;
  return !gaps.some((gap, at) => {
    total += (at + 1) * (at < STRAYS ? Math.min(gap, nextWidest) : gap);
    // Ties at the top show a cap. Further down, as with repeated doubling, they count only with the gap after them.
    if (gap === 0 && total > 0) return false;
    return mean(POWERS.map((power) => Math.exp((at + 1) * Math.log(power) - (power - 1) * total))) * MISS >= 1;
  });
}

/**
 * The ends of a mean's interval that no run seen so far can bound. A case with few runs pools them with the others'.
 * One with enough does not, since tails that end at different sizes look endless together.
 */
export function endlessTails(own: Scatter, all: readonly Scatter[]): { low?: number; high?: number } {
  const [below, above] = reachesOf(own, all).map((reach, isAbove) => {
    if (!(reach > JUMP * own.scale)) return false;
    const sizesIn = ({ deviations }: Scatter) =>
      deviations.filter((one) => (isAbove ? one > 0 : one < 0)).map(Math.abs);
    const sizes = sizesIn(own);
    return isEndless(sizes.length >= ENOUGH_ALONE ? sizes : all.flatMap(sizesIn));
  });
  return { ...(below && { low: -Infinity }), ...(above && { high: Infinity }) };
}

/** The size of the largest jump that a case is taken to make, if it lies far beyond its ordinary noise. */
export function jumpIn(own: Scatter, all: readonly Scatter[]): number | undefined {
  const size = Math.max(...reachesOf(own, all));
  return size > JUMP * own.scale ? size : undefined;
}
