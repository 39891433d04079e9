import type { Series } from '../kernel/recording/series.ts';
import { TICKS_PER_UNIT } from '../kernel/time.ts';
import type { ResultData } from './result.ts';

/** What `stopWhen` records. A run without it would have stopped later than any that has it, or never. */
export const STOP_TIME = 'stopTime';

/** Times lie on a grid, so equal gaps may differ by a tick or two. */
const SLACK = 4 / TICKS_PER_UNIT;

/** The time of a series' last value, if by its own rhythm it should have had another by `until`. */
export function stoppedAt({ times }: Series, until: number): number | undefined {
  const last = times.at(-1);
  if (last === undefined || until - last < SLACK) return undefined;
  const gaps = times.flatMap((time, index) => (time > times[index - 1] ? time - times[index - 1] : []));
  const recent = gaps.slice(gaps.length >> 1);
  const longest = recent.reduce((most, gap) => Math.max(most, gap), 0);
  // A series with a clock of its own may by chance be silent for longer than ever before.
  const patience = recent.every((gap) => longest - gap < SLACK) ? longest : 2 * longest;
  return until - last > patience - SLACK ? last : undefined;
}

/** The series that stopped early, each with the time of its last value. */
export const stoppedSeries = ({ series, until }: Pick<ResultData, 'series' | 'until'>): Record<string, number> =>
  Object.fromEntries(
    Object.entries(series).flatMap(([name, one]) => {
      const time = stoppedAt(one, until);
      return time === undefined ? [] : [[name, time]];
    }),
  );

/** The runs in which a series stopped early: how many, and the range of the times at which it did. */
export interface Stops {
  count: number;
  earliest: number;
  latest: number;
}

export const stopsOf = (times: readonly number[]): Stops => ({
  count: times.length,
  earliest: times.reduce((a, b) => Math.min(a, b)),
  latest: times.reduce((a, b) => Math.max(a, b)),
});
