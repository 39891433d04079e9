import { run } from 'performative';
import { biasedCoin, meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { predictedMiss, scheduleParams } from '../../scenarios/retraining/mean-estimation/schedules.ts';

const BUDGET = 50_000;

test.each([
  [0.2, 'greedy', 1.0e-5],
  [0.2, 'lazy', 3.2e-5],
  [0.2, 'lazier', 3.8e-6],
  [0.6, 'greedy', 6.2e-4],
  [0.6, 'lazy', 4.8e-5],
  [0.6, 'lazier', 5.9e-6],
  [0.9, 'greedy', 2.5],
  [0.9, 'lazy', 1.7e-4],
  [0.9, 'lazier', 0.4],
])('at sensitivity %f, 50,000 samples leave %s deployment a mean squared error of %f', (sensitivity, name, error) => {
  const people = { mean: 10, sensitivity, noise: 0.1, start: 0 };
  const { bias, variance } = predictedMiss(name, BUDGET, people);
  expect(Number((bias ** 2 + variance).toPrecision(2))).toBe(error);

  const result = run(meanEstimation, { params: { ...people, ...scheduleParams(name, sensitivity) }, until: BUDGET });
  expect(Math.abs(result.last('model') - 10 / (1 - sensitivity) - bias)).toBeLessThan(4 * Math.sqrt(variance));
  expect(new Set(result.trace('model')).size - 1).toBe({ greedy: BUDGET, lazy: 315, lazier: 52 }[name]);
});

test('derivative-free descent on 40,000 single tosses averages 0.180, with a standard deviation of 0.015', () => {
  const [until, radius] = [40_000, 0.1];
  const step = (0.5 * radius) / Math.sqrt(until);
  // One person stays in one group, but the loss is the same for both.
  const params = { people: 1, learner: 'derivative-free', 'learner.radius': radius, 'learner.step': step };
  const averages = [1, 2, 3, 4].map((seed) => run(biasedCoin, { params, seed, until }).last('estimate'));
  const mean = averages.reduce((total, value) => total + value) / averages.length;
  expect(Math.abs(mean - 0.18)).toBeLessThan((3 * 0.015) / Math.sqrt(averages.length));
});
