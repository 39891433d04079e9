// A run that `stopWhen` ends keeps its last values. Data that go on changing come from one that had not ended, so
// comparing them with ended runs would bias the fit. A stopping rule is no part of the likelihood, so the runs
// ignore it for as long as the data show that it had not fired.

import { World } from '../../kernel/world.ts';
import { differences, meanSquare, standardDeviation } from '../../math/statistics.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Job } from '../../scenario/runner.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';
import type { Column } from './observations.ts';

/** In standard deviations of the measurement error. */
const CLEAR_CHANGE = 5;
/** Fewer values than this say nothing of an error's size. */
const LEAST_STILL = 4;

/** The measurement error that would explain all of a series' roughness. Second differences ignore its trend. */
function roughnessOf({ values }: Column): number {
  return values.length < LEAST_STILL ? 0 : Math.sqrt(meanSquare(differences(differences(values))) / 6);
}

/** The last time whose value is clearly not the mean of the later ones. */
function lastChange({ times, values }: Column, error: number): number | undefined {
  let level = values[values.length - 1];
  return times.findLast((_, at) => {
    if (Math.abs(values[at] - level) > CLEAR_CHANGE * error) return true;
    level += (values[at] - level) / (values.length - at);
    return false;
  });
}

/**
 * The last observed time after which some value changes. Undefined if none does. A change must exceed any stated error,
 * and if the readings `mayBeNoisy`, what error there could be.
 */
export function lastRunningTime(columns: readonly Column[], mayBeNoisy = false): number | undefined {
  const times = columns.flatMap(
    (column) => lastChange(column, column.error ?? (mayBeNoisy ? roughnessOf(column) : 0)) ?? [],
  );
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** States each error as the scatter of the values after a time, which is all error if the run had stopped by then. */
export const withErrorsAfter = (columns: readonly Column[], time = -Infinity): Column[] =>
  columns.map((column) => {
    const still = column.values.filter((_, at) => column.times[at] > time);
    return still.length < LEAST_STILL ? column : { ...column, error: column.error ?? standardDeviation(still) };
  });

/** One run, which does not stop by the time `runsPast`. */
export const fittedRunJob: Job<RunOptions & { runsPast?: number }, ResultData> = {
  name: 'fitted run',
  perform(scenario, { runsPast, ...options }) {
    const simulation = start(scenario, options);
    const { engine } = World.contentsOf(simulation.world);
    if (runsPast !== undefined) {
      engine.mayStop = false;
      simulation.advance(Math.min(runsPast, simulation.until));
      engine.mayStop = true;
    }
    return simulation.advance().result();
  },
};
