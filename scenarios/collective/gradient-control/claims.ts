import type { Result } from 'performative';
import { atLeast, atMost, between, claim, control, near, oneOf } from 'performative/claims';
import contest from './claims-contest.ts';
import scenario from './scenario.ts';

// With so little noise, one run's model is off by about 0.003.
const small = { scenario, until: 12, params: { people: 150, noise: 0.05 } };
const model = (result: Result) => result.last('model');

const reaches = claim({
  ...small,
  name: 'a share above |target| / limit brings the model to the target',
  given: { share: between(0.3, 0.6), target: between(-1, 1), limit: between(5, 10) },
  measure: model,
  expect: ({ target }) => near(target, { within: 0.01 }),
});

// At a target of 0 people's gradients have a mean size of 0.8, and members can supply 0.01: by that measure, nearly
// everyone would be needed.
const onTheMean = {
  scenario,
  until: 12,
  given: { share: between(0, 0.5) },
  params: { people: 300, target: 0, start: 1, limit: 0.01 },
  measure: (result: Result) => result.last('distance'),
};

/** About the standard error of one round's mean report. */
const SAMPLING_ERROR = 0.06;

export default [
  reaches,
  control(reaches, 'even if nobody joins', { params: { share: 0 } }),
  claim({
    ...small,
    name: 'a smaller collective stalls at share × limit',
    given: { share: between(0.02, 0.1), target: between(1, 3), limit: between(2, 5) },
    // Now and then a seed recruits enough to reach the target.
    measure: (result, { limit, target }) => model(result) - Math.min(target, result.last('members') * limit),
    expect: near(0, { within: 0.01 }),
  }),
  claim({
    scenario,
    name: 'with reports within ±5 and a target of 1, a share of 0.2 succeeds and one of 0.1 stops at 0.5',
    until: 12,
    given: { share: oneOf(0.2, 0.1) },
    params: { people: 1_000, noise: 0.2 },
    measure: model,
    // 0.2 has no slack, so the half of all seeds that recruit fewer fall short: by 0.03 on average.
    expect: ({ share }) => near(share === 0.2 ? 1 : 0.5, { within: 0.05 }),
  }),
  claim({
    scenario,
    name: 'each step multiplies the distance by 1 - step × share × urgency',
    until: 3,
    exact: true,
    given: { share: between(0.2, 0.8), urgency: between(0.5, 2), step: between(0.1, 0.5) },
    params: ({ step }) => ({ people: 30, noise: 0, limit: 100, 'learner.step': step }),
    measure: (result, { step, urgency }) =>
      result.at(3, 'distance') / result.at(2, 'distance') - (1 - step * result.last('members') * urgency),
    expect: near(0, { within: 1e-9 }),
  }),
  claim({
    ...onTheMean,
    name: 'holding a target takes a share that grows with the mean size of people’s gradients there',
    expected: 'refuted',
    expect: atLeast(SAMPLING_ERROR),
  }),
  claim({
    ...onTheMean,
    name: 'it takes a share that grows with the size of their mean gradient: none, at the honest mean',
    expect: atMost(SAMPLING_ERROR),
  }),
  ...contest,
];
