import { risk } from 'performative/analysis';
import {
  atMost,
  type Bench,
  between,
  claim,
  control,
  converges,
  isConvex,
  isOptimal,
  near,
  oneOf,
} from 'performative/claims';
import scenario from './scenario.ts';
import { optimum, riskOf, stableModel } from './theory.ts';

// With so many people a refit has a standard error of 0.011, and the risk of a model θ one of 0.022 × θ.
const people = 2_000;
const atOnce = { wait: 0, samples: people };
const mild = { bias: between(-0.15, 0.15), sensitivity: between(-0.5, 0.25) };

/** The risks measured at -½, 0 and ½ fix the parabola. */
async function parabola({ run }: Bench<typeof scenario.params>) {
  const runs = await Promise.all([-0.5, 0, 0.5].map((start) => run({ params: { start }, until: 1 })));
  const [left, middle, right] = runs.map((result) => result.last('risk'));
  const curvature = 4 * (left - 2 * middle + right);
  return { curvature, lowest: (left - right) / curvature };
}

const settles = claim({
  name: 'retraining settles at bias / (1 - sensitivity)',
  scenario,
  params: { people },
  given: { bias: between(-0.2, 0.2), sensitivity: between(-0.5, 0.5) },
  until: 8,
  measure: (result) => result.last('model'),
  expect: (params) => near(stableModel(params), { within: 0.015 }),
  predicts: 'model',
});

const apart = { scenario, params: { people }, ...atOnce, within: 0.001 };

const stableAndOptimal = [
  settles,
  claim({
    name: 'on the tosses that φ brings about, θ has a risk of 1/4 + θ² - 2θ (bias + sensitivity × φ)',
    scenario,
    params: { people },
    given: { ...mild, model: between(-0.5, 0.5), deployed: between(-0.5, 0.5) },
    async experiment({ model, deployed }, { inputs, runner }) {
      const options = { ...inputs, runner, ...atOnce, replicates: 2 };
      return (await risk(scenario, { ...options, model: [model], deployed: [deployed] })).value;
    },
    expect: (params) => near(riskOf(params.model, params, params.deployed), { within: 0.01 }),
  }),
  isOptimal({
    name: 'the stable model has the least performative risk',
    expected: 'refuted',
    ...apart,
    given: { bias: between(0.1, 0.15), sensitivity: between(0.25, 0.35) },
    model: (params) => [stableModel(params)],
    rivals: (params) => [[optimum(params)]],
  }),
  isOptimal({
    name: 'bias / (1 - 2 × sensitivity) has the least performative risk',
    ...apart,
    // Each case takes a search of all models, so there are few.
    given: { bias: oneOf(0.15, -0.1), sensitivity: oneOf(0.25, -0.5) },
    model: (params) => [optimum(params)],
  }),
  isOptimal({
    name: 'bias / (1 - 2 × sensitivity) is no worse than the models on either side',
    ...apart,
    given: mild,
    model: (params) => [optimum(params)],
    rivals: (params) => [-0.06, 0.06].map((step) => [optimum(params) + step]),
  }),
  claim({
    name: 'by default the stable model, 0.1333, has a risk of 0.2322, and the optimum, 0.2, one of 0.23',
    scenario,
    params: { people },
    until: 1,
    async experiment(_params, { run }) {
      const [stable, best] = await Promise.all([0.1333, 0.2].map((start) => run({ params: { start } })));
      return [stable.last('risk'), stable.last('risk') - best.last('risk')];
    },
    // The two runs have common random numbers, so the difference is known better than either risk.
    expect: [near(0.2322, { within: 0.002 }), near(0.0022, { within: 0.001 })],
  }),
  claim({
    // The general bounds, for a loss whose strong convexity is 2 and whose Lipschitz constant in the data is 1.
    name: 'the optimum is within sensitivity of the stable model, and saves at most sensitivity² / 4 in risk',
    scenario,
    params: { people: 1_000 },
    given: { bias: between(0, 0.08), sensitivity: between(0.2, 0.3) },
    until: 3,
    async experiment(_params, bench) {
      const [settled, { curvature, lowest }] = await Promise.all([bench.run(), parabola(bench)]);
      const gap = Math.abs(settled.last('model') - lowest);
      return [gap, (curvature / 2) * gap ** 2];
    },
    expect: ({ sensitivity }) => [atMost(sensitivity), atMost(sensitivity ** 2 / 4)],
  }),
];

const fair = { people, bias: 0, start: 0.5 };

const steered = claim({
  name: 'from a sensitivity of 1, the best model steers every coin to a certain outcome, and has no risk at all',
  scenario,
  params: { people: 200, bias: 0 },
  given: { sensitivity: between(1, 2), start: oneOf(0.5, -0.5) },
  until: 3,
  exact: true,
  measure: (result) => result.last('risk'),
  expect: near(0, { within: 0 }),
});

const toZero = { scenario, params: { ...fair, people: 1_000 }, until: 12, to: 0, within: 0.05 };

const fairCoins = [
  claim({
    name: 'with fair coins and a sensitivity from 1/2 to 1, retraining walks from the best model to the worst',
    scenario,
    params: fair,
    given: { sensitivity: between(0.6, 0.75) },
    until: 10,
    measure: (result) => [result.at(1, 'risk'), result.last('risk')],
    expect: (params) => near([riskOf(0.5, params), 0.25], { within: 0.012 }),
  }),
  steered,
  control(steered, 'even if coins ignore the prediction', { params: { sensitivity: 0 } }),
  converges({
    name: 'with fair coins, retraining converges to 0 at any sensitivity up to and including 1',
    expected: 'refuted',
    ...toZero,
    given: { sensitivity: oneOf(1, 0.5) },
  }),
  converges({
    name: 'with fair coins, retraining converges to 0 at sensitivities strictly between -1 and 1',
    ...toZero,
    given: { sensitivity: between(-0.7, 0.7) },
  }),
];

const convex = isConvex({
  name: 'the performative risk is convex below a sensitivity of one half',
  scenario,
  // Each case takes a search for the worst chords, so the crowd is small.
  params: { people: 300 },
  given: { sensitivity: between(-0.5, 0.4) },
  wait: 0,
  samples: 300,
});

const convexity = [
  convex,
  control(convex, 'and just above it', { params: { sensitivity: 0.6 } }),
  claim({
    name: 'the performative risk has a curvature of 2 - 4 × sensitivity, the least that theory allows',
    scenario,
    params: { people },
    given: { sensitivity: between(-0.75, 0.75) },
    experiment: async (_params, bench) => (await parabola(bench)).curvature,
    expect: ({ sensitivity }) => near(2 - 4 * sensitivity, { within: 0.08 }),
  }),
];

export default [...stableAndOptimal, ...fairCoins, ...convexity];
