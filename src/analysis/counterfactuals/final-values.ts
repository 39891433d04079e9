import { mapValues } from '../../kernel/copy.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { ResultData } from '../../scenario/result.ts';
import { STOP_TIME, type Stops, stoppedSeries, stopsOf } from '../../scenario/stopped.ts';
import { summarize } from '../fields.ts';
import type { Sides } from '../series/intervals.ts';
import { subtraction } from './rounding.ts';

/** How the series end in one pair of runs. */
export interface Endings {
  /** For each component: the two ends, and changed minus baseline, which is NaN where either run has no number. */
  differences: Record<string, { from: number; to: number; difference: number }[]>;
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
      return { from, to, difference: subtract(from, to) };
    });
  });
  const stoppedIn = ({ series }: ResultData) => stoppedSeries({ series, until });
  return { differences, stopped: { baseline: stoppedIn(baseline), changed: stoppedIn(changed) } };
}

/** Sums up a number from each pair, which may be the difference between `sides`. */
export type Interval = (values: readonly number[], sides?: Sides) => Estimate;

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
    effects: mapValues(samples, (components, name) =>
      components.map((ends) => {
        const [from, to, differences] = (['from', 'to', 'difference'] as const).map((part) =>
          ends.map((end) => end[part]),
        );
        const effect = interval(differences, [from, to]);
        // A run that has not stopped may go on for any time, and the pairs left are no fair sample.
        const isCensored = name === STOP_TIME && ends.length > 0 && ends.length < pairs.length;
        return isCensored ? { ...effect, low: -Infinity, high: Infinity } : effect;
      }),
    ),
    counts: mapValues(samples, (components) => components.map(({ length }) => length)),
    stopped: { baseline: stops('baseline'), changed: stops('changed') },
  };
}
