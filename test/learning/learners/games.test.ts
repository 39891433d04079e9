import { createLearner, platform, squaredLoss } from 'performative';
import { describe, expect, test } from 'vitest';
import { crowd, runWorld } from '../../kernel/worlds.ts';
import { learn, mean, overSeeds } from './problems.ts';

test.each([
  ['retrain', 4.8],
  ['performative-gradient', 24 / 7],
])('two firms that each use %s charge %f', (name, price) => {
  const compete = (world) => {
    const riders = crowd(world, 10);
    const firms = ['a', 'b'].map((firm, index) => {
      const [models, data] = [world.channel(`${firm} prices`), world.channel(`${firm} demand`)];
      riders.on(
        models,
        (_rider, [own], random) => data.next(random.normal(12 - own + 0.5 * firms[1 - index].deployed[0], 1)),
        { after: 0.5 },
      );
      const loss = ([own], demand) => own ** 2 - own * demand;
      return platform(world, { name: firm, models, data, loss, start: [1], learner: createLearner(name) });
    });
  };
  // One firm's average in one run has a standard deviation of 0.05.
  const results = overSeeds(4, (seed) => runWorld(compete, { until: 1500, seed }));
  const averages = results.flatMap((result) =>
    ['a', 'b'].map((firm) => mean(result.trace(`${firm}.model`).slice(-1000))),
  );
  expect(mean(averages)).toBeCloseTo(price, 1);
  for (const average of averages) expect(Math.abs(average - price)).toBeLessThan(4 * 0.05);
});

describe('forecasters who use exponentiated gradient', () => {
  /** Two people, one for each feature, give the second moments of standard normal features. The fixed point is 0.7. */
  function shares(intensity) {
    const respond = (model, _random, { id }) => ({
      features: [0, 0].with(id, Math.SQRT2),
      label: Math.SQRT2 * ([0.8, 0][id] - model[id]),
    });
    const problem = { respond, people: 2, until: 2000, loss: squaredLoss(), simplex: true, start: [0.2, 0.8] };
    return learn('exponentiated', { step: intensity / 4 }, problem).trace('model');
  }

  test.each([
    [8, 1],
    [10, 2],
    [14, 8],
    [16, 100],
    [20, 3],
  ])('at intensity %i visit %i of their last 100 values, and average 0.7', (intensity, distinct) => {
    const trace = shares(intensity);
    const logOdds = trace.slice(-100).map((share) => Math.log(share / (1 - share)).toFixed(5));
    expect(new Set(logOdds).size).toBe(distinct);
    expect(mean(trace)).toBeCloseTo(0.7, 2);
  });
});
