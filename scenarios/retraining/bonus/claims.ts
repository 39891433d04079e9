import type { Example, Result } from 'performative';
import { distribution } from 'performative/analysis';
import { atMost, type Bench, beats, between, claim, control, near, oneOf } from 'performative/claims';
import bonus from './scenario.ts';

interface Firm {
  bonus: number;
  talent: number;
  spillover: number;
}

/** The mean squared error of one weight, with a cost of 1. */
const errorOf = (weight: number, { bonus, talent, spillover }: Firm) =>
  (talent - (1 - spillover) * weight) ** 2 + ((1 - spillover) * bonus * weight ** 2) ** 2;

/** Solves weight + 2 bonus² weight³ = talent / (1 - spillover), by Newton's method. */
function optimum({ bonus, talent, spillover }: Firm): number {
  const target = talent / (1 - spillover);
  let weight = target;
  for (let step = 0; step < 50; step++) {
    weight -= (weight + 2 * bonus ** 2 * weight ** 3 - target) / (1 + 6 * (bonus * weight) ** 2);
  }
  return weight;
}

const excessOf = (result: Result, firm: Firm) => errorOf(result.last('estimate'), firm) - errorOf(optimum(firm), firm);

const measuredError = async (weight: number, { run }: Bench) =>
  (await run({ params: { start: weight, learner: 'retrain' }, until: 0 })).last('squaredError');

/** A look at honest employees and ten trials take 11 rounds. */
const study = { employees: 200, turnover: 0, 'learner.samples': 1 };
const STUDY_ROUNDS = 11;

/** Reviews are scarce, and both learners get the same number. */
const smallFirm = { employees: 10, turnover: 1, 'learner.samples': 100 };
const byTrialAndError = { params: { learner: 'derivative-free' as const, 'learner.samples': 1 } };

const shifts = claim({
  name: "best responses make a location family: everyone's features move by bonus × weight / cost",
  scenario: bonus,
  given: { rate: between(0.5, 3), cost: between(0.5, 5), weight: between(-2, 2) },
  params: ({ rate, cost }) => ({ employees: 10, bonus: rate, costs: [cost, 2] }),
  exact: true,
  async experiment({ weight }, { scenario, inputs, runner }) {
    const featuresUnder = async (deployed: number[]) => {
      const [sent] = await distribution(scenario, { ...inputs, runner, deployed, wait: 0, samples: 1, replicates: 2 });
      return sent.flatMap(({ sample }) => (sample as Example).features);
    };
    const [honest, gamed] = await Promise.all([featuresUnder([0, 0]), featuresUnder([weight, 1])]);
    return gamed.map((value, index) => value - honest[index]);
  },
  expect: ({ rate, cost, weight }) =>
    near(Array.from({ length: 10 }, () => [(rate * weight) / cost, rate / 2]).flat(), { within: 1e-9 }),
});

const analystsChoice = claim({
  name: 'the analyst picks the optimum for no spillover, whatever the spillover',
  scenario: bonus,
  given: { bonus: between(0.5, 2), talent: between(1, 4), spillover: between(0, 0.5) },
  params: study,
  until: STUDY_ROUNDS,
  measure: (result) => result.last('model'),
  expect: (firm) => near(optimum({ ...firm, spillover: 0 }), { within: 0.05 }),
  predicts: 'model',
});

const COST_OF_ERROR = { 0.1: 0.0125, 0.25: 0.0746, 0.5: 0.2656 };

export default [
  shifts,
  control(shifts, 'even if no bonus is paid', { params: { bonus: 0 } }),
  claim({
    name: 'the squared error is (talent - (1 - spillover) weight)² + ((1 - spillover) bonus weight²)²',
    scenario: bonus,
    given: { bonus: between(0, 2), spillover: between(-0.5, 0.8), weight: between(-1, 2) },
    params: { employees: 1_000 },
    experiment: ({ weight }, bench) => measuredError(weight, bench),
    // With no bonus one weight predicts perfectly, and only rounding is left.
    expect: (firm) => near(errorOf(firm.weight, firm), { within: 0.05 * errorOf(firm.weight, firm) + 1e-12 }),
  }),
  analystsChoice,
  claim({
    name: 'a weight of 1 loses 0.0125, 0.0746 and 0.2656 at spillovers of 0.1, 0.25 and 0.5',
    scenario: bonus,
    given: { spillover: oneOf(0.1, 0.25, 0.5) },
    params: { employees: 2_000, turnover: 0 },
    experiment: async (firm, bench) => (await measuredError(1, bench)) - (await measuredError(optimum(firm), bench)),
    expect: ({ spillover }) => near(COST_OF_ERROR[spillover], { within: 0.005 + 0.1 * COST_OF_ERROR[spillover] }),
  }),
  claim({
    name: "the analyst loses at most twice the largest error of the analyst's model",
    scenario: bonus,
    given: { spillover: between(0.1, 0.6) },
    params: { ...study, employees: 40 },
    until: STUDY_ROUNDS,
    // The bound holds over any set of models with both optima in it, so it is taken over just those two.
    measure(result, firm) {
      const miss = (weight: number) => Math.abs(errorOf(weight, firm) - errorOf(weight, { ...firm, spillover: 0 }));
      return excessOf(result, firm) / (2 * Math.max(miss(result.last('estimate')), miss(optimum(firm))));
    },
    expect: atMost(1),
  }),
  claim({
    name: 'with no spillover, the two-stage learner finds the optimum',
    scenario: bonus,
    given: { bonus: between(0.5, 2), talent: between(1, 4) },
    params: { ...study, learner: 'two-stage' },
    until: STUDY_ROUNDS,
    measure: (result) => result.last('model'),
    expect: (firm) => near(optimum(firm), { within: 0.08 }),
  }),
  beats({
    name: 'with a true model and few reviews, the analyst beats trial and error',
    scenario: bonus,
    given: { bonus: between(0.5, 1.5) },
    params: smallFirm,
    until: 20,
    against: byTrialAndError,
    score: (result, firm) => -Math.sqrt(excessOf(result, firm)),
    by: 0.05,
  }),
  beats({
    name: 'with a wrong model and more reviews, trial and error beats the analyst',
    scenario: bonus,
    given: { spillover: between(0.5, 0.7) },
    params: { employees: 200, turnover: 0, learner: 'derivative-free', 'learner.samples': 1 },
    until: 30,
    against: { params: { learner: 'plug-in' }, until: STUDY_ROUNDS },
    score: (result, firm) => -excessOf(result, firm),
    by: 0.1,
  }),
];
