import { run } from 'performative';
import { biasedCoin, clinic, meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';

// The claims check these formulas at drawn parameters, which need not include the examples' own.

test('a coin is right 0.7 of the time if 0.4 of outcomes copy it', () => {
  const params = { patients: 10_000, warnings: 'coin', heed: 0, conform: 0.4 };
  expect(Math.abs(run(clinic, { params, until: 0 }).last('accuracy') - 0.7)).toBeLessThan(0.014);
});

test.each([
  [0, 0.25],
  [0.5, 0.125],
  [-0.5, 0.125],
])('with fair coins and a sensitivity of 0.75, the model %f has a risk of %f', (start, risk) => {
  const params = { people: 10_000, bias: 0, sensitivity: 0.75, start };
  expect(Math.abs(run(biasedCoin, { params, until: 1 }).last('risk') - risk)).toBeLessThan(0.01);
});

test('at a sensitivity of -2, retraining diverges if everyone notices, and reaches 1/3 if half do', () => {
  const reached = (refresh) =>
    run(meanEstimation, { params: { people: 400, mean: 1, noise: 0, sensitivity: -2, refresh }, until: 20 });
  expect(Math.abs(reached(1).last('model'))).toBeGreaterThan(1e5);
  expect(reached(0.5).last('model')).toBeCloseTo(1 / 3, 2);
});
