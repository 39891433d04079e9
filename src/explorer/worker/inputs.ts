import { changedInputs } from '../../analysis/counterfactuals/fork.ts';
import { unpack } from '../../data/formats/unpack.ts';
import { type Table, tableOf } from '../../data/table.ts';
import { InputError, messageOf } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import type { Intervention } from '../../scenario/interventions.ts';
import { setLocator } from '../../scenario/locator.ts';
import { real } from '../../scenario/param.ts';
import { resolveParams, seedParam, untilParam } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { settingsIn, type View } from '../view.ts';
import { entryOf } from './catalogue.ts';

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
  Object.fromEntries(Object.entries(settings).map(([name, text]) => [name, inputFor(scenario, name, text)]));

function parseInterventions(text: string): Intervention[] {
  try {
    return JSON.parse(text).map(({ at, ...changes }: Intervention) => ({ at, ...changes }));
  } catch (error) {
    throw new InputError(`interventions must be a list such as [{"at":10,"set":{"pull":0}}] (${messageOf(error)}).`);
  }
}

export interface Inputs extends RunOptions {
  seed: number;
  until: number;
}

/** The checked run that a view stands for. */
export function runOf(view: View): { scenario: Scenario; inputs: Inputs } {
  const { scenario } = entryOf(view.scenario);
  const inputs = {
    params: paramsOf(scenario, settingsIn(view, 'set.')),
    seed: seedParam.parse(view.seed ?? seedParam.default, 'seed'),
    until: untilParam.parse(view.until ?? scenario.until, 'until'),
    interventions: parseInterventions(view.interventions ?? '[]'),
  };
  resolveParams(scenario.params, inputs.params);
  return { scenario, inputs };
}

export const momentOf = (text = '0', name: string, until: number): number =>
  real(0, { min: 0, max: until }).parse(text, name);

/** The inputs of the forked run, if the view has a fork that changes something. */
export function forkOf(view: View): { at: number; inputs: Inputs } | undefined {
  const changes = settingsIn(view, 'change.');
  if (view.fork === undefined || Object.keys(changes).length === 0) return undefined;
  const { scenario, inputs } = runOf(view);
  const at = momentOf(view.fork, 'The time of the fork', inputs.until);
  return { at, inputs: { ...inputs, ...changedInputs(scenario, inputs, { set: paramsOf(scenario, changes) }, at) } };
}
