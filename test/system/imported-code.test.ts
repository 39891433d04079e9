import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { execute, performative } from '../cli/performative.ts';
import { ROOT } from '../folder.ts';
import { projectWith } from '../parallel/project.ts';
import { csv, read } from '../sweep/helpers.ts';

// Each run logs its thread. `gain` matters only at x = 3, so that repeating the first run cannot reveal a change to it.
const MAKE = `import { appendFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { param, scenario } from 'performative';
import { map } from 'rxjs';
export const config = { gain: 1, rule: (x) => x * 2 };
export const make = (offset, name = 'mine') => scenario({
  name, until: 1, params: { x: param.real(0), learner: param.learner() },
  setup(world, { x, learner }) {
    appendFileSync('threads', threadId + '\\n');
    if (x === 13) throw new RangeError('unlucky');
    const learnt = learner.check ? 0 : learner();
    const y = (x === 3 ? config.gain * config.rule(x) : 0) + offset + learnt + (globalThis.bias ?? 0);
    world.record('y', world.at(1).pipe(map(() => y)));
  },
});`;

const FILES = {
  'make.js': MAKE,
  'mine.js': `import { extend } from 'performative';
import { make } from './make.js';
export default make(0);
export const twin = make(100);
export const nested = { extended: extend(make(200), { name: 'extended' }) };`,
  'claims.js': `import { claim, near } from 'performative/claims';
import { make } from './make.js';
export const holds = claim({ name: 'holds', scenario: make(7), params: { x: 3 }, exact: true, replicates: 4,
  measure: (result) => result.last('y'), expect: () => near(13, { within: 0.1 }) });`,
  'learners.js': `const constant = (value) => () => value;
export const [ten, twenty] = [constant(10), constant(20)];
export default function thirty() { return 30; }`,
};

const PRELUDE = `import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { extend } from 'performative';
import { check } from 'performative/claims';
import { sweep, withPool } from 'performative/sweep';
import mine, { nested, twin } from './mine.js';
import { config, make } from './make.js';
import { holds } from './claims.js';
import thirty, { twenty } from './learners.js';
appendFileSync('starts', 'x');
const go = (scenario, options) => sweep(scenario, { vary: { x: [0, 1, 2, 3] }, workers: 2, out: 'out', ...options });
`;

function runProgram(body: string, files = {}, command = ['main.js']) {
  const folder = projectWith({ ...FILES, 'main.js': PRELUDE + body, ...files });
  const { status, stdout, stderr } = execute(process.execPath, command, folder);
  expect(status, stdout + stderr).toBe(0);
  expect(read(folder, 'starts')).toBe('x');
  const threads = read(folder, 'threads').trim().split('\n').map(Number);
  return {
    folder,
    stdout,
    notices: stderr.split('\n').filter(Boolean),
    inMain: threads.filter((id) => id === 0).length,
    onThreads: threads.filter((id) => id > 0).length,
    rows: existsSync(join(folder, 'out')) ? csv(folder, 'out/results.csv') : [],
  };
}

test.each([
  ['a default export', 'await go(mine)', 6],
  ['its namesake from the same function', 'await go(twin)', 106],
  ['an extension inside an object', 'await go(nested.extended)', 206],
  ["a claim's scenario", 'await go(holds.scenario)', 13],
  ['a learner that is a default export', 'await go(mine, { params: { learner: thirty } })', 36],
  ['a learner made by a function', 'await go(mine, { params: { learner: twenty } })', 26],
])('a program sweeps %s on threads, and repeats one run itself', (_what, body, last) => {
  const { notices, inMain, onThreads, rows } = runProgram(body);
  expect({ notices, inMain, onThreads, y: Number(rows[3].y) }).toEqual({
    notices: [],
    inMain: 1,
    onThreads: 5,
    y: last,
  });
});

const EDIT = `writeFileSync('make.js', readFileSync('make.js', 'utf8').replace('x === 3', 'x !== 3'));`;

