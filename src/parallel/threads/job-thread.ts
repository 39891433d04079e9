import { findScenario, isPlainData, type PackedParams, type ScenarioReference, unpackParams } from '../references.ts';
import { jobs } from './jobs.ts';

export interface JobTask {
  job: string;
  scenario: ScenarioReference;
  params: PackedParams;
  /** The rest of the job's input. */
  input: object;
}

/** What each thread of a pool does. */
export default async function perform(task: JobTask): Promise<unknown> {
  const job = jobs.find(({ name }) => name === task.job);
  if (!job) throw new Error(`There is no job called ${task.job}.`);
  const scenario = await findScenario(task.scenario);
  const output = job.perform(scenario, { ...task.input, params: await unpackParams(task.params) } as never);
  if (!isPlainData(output, true)) throw new Error('The output would not arrive as it is.');
  return output;
}
