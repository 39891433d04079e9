import type { Chart } from '../../../charts/chart.ts';
import { guideOf } from '../../../scenario/guide/guide.ts';
import type { View } from '../../view.ts';
import { forkOf, runOf } from '../inputs.ts';

/** Tells the page how far a long piece of work has come. */
export type Report = (progress: string) => void;

/** What a study found, in words and in charts. */
export interface Findings {
  readonly sentences: readonly string[];
  readonly charts: readonly Chart[];
}

/** The run of a view: the other future's, if it has a fork. */
export function futureOf(view: View) {
  const { scenario, inputs } = runOf(view);
  return { scenario, inputs: forkOf(view)?.inputs ?? inputs, guide: guideOf(scenario, inputs.params) };
}
