import {
  createLearner,
  dataLoss,
  fitOf,
  logisticLoss,
  meanLoss,
  neuralNetwork,
  platform,
  squaredLoss,
  stationarity,
  sumOfLosses,
  worstGroupLoss,
} from 'performative';
import { describe, expect, test } from 'vitest';
import { namedRandom } from '../../../src/kernel/random/keys.ts';
import { empiricalRisk } from '../../../src/learning/losses/loss.ts';
import { numericalGradient } from '../../../src/math/descent/derivatives.ts';
import { crowd, runWorld } from '../../kernel/worlds.ts';
import { learn, reports } from './problems.ts';

const close = (vector, digits = 6) => vector.map((value) => expect.closeTo(value, digits));
const worst = worstGroupLoss(squaredLoss(), ({ label }) => label);
const network = neuralNetwork({ features: 2, hidden: 3, ridge: 0.01 });

test.each([
  ['a classifying network', network.loss, 13],
  ['a regressing network', neuralNetwork({ features: 2, hidden: 3, output: 'squared' }).loss, 13],
  ['a loss of the data', dataLoss(({ label }) => label), 3],
  ['a sum', sumOfLosses(logisticLoss({ ridge: 0.3 }), squaredLoss(), (model) => model[0] ** 4), 3],
  ['the worst group', worst, 3],
  ['a sum with the worst group', sumOfLosses(worst, logisticLoss()), 3],
])('the gradient of %s agrees with differences', (_name, loss, dimension) => {
  const random = namedRandom(1, 'actor', 'test');
  for (let trial = 0; trial < 20; trial++) {
    const samples = [0, 1, 1, 0, 1].map((label) => ({ features: random.normals(2), label }));
    const model = random.normals(dimension);
    const { value, gradient } = empiricalRisk(loss, samples);
    expect(gradient(model)).toEqual(close(numericalGradient(value, model)));
  }
});

test('a welfare term moves the optimum only', () => {
  const welfare = dataLoss((report) => (-0.5 * report ** 2) / 4);
  const problem = { ...reports(1, 0.25, 0), loss: sumOfLosses(meanLoss(), welfare), until: 30 };
  expect(learn('retrain', {}, problem).last('model')).toBeCloseTo(1.333, 3);
  expect(learn('two-stage', { samples: 1 }, problem).last('model')).toBeCloseTo(1.486, 3);
});

test('under a loss of the data alone every model is stable, but steering still pays', () => {
  const problem = { ...reports(1, 0.5, 0), loss: dataLoss((report) => report ** 2), start: [3], until: 200 };
  for (const name of ['retrain', 'gradient', 'proximal', 'greedy', 'lazy']) {
    expect(learn(name, {}, problem).last('model')).toBe(3);
  }
  expect(learn('performative-gradient', {}, problem).last('estimate')).toBeCloseTo(-2, 2);
});

test('the worst group counts however small it is', () => {
  const fit = fitOf(worstGroupLoss(meanLoss(), Math.sign), 1);
  for (const wish of [1, 1, 1, 1, 1, -1]) fit.add(wish);
  expect(fit.solve([0.7])).toEqual(close([0]));
});

describe('a neural network', () => {
  test('says how its score changes with the features', () => {
    const model = network.initial(namedRandom(1, 'actor', 'test'));
    const differences = numericalGradient((features) => network.score(model, features), [0.3, -1]);
    expect(network.featureGradient(model, [0.3, -1])).toEqual(close(differences));
  });

  test.each(['retrain', 'gradient'])('learns what no line can by %s, and becomes stationary', (name) => {
    const { loss, initial, score } = neuralNetwork({ features: 2, hidden: 6, ridge: 0.001 });
    const train = (world) => {
      const [models, data] = [world.channel('models'), world.channel('data')];
      crowd(world, 4).on(models, ({ id }) =>
        data.next({ features: [id & 1 ? 1 : -1, id & 2 ? 1 : -1], label: Number(id === 1 || id === 2) }),
      );
      const start = initial(world.random('weights'));
      const trainer = platform(world, { models, data, loss, start, learner: createLearner(name) });
      world.record('delta', stationarity(trainer));
      world.record(
        'accuracy',
        trainer.average((model, { features, label }) => Number(score(model, features) > 0 === (label === 1))),
      );
    };
    const result = runWorld(train, { until: name === 'retrain' ? 3 : 500 });
    expect(result.last('accuracy')).toBe(1);
    expect(result.last('delta')).toBeLessThan(result.at(1, 'delta') / 100);
  });
});
