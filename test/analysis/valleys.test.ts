import { zeros } from 'performative';
import { equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { costing, labelling } from './hard-worlds.ts';
import { expectCovers, once } from './intervals.ts';
import { among, holdsAll, valleys } from './valleys.ts';

test.each(Object.entries(valleys))("the optimum's interval holds in a valley that is %s", async (_name, valley) => {
  const { optimal } = await equilibria(valley.world, once);
  for (const model of valley.optima) expectCovers(optimal, model, valley.widest);
});

test("a parabola keeps the tight interval of Newton's method", async () => {
  const world = costing(([x], trait) => (x - 0.5 - trait) ** 2, [[-2, 2]], 100);
  // Eight means of 100 traits give about ± 0.084.
  expectCovers((await equilibria(world, { ...once, replicates: 8 })).optimal, [0.5], 0.25);
});

test('ties among thresholds do not pull the optimum towards the first model', async () => {
  // Of equally good thresholds, a refit takes the one nearest to that deployed.
  const from = async (start) => {
    const world = labelling((score) => score, 120, { start: [start] });
    return (await equilibria(world, once)).optimal.model[0];
  };
  expect(Math.abs((await from(0.9)) - (await from(0.1)))).toBeLessThan(0.005);
});

test('an optimum is not determined if no model on one side is measurably worse', async () => {
  const world = costing(([x], trait) => Math.min(0, x) ** 2 + Math.max(0, x) * (trait + 1e-3), [[-2, Infinity]]);
  expect(await equilibria(world, once)).toMatchObject({
    optimal: null,
    reason: expect.stringMatching(/not determined/),
  });
});

describe('among several valleys', () => {
  const square = zeros(2).map(() => [-5, 5]);
  const noisy = (cost, bounds) => costing((model, trait) => cost(...model) + 0.3 * trait, bounds, 1000);
  const wave = (x) => Math.cos(2 * Math.PI * x);

  test.each([
    ['a wave', noisy(wave, [[0, 5]]), [[0.5], [1.5], [2.5], [3.5], [4.5]]],
    [
      "Himmelblau's function, whose least value is 0",
      noisy((x, y) => (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2, square),
      [
        [-3.779, -3.283],
        [-2.805, 3.131],
        [3, 2],
        [3.584, -1.848],
      ],
    ],
  ])('all that tie are named in %s', async (_name, world, optima) => {
    const { optimal, ties, hasManyValleys } = await equilibria(world, once);
    const models = [optimal, ...ties].map(({ model }) => model).sort(([a], [b]) => a - b);
    expect(models).toEqual(optima.map((model) => model.map((value) => expect.closeTo(value, 2))));
    expect(hasManyValleys).toBe(true);
  });

  test('the deepest is found, though it is only slightly deeper', async () => {
    const world = noisy((x) => wave(x) + 0.002 * (x - 8.5) ** 2, [[0, 12]]);
    expect(await equilibria(world, once)).toMatchObject({ optimal: { model: [expect.closeTo(8.5, 2)] }, ties: [] });
  });

  test.each([
    ['as low', 0],
    ['lower', 0.02],
  ])('one that ends at a cliff is not given up, if it is %s', async (_name, lower) => {
    const world = noisy((x) => Math.min((x - 1) ** 2, x < -2.13 ? 3 : x + 2.13 - lower), [[-4, 4]]);
    expect(holdsAll(await equilibria(world, once), [[-2.13]])).toBe(true);
  });

  test('the dips that noise makes in one valley are not counted', async () => {
    expect(
      await equilibria(
        labelling((score) => score, 300),
        once,
      ),
    ).not.toHaveProperty('hasManyValleys');
  });
});

describe('among more than ten parameters', () => {
  test.each([
    ['a wave', 12, (x, y) => 30 * (y - Math.sin(2 * x)) ** 2 + 0.05 * (x - 0.7) ** 2],
    ['a cubic', 11, (x, y) => 100 * (y - x ** 3 + x) ** 2 + 0.3 * (x - 0.7) ** 2],
  ])('the optimum of a valley that winds along %s is not determined', async (_name, size, cost) => {
    expect(await equilibria(among(size, cost), once)).toMatchObject({
      optimal: null,
      reason: expect.stringMatching(/^The optimum is not determined: .* The search ended at \[/),
    });
  });

  test.each([
    ['a fourth power', (x) => x ** 2 + 5 * x ** 4],
    ['an exponential', (x) => Math.cosh(6 * x) / 18],
  ])('a bowl that steepens like %s is not taken for such a valley', async (_name, wall) => {
    const { optimal } = await equilibria(
      among(11, (x, y) => wall(x - 0.3) + 10 * (y - 0.3) ** 2),
      once,
    );
    expect(optimal?.model).toEqual(zeros(11).map(() => expect.closeTo(0.3, 1)));
    expectCovers(optimal, [0.3, 0.3], 0.05);
  });
});
