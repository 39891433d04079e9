// Turns an address into a scenario or a learner. A built-in name is looked up in a catalogue that the build writes.
// A user's file is bundled by esbuild with the other files of theirs that it imports (bundle.ts), linked to our copies
// of the library and of rxjs (imports.ts), and imported from a temporary folder (user-code.ts). The bundler sees every
// source file, which gives the hash by which results, sweeps and threads recognize the same code.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type FileContents, locateExports } from '../../claims/exports.ts';
import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { setLocator } from '../../scenario/locator.ts';
import { isScenario, type Scenario } from '../../scenario/scenario.ts';
import { catalogue, loadBuiltIn } from './catalogue.ts';
import { isCodeFile, loadLearnerModule, loadModule, type UserModule } from './user-code.ts';

/** An address is a built-in name, `FILE` or `FILE#NAME`. */
export function parseAddress(address: string): { file?: string; name?: string } {
  if (isCodeFile(address)) return { file: address };
  const [, file = '', name] = /^(.*?\.[cm]?[jt]s)#(.*)$/.exec(address) ?? [];
  return file ? { file, name } : { name: address };
}

/** Loads a user's file, and gives what it exports the locators that replay commands and threads need. */
export async function loadFile(path: string): Promise<UserModule & FileContents> {
  const { exports, source } = await loadModule(path);
  return { exports, source, ...locateExports(path, exports, { file: resolve(path), source }) };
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

/** A file's default export, or a Python file's `fit`, as the value of a learner parameter. */
export async function loadLearner(path: string): Promise<Learner> {
  const { exports, source } = await loadLearnerModule(path);
  if (typeof exports.default !== 'function') {
    throw new InputError(
      `The default export of ${path} is not a learner. Export a function (problem, random) => ({ observe, update }).`,
    );
  }
  // The default export is the first that `findExports` lists.
  setLocator(exports.default, { kind: 'loaded', address: path, file: resolve(path), index: 0, source });
  return exports.default as Learner;
}
