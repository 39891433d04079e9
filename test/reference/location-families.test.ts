import { expect, test } from 'vitest';
import { learn, mean, overSeeds, sales, salesRegret, shrunkReports } from '../learning/learners/problems.ts';

const SEEDS = 200;
/** Three standard errors: the square of a normal error has a standard deviation of √2 times its mean. */
const RELATIVE_ERROR = 3 * Math.sqrt(2 / SEEDS);

/** The figures are for random models with a standard deviation of 1. */
function excessRisk(name, samples, response) {
  const problem = { ...shrunkReports, response, people: samples / 100, until: 201 };
  const models = overSeeds(SEEDS, (seed) => learn(name, { samples, spread: 1 }, { ...problem, seed }).last('model'));
  return mean(models.map((model) => (5 / 8) * (model - 0.4) ** 2));
}

/** The slope comes from the first stage alone, and the base from the second. Only its mean matters to this loss. */
function stagesApart(deployments) {
  const trials = deployments.slice(0, -1).map(({ model, samples }) => ({ tried: model[0], report: mean(samples) }));
  const centre = mean(trials.map(({ tried }) => tried));
  const slope =
    mean(trials.map(({ tried, report }) => (tried - centre) * report)) /
    mean(trials.map(({ tried }) => (tried - centre) ** 2));
  const base = mean(deployments.at(-1).samples);
  return ([model]) => [base + slope * model];
}

test.each([
  [100, 2.8e-3],
  [1000, 2.3e-4],
  [10_000, 2.2e-5],
])('two separate stages of %i samples leave an excess risk of %f', (samples, expected) => {
  expect(Math.abs(excessRisk('plug-in', samples, stagesApart) / expected - 1)).toBeLessThan(RELATIVE_ERROR);
});

test.each([100, 1000, 10_000])(
  'two-stage, which pools both stages of %i for the base, leaves 0.194 / samples',
  (samples) => {
    // The optimum moves by 0.4 per unit of error in the base, and by 0.48 per unit in the slope.
    const expected = ((5 / 8) * (0.4 ** 2 / 2 + 0.48 ** 2)) / samples;
    expect(Math.abs(excessRisk('two-stage', samples) / expected - 1)).toBeLessThan(RELATIVE_ERROR);
  },
);

test('optimism that knows the baseline has regret 45, 61 and 80 after 1,000, 4,000 and 16,000 customers', () => {
  const seeds = 30;
  // Choosing every round takes far more searches, for much the same regret.
  const runs = overSeeds(seeds, (seed) =>
    learn('optimistic', { patience: 0.01 }, { ...sales, baseline: [0, 2], until: 16_000, seed }).trace('model'),
  );
  for (const [customers, expected, deviation] of [
    [1000, 45, 14],
    [4000, 61, 18],
    [16_000, 80, 22],
  ]) {
    const regret = mean(runs.map((prices) => salesRegret(prices.slice(0, customers))));
    expect(Math.abs(regret - expected)).toBeLessThan((3 * deviation) / Math.sqrt(seeds));
  }
});
