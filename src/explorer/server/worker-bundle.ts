import { basename, resolve } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { readmes } from '../../node/code/catalogue.ts';
import { userImports } from '../../node/code/imports.ts';
import { ownFile } from '../../node/package.ts';

/** The user's files that a site holds, by their paths as typed. Without a `file`, it holds the built-in scenarios. */
export interface Sources {
  readonly file?: string;
  readonly tables: readonly string[];
  readonly learners: readonly string[];
}

/** An exported site names a user's files without their folders, to keep the author's paths private. */
function entryOf({ file, tables, learners }: Sources, isLive: boolean): string {
  const quoted = JSON.stringify;
  const named = (path: string) => quoted(isLive ? path : basename(path));
  const scenarios =
    file === undefined
      ? [
          `import * as scenarios from 'performative/scenarios';`,
          `worker.addReadmes(${quoted(readmes())});`,
          `import * as claims from ${quoted(ownFile('scenarios/claims.js'))};`,
          'worker.addBuiltIn(scenarios, claims);',
        ]
      : [`import * as exported from ${quoted(resolve(file))};`, `worker.addFile(${named(file)}, exported);`];
  return [
    `import * as worker from ${quoted(ownFile('src/explorer/worker/main.js'))};`,
    ...scenarios,
    ...tables.flatMap((path, index) => [
      `import table${index} from ${quoted(resolve(path))} with { type: 'bytes' };`,
      `worker.addTable(${named(path)}, table${index});`,
    ]),
    ...learners.flatMap((path, index) => [
      `import learner${index} from ${quoted(resolve(path))};`,
      `worker.addLearner(${named(path)}, learner${index});`,
    ]),
    'worker.serve();',
  ].join('\n');
}

/** How esbuild makes the workers' one script. For a file that is being worked on, it keeps names and maps lines. */
export const workerBuild = (sources: Sources, isLive: boolean) =>
  ({
    stdin: { contents: entryOf(sources, isLive), resolveDir: process.cwd(), sourcefile: 'explorer' },
    absWorkingDir: process.cwd(),
    bundle: true,
    write: false,
    outfile: 'worker.js',
    minify: !isLive,
    sourcemap: isLive && 'external',
    sourcesContent: false,
    logLevel: 'silent',
    target: 'es2023',
    // A page opened from disk cannot start a module worker, so the module is wrapped as a plain script.
    format: 'esm',
    supported: { 'import-meta': false },
    banner: { js: '(async () => { "use strict";' },
    footer: { js: '})().catch(reportError);' },
    // `main` before `module`, so that a package has the exports that it has in Node.
    mainFields: ['browser', 'main', 'module'],
    plugins: [userImports('browser')],
  }) satisfies BuildOptions;
