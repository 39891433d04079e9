import { distance, dot, type Result } from 'performative';
import { atLeast, atMost, between, claim, control, cycles, near } from 'performative/claims';
import scenario from './scenario.ts';

const modelAt = (result: Result, time: number) => [0, 1, 2, 3, 4, 5].map((index) => result.at(time, 'model', index));
const lastStep = (result: Result) => distance(modelAt(result, result.until), modelAt(result, result.until - 1));

const applicants = 120;
const SOLVER = { within: 1e-6 };

const oneRound = claim({
  name: 'with equal costs and a free intercept, one refit undoes any gaming: only the intercept moves',
  scenario,
  // The formula uses the run's own first fit, so it is true of any applicants, however few.
  exact: true,
  params: { applicants: 50, spread: 0 },
  given: { strength: between(1, 1_000, { log: true }) },
  until: 3,
  measure(result, { strength }) {
    const before = modelAt(result, 0);
    const strategic = before.slice(0, 3);
    const expected = before.with(5, before[5] + strength * dot(strategic, strategic));
    return [1, 2, 3].map((time) => distance(modelAt(result, time), expected) / strength);
  },
  expect: near(0, SOLVER),
});

const fooled = claim({
  name: 'gaming fools the first model, and a refit wins the accuracy back',
  scenario,
  params: { applicants, spread: 0 },
  given: { strength: between(5, 100) },
  until: 2,
  async experiment(_params, { run }) {
    const [gamed, honest] = [await run(), await run({ params: { strength: 0 }, until: 1 })];
    return [gamed, honest].map((result) => gamed.at(2, 'accuracy') - result.at(1, 'accuracy'));
  },
  expect: [atLeast(0.03), near(0, { within: 0.005 })],
});

const cycling = cycles({
  name: 'with a penalized intercept, strong gaming makes retraining alternate between two models',
  scenario,
  params: { applicants, spread: 0, ridge: 0.05, penalizeIntercept: true },
  given: { strength: between(30, 60) },
  until: 16,
  period: 2,
  within: 0.1,
});

const stationary = claim({
  name: 'under mild gaming, retraining a neural network brings its squared gradient below 0.00001 on most runs',
  scenario,
  params: { applicants: 60, hidden: 2, ridge: 0.05 },
  given: { strength: between(0.1, 0.5) },
  until: 5,
  // Not on every run: the loss is not convex, and now and then refits keep circling at about 0.0002.
  measure: (result) => Number(result.last('stationarity') < 1e-5),
  range: [0, 1],
  expect: atLeast(0.5),
});

export default [
  oneRound,
  control(oneRound, 'even if costs differ', { params: { spread: 0.3 } }),
  control(oneRound, 'even for a solver that takes one gradient step', { params: { learner: 'gradient' } }),
  fooled,
  control(fooled, 'even if nobody games', { params: { strength: 0 } }),
  claim({
    name: 'with unequal costs or a penalized intercept, retraining still settles under mild gaming, on a new model',
    scenario,
    // Among fewer, the strongest gaming here now and then keeps the model moving.
    params: { applicants: 300, penalizeIntercept: true },
    given: { strength: between(0.1, 1), spread: between(0, 0.5) },
    measure: (result, { strength }) => [
      // A share of runs, since last steps span too many orders of magnitude for their mean to be judged.
      Number(lastStep(result) > 0.001),
      distance(modelAt(result, result.until), modelAt(result, 0)) / strength,
    ],
    expect: [atMost(0.02), atLeast(0.3)],
  }),
  cycling,
  control(cycling, 'even if nobody games', { params: { strength: 0 } }),
  claim({
    name: 'with unequal costs, strong gaming keeps the model moving even if the intercept is free',
    scenario,
    params: { applicants },
    given: { strength: between(20, 50), spread: between(0.3, 0.6) },
    measure: lastStep,
    expect: atLeast(0.2),
  }),
  stationary,
  control(stationary, 'and under strong gaming too', { params: { strength: 100 } }),
];
