import { resolve } from 'node:path';
import { parseVariation, type Settings, type Variation } from '../analysis/ranges.ts';
import { unpack } from '../data/formats/unpack.ts';
import { checkTableSize } from '../data/limits.ts';
import { Table, tableOf } from '../data/table.ts';
import { sourceOf } from '../scenario/locator.ts';
import type { Param } from '../scenario/param.ts';
import { resolveParams, toStored } from '../scenario/resolve.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { loadLearner } from './code/scenarios.ts';
import { inputsRead, isLearnerFile } from './code/user-code.ts';
import { readInput } from './files.ts';

/** Absolute paths, including those of tables that a scenario's file reads for itself. */
export const tablesRead = new Set<string>();

/** Reads delimited text, gzip, xlsx or Parquet, for a parameter declared with `param.table`. */
export async function readTable(path: string): Promise<Table> {
  const bytes = await readInput(path, checkTableSize);
  const table = tableOf(bytes, path, await unpack(bytes, path));
  tablesRead.add(resolve(path));
  inputsRead.push(table.digest);
  return table;
}

/** Whether a typed or stored value stands for a file. */
export const namesFile = (param: Param | undefined, value: unknown): value is string =>
  typeof value === 'string' &&
  (param?.kind === 'table' ? value !== '' : param?.kind === 'learner' && isLearnerFile(value));

/**
 * Turns parameters as typed on the command line, or as stored in a result, into checked inputs for `run`: tables and
 * users' learners are loaded from their files.
 */
export async function loadParams(scenario: Scenario, settings: Settings): Promise<Settings> {
  const inputs = { ...settings };
  for (const [name, param] of Object.entries(scenario.params)) {
    const value = settings[name];
    // A learner written into the scenario has no file of its own.
    if (typeof param.default === 'function' && value === toStored(param.default)) inputs[name] = param.default;
    else if (namesFile(param, value)) inputs[name] = await (param.kind === 'table' ? readTable : loadLearner)(value);
  }
  const resolved = resolveParams(scenario.params, inputs);
  return Object.fromEntries(Object.keys(inputs).map((name) => [name, resolved.get(name)?.value]));
}

/** Loads the files that fixed or varied values name. The rest is left unchecked, since one may depend on another. */
export async function loadVariations(scenario: Scenario, varied: Record<string, Variation> = {}, fixed: Settings = {}) {
  // Once each, so that a file that is named twice is seen to be one value.
  const loaded = new Map<string, unknown>();
  async function load(name: string, value: unknown) {
    if (!namesFile(scenario.params[name], value)) return value;
    if (!loaded.has(value)) loaded.set(value, (await loadParams(scenario, { [name]: value }))[name]);
    return loaded.get(value);
  }
  const [vary, params] = [{ ...varied }, { ...fixed }];
  for (const [name, value] of Object.entries(fixed)) params[name] = await load(name, value);
  for (const [name, given] of Object.entries(varied)) {
    const param = scenario.params[name];
    if (param?.kind !== 'table' && param?.kind !== 'learner') continue;
    const list = typeof given === 'string' ? parseVariation(name, param, given) : given;
    if (!Array.isArray(list)) continue;
    const values = [];
    for (const value of list) values.push(await load(name, value));
    vary[name] = values;
  }
  return { vary, params };
}

/** The files behind a table or a user's learner. */
export function sourceOfValue(value: unknown) {
  if (value instanceof Table) return { files: [value.source], digest: value.digest };
  return typeof value === 'function' ? sourceOf(value) : undefined;
}

/** Every file that a run reads: the user's code, and tables. `params` are as `loadParams` returns them. */
export const inputFiles = (scenario: Scenario, params: Settings): string[] =>
  [sourceOf(scenario), ...Object.values(params).map(sourceOfValue)].flatMap((source) => source?.files ?? []);

/** Hashes of those files: the scenario's own, if it is a user's, and each table's and learner's by its parameter. */
export function inputDigests(
  scenario: Scenario,
  params: Settings,
): { source?: string; params: Record<string, string> } {
  const digests = Object.entries(params).flatMap(([name, value]) => {
    const source = sourceOfValue(value);
    return source ? [[name, source.digest]] : [];
  });
  return { source: sourceOf(scenario)?.digest, params: Object.fromEntries(digests) };
}
