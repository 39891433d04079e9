import type { Result } from 'performative';
import { risk } from 'performative/analysis';
import { always, between, claim, control, converges, diverges, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

/** Without whims a least-squares fit is exact, so formulas hold to rounding for any crowd that spans the features. */
export const noWhims = { viewers: 20, features: 2, noise: 0 };
export const everyRun = { scenario, exact: true };
export const ROUNDING = { within: 1e-6 };
export const atOnce = { wait: 0, samples: 1, replicates: 2 };

interface Strengths {
  signal: number;
  influence: number;
}

const along = (time: number, { signal, influence }: Strengths) => (signal * (1 - influence ** time)) / (1 - influence);
const tangentAt = (time: number, params: Strengths) => Math.abs(params.influence ** time / along(time, params));
const stableModel = ({ signal, influence }: Strengths) => [signal / (1 - influence), 0];

const TIMES = [1, 2, 3];
const signal = between(0.5, 3);

const settles = converges({
  name: 'retraining settles on signal / (1 - influence) times the signal, and each round multiplies the error by influence',
  scenario,
  params: { viewers: 200, features: 2, noise: 0.1 },
  given: { signal: between(0.5, 2), influence: between(-0.7, 0.7) },
  to: stableModel,
  // Each weight has a standard error of at most 0.01.
  within: 0.03,
  rate: ({ influence }) => near(influence, { within: 0.02 }),
});

const paths = [
  settles,
  claim({
    name: 'after t rounds, influence^t of the first model is left, and the rest is signal',
    ...everyRun,
    params: noWhims,
    given: { signal, influence: between(-2, 0.95) },
    until: 5,
    measure: (result) => [result.last('model', 0), result.last('model', 1)],
    expect: (params) => near([along(5, params), params.influence ** 5], ROUNDING),
  }),
  claim({
    name: 'the stable model predicts perfectly, so it is optimal too',
    ...everyRun,
    params: noWhims,
    given: { signal, influence: between(-0.9, 0.9) },
    experiment: async (params, { inputs, runner }) =>
      (await risk(scenario, { ...inputs, runner, ...atOnce, model: stableModel(params) })).value,
    expect: near(0, ROUNDING),
  }),
  diverges({
    name: 'the model diverges if influence is beyond 1 either way',
    ...everyRun,
    params: noWhims,
    given: { influence: oneOf(1.5, -1.5, 3, -3) },
    until: 40,
  }),
];

const tangents = { ...everyRun, until: 3, measure: (result: Result) => result.trace('tangent') };

/** The values never rise, and end at half of the first or less: standing still is not shrinking. */
function keepsShrinking(values: number[]): boolean {
  const neverRises = values.slice(1).every((value, index) => value <= values[index] + 1e-9);
  return neverRises && values[values.length - 1] <= values[0] / 2 + 1e-9;
}

const angleShrinks = { scenario, params: noWhims, holds: (result: Result) => keepsShrinking(result.trace('tangent')) };

const halfInfluence = claim({
  name: 'at an influence of one half, the tangents are 1/2, 1/6 and 1/14',
  ...tangents,
  params: noWhims,
  expect: near([1 / 2, 1 / 6, 1 / 14], ROUNDING),
});

const angles = [
  halfInfluence,
  control(halfInfluence, 'even if viewers ignore the prediction', { params: { influence: 0 } }),
  claim({
    name: 'the tangent after t + 1 rounds is influence^t (1 - influence) / (signal (1 - influence^t))',
    expected: 'refuted',
    ...tangents,
    params: noWhims,
    given: { influence: between(0.2, 0.8) },
    measure: (result) => result.at(2, 'tangent'),
    expect: (params) => near(tangentAt(1, params), ROUNDING),
  }),
  claim({
    name: 'the tangent after t rounds is |influence|^t (1 - influence) / (signal (1 - influence^t)), for a table too',
    ...tangents,
    params: { viewers: 150, features: 5, noise: 0 },
    given: { modelClass: oneOf('linear', 'tabular'), signal, influence: between(-0.9, 0.9) },
    expect: (params) =>
      near(
        TIMES.map((time) => tangentAt(time, params)),
        ROUNDING,
      ),
  }),
  claim({
    name: 'above an influence of 1, the tangent tends to (influence - 1) / signal',
    ...everyRun,
    params: noWhims,
    given: { signal, influence: between(1.5, 3) },
    until: 40,
    measure: (result) => result.last('tangent'),
    expect: ({ signal, influence }) => near((influence - 1) / signal, ROUNDING),
  }),
  always({
    name: 'the angle keeps shrinking at any influence from -1 to 0',
    expected: 'refuted',
    ...angleShrinks,
    given: { influence: between(-0.9, -0.1) },
  }),
  always({
    name: 'the angle keeps shrinking at any influence from -1/2 to 1/2',
    ...angleShrinks,
    given: { influence: between(-0.5, 0.5) },
  }),
  claim({
    name: 'at an influence of -0.9, the tangents are 0.9, 8.1 and 0.80',
    ...tangents,
    params: { ...noWhims, influence: -0.9 },
    expect: near([0.9, 8.1, 0.8], { within: 0.005 }),
  }),
];

const borderline = { ...everyRun, params: { ...noWhims, influence: 1 }, given: { signal }, until: 10 };
const finalModel = (result: Result) => [result.last('model', 0), result.last('model', 1)];

const atInfluenceOne = [
  claim({
    name: 'at an influence of 1, every model has the same risk',
    ...borderline,
    given: { weight: between(-10, 10) },
    async experiment({ weight }, { inputs, runner }) {
      const riskOf = async (model: number[]) => (await risk(scenario, { ...inputs, runner, ...atOnce, model })).value;
      return (await riskOf([weight, 1])) - (await riskOf([0, 0]));
    },
    expect: near(0, ROUNDING),
  }),
  claim({
    name: 'at an influence of 1, the model stays where it is',
    expected: 'refuted',
    ...borderline,
    measure: finalModel,
    expect: near([0, 1], ROUNDING),
  }),
  claim({
    name: 'at an influence of 1, the model gains the signal once more each round',
    ...borderline,
    measure: finalModel,
    expect: ({ signal }) => near([10 * signal, 1], ROUNDING),
  }),
];

export default [...paths, ...angles, ...atInfluenceOne];
