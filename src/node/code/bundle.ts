import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, extname, join, relative, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type BuildFailure, build, type ImportKind, type Message, type Plugin } from 'esbuild';
import { InputError } from '../../kernel/errors.ts';

/** The files that a user wrote, as opposed to the packages that they import. */
export interface Source {
  /** Absolute paths. */
  readonly files: readonly string[];
  /** A hash of their contents, the same in any folder. */
  readonly digest: string;
}

/** A second copy of these would escape simulated time, or not be recognised. */
export const SHARED_PACKAGES = /^(rxjs|immer|fast-check)(\/|$)/;
const HERE = dirname(fileURLToPath(import.meta.url));
const META = '__performativeImportMeta';
const ALREADY_ASKED = Symbol();

/** By our layout, not by name: the name may lead to another installation, or through a tsconfig's `paths`. */
export function ownEntryPoint(specifier: string): string {
  const part = specifier.slice('performative/'.length);
  return join(HERE, part === 'scenarios' ? '../../..' : '../..', part, `index${extname(import.meta.url)}`);
}

const external = (path: string, kind: ImportKind) => ({
  path: kind === 'require-call' ? path : pathToFileURL(path).href,
  external: true,
});

const notFound = (specifier: string) => ({
  errors: [{ text: `Cannot find "${specifier}". Check the name, or install it` }],
});

/** Sends the shared packages to our copies, wherever the user's file lies. Other packages load from where they are. */
const externalPackages: Plugin = {
  name: 'external-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^performative(\/|$)/ }, async ({ path, kind }) => {
      // This gives them the names that replay commands need.
      if (path === 'performative/scenarios') await import('./built-in-scenarios.ts');
      return existsSync(ownEntryPoint(path)) ? external(ownEntryPoint(path), kind) : notFound(path);
    });
    bundler.onResolve({ filter: /^[^.]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === ALREADY_ASKED || kind === 'entry-point' || isBuiltin(path)) return undefined;
      const isShared = SHARED_PACKAGES.test(path);
      const from = isShared ? { resolveDir: HERE } : { resolveDir, importer };
      const found = await bundler.resolve(path, { ...from, kind, pluginData: ALREADY_ASKED });
      if (found.errors.length > 0) return notFound(path);
      // What lies outside node_modules is the user's own, reached through an alias or a workspace.
      return isShared || /[\\/]node_modules[\\/].*js$/.test(found.path) ? external(found.path, kind) : undefined;
    });
  },
};

/** Hashes each file as it is read, and gives it an `import.meta` that speaks of it rather than of the bundle. */
const ownFiles = (hashes: Map<string, string>): Plugin => ({
  name: 'own-files',
  setup(bundler) {
    bundler.onLoad({ filter: /./, namespace: 'file' }, async ({ path }) => {
      const text = await readFile(path, 'utf8');
      hashes.set(path, sha256(text.replaceAll('\r\n', '\n')));
      if (!text.includes('import.meta') || extname(path) === '.json') return { contents: text, loader: 'default' };
      const meta = JSON.stringify({ url: pathToFileURL(path).href, filename: path, dirname: dirname(path) });
      // Imports are hoisted, so this one can go last and leave every line where it was.
      const contents = `${text}\nimport ${META} from "data:application/json,${encodeURIComponent(meta)}";`;
      return { contents, loader: 'default' };
    });
  },
});

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Writes a user's file, with those of theirs that it imports, to `outfile` as one module for Node. */
export async function bundle(path: string, outfile: string): Promise<Source> {
  const hashes = new Map<string, string>();
  const entry = resolve(path);
  await build({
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
    logLevel: 'silent',
    define: Object.fromEntries(['url', 'filename', 'dirname'].map((key) => [`import.meta.${key}`, `${META}.${key}`])),
    banner: { js: `const require = process.getBuiltinModule('module').createRequire(${JSON.stringify(entry)});` },
    plugins: [externalPackages, ownFiles(hashes)],
  }).catch((failure: BuildFailure) => {
    throw failure.errors ? new InputError(describeFault(failure.errors[0], path)) : failure;
  });
  return { files: [...hashes.keys()].sort(), digest: sha256([...hashes.values()].sort().join()) };
}

const LONGEST_LINE_SHOWN = 200;

export function describeFault({ text, location }: Message, path: string): string {
  if (!location) return `${path}: ${text}.`;
  const { file, line, lineText } = location;
  // esbuild counts columns in bytes.
  const before = Buffer.from(lineText).subarray(0, location.column).toString();
  const heading = `${relative('.', file)}:${line}:${before.length + 1}: ${text}.`;
  if (lineText.trim() === '' || lineText.length > LONGEST_LINE_SHOWN || lineText.includes(META)) return heading;
  return `${heading}\n  ${lineText}\n  ${before.replace(/\S/g, ' ')}^`;
}
