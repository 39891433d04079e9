import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';
import { csv } from './helpers.ts';

const source = `import { param, scenario } from 'performative';
import { filter, map } from 'rxjs';
export default scenario({ name: 'gaps', params: { x: param.real(0) }, until: 20, setup(world, { x }) {
  const draw = world.random('draw').uniform();
  world.record('rare', world.every(1).pipe(filter(() => x > 0 && draw < 0.3), map(() => draw)));
  world.record('holed', world.every(1).pipe(map(() => (x > 0 && draw < 0.3 ? NaN : draw))));
  world.record('brief', world.every(1).pipe(filter((time) => x === 0 || draw >= 0.3 || time <= 4)));
} });`;

test('a mean says how many runs it rests on, and when their series stopped', () => {
  const folder = folderWith({ 'gaps.ts': source });
  const { stdout } = performative('sweep gaps.ts --vary x=0,1 --replicates 20 --workers 1 --out out', folder);
  const runs = csv(folder, 'out/results.csv').filter(({ x }) => x === '1');
  const numbers = runs.map(({ holed }) => Number(holed)).filter((value) => !Number.isNaN(value));
  const [whole, few] = [numbers.length, 20 - numbers.length];
  expect(Math.min(whole, few)).toBeGreaterThan(1);

  const [plain, gappy] = csv(folder, 'out/summary.csv');
  expect(plain).toMatchObject({ 'rare.mean': '', 'rare.count': '0', 'holed.count': '20', 'brief.stopped': '0' });
  expect(gappy).toMatchObject({ ok: '20', 'rare.count': `${few}`, 'holed.count': `${whole}`, 'brief.count': '20' });
  expect(gappy).toMatchObject({ 'brief.stopped': `${few}`, 'brief.earliest': '4', 'brief.latest': '4' });
  expect(Number(gappy['holed.mean'])).toBeCloseTo(numbers.reduce((a, b) => a + b) / whole, 12);

  expect(stdout).toMatch(/holed +holed\.count +brief +brief\.count +rare +rare\.count/);
  expect(stdout).toMatch(new RegExp(` ${whole} .* 20 \\(stopped at time 4 in ${few}\\) .* ${few}$`, 'm'));
  expect(stdout).toContain(`from ${few} of 40 runs`);
});

test('an event that no run of a point met keeps an interval, and a constant does not', () => {
  const rare = `import { param, scenario } from 'performative';
export default scenario({ name: 'rare', params: { chance: param.real(0) }, until: 1, setup(world, { chance }) {
  const fails = Number(world.random('draw').bernoulli(chance));
  world.recordAll(world.every(1), { fails: () => fails, loss: () => 50 * fails, fee: () => 7 * chance });
} });`;
  const folder = folderWith({ 'rare.ts': rare });
  performative('sweep rare.ts --vary chance=0,0.5 --replicates 10 --workers 1 --out out', folder);
  const [never] = csv(folder, 'out/summary.csv');
  const highs = ['fails', 'loss', 'fee'].map((name) => Number(never[`${name}.high`]));
  expect(highs).toEqual([expect.closeTo(0.3085, 3), expect.closeTo(15.42, 1), 0]);
});
