import { mean } from 'performative';
import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { estimation } from './worlds.ts';

test('noise that models do not share leaves the contraction readable', async () => {
  const chaotic = estimation(
    (world, models, data) => {
      // As in an epidemic, the least change of model gives other noise.
      models.subscribe(([model]) => data.next(0.9 - 0.8 * model + world.random(`luck ${model}`).normal(0, 0.02)));
    },
    { bounds: [[0, 1]] },
  );
  const seeds = Array.from({ length: 16 }, (_, index) => index + 1);
  const points = [];
  for (const seed of seeds) points.push(...(await equilibria(chaotic, { seed, wait: 0, samples: 1 })).stable);
  expect(points).toHaveLength(seeds.length);
  const errors = points.map(({ contraction }) => Math.abs(contraction - 0.8));

  // Differences are widened until their standard error is at most 7% of the drift's slope, which is 1.8. The size of a
  // normal error has a mean of √(2/π) of that, and a variance of 1 − 2/π. Their mean may be three standard errors higher.
  const meanSize = Math.sqrt(2 / Math.PI) + 3 * Math.sqrt((1 - 2 / Math.PI) / seeds.length);
  expect(mean(errors)).toBeLessThan(0.07 * 1.8 * meanSize);
  // A margin may miss 1 time in 20, and noise of that size lifts 0.8 above 1 about as often. Either befalls 5 of 16 seeds
  // about 1 time in 1,000.
  expect(points.filter(({ contractionMargin }, at) => errors[at] >= contractionMargin).length).toBeLessThan(5);
  expect(points.filter(({ attracting }) => !attracting).length).toBeLessThan(5);
});
