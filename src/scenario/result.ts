import type { ColumnChoice } from '../data/table.ts';
import { InputError, unknownName } from '../kernel/errors.ts';
import type { BiographyEntry } from '../kernel/recording/biographies.ts';
import type { Recorded, Series } from '../kernel/recording/series.ts';
import { toTicks } from '../kernel/time.ts';
import { firstPassing } from '../math/vectors.ts';
import type { Intervention } from './interventions.ts';
import type { Stored } from './resolve.ts';

/** A result as plain data, which JSON and worker threads can carry. */
export interface ResultData {
  format: 1;
  scenario: string;
  params: Record<string, Stored>;
  seed: number;
  until: number;
  interventions?: Intervention[];
  /** By the table's parameter, if the scenario chose among its columns by itself. */
  columns?: Record<string, ColumnChoice>;
  /** A hash of `series`. */
  digest: string;
  series: Record<string, Series>;
  /** The last value of each series that has one. */
  summary: Record<string, Recorded>;
  /** The first series or unrecorded model to grow beyond 1e100, if any did. A platform stops there. */
  diverged?: { series: string; time: number };
  /** The platforms that ended a round and never had a sample, if any did. They have learnt nothing. */
  unfed?: string[];
  /** `cpuSeconds` leaves out loading and `setup`. */
  stats: { reactions: number; cpuSeconds: number };
  /** On request: each agent's final state, by population and by an identity that holds across runs of one seed. */
  outcomes?: Record<string, Record<string, object>>;
  /** Those of the agents who were followed. */
  biographies?: { population: string; id: number; entries: BiographyEntry[] }[];
}

export interface Result extends ResultData {
  /** The final value of a series; `index` picks from a list. */
  last(name: string, index?: number): number;
  /** The value of a series at a time: the latest recorded by then. */
  at(time: number, name: string, index?: number): number;
  /** One component of a series, over time. */
  trace(name: string, index?: number): number[];
  /** The final states of a population, in a run with `outcomes: true`. */
  agents<Agent extends object>(population: string): Agent[];
}

function entry<Item>(kind: string, items: Record<string, Item>, name: string): Item {
  if (!Object.hasOwn(items, name)) throw new InputError(unknownName(kind, name, Object.keys(items)));
  return items[name];
}

function component(value: Recorded, name: string, index: number): number {
  const components = typeof value === 'number' ? [value] : value;
  if (components[index] !== undefined) return components[index];
  throw new InputError(`Series "${name}" has no component ${index}: it has ${components.length}, counted from 0.`);
}

// Inherited, not own, so that a result is still plain data to JSON.stringify and structuredClone.
const methods: Omit<Result, keyof ResultData> & ThisType<Result> = {
  last(name, index = 0) {
    return this.at(this.until, name, index);
  },
  at(time, name, index = 0) {
    const { times, values } = entry('series', this.series, name);
    const tick = toTicks(time, 'The time');
    const position = firstPassing(times, (recordedAt) => toTicks(recordedAt, 'A time') > tick) - 1;
    if (position < 0)
      throw new InputError(
        `Series "${name}" has no value by time ${time}. Run for longer, or see that its stream fires.`,
      );
    return component(values[position], name, index);
  },
  trace(name, index = 0) {
    return entry('series', this.series, name).values.map((value) => component(value, name, index));
  },
  agents<Agent>(population: string) {
    if (!this.outcomes) throw new InputError('This result holds no agents. Ask for them with `outcomes: true`.');
    return Object.values(entry('population', this.outcomes, population)) as Agent[];
  },
};

export const toResult = (data: ResultData): Result => Object.assign(Object.create(methods), data);
