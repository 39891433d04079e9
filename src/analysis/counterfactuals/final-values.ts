import { mapValues } from '../../kernel/copy.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { ResultData } from '../../scenario/result.ts';
import { type Stops, stoppedSeries, stopsOf } from '../../scenario/stopped.ts';
import { summarize } from '../fields.ts';
import { type Extent, isFlag } from '../series/intervals.ts';
import { subtraction } from './rounding.ts';

/** How the series end in one pair of runs. */
export interface Endings {
  /** For each component: changed minus baseline, or NaN where either run has no number, and whether both end on 0 or 1. */
  differences: Record<string, { difference: number; areFlags: boolean }[]>;
  stopped: Record<'baseline' | 'changed', Record<string, number>>;
}

export interface FinalEffects {
  /** For each component of each series: its final value, changed minus baseline, over paired seeds. */
  effects: Record<string, Estimate[]>;
  /** How many pairs each of the effects rests on: those in which both runs end on a number. */
  counts: Record<string, number[]>;
  /** On each side, the series that stopped early in some runs. Their last values count as final. */
  stopped: Record<'baseline' | 'changed', Record<string, Stops>>;
}

/** `until` is when the runs were to end, which `stopWhen` may have forestalled. */
export function endingsOf(baseline: ResultData, changed: ResultData, until: number): Endings {
  const runs = [baseline, changed];
  const differences = mapValues({ ...baseline.summary, ...changed.summary }, (_, name) => {
    const [before, after] = runs.map(({ summary }) => [summary[name] ?? []].flat());
    const histories = runs.map(({ series }) => series[name]?.values ?? []);
    return Array.from({ length: Math.max(before.length, after.length) }, (_, component) => {
      const subtract = subtraction(histories, (value) => (typeof value === 'number' ? value : value[component]));
      const [from, to] = [before[component] ?? Number.NaN, after[component] ?? Number.NaN];
      return { difference: subtract(from, to), areFlags: isFlag(from) && isFlag(to) };
    });
  });
  const stoppedIn = ({ series }: ResultData) => stoppedSeries({ series, until });
  return { differences, stopped: { baseline: stoppedIn(baseline), changed: stoppedIn(changed) } };
}

/** Sums up a number from each pair. */
export type Interval = (values: readonly number[], possible?: Extent) => Estimate;

export function finalEffects(pairs: readonly Endings[], interval: Interval): FinalEffects {
  const samples = summarize(
    pairs.map(({ differences }) => differences),
    (all) =>
      Array.from({ length: Math.max(...all.map(({ length }) => length)) }, (_, component) =>
        all.flatMap((one) => one[component] ?? []).filter(({ difference }) => !Number.isNaN(difference)),
      ),
  );
  const stops = (side: keyof Endings['stopped']) =>
    summarize(
      pairs.map(({ stopped }) => stopped[side]),
      stopsOf,
    );
  return {
    effects: mapValues(samples, (components) =>
      components.map((ends) =>
        interval(
          ends.map(({ difference }) => difference),
          ends.every(({ areFlags }) => areFlags) ? [-1, 1] : undefined,
        ),
      ),
    ),
    counts: mapValues(samples, (components) => components.map(({ length }) => length)),
    stopped: { baseline: stops('baseline'), changed: stops('changed') },
  };
}
