import type { Result } from 'performative';
import { distribution, wasserstein } from 'performative/analysis';
import { beats, between, claim, control, converges, diverges, near, oneOf } from 'performative/claims';
import { stablePoint } from './claims-convergence.ts';
import scenario from './scenario.ts';
import { predictedMiss, scheduleNames, scheduleParams } from './schedules.ts';

const BUDGET = 100;

const miss = (result: Result, params: { mean: number; sensitivity: number }) =>
  Math.abs(result.last('model') - stablePoint(params));

const greedyAndLazy = [
  claim({
    name: 'greedy and lazy deployment miss the stable model by the predicted bias and spread',
    scenario,
    given: { schedule: oneOf(...scheduleNames), sensitivity: between(0.2, 0.9) },
    params: ({ schedule, sensitivity }) => ({ ...scheduleParams(schedule, sensitivity), noise: 0.1 }),
    until: BUDGET,
    measure(result, params) {
      const { bias, variance } = predictedMiss(params.schedule, BUDGET, params);
      const standardized = (result.last('model') - stablePoint(params) - bias) / Math.sqrt(variance);
      return [standardized, Math.abs(standardized)];
    },
    // The moments of a standard normal draw, each to half its standard deviation.
    expect: [near(0, { within: 0.5 }), near(Math.sqrt(2 / Math.PI), { within: 0.3 })],
  }),
  beats({
    name: 'from a distant start, greedy deployment misses by more than lazy',
    scenario,
    given: { sensitivity: between(0.4, 0.9) },
    params: ({ sensitivity }) => scheduleParams('greedy', sensitivity),
    until: BUDGET,
    against: ({ sensitivity }) => ({ params: scheduleParams('lazy', sensitivity) }),
    score: miss,
    by: 1,
  }),
  beats({
    name: 'from the stable model, greedy deployment strays less than lazy',
    scenario,
    given: { sensitivity: between(0, 0.3) },
    params: ({ sensitivity }) => ({ ...scheduleParams('greedy', sensitivity), mean: 0 }),
    until: 2 * BUDGET,
    against: ({ sensitivity }) => ({ params: scheduleParams('lazy', sensitivity) }),
    score: (result, params) => -miss(result, params),
    by: 0.01,
  }),
];

const overreacting = { people: 400, mean: 1, noise: 0.1, sensitivity: -2 };

const stabilized = converges({
  name: 'slowness settles people who overreact',
  scenario,
  params: overreacting,
  given: { refresh: between(0.2, 0.5) },
  until: 20,
  to: 1 / 3,
  within: 0.02,
});

const slowPeople = [
  claim({
    name: 'under a held model, the share who have yet to notice it decays geometrically',
    scenario,
    params: { people: 500, mean: 0, sensitivity: 1, noise: 0 },
    given: { clock: oneOf('rounds', 'poisson'), refresh: between(0.1, 0.6), wait: between(1, 3, { whole: true }) },
    async experiment({ wait, people }, { inputs, runner }) {
      const options = { ...inputs, runner, deployed: [1], wait, samples: people, replicates: 2 };
      const [sent] = await distribution(scenario, options);
      return wasserstein(
        sent,
        sent.map((one) => ({ ...one, sample: 1 })),
      );
    },
    // Those who look as a round begins have had one more chance, at time 0.
    expect: ({ clock, refresh, wait }) =>
      near(clock === 'rounds' ? (1 - refresh) ** (wait + 1) : Math.exp(-refresh * wait), { within: 0.025 }),
  }),
  claim({
    name: 'with slow people, a round multiplies the error by 1 - refresh × (1 - sensitivity)',
    scenario,
    params: { people: 1_000, mean: 0, noise: 0, start: 1 },
    given: { refresh: between(0.1, 0.9), sensitivity: oneOf(-1.5, 0.5, -0.5) },
    until: 2,
    measure: (result) => result.at(2, 'model') / result.at(1, 'model'),
    expect: ({ refresh, sensitivity }) => near(1 - refresh * (1 - sensitivity), { within: 0.04 }),
  }),
  stabilized,
  control(stabilized, 'even if they notice at once', { params: { refresh: 1 } }),
  diverges({
    name: 'slow people still diverge below a sensitivity of 1 - 2 / refresh',
    scenario,
    given: { refresh: between(0.6, 1) },
    params: ({ refresh }) => ({ ...overreacting, people: 100, sensitivity: 1 - 2.8 / refresh }),
    until: 40,
  }),
];

export default [...greedyAndLazy, ...slowPeople];
