import { analyze } from '../../analysis/analyze.ts';
import { count } from '../../scenario/param.ts';
import { withPool } from '../../sweep/threads/pool.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { print, printJson } from '../output.ts';
import { progressBar } from '../progress.ts';
import { prepareToSave, type SaveOptions } from '../save.ts';
import { showTitle } from '../show.ts';
import { showAnalysis } from '../show-analysis.ts';

type Options = SharedOptions & SaveOptions & Partial<Record<'replicates' | 'samples' | 'wait' | 'workers', string>>;

export default async function analyzeCommand(address: string, options: Options): Promise<void> {
  const [replicates, samples, wait] = (['replicates', 'samples', 'wait'] as const).map((name) =>
    options[name] === undefined ? undefined : count(0).parse(options[name], `--${name}`),
  );
  const { scenario, ...inputs } = await loadRun(address, options);
  const save = await prepareToSave(options);
  const progress = progressBar('Probing');
  const study = { ...inputs, replicates, samples, wait, onProgress: progress.update };
  const analysis = await withPool(options, (runner) => analyze(scenario, { ...study, runner })).finally(progress.stop);
  const [data, blocks] = [{ scenario: scenario.name, seed: inputs.seed, ...analysis }, showAnalysis(analysis)];
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks);
  await save({ title: scenario.name, about: scenario.about, blocks, data });
}
