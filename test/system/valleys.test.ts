// The optimum in valleys that are no parabolas: how often its 95% interval holds over seeds, and level ridges.
import binomialQuantile from '@stdlib/stats-base-dists-binomial-quantile';
import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { costing } from '../analysis/hard-worlds.ts';
import { once, square } from '../analysis/intervals.ts';
import { holdsAll, valleys } from '../analysis/valleys.ts';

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