test.each([
  ['a scenario made in the program', 'await go(make(50))', 56, 'Export it from a file'],
  ['an extension made in the program', "await go(extend(twin, { name: 'mine' }))", 106, 'Export it from a file'],
  ['a learner made in the program', 'await go(mine, { params: { learner: () => 5 } })', 11, 'cannot load a learner'],
  ['a changed variable', 'config.gain = 10; await go(mine)', 60, 'variable `config`'],
  ['a replaced function', 'config.rule = (x) => x * 3; await go(mine)', 9, 'variable `config`'],
  ['an edited file', `${EDIT} await go(mine)`, 6, 'make.js has changed'],
  ['a global', 'globalThis.bias = 1000; await go(mine)', 1006, 'such as a global'],
])('with %s, the results are those of the program, which is told once', (_what, body, last, remedy) => {
  const { notices, rows } = runProgram(body);
  expect(notices).toEqual([expect.stringContaining(remedy)]);
  expect(Number(rows[3].y)).toBe(last);
});

test('a change is noticed behind a default import with a name of its own', () => {
  const files = {
    'settings.js': 'export default { level: 1 };',
    'tuned.js': `import { extend } from 'performative';
import { make } from './make.js';
import tuning from './settings.js';
export default extend(make(0), { name: 'tuned', setup(world) { world.store('level', tuning.level); } });`,
  };
  const imports = "import settings from './settings.js'; import tuned from './tuned.js';";
  const { notices, onThreads } = runProgram(`${imports} await go(tuned); settings.level++; await go(tuned);`, files);
  expect([onThreads, notices]).toEqual([5, [expect.stringContaining('variable `tuning`')]]);
});

test('a program that another file starts is not run again', () => {
  const files = { 'start.js': "import './main.js';" };
  const { notices } = runProgram('export const own = make(1); await go(own);', files, ['start.js']);
  expect(notices).toEqual([expect.stringContaining('could run the program again')]);
});

test('a failed row has a command that repeats it, also for a named export', () => {
  const { folder, rows, notices } = runProgram('await go(nested.extended, { vary: { x: [13, 0] } })');
  expect(notices).toEqual([]);
  const [, address, options] = /^performative run '(.*#extended)' (.*)$/.exec(rows[0].replay);
  expect(performative(['run', address, ...options.split(' ')], folder).stderr).toContain('unlucky');
});

test('a pool checks an imported claim on threads, until the program changes a variable', () => {
  const { stdout, notices, onThreads } = runProgram(`await withPool({ workers: 2 }, async (runner) => {
    console.log((await check(holds, { runner })).verdict, readFileSync('threads', 'utf8').match(/^0$/gm).length);
    config.gain = 2;
    console.log((await check(holds, { runner })).verdict);
  });`);
  expect(stdout).toBe('holds 1\nrefuted\n');
  expect(onThreads).toBeGreaterThanOrEqual(4);
  expect(notices).toEqual([expect.stringContaining('variable `config`')]);
});

test('under vitest, TypeScript files go to threads, and a changed variable is noticed', () => {
  const files = {
    'typed.ts': `import { extend } from 'performative';
import { map } from 'rxjs';
import { config, make } from './make.js';
const scale: number = 1_000;
enum Size { Small = 1, Large }
export default extend(make(0), { name: 'typed', setup(world) {
  // It's a comment: 1 - 2.
  world.record('z', world.at(1).pipe(map((): number => scale * config.gain * 0.50 * Size.Large)));
} });`,
    'main.test.ts': `import { test } from 'vitest';
import typed from './typed.ts';
${PRELUDE}
test('sweeps', async () => {
  const onNotice = (text: string) => appendFileSync('notices', text + '\\n');
  await go(typed, { onNotice, params: { learner: twenty } });
  await withPool({ workers: 2, onNotice }, (runner) => check(holds, { runner }));
  config.gain = 2;
  await go(typed, { onNotice, out: 'changed' });
}, 200_000);`,
    // As when it is installed: vitest leaves packages to Node, but not those that are linked.
    'vitest.config.js': 'export default { test: { server: { deps: { external: [/\\/dist\\//] } } } };',
  };
  const { folder, inMain, rows } = runProgram('', files, [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run']);
  expect(read(folder, 'notices')).toMatch(/^[^\n]*variable `config`[^\n]*\n$/);
  expect(inMain).toBe(1 + 1 + 5);
  expect([rows[3].y, csv(folder, 'changed/results.csv')[3].y]).toEqual(['26', '12']);
});
