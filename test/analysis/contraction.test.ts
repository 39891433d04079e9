import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { meanSquare } from '../../src/math/statistics.ts';
import { estimation } from './worlds.ts';

test('noise that models do not share leaves the contraction readable', async () => {
  const chaotic = estimation(
    (world, models, data) => {
      // As in an epidemic, the least change of model gives other noise.
      models.subscribe(([model]) => data.next(0.9 - 0.8 * model + world.random(`luck ${model}`).normal(0, 0.02)));
    },
    { bounds: [[0, 1]] },
  );
  const errors = [];
  for (const seed of [1, 2, 3, 4]) {
    const { stable } = await equilibria(chaotic, { seed, wait: 0, samples: 1 });
    expect(stable).toMatchObject([{ attracting: true }]);
    errors.push(stable[0].contraction - 0.8);
    expect(Math.abs(errors.at(-1))).toBeLessThan(0.15);
    expect(Math.abs(errors.at(-1))).toBeLessThan(stable[0].contractionMargin);
  }
  // Differences are widened until their noise is 7% of the drift's slope, which is 1.8.
  expect(Math.sqrt(meanSquare(errors))).toBeLessThan(0.07 * 1.8);
});
