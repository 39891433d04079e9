// Follows each page of the manual as a reader would, in a folder of its own, against the installed package.
// The conventions are in docs/architecture.md. For one page: npm run test:system -- manual -t docs/tutorial.md

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, inject, type TestContext, test } from 'vitest';
import { env } from '../cli/performative.ts';
import { ROOT, writeFiles } from '../folder.ts';
import { install, STRICT } from './install.ts';
import { brokenLinks, PAGES, readPage, type Step, stepsOf } from './pages.ts';
import { background, startRedis } from './sweeping.ts';

const { scripts, devDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const RUNNABLE = /^(npx )?(performative|vitest) /;
const SERVER = /^(npx )?performative (worker|explore(?!.* --export))\b/;
const REDIS = /rediss?:\/\/\S+/;
/** These fetch the project or start its own scripts, as .ci/run and package.test.ts do. They are listed, not run. */
const SETTING_UP = new RegExp(
  `^(git clone|cd|npm (ci|install|pack|start|test|run (${Object.keys(scripts).join('|')})))( |$)`,
);

let project: string;
beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'performative-manual-'));
  install(
    project,
    inject('tarball'),
    ...['vitest', '@types/node', 'bullmq', 'ioredis', 'ml-cart'].map((name) => `${name}@${devDependencies[name]}`),
  );
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

async function shell(command: string, cwd: string, signal: AbortSignal) {
  const PATH = [join(project, 'node_modules/.bin'), join(ROOT, 'node_modules/.bin'), env.PATH].join(delimiter);
  // npx must not fetch a package of the same name if ours is missing.
  const child = spawn('sh', ['-c', command], { cwd, signal, env: { ...env, PATH, npm_config_yes: 'false' } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const [status] = await once(child, 'close');
  return { status, output };
}

async function follow(page: string, steps: Step[], { expect, annotate, signal }: TestContext) {
  const folder = join(project, page.replaceAll('/', '-'));
  mkdirSync(folder);
  const run = async (command: string, expected = 0) => {
    const { status, output } = await shell(command, folder, signal);
    expect.soft(status, `${command}\n${output.slice(-2000)}`).toBe(expected);
  };
  const unchecked: string[] = [];
  const checkTypes = async () => {
    const options = [...STRICT, '--target es2023 --types node --allowImportingTsExtensions --skipLibCheck'];
    if (unchecked.length > 0) await run(['tsc', ...options, ...unchecked.splice(0)].join(' '));
  };
  const redis = steps.some(matching(REDIS)) ? await startRedis() : undefined;
  const servers = [];

  for (const step of steps) {
    if ('file' in step) {
      const { file, source } = step;
      if (existsSync(join(folder, file))) await checkTypes();
      writeFiles(folder, { [file]: source });
      if (file.endsWith('.py')) continue;
      unchecked.push(file);
      await run(file.endsWith('.test.ts') ? `vitest run ${file}` : `node ${await compile(folder, file)}`);
      continue;
    }
    const command = step.command.replace(REDIS, redis?.url ?? '');
    if (SERVER.test(command)) servers.push(await serve(command, folder));
    else if (RUNNABLE.test(command)) await run(command, step.status);
    else if (SETTING_UP.test(command)) await annotate(`Not run here: ${command}`);
    else expect.soft(command, 'This command cannot be run. Put it in a text block').toMatch(RUNNABLE);
  }
  await checkTypes();
  for (const server of servers) {
    const { status, output } = await server.kill('SIGINT');
    expect.soft(status, output).toBe(0);
  }
}

/** Node 20 does not run TypeScript. Packages are left for Node to find, so their exports are tested too. */
async function compile(folder: string, file: string): Promise<string> {
  const outfile = `${file}.compiled.mjs`;
  await build({
    absWorkingDir: folder,
    entryPoints: [file],
    outfile,
    bundle: true,
    format: 'esm',
    packages: 'external',
  });
  return outfile;
}

/** Resolves once the server has spoken. */
async function serve(command: string, folder: string) {
  const server = background(
    'sh',
    ['-c', command.replace(/^(npx )?performative/, 'exec "$0"'), join(project, 'node_modules/.bin/performative')],
    folder,
  );
  await server.says('\n');
  return server;
}

const matching = (pattern: RegExp) => (step: Step) => 'command' in step && pattern.test(step.command);

for (const page of PAGES) {
  // Servers are stopped by a hook that cannot tell concurrent tests apart.
  const concurrent = !/performative (worker|explore)|redis:/.test(readPage(page));
  test(page, { concurrent, timeout: 900_000 }, async (context) => {
    context.expect.soft(brokenLinks(page), 'broken links').toEqual([]);
    await follow(page, stepsOf(readPage(page)), context);
  });
}

test('a page is read without losing a step, and its faults are found', () => {
  const fenced = (language: string, body: string) => `\`\`\`${language}\n${body}\n\`\`\`\n`;
  const markdown =
    fenced('ts', '// a.ts\n1;') + fenced('ts', '2;') + fenced('sh', '# First\na \\\nb\nc # exits with 3');
  expect(stepsOf(markdown)).toEqual([
    { file: 'a.ts', source: '// a.ts\n1;\n' },
    { file: 'sample-1.ts', source: '2;\n' },
    { command: 'a b', status: 0 },
    { command: 'c # exits with 3', status: 3 },
  ]);
  expect(() => stepsOf(fenced('bash', 'ls'))).toThrow('Mark this block');
  const links = '[a](commands.md#replay) [b](commands.md#none) ![c](none.png) [d](#next) `[e](code)`';
  expect(brokenLinks('docs/tutorial.md', links)).toEqual(['commands.md#none', 'none.png']);
});
