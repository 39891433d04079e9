import type { Recorded, Series } from '../../kernel/recording/series.ts';
import { type Estimate, predictionInterval, thinned } from '../../math/statistics.ts';
import { firstPassing } from '../../math/vectors.ts';
import { meanOverSeeds } from './intervals.ts';

const POINTS_PER_SCALE = 100;

/** At most 300 of the items, in order and with both ends, spread well on a linear and on a log axis. */
export function spreadOut<Item>(items: readonly Item[]): Item[] {
  if (items.length <= 3 * POINTS_PER_SCALE) return [...items];
  const last = items.length - 1;
  const logarithmic = Array.from({ length: POINTS_PER_SCALE + 1 }, (_, step) => last ** (step / POINTS_PER_SCALE));
  const kept = new Set([0, ...logarithmic.map(Math.round), ...thinned([...items.keys()], POINTS_PER_SCALE)]);
  return items.filter((_, index) => kept.has(index));
}

/** The latest value recorded by a time. */
export const valueBy = ({ times, values }: Series, time: number): Recorded | undefined =>
  values[firstPassing(times, (recorded) => recorded > time) - 1];

/** The times at which to compare runs, which may each record at times of their own. */
export const commonTimes = (runs: readonly Series[]): number[] =>
  spreadOut([...new Set(runs.flatMap(({ times }) => times))].sort((a, b) => a - b));

/** How the runs' numbers are summed up, and the words for it. */
export interface Pooling {
  summarize(values: readonly number[]): Estimate;
  note(runs: number): string;
}

export const OVER_SEEDS: Pooling = {
  summarize: (values) => meanOverSeeds(values),
  note: (runs) => (runs > 1 ? `means of ${runs} seeds, with 95% intervals` : ''),
};

/** For runs whose parameters are drawn from a calibration. More of those make the fit no surer, so the interval must not shrink. */
export const OVER_DRAWS: Pooling = {
  summarize: (values) => predictionInterval(values.filter((value) => !Number.isNaN(value))),
  note: (runs) => `means of ${runs} draws from the fit; 95% of runs lie in the intervals`,
};
