import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../kernel/errors.ts';
import { sha256 } from '../../kernel/sha256.ts';
import type { Source } from '../../scenario/locator.ts';
import { readInput } from '../files.ts';
import { interpreterOf } from '../learners/interpreters.ts';
import type { Bundle } from './bundle.ts';

export interface UserModule {
  readonly exports: Record<string, unknown>;
  readonly source: Source;
}

const MAX_CODE_BYTES = 20_000_000;

/** Every file of users' code that has been loaded, and what it imports. */
export const userFiles = new Set<string>();

/** The hash of every table and external learner read. Those that a file reads as it loads are part of its source. */
export const inputsRead: string[] = [];

export const isCodeFile = (path: string): boolean => /\.[cm]?[jt]s$/.test(path);

/** Code, or a learner in another language. */
export const isLearnerFile = (path: string): boolean => isCodeFile(path) || interpreterOf(path) !== undefined;

function checkCodeSize(bytes: number, path: string): void {
  if (bytes <= MAX_CODE_BYTES) return;
  throw new InputError(`${path} is over the limit of ${MAX_CODE_BYTES / 1e6} MB for code. Pass data as a table.`);
}

/**
 * Runs a user's TypeScript or JavaScript file afresh, from any folder, against our copies of the libraries. `approve`
 * may refuse it by throwing, before any of it has run.
 */
export async function loadModule(path: string, approve?: (bundle: Bundle) => void): Promise<UserModule> {
  await readInput(path, checkCodeSize);
  if (!isCodeFile(path)) throw new InputError(`${path} is not code. Give a .ts or .js file.`);
  const { bundle } = await import('./bundle.ts');
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'performative-')));
  try {
    const outfile = join(folder, 'bundle.mjs');
    // esbuild works in a process of its own, and meanwhile this one loads the library, which the file will import.
    const [bundled] = await Promise.all([bundle(path, outfile), import('../../index.ts')]);
    approve?.(bundled);
    const { source } = bundled;
    for (const file of source.files) userFiles.add(file);
    process.setSourceMapsEnabled(true);
    const readBefore = inputsRead.length;
    const exports = await import(pathToFileURL(outfile).href).catch((cause) => {
      throw new InputError(`Cannot load ${path}: ${explain(cause)}`, { cause });
    });
    const inputs = inputsRead.slice(readBefore).sort();
    const digest = inputs.length > 0 ? sha256([source.digest, ...inputs].join()) : source.digest;
    return { exports, source: { ...source, digest } };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Like `loadModule`. A learner in another language stands as the default export. */
export async function loadLearnerModule(path: string): Promise<UserModule> {
  if (!interpreterOf(path)) return loadModule(path);
  await readInput(path, checkCodeSize);
  const { loadExternalLearner } = await import('../learners/external-learner.ts');
  const { learner, source } = loadExternalLearner(path);
  inputsRead.push(source.digest);
  return { exports: { default: learner }, source };
}

/** Node names the module by where our copy lies, which the user never wrote. */
const explain = (error: unknown) =>
  messageOf(error).replace(
    /^The requested module 'file:.*' does not provide an export named (.*)/,
    'it imports $1 from a package that has no such export.',
  );

/** The `file:line:column` in a user's own code from which an error, or its cause, was thrown. */
export function whereInUserCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (error.cause !== undefined) return whereInUserCode(error.cause);
  for (const [, frame, position] of (error.stack ?? '').matchAll(/^\s+at (.*)(:\d+:\d+)\)?$/gm)) {
    const file = [...userFiles].find((path) => frame.endsWith(path) || frame.endsWith(pathToFileURL(path).href));
    if (file) return relative('.', file) + position;
  }
  return undefined;
}
