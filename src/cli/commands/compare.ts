import { type Comparison, compare, power } from '../../analysis/counterfactuals/compare.ts';
import type { Focus } from '../../analysis/counterfactuals/effects.ts';
import { type Change, changedParams } from '../../analysis/counterfactuals/fork.ts';
import { replicatesParam } from '../../analysis/study.ts';
import type { Block } from '../../charts/blocks.ts';
import { mapValues } from '../../kernel/copy.ts';
import { InputError } from '../../kernel/errors.ts';
import { loadParams } from '../../node/inputs.ts';
import { withPool } from '../../parallel/pool.ts';
import { toStored, untilParam } from '../../scenario/resolve.ts';
import { loadCalibratedRun } from '../calibrated.ts';
import { guideFor } from '../guide.ts';
import type { CalibratedOptions } from '../options.ts';
import { showComparison, showPower } from '../output/comparison.ts';
import { print, printJson } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { showTitle } from '../output/result.ts';
import { prepareToSave, type SaveOptions } from '../output/save.ts';
import { optional } from './studies/study.ts';

interface Options extends CalibratedOptions, SaveOptions, Focus {
  change?: Record<string, string[]>;
  send?: Record<string, string[]>;
  deploy?: string[];
  hold?: boolean;
  platform?: string;
  at?: string;
  replicates?: string;
  workers?: string;
}

const MOST_ACTIONS = 1000;

export default async function compareCommand(address: string, options: Options): Promise<void> {
  const { change = {}, send = {}, deploy, hold, platform, population, outcome, by, json } = options;
  const { scenario, ...inputs } = await loadCalibratedRun(address, options);
  const count = Object.values(change)
    .concat(Object.values(send), deploy ? [deploy] : [])
    .reduce((product, { length }) => product * length, 1);
  if (count > MOST_ACTIONS)
    throw new InputError(`These values combine into ${count} actions, and the most is ${MOST_ACTIONS}. Give fewer.`);
  if (count > 1 && outcome === undefined) {
    throw new InputError(
      'Several values for one name measure power over those actions. Name the field that they move, with --outcome FIELD.',
    );
  }
  const events = combinations(
    mapValues(send, (texts, channel) =>
      texts.map((text) => parseValue(text, `The event for "${channel}"`, `--send '${channel}=[0.5]'`)),
    ),
  );
  const models = deploy?.map((text) => parseValue(text, 'The model to deploy', "--deploy '[0.5]'")) ?? [undefined];
  const actions: Change[] = [];
  for (const texts of combinations(change)) {
    // Parsed together with the other parameters, since a learner's settings are known only once it is chosen.
    const loaded = await loadParams(scenario, changedParams(scenario, inputs.params, texts));
    const set = mapValues(texts, (_, name) => loaded[name]);
    for (const send of events) actions.push(...models.map((deploy) => ({ set, send, deploy, hold, platform })));
  }

  const save = await prepareToSave({ ...options, inputs: [options.calibration ?? []].flat() });
  async function present(data: object, blocks: Block[]): Promise<void> {
    if (json) printJson(data);
    else print(showTitle(scenario), ...blocks);
    await save({ title: scenario.name, about: scenario.about, blocks, data });
  }

  const progress = progressBar('Comparing');
  const study = {
    ...inputs,
    population,
    by,
    at: untilParam.parse(options.at ?? 0, '--at'),
    replicates: optional(replicatesParam(1), options.replicates, '--replicates'),
    onProgress: progress.update,
  };
  if (outcome === undefined || count === 1) {
    const { series, ...comparison } = await withPool({ workers: options.workers }, (runner) =>
      compare(scenario, { ...study, outcome, ...actions[0], runner }),
    ).finally(progress.stop);
    const guide = guideFor(scenario, inputs, comparison.baseline);
    return present(toDocument(comparison, outcome !== undefined), showComparison({ ...comparison, series }, guide, by));
  }
  const found = await withPool({ workers: options.workers }, (runner) =>
    power(scenario, { ...study, outcome, actions, runner }),
  ).finally(progress.stop);
  const data = {
    ...found,
    action: storedChange(found.action),
    groups: mapValues(found.groups, (reach) => ({ ...reach, action: storedChange(reach.action) })),
    comparisons: found.comparisons.map((comparison) => toDocument(comparison, false)),
  };
  await present(data, showPower(found, outcome));
}

/** Every way to pick one value for each name. */
const combinations = <Value>(choices: Record<string, Value[]>): Record<string, Value>[] =>
  Object.entries(choices).reduce<Record<string, Value>[]>(
    (picks, [name, values]) => picks.flatMap((pick) => values.map((value) => ({ ...pick, [name]: value }))),
    [{}],
  );

function parseValue(text: string, what: string, example: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError(
      `${what} must be JSON, but is ${text}. Write it as in ${example}, with text in double quotes.`,
    );
  }
}

const storedChange = ({ set = {}, ...rest }: Change) => ({ set: mapValues(set, toStored), ...rest });

/** Every agent's whole state would swamp the document, so individuals are listed only for a chosen outcome. */
const toDocument = (comparison: Comparison, withIndividuals: boolean) => ({
  ...comparison,
  change: storedChange(comparison.change),
  populations: mapValues(comparison.populations, ({ individual, ...rest }) => ({
    ...rest,
    ...(withIndividuals && { individual }),
  })),
});
