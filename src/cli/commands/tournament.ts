import type { Progress } from '../../analysis/tournament/curves.ts';
import { tournament as play, rankings, type Tournament } from '../../analysis/tournament/tournament.ts';
import { type Block, figures, onLogAxes, table } from '../../charts/blocks.ts';
import { MOST_LINES } from '../../charts/series.ts';
import { listOf } from '../../charts/text.ts';
import { curveCharts, standingsChart } from '../../charts/tournament.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { type LearnerName, learnerNames } from '../../learning/learners/index.ts';
import { loadLearner } from '../../node/code/scenarios.ts';
import { isLearnerFile } from '../../node/code/user-code.ts';
import { withPool } from '../../parallel/pool.ts';
import { choice, count, texts } from '../../scenario/param.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { showEstimate } from '../output/estimate.ts';
import { print, printJson } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { showTitle } from '../output/result.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';
import { optional } from './studies/study.ts';

interface Options extends SharedOptions, SaveOptions {
  plot?: string[];
  over?: Progress;
  learners?: string;
  tune?: Record<string, string>;
  by?: string;
  replicates?: string;
  wait?: string;
  workers?: string;
}

export default async function tournament(address: string, options: Options): Promise<void> {
  const { scenario, ...inputs } = await loadRun(address, options);
  const by = choice('regret', rankings).parse(options.by ?? 'regret', '--by');
  const names = texts([]).parse(options.learners ?? learnerNames, '--learners');
  const builtIn = choice('retrain', learnerNames);
  const learners: (LearnerName | Learner)[] = [];
  // One at a time, since whatever is read while a file loads counts as part of it.
  for (const name of names)
    learners.push(isLearnerFile(name) ? await loadLearner(name) : builtIn.parse(name, 'learner'));
  const [replicates, wait] = (['replicates', 'wait'] as const).map((name) =>
    optional(count(0), options[name], `--${name}`),
  );
  const settings = settingsOf(options.tune);
  const { out, over, log, plot = out || over || log ? ['regret'] : [] } = options;
  const save = await prepareToSave(options);
  const progress = progressBar('Competing');
  const study = { ...inputs, learners, settings, by, plot, replicates, wait, onProgress: progress.update };
  const result = await withPool({ workers: options.workers }, (runner) => play(scenario, { ...study, runner })).finally(
    progress.stop,
  );
  const curves = curveCharts(result, over ?? 'time', options.learners ? Infinity : MOST_LINES);
  const charts = out && !options.plot ? [...curves, ...standingsChart(result)] : curves;
  const blocks = onLogAxes([figures(charts), ...showTournament(result)], log);
  const data = { scenario: scenario.name, seed: inputs.seed, until: inputs.until, ...result };
  if (options.json) printJson(data);
  else print(showTitle(scenario), ...blocks);
  await save({ title: scenario.name, about: scenario.about, blocks, data });
}

function settingsOf(tune: Record<string, string> = {}): Record<string, Record<string, string>> {
  const settings = new Map<string, Record<string, string>>();
  for (const [key, value] of Object.entries(tune)) {
    const [, learner, setting] = /^(.+)\.(\w+)$/.exec(key) ?? [];
    if (!learner)
      throw new InputError(`--tune takes a learner and its setting, as in lazy.growth=2, but got "${key}".`);
    settings.set(learner, { ...settings.get(learner), [setting]: value });
  }
  return Object.fromEntries(settings);
}

function showTournament({ benchmark, standings, worsened, diverged, unmeasured, unsuitable }: Tournament): Block[] {
  const heads = ['learner', 'regret', 'final risk', 'over the best', 'samples', 'deployments'];
  const rows = standings.map(({ learner, regret, risk, excessRisk, samples, deployments }) => [
    learner,
    ...[regret, risk, excessRisk, samples, deployments].map(showEstimate),
  ]);
  const tied = standings.filter(({ learner, excessRisk }) => learner !== benchmark && !(excessRisk.low > 0));
  const ranking = [
    '',
    table(rows, heads),
    '',
    `Intervals are 95%. Regret is counted against the final models of ${benchmark}, which had the least risk.`,
    ...(tied.length > 0
      ? [`The final risk of ${listOf(tied.map(({ learner }) => learner))} cannot be told from that.`]
      : []),
  ];
  const reasons = table(unsuitable.map(({ learner, reason }) => [learner, reason]));
  const rises = table(worsened.map(({ learner, rise }) => [learner, showEstimate(rise)]));
  return [
    ...(benchmark === null ? ['', 'No learner finished.'] : ranking),
    ...(worsened.length > 0 ? ['', 'Ended with more risk than the starting model, by:', rises] : []),
    ...(diverged.length > 0 ? ['', `Diverged: ${diverged.join(', ')}`] : []),
    ...(unmeasured.length > 0 ? ['', `No samples came back under the final model: ${unmeasured.join(', ')}`] : []),
    ...(unsuitable.length > 0 ? ['', 'Unsuitable:', reasons] : []),
  ];
}
