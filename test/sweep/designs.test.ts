import { param, parseTable, scenario } from 'performative';
import { election, meanEstimation } from 'performative/scenarios';
import { sweep } from 'performative/sweep';
import { expect, test } from 'vitest';
import { sobolAxis } from '../../src/analysis/sobol/sequence.ts';
import { Design } from '../../src/sweep/design.ts';
import { folderWith } from '../folder.ts';

const square = scenario({
  name: 'square',
  params: { x: param.real(0), y: param.real(0), n: param.count(1), on: param.flag(false) },
  until: 0,
  setup() {},
});
const pointsOf = async (of, options) => {
  const design = await Design.of(of, options);
  return Array.from({ length: design.points }, (_, point) => design.paramsAt(point));
};
const tableOf = (text) => parseTable(new TextEncoder().encode(text), 'points.csv');
const distinct = (items) => new Set(items).size;

test.each(['latin', 'sobol'])('a %s design has one point in each stratum of every axis', async (design) => {
  const options = { vary: { x: '0:64', y: '-64:0', n: '1:64' }, samples: 64, design };
  const points = await pointsOf(square, options);
  for (const name of 'xyn') expect(distinct(points.map((point) => Math.floor(point[name])))).toBe(64);
  const cells = distinct(points.map(({ x, y }) => `${Math.floor(x / 8)} ${Math.floor(y / 8)}`));
  if (design === 'sobol') expect(cells).toBe(64);
  else expect(cells).toBeGreaterThan(32);
  expect(await pointsOf(square, { ...options, seed: 2 })).not.toEqual(points);
});

test("every pair of Sobol's axes fills a coarse grid, also beyond the table of direction numbers", () => {
  const axes = Array.from({ length: 30 }, (_, axis) => Array.from(new Array(1024).keys(), sobolAxis(axis, 1)));
  for (const [at, one] of axes.entries()) {
    expect(distinct(one.map((share) => Math.floor(1024 * share)))).toBe(1024);
    for (const other of axes.slice(0, at)) {
      expect(distinct(one.map((share, index) => 4 * Math.floor(4 * share) + Math.floor(4 * other[index])))).toBe(16);
    }
  }
});

test('a table gives a point for each row, repeats included, at each node of a grid', async () => {
  const points = tableOf(';X; On\n0;0,5;TRUE\n1;-2,25;false\n2;0,5;TRUE\n');
  const rows = [0.5, -2.25, 0.5].map((x) => ({ x, on: x > 0 }));
  expect(await pointsOf(square, { points, vary: { n: '1,2' } })).toEqual(
    [1, 2].flatMap((n) => rows.map((row) => ({ ...row, n }))),
  );
  const headless = { points: tableOf('1.5e-01 2.0e+00\n3.0e-01 4.0e+00\n'), params: { 'points.header': 'y,n' } };
  expect(await pointsOf(square, headless)).toEqual([
    { y: 0.15, n: 2 },
    { y: 0.3, n: 4 },
  ]);
});

test('a setting may be empty in the rows whose learner lacks it', async () => {
  const points = tableOf('learner.step,learner\n,retrain\n0.5,Gradient\n');
  expect(await pointsOf(meanEstimation, { points })).toEqual([
    { learner: 'retrain' },
    { learner: 'gradient', 'learner.step': 0.5 },
  ]);
});

test.each([
  ['pul\n1\n', {}, 'Did you mean "pull"?'],
  ['pull,lean\n1,2\n3,\n', {}, 'line 3, column "lean": the empty cell is not a number'],
  ['voters\n10\n2.5\n', {}, 'line 3, column "voters": "2.5" is not allowed: voters must be a whole number'],
  ['pull\n1\n', { params: { pull: 2 } }, 'also set or varied'],
  ['pull\n1\n', { samples: 5 }, 'Leave out --samples'],
  ['1,2\n3,4\n', {}, '--set points.header='],
])('the table %j is refused', (text, options, message) =>
  expect(Design.of(election, { points: tableOf(text), ...options })).rejects.toThrow(message),
);

test('a folder resumes only with the same design, or the same points however they are written', async () => {
  const [drawn, listed] = [folderWith({}), folderWith({})];
  const options = { params: { voters: 5 }, until: 1, workers: 1, signal: AbortSignal.abort() };
  const latin = { ...options, vary: { pull: '0:1' }, samples: 2, out: drawn };
  await sweep(election, { ...latin, design: 'latin' });
  await expect(sweep(election, latin)).rejects.toThrow('--design was latin and is now the default');
  const withPoints = (text) => sweep(election, { ...options, points: tableOf(text), out: listed });
  await withPoints('pull\n0.5\n2\n');
  expect(await withPoints('PULL\r\n0.50\r\n2.0\r\n')).toMatchObject({ runs: 2 });
  await expect(withPoints('pull\n0.5\n3\n')).rejects.toThrow('the values of pull differ');
});
