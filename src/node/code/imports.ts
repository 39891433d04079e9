import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type ImportKind, type OnResolveResult, type Plugin, type PluginBuild } from 'esbuild';
import { ownFile } from '../package.ts';

/** A second copy of these would escape simulated time, or not be recognized. */
const SHARED_PACKAGES = /^(rxjs|immer|fast-check)(\/|$)/;
const NODE_ONLY = /^performative\/(node|sweep|vitest)$/;
const IN_PACKAGE = /[\\/]node_modules[\\/].*js$/;
const LIBRARY = ownFile(sep);
const ALREADY_ASKED = Symbol();

/** By our layout, not by name: the name may lead to another installation, or through a tsconfig's `paths`. */
export function ownEntryPoint(specifier: string): string {
  const part = specifier.slice('performative/'.length);
  return ownFile(`${part === 'scenarios' ? '.' : 'src'}/${part}/index.js`);
}

const refusal = (text: string) => ({ errors: [{ text }] });
const notFound = (specifier: string) => refusal(`Cannot find "${specifier}". Check the name, or install it`);

const needsNode = (path: string, kind: ImportKind) =>
  NODE_ONLY.test(path) || path.startsWith('node:') || (isBuiltin(path) && kind === 'import-statement');

/**
 * Resolves the imports of a user's file, wherever it lies: the library and the shared packages to our copies, other
 * packages from beside the file. A bundle for a browser holds the packages; one for Node leaves them to Node.
 */
export const userImports = (target: 'node' | 'browser'): Plugin => ({
  name: 'user-imports',
  setup(bundler) {
    const link = (path: string, kind: ImportKind): OnResolveResult =>
      target === 'browser'
        ? { path }
        : { path: kind === 'require-call' ? path : pathToFileURL(path).href, external: true };
    wrapCommonJs(bundler, link);

    bundler.onResolve({ filter: /^[^.]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === ALREADY_ASKED || kind === 'entry-point') return undefined;
      if (target === 'browser' && needsNode(path, kind)) {
        return refusal(
          `"${path}" needs Node, and the explorer runs in a browser. Pass data with param.table and --set`,
        );
      }
      if (/^performative(\/|$)/.test(path)) {
        // This gives them the names that replay commands need.
        if (target === 'node' && path === 'performative/scenarios') await import('./built-in-scenarios.ts');
        return existsSync(ownEntryPoint(path)) ? link(ownEntryPoint(path), kind) : notFound(path);
      }
      const ask = (from: object) => bundler.resolve(path, { ...from, kind, pluginData: ALREADY_ASKED });
      if (SHARED_PACKAGES.test(path)) {
        const found = await ask({ resolveDir: LIBRARY });
        return found.errors.length > 0 ? notFound(path) : { ...link(found.path, kind), sideEffects: found.sideEffects };
      }
      const isPackagesOwn = target === 'browser' && (IN_PACKAGE.test(importer) || importer.startsWith(LIBRARY));
      if (isBuiltin(path) || isPackagesOwn) return undefined;
      const found = await ask({ resolveDir, importer });
      if (found.errors.length > 0) return notFound(path);
      // What lies outside node_modules is the user's own, reached through an alias or a workspace.
      if (!IN_PACKAGE.test(found.path)) return undefined;
      if (kind !== 'require-call' && (await isCommonJs(found.path)))
        return { path: found.path, namespace: 'as-module' };
      return { ...link(found.path, kind), sideEffects: found.sideEffects };
    });
  },
});

async function isCommonJs(file: string): Promise<boolean> {
  // esbuild tells a file's format only when asked to convert it.
  const { metafile } = await build({
    entryPoints: [file],
    format: 'esm',
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  return Object.values(metafile.inputs)[0].format === 'cjs';
}

/**
 * Gives a CommonJS package the same exports in Node and in a browser: `module.exports` as the default, and each of its
 * properties by name. Node alone finds only the names that it can read in the package's text.
 */
function wrapCommonJs(bundler: PluginBuild, link: (path: string, kind: ImportKind) => OnResolveResult): void {
  const everything = /./;
  bundler.onLoad({ filter: everything, namespace: 'as-module' }, ({ path }) => ({
    contents: `export * from ${JSON.stringify(path)}; export default require(${JSON.stringify(path)});`,
  }));
  bundler.onResolve({ filter: everything, namespace: 'as-module' }, ({ path }) => ({ path, namespace: 'required' }));
  bundler.onLoad({ filter: everything, namespace: 'required' }, ({ path }) => ({
    contents: `module.exports = require(${JSON.stringify(path)});`,
  }));
  bundler.onResolve({ filter: everything, namespace: 'required' }, ({ path, kind }) => link(path, kind));
}
