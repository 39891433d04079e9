import type { Settings, Variation } from '../../../analysis/ranges.ts';
import type { StudyOptions } from '../../../analysis/study.ts';
import { type Block, onLogAxes } from '../../../charts/blocks.ts';
import { loadVariations } from '../../../node/inputs.ts';
import { withPool } from '../../../parallel/pool.ts';
import { count, type Param } from '../../../scenario/param.ts';
import type { Scenario } from '../../../scenario/scenario.ts';
import { loadRun } from '../../load.ts';
import type { SharedOptions } from '../../options.ts';
import { print, printJson } from '../../output/print.ts';
import { progressBar } from '../../output/progress.ts';
import { showTitle } from '../../output/result.ts';
import { prepareToSave, type SaveOptions } from '../../output/save.ts';

export interface RangeOptions extends SharedOptions, SaveOptions {
  vary: Record<string, string>;
  samples?: string;
  workers?: string;
}

type Inputs = Omit<StudyOptions, 'replicates'> & {
  vary: Record<string, Variation>;
  params: Settings;
  samples?: number;
};

/** The course of a command that studies a scenario over `--vary`: load, work on the pool, print and save. */
export async function runStudy<Result extends object>(
  address: string,
  options: RangeOptions,
  work: (scenario: Scenario, inputs: Inputs) => Promise<Result>,
  show: (result: Result) => Block[],
): Promise<void> {
  // The study checks `--set` itself: whether a setting exists may depend on what is varied.
  const { scenario, seed, until } = await loadRun(address, { ...options, set: {} });
  const space = await loadVariations(scenario, options.vary, options.set);
  const samples = optional(count(0), options.samples, '--samples');
  const save = await prepareToSave(options);
  const progress = progressBar('Running');
  const result = await withPool({ workers: options.workers }, (runner) =>
    work(scenario, { ...space, seed, until, samples, runner, onProgress: progress.update }),
  ).finally(progress.stop);
  const [data, blocks] = [{ scenario: scenario.name, seed, until, ...result }, onLogAxes(show(result), options.log)];
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks);
  await save({ title: scenario.name, about: scenario.about, blocks, data });
}

export const optional = (param: Param<number>, text: string | undefined, name: string): number | undefined =>
  text === undefined ? undefined : param.parse(text, name);
