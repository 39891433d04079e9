import type { AnalysisOptions } from '../../analysis/equilibria/analyze.ts';
import { analyze } from '../../analysis/equilibria/analyze.ts';
import { conclusionOf } from '../../charts/conclusion.ts';
import { withPool } from '../../parallel/pool.ts';
import { count } from '../../scenario/param.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { showAnalysis, showFinding } from '../output/analysis.ts';
import { print, printJson } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { showTitle } from '../output/result.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';

type Options = SharedOptions & SaveOptions & Partial<Record<'replicates' | 'samples' | 'wait' | 'workers', string>>;

export default async function analyzeCommand(address: string, options: Options): Promise<void> {
  const [replicates, samples, wait] = (['replicates', 'samples', 'wait'] as const).map((name) =>
    options[name] === undefined ? undefined : count(0).parse(options[name], `--${name}`),
  );
  const { scenario, ...inputs } = await loadRun(address, options);
  const save = await prepareToSave(options);
  const progress = progressBar('Probing');
  const study = { ...inputs, replicates, samples, wait, onProgress: progress.update };
  const onFinding: AnalysisOptions['onFinding'] = (found) => {
    if (!options.json) progress.say(showFinding(found));
  };
  const analysis = await withPool({ workers: options.workers }, (runner) =>
    analyze(scenario, { ...study, runner, onFinding }),
  ).finally(progress.stop);
  const [data, blocks] = [
    { scenario: scenario.name, seed: inputs.seed, conclusion: conclusionOf(analysis), ...analysis },
    showAnalysis(analysis),
  ];
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks);
  await save({ title: scenario.name, about: scenario.about, blocks, data });
}
