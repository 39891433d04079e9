import { type Change, changedInputs, changedParams } from '../../analysis/counterfactuals/fork.ts';
import { unpack } from '../../data/formats/unpack.ts';
import { type Table, tableOf } from '../../data/table.ts';
import { mapValues } from '../../kernel/copy.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { commandLine, runArguments } from '../../scenario/command.ts';
import { guideOf } from '../../scenario/guide/guide.ts';
import { leverValues, parseInterventions } from '../../scenario/interventions.ts';
import { setLocator } from '../../scenario/locator.ts';
import { flag } from '../../scenario/param.ts';
import { resolveParams, seedParam, untilParam } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { forkPart, type Prefix, runPart, settingsIn, toAddress, type View } from '../view.ts';
import { entryOf } from './catalogue.ts';
import { assertFitsInTab } from './checks/limits.ts';

/** By the names that an address gives them. A table is parsed when first used, so that its faults spoil nothing else. */
const tables = new Map<string, () => Table>();
export const learners = new Map<string, Learner>();

let unpacking = Promise.resolve();

export function addTable(name: string, bytes: Uint8Array): void {
  let table: Table | undefined;
  unpacking = unpacking
    .then(() => unpack(bytes, name))
    .then(
      (contents) => void tables.set(name, () => (table ??= tableOf(bytes, name, contents))),
      (error) =>
        void tables.set(name, () => {
          throw error;
        }),
    );
}

/** Settles once every table added so far can be used. */
export const tablesReady = (): Promise<void> => unpacking;

export function addLearner(path: string, learner: Learner): void {
  setLocator(learner, { kind: 'bundled', address: path });
  learners.set(path, learner);
}

function inputFor(scenario: Scenario, name: string, text: string): unknown {
  const kind = scenario.params[name]?.kind;
  if (kind === 'learner') return learners.get(text) ?? text;
  if (kind !== 'table' || text === '') return text;
  const table = tables.get(text);
  if (table) return table();
  throw new InputError(`An address names a table but does not hold it. Choose the file ${text} for ${name}.`);
}

export const paramsOf = (scenario: Scenario, settings: Record<string, string>): Record<string, unknown> =>
  mapValues(settings, (text, name) => inputFor(scenario, name, text));

export interface Inputs extends RunOptions {
  seed: number;
  until: number;
}

/** The run that a view stands for, however large. */
function parseRun(view: View): { scenario: Scenario; inputs: Inputs } {
  const { scenario } = entryOf(view.scenario);
  const params = paramsOf(scenario, settingsIn(view, 'set.'));
  resolveParams(scenario.params, params);
  const inputs = {
    params,
    seed: seedParam.parse(view.seed ?? seedParam.default, 'seed'),
    until: untilParam.parse(view.until ?? guideOf(scenario, params).view?.until ?? scenario.until, 'until'),
    interventions: parseInterventions(view.interventions ?? '[]'),
  };
  for (const intervention of inputs.interventions) leverValues(intervention, scenario.params);
  return { scenario, inputs };
}

/** A time beyond the end stands for the end, so that a run can be shortened while it is shown. */
export const timeOf = (view: View, until: number): number => Math.min(until, untilParam.parse(view.time ?? 0, 'time'));

function parseDeployment({ deploy, hold = 'false', platform }: View): Change {
  if (deploy === undefined) return {};
  const isHeld = flag(false).parse(hold, 'hold');
  try {
    return { deploy: JSON.parse(deploy), hold: isHeld, platform };
  } catch {
    throw new InputError(`The model to deploy must be JSON, such as [0.5], but is ${deploy}.`);
  }
}

/** The forked run, however large, if the view has a fork that changes something. */
export function parseFork(view: View): { at: number; change: Change; inputs: Inputs } | undefined {
  const { scenario, inputs } = parseRun(view);
  if (view.fork === undefined) return undefined;
  const at = untilParam.parse(view.fork, 'The time of the fork');
  const set = paramsOf(scenario, settingsIn(view, 'change.'));
  if (Object.keys(set).length === 0 && view.deploy === undefined) return undefined;
  resolveParams(scenario.params, changedParams(scenario, inputs.params ?? {}, set));
  const fixed = at > 0 && Object.keys(set).find((name) => !scenario.params[name]?.lever);
  if (fixed)
    throw new InputError(`${fixed} is not a lever, so it can differ only from time 0. Reset it, or fork at 0.`);
  const change = { set, ...parseDeployment(view) };
  return { at, change, inputs: { ...inputs, ...changedInputs(scenario, inputs, change, at) } };
}

/** The addresses of runs that are known to fit. */
const admitted = new Set<string>();

function admit(view: View, inputs: Inputs, prefix: Prefix): void {
  const address = toAddress(view);
  if (!admitted.has(address)) assertFitsInTab(entryOf(view.scenario).scenario, inputs, prefix);
  admitted.add(address);
}

/** The checked run that a view stands for. */
export function runOf(view: View): ReturnType<typeof parseRun> {
  const run = parseRun(view);
  admit(runPart(view), run.inputs, 'set.');
  return run;
}

/** The checked inputs of the forked run, if the view has a fork that changes something. */
export function forkOf(view: View): ReturnType<typeof parseFork> {
  const fork = parseFork(view);
  if (fork?.at === 0) admit(forkPart(view), fork.inputs, 'change.');
  return fork;
}

/** The command that gives the numbers at the view's time, or else at the end: `run`, or `compare` once it has forked. */
export function command(view: View): string {
  const { scenario, inputs } = parseRun(view);
  const until = view.time === undefined ? inputs.until : timeOf(view, inputs.until);
  const fork = parseFork(view);
  if (!fork || until < fork.at) return commandLine('run', ...runArguments(scenario, { ...inputs, until }));
  // Only `run` takes interventions.
  if (inputs.interventions?.length) return commandLine('run', ...runArguments(scenario, { ...fork.inputs, until }));
  const { deploy, hold, platform } = fork.change;
  const words = [
    ...Object.entries(settingsIn(view, 'change.')).flatMap(([name, text]) => ['--change', `${name}=${text}`]),
    ...(deploy === undefined ? [] : ['--deploy', JSON.stringify(deploy)]),
    ...(hold ? ['--hold'] : []),
    ...(platform === undefined ? [] : ['--platform', platform]),
  ];
  return commandLine('compare', ...runArguments(scenario, { ...inputs, until }), ...words, '--at', String(fork.at));
}
