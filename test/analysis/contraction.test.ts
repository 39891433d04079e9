import { mean, zeros } from 'performative';
import { analyze, equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { labelledPoints } from '../../src/charts/analysis.ts';
import { conclusionOf } from '../../src/charts/conclusion.ts';
import { chaotic, crowd, mapping } from './hard-worlds.ts';

const once = { wait: 0, samples: 1 };

/** Retraining multiplies departures from the middle of the unit box by the matrix. */
const linear = (rows, noise?) =>
  chaotic(
    (model) => rows.map((row) => row.reduce((total, slope, at) => total + slope * (model[at] - 0.5), 0.5)),
    zeros(rows.length),
    { bounds: rows.map(() => [0, 1]) },
    noise,
  );

async function onSeeds(world, count) {
  const found = [];
  for (let seed = 1; seed <= count; seed++) found.push(await equilibria(world, { ...once, seed }));
  return found;
}

const middlesOf = (found) =>
  found.flatMap(({ stable }) => stable.filter(({ model }) => model.every((value) => Math.abs(value - 0.5) < 0.4)));

describe('under noise that models do not share', () => {
  test('the contraction is readable', async () => {
    const points = (await onSeeds(linear([[-0.8]]), 16)).flatMap(({ stable }) => stable);
    expect(points).toMatchObject(zeros(16).map(() => ({ attracting: true })));
    // 1 seed in 200 is undecided, and so 2 of 16 are about 1 time in 300.
    expect(points.filter(({ isBorderline }) => isBorderline).length).toBeLessThan(2);
    const errors = points.map(({ contraction }) => Math.abs(contraction - 0.8));

    // Eight seeds on the widest steps, 0.12 to each side, give this standard error. The size of a normal error has a
    // mean of √(2/π) of that, and a variance of 1 − 2/π. Their mean may be three standard errors higher.
    const standardError = (0.02 * Math.SQRT2) / 0.24 / Math.sqrt(8);
    const meanSize = Math.sqrt(2 / Math.PI) + 3 * Math.sqrt((1 - 2 / Math.PI) / points.length);
    expect(mean(errors)).toBeLessThan(standardError * meanSize);
    // A margin may miss 1 time in 20, which befalls 4 of 16 seeds less than 1 time in 100.
    expect(points.filter(({ contractionMargin }, at) => errors[at] >= contractionMargin).length).toBeLessThan(4);
  });

  const bending = chaotic(([model]) => [0.5 - 0.2 * Math.tanh((1.05 * (model - 0.5)) / 0.2)], [0], {
    bounds: [[0, 1]],
  });
  const sheared = (factor) =>
    linear(
      [
        [-factor, 2],
        [0, -0.7],
      ],
      0.005,
    );

  test.each([
    ['a slope of −0.95', 0.95, linear([[-0.95]])],
    ['a slope of −1.05', 1.05, linear([[-1.05]])],
    ['a slope that is steep only near the point', 1.05, bending],
    ['a shear', 0.95, sheared(0.95)],
  ])('no wrong side of 1 is stated for %s', async (_name, truth, world) => {
    const points = middlesOf(await onSeeds(world, 10));
    expect(points).toHaveLength(10);
    expect(points.filter(({ attracting, isBorderline }) => !isBorderline && attracting !== truth < 1)).toEqual([]);
  });

  test.each([
    ['a slope of −1.3', false, linear([[-1.3]])],
    [
      'two slopes of −0.8',
      true,
      linear([
        [-0.8, 0],
        [0, -0.8],
      ]),
    ],
  ])('more is measured until the side is known for %s', async (_name, attracting, world) => {
    const known = middlesOf(await onSeeds(world, 10)).filter(({ isBorderline }) => !isBorderline);
    // The budget runs out about 1 time in 20.
    expect(known.length).toBeGreaterThan(7);
    expect(known).toMatchObject(known.map(() => ({ attracting })));
  });

  test.each([0.8, 0.95])('the one point at a slope of %f is neither several nor a stretch', async (slope) => {
    const found = await onSeeds(linear([[slope]]), 8);
    expect(found).toMatchObject(zeros(8).map(() => ({ stable: [{ isStretch: false }] })));
  });

  test('a contraction of 1 is said to be undecided', async () => {
    const found = await analyze(linear([[-1]]), once);
    const [{ attracting, contraction, isBorderline }] = found.stable;
    expect([isBorderline, attracting]).toEqual([true, contraction < 1]);
    expect(conclusionOf(found)[0]).toMatch(/whether it attracts cannot be told/);
    expect(labelledPoints(found)[0].remark).toMatch(/^may attract or repel/);
  });
});

test('a contraction that is measured without noise is told from 1, however near', async () => {
  const world = crowd(([model], trait) => 1 - 0.999 * model + 0.3 * trait, {}, 50);
  expect((await equilibria(world, once)).stable).toMatchObject([{ attracting: true, isBorderline: false }]);
});

test('among many parameters, the margin allows for directions that were not probed', async () => {
  const world = mapping((model) => model.map((value, at) => 1 + value * ((1.5 * at) / 39 - 1.002)), zeros(40));
  const [{ contraction, contractionMargin, attracting, isBorderline }] = (await equilibria(world, once)).stable;
  expect(Math.abs(contraction - 1.002)).toBeLessThan(contractionMargin);
  expect(attracting && !isBorderline).toBe(false);
});
