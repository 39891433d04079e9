import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { estimation } from './worlds.ts';

test.each([1, 2, 3, 4])(
  'noise that models do not share leaves the contraction readable, with seed %i',
  async (seed) => {
    const chaotic = estimation(
      (world, models, data) => {
        // As in an epidemic, the least change of model gives other luck.
        models.subscribe(([model]) => data.next(0.9 - 0.8 * model + world.random(`luck ${model}`).normal(0, 0.02)));
      },
      { bounds: [[0, 1]] },
    );
    const { stable } = await equilibria(chaotic, { seed, wait: 0, samples: 1 });
    expect(stable).toMatchObject([{ attracting: true }]);
    expect(Math.abs(stable[0].contraction - 0.8)).toBeLessThan(0.15);
  },
);
