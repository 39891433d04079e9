// A series that is recorded when something happens, such as a first passage, is observed at times that depend on the
// outcome. To read the runs at those times would bias the fit: the data have always just changed, and the runs seldom
// have. So such a log is compared record by record, in both its times and its values.

import { InputError } from '../../kernel/errors.ts';
import { differences } from '../../math/statistics.ts';
import { isSameVector, type Vector } from '../../math/vectors.ts';
import type { ResultData } from '../../scenario/result.ts';
import { numberBy, TIME_SLACK } from './layout.ts';
import type { Column } from './observations.ts';

/** Events on a coarse clock may come at so many equal steps by chance. */
const EVEN_BY_CHANCE = 3;
/** A record's value is judged by at least so many runs, and may differ from theirs by this share through rounding. */
const [LEAST_TO_COMPARE, VALUE_SLACK] = [5, 0.05];

/** A column of each series that shows neither sign of readings at fixed times: even steps, or a repeated value. */
export const possibleLogs = (columns: readonly Column[], until: number): Column[] =>
  columns.filter((column) => {
    const { times } = column;
    const own = columns.filter(({ series }) => series === column.series);
    const steps = differences(times);
    const isEven = steps.every((step) => Math.abs(step / steps[0] - 1) < TIME_SLACK);
    return (
      column === own[0] &&
      !(isEven && (steps.length > EVEN_BY_CHANCE || times.at(-1) === until)) &&
      own.every((other) => other.times.length === times.length && isSameVector(other.times, times)) &&
      steps.every((_, at) => own.some(({ values }) => values[at + 1] !== values[at]))
    );
  });

export interface EventLog {
  readonly series: string;
  /** Some runs record it far more often, so the data may yet be readings of it at uneven times. */
  readonly isDoubtful: boolean;
}

/** Whether the data skip records, as readings of a counter do: some value is far from that of every run's same record. */
function skipsRecords(column: Column, results: readonly ResultData[], events: readonly Vector[]): boolean {
  return column.values.some((value, at) => {
    const own = results.flatMap(({ series }, run) =>
      at < events[run].length ? numberBy(series[column.series], events[run][at], column) : [],
    );
    const [least, most] = [Math.min(...own), Math.max(...own)];
    const margin = most - least + VALUE_SLACK * Math.abs(value);
    return at > 0 && own.length >= LEAST_TO_COMPARE && (value < least - margin || value > most + margin);
  });
}

/** It may be a log if the runs record it at times that vary, and some about as often as the data do. */
export function asEventLog(column: Column, results: readonly ResultData[]): EventLog | undefined {
  const { series, times } = column;
  const all = results.map((result) => [...new Set(result.series[series]?.times)]);
  const varies = (at: number) => new Set(all.flatMap((own) => own[at] ?? [])).size > 1;
  if (varies(0) || !all.some((own) => own.some((_, at) => varies(at)))) return undefined;
  const margin = 2 * Math.sqrt(times.length);
  const surpluses = all.map((own) => own.filter((time) => time <= times[times.length - 1]).length - times.length);
  if (Math.min(...surpluses) > margin || Math.max(...surpluses) < -margin) return undefined;
  const isDoubtful = Math.max(...surpluses) > margin;
  const [first] = all.flat();
  if (times[0] <= first * (1 + TIME_SLACK))
    return times.length > 1 && !skipsRecords(column, results, all) ? { series, isDoubtful } : undefined;
  if (isDoubtful) return undefined;
  throw new InputError(
    `${series} is recorded at times that vary, so it is unclear what its times in the data mean. If they are those of events, begin with its record at time ${first}. If they are fixed, end the run at the last with --until.`,
  );
}

/**
 * Has the runs of the `logs` read by record, and adds a column for the times of each. Their logarithms are nearer to
 * normal, and to linear in a rate. The first record comes at a fixed time, which may be 0.
 */
export const byRecord = (columns: readonly Column[], logs: readonly EventLog[]): Column[] =>
  columns.flatMap((column, at): Column[] => {
    const { series } = column;
    if (!logs.some((log) => log.series === series)) return [column];
    const times = column.times.slice(1);
    // Values that only repeat the times add nothing, and are further from normal.
    const own: Column[] = isSameVector(column.values.slice(1), times) ? [] : [{ ...column, byRecord: 'value' }];
    if (columns[at + 1]?.series === series) return own;
    return [...own, { name: `ln time of ${series}`, series, times, values: times.map(Math.log), byRecord: 'time' }];
  });
