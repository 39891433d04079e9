import type { Result } from 'performative';
import { always, between, claim, control, near, oneOf } from 'performative/claims';
import census from './scenario.ts';

const people = 1_000;
const effects = between(-0.8, 0.8);

/** The variance of what is shown that a linear function of the features, with an intercept, leaves unexplained. */
const unexplained = { randomized: 0.25, discrete: 1 - 2 / Math.PI, quadratic: 0.5 };
const varied = oneOf('randomized', 'discrete', 'quadratic');

/** The size of the final weights, over that of the first. */
function growthOfWeights(result: Result): number {
  const size = (time: number) => Math.hypot(...[0, 1, 2].map((index) => result.at(time, 'model', index)));
  return size(result.until) / size(0);
}

const hidden = always({
  name: 'the analyst cannot identify the effect in five rounds of one linear model, says so, and can after a refit',
  scenario: census,
  given: { effect: effects, direct: between(-2, 2) },
  params: { people: 40 },
  until: 5,
  holds: (result) =>
    result.at(4, 'identified') === 0 && result.last('identified') === 1 && result.trace('effect').length === 1,
});

// Standard errors are at most 0.045 after two rounds.
const revealed = claim({
  name: 'randomized, discrete and overparameterized predictions identify the effect',
  scenario: census,
  given: { effect: effects, shown: varied },
  params: { people },
  until: 1,
  measure: (result) => result.last('effect'),
  expect: ({ effect }) => near(effect, { within: 0.05 }),
  predicts: 'effect',
});

const robust = claim({
  name: 'randomized predictions identify it when outcomes are not linear in the features',
  scenario: census,
  given: { effect: effects, bend: between(0.1, 0.4) },
  params: { people, shown: 'randomized' },
  until: 1,
  measure: (result) => result.last('effect'),
  expect: ({ effect }) => near(effect, { within: 0.05 }),
});

const revealsSum = claim({
  name: 'all that one fixed linear model reveals is direct + effect',
  scenario: census,
  given: { effect: between(0, 0.8), direct: between(0.5, 2) },
  params: { people, fixedRounds: 0 },
  until: 1,
  measure: growthOfWeights,
  expect: ({ direct, effect }) => near(direct + effect, { within: 0.04 }),
});

export default [
  hidden,
  control(hidden, 'even if refits begin sooner', { params: { fixedRounds: 1 } }),
  revealsSum,
  claim({
    ...revealsSum,
    name: 'the fit is direct + effect even if people ignore the predictions',
    expected: 'refuted',
    interventions: [{ at: 0, set: { effect: 0 } }],
  }),
  revealed,
  claim({
    name: 'the standard error is noise / √(people × unexplained variance): 0.063, 0.052 and 0.045 at noise 1',
    scenario: census,
    given: { shown: varied, noise: between(1, 3) },
    params: { people },
    until: 0,
    measure: (result) => result.last('standardError'),
    expect: ({ shown, noise }) => near(noise / Math.sqrt(people * unexplained[shown]), { within: 0.003 * noise }),
  }),
  claim({
    name: "the analyst's errors are as large as that standard error says",
    scenario: census,
    given: { shown: varied },
    params: { people: 100 },
    until: 0,
    measure: (result, { effect }) => Math.abs(result.last('effect') - effect) / result.last('standardError'),
    expect: near(Math.sqrt(2 / Math.PI), { within: 0.2 }),
  }),
  robust,
  control(robust, 'and so do overparameterized ones', { params: { shown: 'quadratic' } }),
  claim({
    name: 'natural change identifies the effect under one fixed linear model',
    scenario: census,
    given: { effect: effects, change: between(0.2, 1) },
    params: { people },
    until: 2,
    measure: (result) => result.last('effect'),
    expect: ({ effect }) => near(effect, { within: 0.05 }),
  }),
  claim({
    name: 'predicting from predictions finds the weights that come true, direct / (1 - effect) times the first',
    scenario: census,
    given: { effect: between(-0.5, 0.5) },
    params: { people: 100, shown: 'randomized', noise: 0.5, fixedRounds: 0, learner: 'from-predictions' },
    until: 2,
    measure: growthOfWeights,
    expect: ({ direct, effect }) => near(direct / (1 - effect), { within: 0.1 }),
  }),
];
