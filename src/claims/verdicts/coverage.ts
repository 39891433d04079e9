import { median } from '../../math/statistics.ts';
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
}

/** `extras` are values of the same case that must not count towards its mean, since they got it chosen. */
export function scatterOf(values: readonly number[], extras: readonly number[] = []): Scatter {
  const centre = median(values);
  let [below, above] = [0, 0];
  for (const value of [...values, ...extras])
    [below, above] = [Math.max(below, centre - value), Math.max(above, value - centre)];
  return { centre, scale: median(values.map((value) => Math.abs(value - centre))), below, above };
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

/** The size of the largest jump that a case is taken to make, if it lies far beyond its ordinary noise. */
export function jumpIn(own: Scatter, all: readonly Scatter[]): number | undefined {
  const size = Math.max(...reachesOf(own, all));
  return size > JUMP * own.scale ? size : undefined;
}
