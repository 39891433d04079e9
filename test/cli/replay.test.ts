import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture, folderWith, ROOT, scenarioSource, writeFiles } from '../folder.ts';
import { performative } from './performative.ts';

const TABLE = 'income,default\n10,1\n20,0\n30,1\n40,0\n50,0\n';
const LEARNER = 'export default () => ({ observe() {}, update: () => [3] });';
const recording = (value: string, top = '') =>
  scenarioSource(`world.record('x', world.at(1).pipe(map(() => ${value})));`, top);

test('a result replays from another folder, after its project has moved', () => {
  const folder = folderWith({
    'old/a.ts': fixture('scenarios/anchored-reports.ts'),
    'old/mine.js': LEARNER,
    'old/out/keep': '',
  });
  const args = 'run a.ts --set learner=mine.js --until 3 --intervene {"at":1,"set":{"pull":0}} --out out/r.json';
  expect(performative(args, join(folder, 'old')).stdout).toMatch(/model +\[3\]/);
  renameSync(join(folder, 'old'), join(folder, 'new'));
  expect(performative('replay new/out/r.json', folder)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('matches'),
  });
});

test.each(['utf8', 'utf16le'] as const)('the output of --json replays, redirected as %s', (encoding) => {
  const folder = folderWith({ 'a.ts': recording('[0 / 0, -1 / 0]') });
  const elsewhere = folderWith({
    'r.json': Buffer.from(`\ufeff${performative('run a.ts --json', folder).stdout}`, encoding),
  });
  expect(JSON.parse(performative('replay r.json --json', elsewhere).stdout)).toMatchObject({
    matches: true,
    causes: [],
  });
});

test('a stored result of format 1 replays', () => {
  expect(performative(['replay', join(ROOT, 'fixtures/results/format-1.json')]).status).toBe(0);
});

test('a stored result replays though its scenario now records more', () => {
  expect(performative(['replay', join(ROOT, 'fixtures/results/format-1-election.json')])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('It now also records model.'),
  });
});

test('changed data is named', () => {
  const folder = folderWith({ 'data.csv': TABLE });
  performative('run credit --set data=data.csv --until 2 --out r.json', folder);
  expect(performative('replay r.json', folder).status).toBe(0);
  appendFileSync(join(folder, 'data.csv'), '9,1\n');
  expect(performative('replay r.json', folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('given as data has changed'),
  });
});

test('a change in an imported file is named', () => {
  const folder = folderWith({ 'a.ts': recording('x', `import { x } from './x.ts';`), 'x.ts': 'export const x = 1;' });
  performative('run a.ts --out r.json', folder);
  writeFiles(folder, { 'x.ts': 'export const x = 2;' });
  expect(performative('replay r.json', folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('source of a.ts has changed'),
  });
});

test('otherwise the version is blamed, and failing that, state outside setup', () => {
  const folder = folderWith({ 'a.ts': recording('x', 'const x = Math.random();') });
  performative('run a.ts --out r.json', folder);
  expect(performative('replay r.json', folder).stdout).toContain('outside setup');
  writeFiles(folder, {
    'r.json': readFileSync(join(folder, 'r.json'), 'utf8').replace(process.versions.node, '1.2.3'),
  });
  expect(performative('replay r.json', folder).stdout).toContain('node was 1.2.3');
});

test.each([
  ['edited numbers', { series: { x: { times: [1], values: [2] } } }, 'edited or damaged'],
  ['a later format', { format: 2 }, 'reads format 1'],
  ['a missing field', { seed: undefined }, 'seed: '],
])('a result with %s is refused', (_, change, message) => {
  const folder = folderWith({
    'r.json': JSON.stringify({ ...JSON.parse(fixture('results/format-1.json')), ...change }),
  });
  expect(performative('replay r.json', folder)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
