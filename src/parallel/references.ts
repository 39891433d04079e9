import { Table } from '../data/table.ts';
import { isPlainObject } from '../kernel/copy.ts';
import { builtInScenarios } from '../node/code/built-in-scenarios.ts';
import { loadFile, loadLearner, placeOf, sourceOf } from '../node/code/scenarios.ts';
import { readTable, sourceOfValue } from '../node/inputs.ts';
import { addressOf, setAddress } from '../scenario/address.ts';
import type { Scenario } from '../scenario/scenario.ts';

/** How another thread finds the very same scenario. */
export type ScenarioReference =
  { builtIn: number } | { file: string; index: number; digest?: string; name: string; address: string };

export interface FileReference {
  kind: 'table' | 'learner';
  path: string;
  digest: string;
}

/** Parameters as plain data: tables and users' learners are named by their files. */
export interface PackedParams {
  values: Record<string, unknown>;
  files: Record<string, FileReference>;
}

/**
 * There is none for a scenario that the program made or imported itself: to load its file again might be to run that
 * program again.
 */
export function referToScenario(scenario: Scenario): ScenarioReference | undefined {
  const builtIn = builtInScenarios.indexOf(scenario);
  if (builtIn >= 0) return { builtIn };
  const place = placeOf(scenario);
  const { name } = scenario;
  return place && { ...place, digest: sourceOf(scenario)?.digest, name, address: addressOf(scenario) ?? name };
}

export function referToFile(value: unknown): FileReference | undefined {
  if (value instanceof Table) return { kind: 'table', path: value.source, digest: value.digest };
  const digest = sourceOfValue(value)?.digest;
  const path = typeof value === 'function' ? addressOf(value) : undefined;
  return digest && path ? { kind: 'learner', path, digest } : undefined;
}

/** Undefined if a learner has no file. */
export function packParams(scenario: Scenario, params: Record<string, unknown> = {}): PackedParams | undefined {
  const packed: PackedParams = { values: {}, files: {} };
  for (const [name, value] of Object.entries(params)) {
    if (typeof value === 'function' && value === scenario.params[name]?.default) continue;
    const file = referToFile(value);
    if (file) packed.files[name] = file;
    else if (typeof value === 'function') return undefined;
    else packed.values[name] = value;
  }
  return packed;
}

/** Loads each thing once. */
function remembering<Key, Value>(load: (key: Key) => Promise<Value>): (key: Key) => Promise<Value> {
  const loaded = new Map<string, Promise<Value>>();
  return (key) => {
    const text = JSON.stringify(key);
    const value = loaded.get(text) ?? load(key);
    loaded.set(text, value);
    return value;
  };
}

const scenariosOfFile = remembering(async ({ file, digest }: { file: string; digest?: string }) => {
  const { scenarios, source } = await loadFile(file);
  return source.digest === digest ? scenarios : [];
});

/** Throws rather than give another scenario, as when its file has been edited since. */
export async function findScenario(reference: ScenarioReference): Promise<Scenario> {
  if ('builtIn' in reference) return builtInScenarios[reference.builtIn];
  const { file, digest, index, name, address } = reference;
  const scenario = (await scenariosOfFile({ file, digest }))[index];
  if (scenario?.name !== name) throw new Error(`${address} has changed since it was loaded.`);
  setAddress(scenario, address);
  return scenario;
}

const findFile = remembering(async ({ kind, path, digest }: FileReference) => {
  const value = await (kind === 'table' ? readTable : loadLearner)(path);
  if (referToFile(value)?.digest !== digest) throw new Error(`${path} has changed since it was loaded.`);
  return value;
});

export async function unpackParams({ values, files }: PackedParams): Promise<Record<string, unknown>> {
  const params = { ...values };
  for (const [name, file] of Object.entries(files)) params[name] = await findFile(file);
  return params;
}

/**
 * Whether a value reaches another thread unchanged: functions do not, and instances of classes lose their methods.
 * `isOutput` lets the outermost object lose its own, as a `Result` may.
 */
export function isPlainData(value: unknown, isOutput = false): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function';
  if (ArrayBuffer.isView(value)) return true;
  if (Array.isArray(value)) return value.every((item) => isPlainData(item));
  if (value instanceof Map || value instanceof Set) return isPlainData([...value]);
  return (isOutput || isPlainObject(value)) && isPlainData(Object.values(value));
}
