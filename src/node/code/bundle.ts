import { readFile } from 'node:fs/promises';
import { relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuildFailure, build, type Message, type Plugin } from 'esbuild';
import { InputError } from '../../kernel/errors.ts';
import type { Source } from '../../scenario/locator.ts';
import { LOCATION, LOCATION_NAMES, withLocation } from './file-location.ts';
import { ownEntryPoint, userImports } from './imports.ts';
import { hashOfCode, sourceFrom } from './source.ts';

export interface Bundle {
  readonly source: Source;
  /** Whether any of its files imports `performative/sweep`, as programs do and scenarios do not. */
  readonly importsSweep: boolean;
}

/** Hashes each file as it is read, and tells it where it lies. */
const ownFiles = (hashes: Map<string, string>): Plugin => ({
  name: 'own-files',
  setup(bundler) {
    bundler.onLoad({ filter: /./, namespace: 'file' }, async ({ path }) => {
      const text = await readFile(path, 'utf8');
      hashes.set(path, hashOfCode(text));
      return { contents: withLocation(path, text), loader: 'default' };
    });
  },
});

/** Writes a user's file, with those of theirs that it imports, to `outfile` as one module for Node. */
export async function bundle(path: string, outfile: string): Promise<Bundle> {
  const hashes = new Map<string, string>();
  const entry = resolve(path);
  const { metafile } = await build({
    entryPoints: [entry],
    outfile,
    absWorkingDir: process.cwd(),
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: `node${process.versions.node}`,
    // Without this, esbuild prefers the builds that packages offer to bundlers, which Node does not load.
    conditions: [],
    sourcemap: 'inline',
    metafile: true,
    logLevel: 'silent',
    define: LOCATION_NAMES,
    banner: { js: `const require = process.getBuiltinModule('module').createRequire(${JSON.stringify(entry)});` },
    plugins: [userImports('node'), ownFiles(hashes)],
  }).catch((failure: BuildFailure) => {
    throw failure.errors ? new InputError(describeFault(failure.errors[0], path)) : failure;
  });
  const sweep = ownEntryPoint('performative/sweep');
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  return {
    source: sourceFrom(hashes),
    importsSweep: imports.some((found) => [sweep, pathToFileURL(sweep).href].includes(found.path)),
  };
}

const LONGEST_LINE_SHOWN = 200;

export function describeFault({ text, location }: Message, path: string): string {
  if (!location) return `${path}: ${text}.`;
  const { file, line, lineText } = location;
  // esbuild counts columns in bytes.
  const before = Buffer.from(lineText).subarray(0, location.column).toString();
  const heading = `${relative('.', file)}:${line}:${before.length + 1}: ${text}.`;
  if (lineText.trim() === '' || lineText.length > LONGEST_LINE_SHOWN || lineText.includes(LOCATION)) return heading;
  return `${heading}\n  ${lineText}\n  ${before.replace(/\S/g, ' ')}^`;
}
