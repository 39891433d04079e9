import { setTimeout as pause } from 'node:timers/promises';
import { withModelNames } from '../learning/platform/model-names.ts';
import { type Guide, guideOf } from '../scenario/guide/guide.ts';
import type { Result } from '../scenario/result.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { type RunOptions, start } from '../scenario/simulation.ts';
import { progressBar } from './output/progress.ts';

const SLICES = 200;

/** `run`, with a progress bar, and the guide by which to show its result. */
export async function simulate(scenario: Scenario, options: RunOptions): Promise<{ result: Result; guide: Guide }> {
  const progress = progressBar('Running');
  const simulation = start(scenario, options);
  try {
    for (let slice = 1; slice < SLICES; slice++) {
      simulation.advance((simulation.until * slice) / SLICES);
      progress.update(slice, SLICES);
    }
    simulation.advance();
  } finally {
    progress.stop();
  }
  // Whatever a scenario put off with `await` arrives now, and fails the run before anything is printed or saved.
  await pause();
  return { result: simulation.result(), guide: withModelNames(guideOf(scenario, options.params), simulation.world) };
}
