// Lays observed columns out as one list of numbers, and reads the same numbers from a run.

import { InputError } from '../../kernel/errors.ts';
import type { Series } from '../../kernel/recording/series.ts';
import { firstPassing, type Vector } from '../../math/vectors.ts';
import type { ResultData } from '../../scenario/result.ts';
import { valueBy } from '../series/over-seeds.ts';
import type { Data, Track } from './inference/history.ts';
import type { Column } from './observations.ts';

export interface Layout extends Data {
  /** One for each track. */
  readonly columns: readonly Column[];
}

/** Differences below this share of a series' range are ignored, even in exact data. */
const FINEST = 1e-6;
/** A time that falls short of a record by this share of the gap before it was rounded, as 0.333 is for a third. */
export const TIME_SLACK = 0.01;
/** One fitted run in 39 is no more than the tail of a 95% interval. */
const MOST_LATE = 1;
const IF_LATE = 'Leave out its early values, or all of it with --series, or record it at fixed times from the start.';

/** The last decimal place that any value uses. */
function unitOf(values: Vector): number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const size = Math.max(-least, most);
  const finest = FINEST * (Math.max(most - least, 1e-3 * size) || 1);
  const fills = (unit: number) => values.every((value) => Math.abs(value / unit - Math.round(value / unit)) < 1e-6);
  let power = Math.ceil(Math.log10(finest));
  while (power < 0 && 10 ** (power + 1) <= size && fills(10 ** (power + 1))) power++;
  return 10 ** power;
}

/** The values before a time. */
export function layoutOf(all: readonly Column[], before = Infinity): Layout {
  const columns = all.filter(({ times }) => times[0] < before);
  const cells = columns
    .flatMap(({ times, values }, track) => times.map((time, at) => ({ track, time, value: values[at] })))
    .filter(({ time }) => time < before)
    .sort((a, b) => a.time - b.time);
  const tracks = columns.map(({ name, times, values, error, byRecord }) => ({
    name,
    cells: [] as number[],
    // A logarithm has all its digits, but is no finer than the time that it was taken of.
    unit: byRecord === 'time' ? unitOf(times) / times[times.length - 1] : unitOf(values),
    error,
  })) satisfies Track[];
  for (const [cell, { track }] of cells.entries()) tracks[track].cells.push(cell);
  return {
    columns,
    tracks,
    times: cells.map(({ time }) => time),
    history: cells.map(({ value }) => value),
  };
}

/** A run's number for each cell, or NaN where it has none. */
export function historyOf({ columns, tracks, times }: Layout, result: ResultData): number[] {
  const history = times.map(() => Number.NaN);
  columns.forEach((column, track) => {
    const recorded = result.series[column.series] ?? { times: [], values: [] };
    const events = column.byRecord ? [...new Set(recorded.times)] : [];
    const numberAt = (time: number, at: number) => {
      if (!column.byRecord) return numberBy(recorded, snapped(time, recorded.times), column);
      if (result.diverged) return Number.NaN;
      // An event that never came is put beyond the end, at the run's own pace, and leaves the last value standing.
      if (column.byRecord === 'time')
        return Math.log(events[at + 1] ?? (result.until * (at + 1)) / (Math.max(1, events.length) - 0.5));
      return numberBy(recorded, events[at] ?? result.until, column);
    };
    for (const [at, cell] of tracks[track].cells.entries()) history[cell] = numberAt(times[cell], at);
  });
  return history;
}

/** The time of the next record, if `time` is a rounding of it. */
function snapped(time: number, recorded: Vector): number {
  const next = firstPassing(recorded, (one) => one > time);
  return recorded[next] - time < TIME_SLACK * (recorded[next] - (recorded[next - 1] ?? 0)) ? recorded[next] : time;
}

export function numberBy(recorded: Series, time: number, { series, component }: Column): number {
  const numbers = [valueBy(recorded, time) ?? []].flat();
  if (component !== undefined || numbers.length <= 1) return numbers[component ?? 0] ?? Number.NaN;
  throw new InputError(
    `"${series}" is a list of ${numbers.length} numbers. Give a column for each that was observed, as ${series}[0].`,
  );
}

/** Why runs such as this one cannot be compared with the data. */
export function explainGap(layout: Layout, result: ResultData): string {
  const cell = historyOf(layout, result).findIndex(Number.isNaN);
  const column = layout.columns[layout.tracks.findIndex(({ cells }) => cells.includes(cell))];
  if (!column || result.diverged) return 'Nearly every run diverged. Narrow the ranges to where the scenario settles.';
  const { name, series, component = 0 } = column;
  const { times = [], values = [] } = result.series[series] ?? {};
  const width = [values.at(-1)].flat().length;
  if (times.length > 0 && component >= width) {
    return `There is no ${name}: "${series}" has ${width} component(s), counted from 0.`;
  }
  const problem = `The runs have no number for ${name} at time ${layout.times[cell]}`;
  if (times[0] <= layout.times[cell])
    return `${problem}. Narrow the ranges to where they have one, or leave that cell of the data empty.`;
  return `${problem}, as it is first recorded ${times.length > 0 ? `at time ${times[0]}` : 'later, if at all'}. ${IF_LATE}`;
}

/** The tracks that a run had not begun to record by the time of their first observation. */
export function lateTracks({ columns, tracks, times }: Layout, result: ResultData, history: Vector): Track[] {
  return tracks.filter(({ cells: [cell] }, at) => {
    const begins = result.series[columns[at].series]?.times[0] ?? Infinity;
    return !result.diverged && Number.isNaN(history[cell]) && begins > times[cell];
  });
}

/** Late runs cannot be compared with the data. If there are any near the fit, the others are a biased sample. */
export function checkBegun({ tracks, times }: Layout, lateByRun: readonly Track[][]): void {
  for (const track of tracks) {
    const count = lateByRun.filter((late) => late.includes(track)).length;
    if (count <= MOST_LATE) continue;
    throw new InputError(
      `${track.name} is first recorded at a time that varies: ${count} of ${lateByRun.length} fitted runs have no value by time ${times[track.cells[0]]}, and the rest would bias the fit. ${IF_LATE}`,
    );
  }
}
