import type { ResultData } from './result.ts';
import type { Scenario } from './scenario.ts';
import { type RunOptions, run } from './simulation.ts';

/**
 * Work on a scenario that may be done in another thread. `Input` holds run options, and is otherwise plain data, as
 * is `Output`. A worker finds the job by its name.
 */
export interface Job<Input extends RunOptions, Output> {
  readonly name: string;
  perform(scenario: Scenario, input: Input): Output;
}

/** Where claims and analyses do their runs: this thread, or a pool. Their results never depend on which. */
export type Runner = <Input extends RunOptions, Output>(
  job: Job<Input, Output>,
  scenario: Scenario,
  input: Input,
) => Promise<Output>;

export const inThisThread: Runner = async (job, scenario, input) => job.perform(scenario, input);

/** One run. `toResult` gives its output the methods of a result. */
export const runJob: Job<RunOptions, ResultData> = { name: 'run', perform: run };
