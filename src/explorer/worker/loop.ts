import { guideOf } from '../../scenario/guide/guide.ts';
import { survey } from '../../scenario/loop/survey.ts';
import type { View } from '../view.ts';
import { forkOf, runOf } from './inputs.ts';

/** The shape of the loop, before the live run has got far enough to show it. In a fork, it is the other future's. */
export function loop(view: View) {
  const { scenario, inputs: baseline } = runOf(view);
  const inputs = forkOf(view)?.inputs ?? baseline;
  return { survey: survey(scenario, inputs), guide: guideOf(scenario, inputs.params) };
}
