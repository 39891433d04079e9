import { risk } from 'performative/analysis';
import { between, claim, converges, diverges, isOptimal, near, oneOf } from 'performative/claims';
import { atOnce } from './claims-plain.ts';
import scenario from './scenario.ts';

/** A penalized fit depends on the viewers' covariance, which misses the identity by about √(2 / viewers). */
const crowd = { viewers: 1_000, features: 2, noise: 0 };
const example = { ...crowd, influence: 2, ridge: 2 };
const listening = { wait: 0, samples: 1 };

interface Penalized {
  signal: number;
  influence: number;
  ridge: number;
}

const stableModel = ({ signal, influence, ridge }: Penalized) => [signal / (1 + ridge - influence), 0];
const optimum = ({ signal, influence, ridge }: Penalized) => [
  (signal * (1 - influence)) / ((1 - influence) ** 2 + ridge),
  0,
];

const cured = converges({
  name: 'a ridge above |influence| - 1 cures divergence, and retraining settles at signal / (1 + ridge - influence)',
  scenario,
  params: crowd,
  given: { influence: between(-2, 2), ridge: between(3, 6) },
  until: 12,
  to: stableModel,
  within: 0.07,
});

export default [
  cured,
  diverges({
    name: 'a ridge below |influence| - 1 does not cure divergence',
    scenario,
    params: { ...crowd, viewers: 200 },
    given: { influence: between(4, 5), ridge: between(0.1, 1) },
    until: 30,
  }),
  isOptimal({
    name: 'with a ridge, the stable model is optimal too',
    expected: 'refuted',
    scenario,
    params: example,
    ...listening,
    model: stableModel,
    within: 0.01,
  }),
  isOptimal({
    name: 'with a ridge, the optimum is signal (1 - influence) / ((1 - influence)² + ridge)',
    scenario,
    params: { ...crowd, viewers: 300, ridge: 2 },
    // Each case takes a search of all models, so there are few.
    given: { influence: oneOf(2, -1, 0.5) },
    ...listening,
    model: optimum,
    within: 0.001,
  }),
  isOptimal({
    name: 'with a ridge, that optimum is no worse than the models on either side, whatever the influence',
    scenario,
    params: { ...crowd, viewers: 300 },
    given: { influence: between(-2, 2), ridge: between(0.5, 3) },
    ...listening,
    model: optimum,
    rivals: (params) => [-0.1, 0.1].map((step) => [optimum(params)[0] + step, 0]),
    within: 0,
  }),
  claim({
    name: 'at an influence and ridge of 2, the stable model has nine times the risk of the optimum: 3 against 1/3',
    scenario,
    params: example,
    experiment: (params, { inputs, runner }) =>
      Promise.all(
        [stableModel(params), optimum(params)].map(
          async (model) => (await risk(scenario, { ...inputs, runner, ...atOnce, model })).value,
        ),
      ),
    expect: [near(3, { within: 0.1 }), near(1 / 3, { within: 0.01 })],
  }),
];
