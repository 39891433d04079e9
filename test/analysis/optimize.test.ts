import { param } from 'performative';
import { optimize, sobol } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { withPool } from 'performative/sweep';
import { expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { filtered, formula } from './study-worlds.js';

const square = { a: '0:1', b: '0:1' };
const quick = { samples: 60, replicates: 4 };

test('a collective does best to report from just inside the filter', async () => {
  const { best, value, edges } = await optimize(filtered, { vary: { offset: '-5:5' }, maximize: 'model' });
  expect(best.params.offset).toBeGreaterThan(1.97);
  expect(best.params.offset).toBeLessThanOrEqual(2);
  // The root of 0.1 × 2 + 0.9 E[(z − θ) 1{|z − θ| ≤ 2}] for standard normal z.
  expect(value.low).toBeLessThan(0.306);
  expect(value.high).toBeGreaterThan(0.306);
  expect(value.high - value.low).toBeLessThan(0.16);
  expect(edges).toEqual({});
});

test('numbers, counts and choices are searched together, and an edge is named', async () => {
  const y = ({ a, b, n, side }) => (a - 0.3) ** 2 - b + (n - 37) ** 2 / 100 + (side === 'right' ? 0 : 1);
  const world = formula('ab', y, { n: param.count(1), side: param.choice('left', ['left', 'middle', 'right']) });
  const vary = { ...square, n: '1:100', side: 'left,middle,right' };
  const { best, edges, indifferent, rivals } = await optimize(world, { vary, minimize: 'y', replicates: 2 });
  expect(best.params).toEqual({ a: expect.closeTo(0.3, 1.3), b: expect.closeTo(1, 2), n: 37, side: 'right' });
  expect([edges, indifferent, rivals]).toEqual([{ b: 'high' }, [], []]);
});

test.each([
  ['0:5000', ({ a }) => a * Math.exp(-a / 20)],
  ['-5000:0', ({ a }) => -a * Math.exp(a / 20)],
])('in the wide range %s, a peak near an end that is worse is no edge', async (range, y) => {
  const { best, edges } = await optimize(formula('a', y), { vary: { a: range }, maximize: 'y', replicates: 2 });
  expect(Math.abs(best.params.a)).toBeCloseTo(20, -1);
  expect(edges).toEqual({});
});

test("a learner is chosen with its own setting, and without another's", async () => {
  const options = { params: { people: 1, noise: 0, sensitivity: 0 }, until: 1, samples: 60, replicates: 2 };
  const search = (goal, step) =>
    optimize(meanEstimation, {
      ...options,
      [goal]: 'model',
      vary: { learner: 'retrain,gradient', 'learner.step': step },
    });
  expect(await search('minimize', '0.001:0.1:log')).toMatchObject({
    best: { params: { learner: 'gradient', 'learner.step': 0.001 } },
    edges: { 'learner.step': 'low' },
    value: { value: expect.closeTo(0.01, 9) },
  });
  expect((await search('maximize', '0.1:0.5')).best.params).toEqual({ learner: 'retrain' });
});

test('with `at`, a lever moves in the course of the run', async () => {
  const options = { params: { people: 1, noise: 0 }, until: 2, at: 1, ...quick };
  const { best, value } = await optimize(meanEstimation, {
    ...options,
    vary: { sensitivity: '-1:2' },
    maximize: 'model',
  });
  expect([best.params, value.value]).toEqual([{ sensitivity: 2 }, 30]);
  expect(best.replay).toContain('{"at":1,"set":{"sensitivity":2}}');
});

test('in pure noise the winner is not flattered, and cannot be told from the rest', async () => {
  const world = formula('a', ({ a }, random) => namedRandom(random.index(2 ** 30), String(a)).normal());
  const found = [];
  for (let seed = 0; seed < 12; seed++) {
    found.push(await optimize(world, { vary: { a: '0:1' }, maximize: 'y', samples: 30, replicates: 4, seed }));
  }
  // The mean of 48 draws has a standard error of 0.14. The best of 30 settings, on its own four seeds, would be near 1.
  expect(Math.abs(found.reduce((total, { value }) => total + value.value, 0) / 12)).toBeLessThan(0.43);
  expect(found.filter(({ indifferent, edges }) => indifferent.length === 1 && !edges.a).length).toBeGreaterThan(9);
});

test('an equal peak elsewhere is reported, and settings without a number are ruled out', async () => {
  const peak = (a, b, at) => Number(Math.hypot(a - at, b - at) < 0.2);
  const world = formula('ab', ({ a, b }) => (a - b > 0.5 ? Infinity : peak(a, b, 0.2) + peak(a, b, 0.8)));
  const { best, value, rivals, ruledOut } = await optimize(world, { vary: square, maximize: 'y', replicates: 2 });
  expect(value.value).toBe(1);
  expect(rivals.some(({ params }) => params.a > 0.5 !== best.params.a > 0.5)).toBe(true);
  expect(ruledOut).toBeGreaterThan(0);
  const nothing = optimize(
    formula('a', () => Number.NaN),
    { vary: { a: '0:1' }, maximize: 'y', ...quick },
  );
  await expect(nothing).rejects.toThrow('no finite number');
});

test.each([
  [{ maximize: undefined }, 'either --maximize or --minimize'],
  [{ minimize: 'model' }, 'either --maximize or --minimize'],
  [{ maximize: 'risk' }, 'Unknown series "risk"'],
  [{ at: 31 }, 'the run ends at 30'],
  [{ at: 3, vary: { mean: '0:1' } }, 'not a lever'],
  [{ vary: { learner: 'retrain,plug-in' } }, '`response`'],
  [{ vary: { 'learner.step': '0:1' } }, 'Unknown parameter'],
])('%j is refused before any run', async (options, message) => {
  const runner = () => expect.unreachable();
  const study = optimize(meanEstimation, { vary: { sensitivity: '0:1' }, maximize: 'model', runner, ...options });
  await expect(study).rejects.toThrow(message);
});

test('threads change no result, and progress counts every run', async () => {
  const base = { params: { people: 2 }, until: 2, vary: { sensitivity: '0:1' } };
  const seen = [];
  const both = (more) =>
    Promise.all([
      optimize(meanEstimation, { ...base, maximize: 'model', samples: 30, replicates: 2, ...more }),
      sobol(meanEstimation, { ...base, measure: 'model', samples: 64, runner: more.runner }),
    ]);
  const here = await both({ onProgress: (done, total) => seen.push(done <= total) });
  expect(await withPool({ workers: 2, startAfter: 0 }, (runner) => both({ runner }))).toEqual(here);
  expect(seen).toEqual(new Array(here[0].runs).fill(true));
});
