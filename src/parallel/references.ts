// Functions cannot be sent to a thread, so scenarios, learners and tables travel as references to their files. Each
// reference holds a hash, and a thread refuses a file whose contents have changed.
import { findExports } from '../claims/exports.ts';
import type { Table } from '../data/table.ts';
import { isPlainObject } from '../kernel/copy.ts';
import { messageOf } from '../kernel/errors.ts';
import { loadBuiltIn } from '../node/code/catalogue.ts';
import { loadLearnerModule } from '../node/code/user-code.ts';
import { readTable } from '../node/inputs.ts';
import { locatorOf, setLocator } from '../scenario/locator.ts';
import type { Scenario } from '../scenario/scenario.ts';
import { ThreadObstacle } from './executor.ts';

/** A `loaded` locator, as plain data. */
export interface CodeReference {
  file: string;
  index: number;
  digest: string;
  address?: string;
  software?: string;
}

export type ScenarioReference = { builtIn: string } | CodeReference;

export type FileReference = { kind: 'table'; file: string; digest: string } | ({ kind: 'learner' } & CodeReference);

/** Parameters as plain data: tables and users' learners are named by their files. */
export interface PackedParams {
  values: Record<string, unknown>;
  files: Record<string, FileReference>;
}

/** Undefined unless our loader loaded it. */
export function referToLoaded(code: object): CodeReference | undefined {
  const locator = locatorOf(code);
  if (locator?.kind !== 'loaded') return undefined;
  const { file, index, source, address } = locator;
  return { file, index, digest: source.digest, address, software: source.software };
}

export const referToTable = ({ source, digest }: Table): FileReference => ({ kind: 'table', file: source, digest });

/** Loads each version of a file once. */
function verifying<Value>(load: (file: string) => Promise<Value>, digestOf: (value: Value) => string) {
  const loaded = new Map<string, Promise<Value>>();
  return async ({ file, digest }: { file: string; digest: string }): Promise<Value> => {
    const loading = loaded.get(digest + file) ?? load(file);
    loaded.set(digest + file, loading);
    const value = await loading.catch((error) => {
      throw new ThreadObstacle(`A thread could not load its files. ${messageOf(error)}`);
    });
    if (digestOf(value) === digest) return value;
    throw new ThreadObstacle(`${file} has changed since it was loaded. Load it again.`);
  };
}

const findTable = verifying(readTable, ({ digest }: Table) => digest);

const findModule = verifying(
  (file) => loadLearnerModule(file).then(({ exports, source }) => ({ items: findExports(exports), source })),
  ({ source }) => source.digest,
);

async function findCode(reference: CodeReference): Promise<object> {
  const { file, index, address } = reference;
  const { items, source } = await findModule(reference);
  if (!items[index]) throw new ThreadObstacle(`${file} exports less in a thread. Make its exports unconditional.`);
  if (source.software !== reference.software) {
    throw new ThreadObstacle(`${address} runs on ${source.software} here, but on ${reference.software} in the sweep.`);
  }
  // Results and replay commands must name it as the main thread does.
  setLocator(items[index], { kind: 'loaded', address, file, index, source });
  return items[index];
}

const builtIns = new Map<string, Scenario | undefined>();

export async function findScenario(reference: ScenarioReference): Promise<Scenario> {
  if (!('builtIn' in reference)) return (await findCode(reference)) as Scenario;
  const name = reference.builtIn;
  if (!builtIns.has(name)) builtIns.set(name, await loadBuiltIn(name));
  return builtIns.get(name) as Scenario;
}

export async function unpackParams({ values, files }: PackedParams): Promise<Record<string, unknown>> {
  const params = { ...values };
  for (const [name, reference] of Object.entries(files)) {
    params[name] = await (reference.kind === 'table' ? findTable(reference) : findCode(reference));
  }
  return params;
}

/**
 * Whether a value reaches another thread unchanged: functions do not, and instances of classes lose their methods.
 * `isOutput` lets the outermost object lose its own, as a `Result` may.
 */
export function isPlainData(value: unknown, isOutput = false): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function' && typeof value !== 'symbol';
  if (ArrayBuffer.isView(value)) return true;
  if (Array.isArray(value)) return value.every((item) => isPlainData(item));
  if (value instanceof Map || value instanceof Set) return isPlainData([...value]);
  return (isOutput || isPlainObject(value)) && isPlainData(Object.values(value));
}
