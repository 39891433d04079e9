import { packEstimators, unpackEstimators } from '../../node/learners/estimators.ts';
import { ThreadObstacle } from '../executor.ts';
import { findScenario, isPlainData, type PackedParams, type ScenarioReference, unpackParams } from '../references.ts';
import { type PackedError, packError } from './errors.ts';
import { jobs } from './jobs.ts';

export interface JobTask {
  /** Its position in `jobs`. */
  job: number;
  scenario: ScenarioReference;
  params: PackedParams;
  /** The rest of the job's input. */
  input: object;
}

export type JobReply<Output = unknown> = { output: Output; hasEstimators?: boolean } | { error: PackedError };

/** What each thread of a pool does. */
export default async function perform(task: JobTask): Promise<JobReply> {
  try {
    const job = jobs[task.job];
    const scenario = await findScenario(task.scenario);
    const input = { ...unpackEstimators(task.input), params: await unpackParams(task.params) };
    const output = job.perform(scenario, input as never);
    if (isPlainData(output, true)) return { output };
    const packed = packEstimators(output);
    if (isPlainData(packed)) return { output: packed, hasEstimators: true };
    throw new ThreadObstacle(
      `The results of "${scenario.name}" hold functions or instances of classes, which cannot leave a thread. ` +
        "Keep agents' states and samples as plain data.",
    );
  } catch (error) {
    return { error: packError(error) };
  }
}
