import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { setAddress } from '../../scenario/address.ts';
import { isScenario, type Scenario } from '../../scenario/scenario.ts';
import type { Source } from './bundle.ts';
import { catalogue, isBuiltIn, loadBuiltIn } from './catalogue.ts';
import { isCodeFile, loadModule, type UserModule } from './user-code.ts';

const sources = new WeakMap<object, Source>();

/** The user's files behind a scenario or learner that was loaded here. A built-in one has none. */
export const sourceOf = (loaded: object): Source | undefined => sources.get(loaded);

const places = new WeakMap<Scenario, { file: string; index: number }>();

/** Where a user's scenario is among those of `loadFile(file)`. Names cannot say: two scenarios may share one. */
export const placeOf = (scenario: Scenario) => places.get(scenario);

/** An address is a built-in name, `FILE` or `FILE#NAME`. */
export function parseAddress(address: string): { file?: string; name?: string } {
  if (isCodeFile(address)) return { file: address };
  const [, file = '', name] = /^(.*?\.[cm]?[jt]s)#(.*)$/.exec(address) ?? [];
  return file ? { file, name } : { name: address };
}

/** Scenarios are exported as they are, in arrays, or as the `scenario` of a claim. */
function scenariosIn(value: unknown): Scenario[] {
  if (isScenario(value)) return [value];
  if (Array.isArray(value)) return value.flatMap(scenariosIn);
  const held = (value as { scenario?: unknown } | undefined)?.scenario;
  return isScenario(held) ? [held] : [];
}

/** Loads a user's file, and gives each of its scenarios the address that replay commands need. */
export async function loadFile(path: string): Promise<UserModule & { scenarios: Scenario[] }> {
  const { exports, source } = await loadModule(path);
  const scenarios = [...new Set(Object.values(exports).flatMap(scenariosIn))];
  for (const scenario of scenarios) {
    if (await isBuiltIn(scenario)) continue;
    setAddress(scenario, scenario === exports.default ? path : `${path}#${scenario.name}`);
    sources.set(scenario, source);
    places.set(scenario, { file: resolve(path), index: scenarios.indexOf(scenario) });
  }
  return { exports, source, scenarios };
}

/** By a built-in name, a file (its default export) or `FILE#NAME`. */
export async function loadScenario(address: string): Promise<Scenario> {
  const { file, name } = parseAddress(address);
  if (file === undefined) return builtIn(address);
  const { exports, scenarios } = await loadFile(file);
  const names = scenarios.map((scenario) => scenario.name);
  if (name === undefined) {
    if (isScenario(exports.default)) return exports.default;
    const remedy =
      names.length > 0
        ? `Choose one by name: ${names.map((other) => `${file}#${other}`).join(', ')}.`
        : 'Write `export default scenario({ … })`.';
    throw new InputError(`The default export of ${file} is not a scenario. ${remedy}`);
  }
  const matches = scenarios.filter((scenario) => scenario.name === name);
  if (matches.length > 1)
    throw new InputError(`${file} has ${matches.length} scenarios called "${name}". Rename them.`);
  if (matches.length === 0) throw new InputError(`${file}: ${unknownName('scenario', name, names)}`);
  return matches[0];
}

async function builtIn(name: string): Promise<Scenario> {
  const found = await loadBuiltIn(name);
  if (found) return found;
  const file = ['.ts', '.js', '.mjs'].map((extension) => name + extension).find(existsSync);
  if (file) throw new InputError(`Unknown scenario "${name}". Did you mean the file ${file}?`);
  const names = catalogue().map((entry) => entry.name);
  throw new InputError(`${unknownName('scenario', name, names)} Or give the path of a .ts or .js file.`);
}

/** A file's default export, as the value of a learner parameter. */
export async function loadLearner(path: string): Promise<Learner> {
  const { exports, source } = await loadModule(path);
  if (typeof exports.default !== 'function') {
    throw new InputError(
      `The default export of ${path} is not a learner. Export a function (problem, random) => ({ observe, update }).`,
    );
  }
  setAddress(exports.default, path);
  sources.set(exports.default, source);
  return exports.default as Learner;
}
