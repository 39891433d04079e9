// A run that `stopWhen` ends keeps its last values. Data that go on changing come from one that had not ended, so
// comparing them with ended runs would bias the fit. A stopping rule is no part of the likelihood, so the runs
// ignore it for as long as the data show that it had not fired.

import { World } from '../../kernel/world.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Job } from '../../scenario/runner.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';
import type { Column } from './observations.ts';

/** In standard deviations of a stated error. */
const CLEAR_CHANGE = 5;

/** The last observed time after which some value changes. Undefined if none does, beyond a stated error. */
export function lastRunningTime(columns: readonly Column[]): number | undefined {
  const times = columns.flatMap(({ times, values, error = 0 }) => {
    const final = values[values.length - 1];
    return times.findLast((_, at) => Math.abs(values[at] - final) > CLEAR_CHANGE * error) ?? [];
  });
  return times.length > 0 ? Math.max(...times) : undefined;
}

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
