import { run } from 'performative';
import { equilibria } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';

test('a welfare term of 1/4 moves the optimum from 1.333 to 1.486', async () => {
  const params = { people: 4, noise: 0, mean: 1, sensitivity: 0.25, welfare: 0.25 };
  const { stable, optimal } = await equilibria(meanEstimation, { params, wait: 0, samples: 4, replicates: 2 });
  expect([stable[0].model[0], optimal.model[0]]).toEqual([expect.closeTo(1.333, 2), expect.closeTo(1.486, 2)]);
});

test.each(['confidence-bounds', 'lipschitz-bandit'])('%s finds the optimum with no settings', (learner) => {
  const result = run(meanEstimation, { params: { learner, people: 100, noise: 0.1 }, until: 150 });
  expect(Math.abs(result.last('estimate') - 25)).toBeLessThanOrEqual(3);
});

test('people on Poisson clocks of rate 0 never notice', () => {
  const params = { people: 5, noise: 0, clock: 'poisson', refresh: 0 };
  expect(run(meanEstimation, { params }).last('model')).toBe(10);
});
