import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from 'performative';
import { election } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { folderWith, scenarioSource } from '../folder.ts';
import { MAIN, performative } from './performative.ts';

const LONG = scenarioSource(`world.record('count', world.every(0.0001));`);

test('list names the built-in scenarios', () => {
  expect(JSON.parse(performative('list --json').stdout)).toEqual({
    format: 1,
    scenarios: expect.arrayContaining([{ name: 'election', about: election.about }]),
  });
});

test('describe gives each parameter with its limits', () => {
  expect(performative('describe election').stdout).toMatch(/pull +4 +Bandwagon.*\n +a number; from -40 to 40/);
  const { params } = JSON.parse(performative('describe election --set pull=1 --json').stdout);
  expect(params).toContainEqual(expect.objectContaining({ name: 'pull', value: 1, default: 4, min: -40 }));
});

test('describe gives a parameter the label, unit and sentence of the guide', () => {
  const folder = folderWith({
    'town.ts': `import { param, scenario } from 'performative';
export default scenario({
  name: 'town', until: 1, setup() {}, params: { tau: param.real(1, { about: 'In code' }) },
  guide: { params: { tau: { label: 'patience', unit: 'days', about: 'How long they wait' } } },
});`,
  });
  expect(performative('describe town.ts', folder).stdout).toMatch(/tau +1 +patience \(days\): How long they wait/);
});

test('describe prints the loop, and describes even a scenario that cannot be set up', () => {
  const describe = 'describe biased-coin --set people=10 --until 2';
  expect(performative(describe).stdout).toMatch(/The loop up to time 2.*people +→ +\(tosses\) +30 events/s);
  const { loop } = JSON.parse(performative(`${describe} --json`).stdout);
  expect(loop.arrows.map(({ count }) => count)).toEqual([3, 3, 30, 30]);
  const { stdout, status } = performative('describe policing --set rates=0.5');
  expect([status, stdout]).toEqual([0, expect.stringContaining('The run failed: rates needs two districts')]);
});

test('run, which advances in slices, gives what the library gives at once', () => {
  const intervention = { at: 2.5, set: { forecaster: 'private' } };
  const { stdout } = performative(
    `run election --set voters=300 --seed 7 --until 7 --json --intervene ${JSON.stringify(intervention)}`,
  );
  const expected = run(election, { params: { voters: 300 }, seed: 7, until: 7, interventions: [intervention] });
  expect(JSON.parse(stdout)).toMatchObject({ ...expected, stats: { reactions: expected.stats.reactions } });
});

test('run shows a chart, a summary, a biography and what to try, without colour in a pipe', () => {
  const { stdout, status } = performative('run election --set voters=2000 --set pull=-30 --follow voters:3');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /[⠁-⣿].*share +0\.\d+ +cycles.*voters #3.*At 0 it began with.*performative run election --set/s,
  );
  expect(stdout).not.toContain('\x1b');
});

test('new writes a scenario that runs, and never overwrites', () => {
  const folder = folderWith({ 'taken.ts': 'mine' });
  for (const [name, file] of [
    ['bar', 'bar.ts'],
    ['plain.js', 'plain.js'],
  ]) {
    expect(performative(`new ${name}`, folder).stdout).toContain(`performative run ${file}`);
    expect(performative(`run ${file}`, folder).stdout).toMatch(/attendance +0\.\d+ +settled/);
  }
  expect(performative('new taken', folder).status).toBe(2);
  expect(readFileSync(join(folder, 'taken.ts'), 'utf8')).toBe('mine');
});

test('--json stays one document when the scenario logs, and spells out non-finite numbers', () => {
  const body = `process.stdout.write('in setup'); world.record('x', world.at(1).pipe(map(() => [0 / 0, 1 / 0, -1 / 0])));`;
  const folder = folderWith({ 'a.ts': scenarioSource(body, `console.log('loading');`) });
  const { stdout, stderr } = performative('run a.ts --json', folder);
  expect(JSON.parse(stdout).summary.x).toEqual(['NaN', 'Infinity', '-Infinity']);
  expect(stderr).toBe('loading\nin setup');
});

test('CSV is tidy, keeps text as text and negative numbers as numbers', () => {
  const folder = folderWith({
    'a.ts': scenarioSource(`world.record('=1+1', world.at(1).pipe(map(() => [-1.5, 2])));`),
  });
  performative('run a.ts --out a.CSV', folder);
  expect(readFileSync(join(folder, 'a.CSV'), 'utf8')).toBe(
    `series,time,component,value\n"'=1+1",1,0,-1.5\n"'=1+1",1,1,2\n`,
  );
  expect(readdirSync(folder).sort()).toEqual(['a.CSV', 'a.ts']);
});

test("control characters in users' text are shown, not obeyed", () => {
  const folder = folderWith({ 'a.ts': scenarioSource(`world.record('a\\x1b[2J\\x9b', world.every(1));`) });
  const shown = performative('run a.ts', folder).stdout + performative(['run', '\x1b[2J']).stderr;
  expect(shown).toContain('a\\u001b[2J\\u009b');
  expect(shown).not.toMatch(/[^\P{Cc}\n]/u);
  expect(Object.keys(JSON.parse(performative('run a.ts --json', folder).stdout).series)).toEqual(['a\x1b[2J\x9b']);
});

test('large output arrives whole through a pipe', () => {
  const { stdout } = performative('run a.ts --json', folderWith({ 'a.ts': LONG }));
  expect(JSON.parse(stdout).series.count.times).toHaveLength(30_000);
});

test('a reader that leaves early causes no error and loses no file', async () => {
  const cwd = folderWith({ 'a.ts': LONG });
  const child = spawn(process.execPath, [MAIN, 'run', 'a.ts', '--json', '--out', 'a.csv'], { cwd });
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect([status, errors.join('')]).toEqual([0, 'Saved a.csv\n']);
});

test('compare swaps a learner that has settings for one with others', () => {
  const { status, stdout } = performative(
    'compare mean-estimation --set people=20 --set learner=lazy --set learner.growth=3 --change learner=gradient --change learner.step=0.25 --replicates 2 --json',
  );
  expect(status).toBe(0);
  const { baseline, changed } = JSON.parse(stdout);
  expect(baseline.params).toMatchObject({ learner: 'lazy', 'learner.growth': 3 });
  expect(changed.params).toMatchObject({ learner: 'gradient', 'learner.step': 0.25 });
});
