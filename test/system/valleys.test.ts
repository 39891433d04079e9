// How often the optimum's 95% interval holds over seeds, and valleys that take many runs to follow.
import binomialQuantile from '@stdlib/stats-base-dists-binomial-quantile';
import { equilibria } from 'performative/analysis';
import { biasedCoin } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { costing } from '../analysis/hard-worlds.ts';
import { expectCovers, once, square } from '../analysis/intervals.ts';
import { among, holdsAll, valleys } from '../analysis/valleys.ts';

const part = ({ low, high }) => ({ low: low[0], high: high[0] });
const SEEDS = Number(process.env.COVERAGE_SEEDS ?? 20);

test.each(Object.entries(valleys))('in a valley that is %s', async (_name, { world, optima }) => {
  let count = 0;
  for (let seed = 1; seed <= SEEDS; seed++)
    count += Number(holdsAll(await equilibria(world, { ...once, seed }), optima));
  // Each parameter's interval holds separately.
  expect(count).toBeGreaterThanOrEqual(binomialQuantile(0.01, SEEDS, 0.95 ** optima[0].length));
});

test.each([
  ['a ring', [-1, -1, 1, 1], ([x, y], trait) => (Math.hypot(x, y) - 1 + 0.02 * trait) ** 2],
  ['a curved crease', [-Math.SQRT2, 0, Math.SQRT2, 2], ([x, y], trait) => Math.abs(y - x * x) + 0.05 * trait],
])('the optimum spans all of %s, as one stretch', async (_name, corners, risk) => {
  const { optimal, ties } = await equilibria(costing(risk, square(2)), once);
  expect([optimal.isStretch, ties]).toEqual([true, []]);
  expect([...optimal.low, ...optimal.high]).toEqual(corners.map((corner) => expect.closeTo(corner, 0.7)));
});

test.each([1, 6, 9])("the optimum's interval holds in a narrow winding valley (seed %i)", async (seed) => {
  const risk = ([x, y], trait) => 30 * (y - Math.sin(2 * x) - 0.05 * trait) ** 2 + 0.05 * (x - 0.7) ** 2;
  const { optimal, ties } = await equilibria(costing(risk, square(2), 100), { ...once, seed });
  expect([optimal.isStretch, ties]).toEqual([false, []]);
  expectCovers(optimal, [0.7, Math.sin(1.4)], 0.05);
});

test.each([
  ['a wave', Math.sin(1.4), (x, y) => 30 * (y - Math.sin(2 * x)) ** 2 + 0.05 * (x - 0.7) ** 2],
  ['a parabola', 0.49, (x, y) => 50 * (y - x * x) ** 2 + 0.3 * (x - 0.7) ** 2],
])('among 12 parameters, a valley along %s gets a right interval or none', async (_name, best, cost) => {
  let misses = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const found = await equilibria(among(12, cost), { ...once, seed });
    if (found.optimal) misses += Number(!holdsAll(found, [[0.7, best]]));
    else expect(found.reason).toMatch(/not determined/);
  }
  expect(SEEDS - misses).toBeGreaterThanOrEqual(binomialQuantile(0.01, SEEDS, 0.95 ** 2));
});

test('intervals cover the truth as often as they say', async () => {
  const trials = 20;
  const covered = { stable: 0, optimal: 0, risk: 0 };
  for (let seed = 1; seed <= trials; seed++) {
    const { stable, optimal } = await equilibria(biasedCoin, {
      params: { people: 500 },
      samples: 500,
      wait: 0,
      replicates: 5,
      seed,
    });
    const covers = ({ low, high }, truth) => Number(low <= truth && truth <= high);
    covered.stable += covers(part(stable[0]), 0.4 / 3);
    covered.optimal += covers(part(optimal), 0.2);
    covered.risk += covers(stable[0].risk, 0.25 - 0.08 / 3 + 0.08 / 9);
  }
  for (const count of Object.values(covered))
    expect(count).toBeGreaterThanOrEqual(binomialQuantile(0.001, trials, 0.95));
});
