import { createLearner, InputError, param, run, scenario, squaredLoss } from 'performative';
import { meanEstimation } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { learn, mean, overSeeds, reports } from './problems.ts';

const exact = { ...reports(10, 0.6, 0), until: 4 };

describe('contraction towards the stable point', () => {
  test.each([
    ['retrain', {}, 0.6],
    ['gradient', { step: 0.5 }, 1 - 0.5 * 0.4],
    ['proximal', { step: 2 }, (1 + 2 * 0.6) / (1 + 2)],
  ])('%s %o multiplies the distance by %f', (name, settings, factor) => {
    for (const [round, model] of learn(name, settings, exact).trace('model').entries()) {
      expect(25 - model).toBeCloseTo(25 * factor ** round, 5);
    }
  });

  test.each(['gradient', 'proximal', 'greedy', 'lazy'])('the default steps of %s suit a loss in any units', (name) => {
    const [small, large] = [1e-4, 1e4].map((unit) => {
      const loss = ([model], report) => unit * (model - report) ** 2;
      return learn(name, {}, { ...exact, people: 20, until: 150, loss }).last('model');
    });
    expect(small).toBeCloseTo(large, 3);
    expect(small).toBeCloseTo(25, 0);
  });

  test.each(['retrain', 'gradient', 'proximal', 'greedy', 'lazy', 'exponentiated'])('%s keeps to a simplex', (name) => {
    const respond = (_model, _random, { id }) => ({ features: [0, 0, 0].with(id, 1), label: [1, 0.5, -1][id] });
    const problem = { respond, people: 3, until: 300, loss: squaredLoss(), simplex: true, start: [0.2, 0.3, 0.5] };
    expect(learn(name, {}, problem).summary.model).toEqual([0.75, 0.25, 0].map((weight) => expect.closeTo(weight, 1)));
  });
});

describe('the data that retraining uses', () => {
  test.each([
    [{ data: 'all' }, [0, 10, 13, 14.6, 15.64]],
    [{ data: 'window', window: 2 }, [0, 10, 13, 16.9, 18.97]],
    [{ samples: 2 }, [0, 0, 10, 10, 16]],
    [{ settle: 1 }, [0, 0, 10, 10, 16]],
  ])('%o', (settings, models) => {
    expect(learn('retrain', settings, exact).trace('model')).toEqual(models.map((model) => expect.closeTo(model, 9)));
  });

  test('a finite sample is a fair draw from the crowd', () => {
    const problem = { ...exact, respond: (_model, _random, { id }) => id, people: 101, until: 1000 };
    const fits = learn('retrain', { samples: 10 }, problem).trace('model').slice(1);
    const variance = (850 / 10) * (91 / 100);
    expect(Math.abs(mean(fits) - 50)).toBeLessThan(4 * Math.sqrt(variance / 1000));
    expect(mean(fits.map((fit) => (fit - 50) ** 2)) / variance).toBeCloseTo(1, 0.5);
  });
});

describe('greedy and lazy deployment, one person a round', () => {
  /** The error's mean and variance after 50,000 samples, by the recursions for mean estimation. */
  function predicted(sensitivity, growth) {
    const convexity = 1 - sensitivity;
    let [bias, variance] = [-10 / convexity, 0];
    for (let k = 1, used = 1; used <= 50_000; used += (++k) ** growth) {
      const [step, n] = [1 / (convexity * k + 8 / convexity), k ** growth];
      const factor = 1 - convexity * (growth ? n / (n + 8) : step);
      [bias, variance] = [factor * bias, factor ** 2 * variance + 0.01 * (growth ? n / (n + 8) ** 2 : step ** 2)];
    }
    return { bias, variance };
  }

  test.each([
    [0.2, 0, 1.0e-5, 50_001],
    [0.9, 0, 2.5, 50_001],
    [0.6, 1, 4.8e-5, 316],
    [0.9, 2, 0.4, 53],
  ])('sensitivity %f, growth %i: squared error %f', (sensitivity, growth, squaredError, deployments) => {
    const { bias, variance } = predicted(sensitivity, growth);
    expect((bias ** 2 + variance) / squaredError).toBeCloseTo(1, 1);
    const [name, settings] = growth ? ['lazy', { growth }] : ['greedy', { convexity: 1 - sensitivity }];
    const result = learn(name, settings, { ...reports(10, sensitivity, 0.1), until: 50_000 });
    const error = result.last('model') - 10 / (1 - sensitivity);
    expect(Math.abs(error - bias)).toBeLessThan(4 * Math.sqrt(variance));
    expect(result.platform).toMatchObject({ deployments, samples: 50_001 });
  });

  test('lazy steps average out noise as predicted', () => {
    const problem = { ...reports(0, 0, 1), until: 8 };
    const errors = overSeeds(400, (seed) => learn('lazy', { samples: 8 }, { ...problem, seed }).last('model') ** 2);
    expect(mean(errors) / (8 / 16 ** 2)).toBeCloseTo(1, 0.3);
  });
});

describe('settings', () => {
  const tuned = (settings) =>
    scenario({ name: 'tuned', params: { learner: param.learner('gradient', { settings }) }, until: 0, setup() {} });

  test("a scenario's defaults yield to the user's, and apply to their own learner only", () => {
    const declared = tuned({ gradient: { step: 0.1 } });
    const step = (params) => run(declared, { params }).params['learner.step'];
    expect([step({}), step({ 'learner.step': '0.3' }), step({ learner: 'proximal' })]).toEqual([0.1, 0.3, 0]);
  });

  test.each([
    [() => createLearner('gradeint'), /Did you mean "gradient"/],
    [() => createLearner('gradient', { stpe: 1 }), /Did you mean "step"/],
    [() => tuned({ lazy: { growth: -1 } }), /growth must be from 0/],
  ])('a mistake is named', (mistake, message) => {
    expect(mistake).toThrow(InputError);
    expect(mistake).toThrow(message);
  });
});

test('frozen keeps its first model, and then one that is deployed by hand', () => {
  const result = run(meanEstimation, {
    params: { learner: 'frozen' },
    until: 6,
    interventions: [{ at: 3, deploy: [40] }],
  });
  expect([2, 3, 6].map((time) => result.at(time, 'model'))).toEqual([result.at(0, 'model'), 40, 40]);
});
