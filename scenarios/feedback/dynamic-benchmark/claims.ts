import type { Result } from 'performative';
import { atLeast, atMost, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

const error = (result: Result) => result.last('error');
const worstPoolError = (result: Result) => Math.max(...result.trace('poolError'));

// A pool is a sample, so now and then a trap's model fails to pass. Otherwise only rounding parts an error from its formula.
const ROUNDING = 1e-9;
const matches = (value: number, formula: number) => Number(Math.abs(value - formula) < ROUNDING);
const nearlyAlways = atLeast(0.95);

const few = { workers: 500, examples: 300 };
const traps = oneOf('stall', 'sharp', 'layers', 'decoys');

// The second model errs on b, of which x is shared with the first, and b + x / ε ≤ 2ε. The third can repeat 3εb / (1 + b)
// of b, or 3ε² / (1 + ε) of the first's errors. For ε up to a quarter the vote errs most at x = 0, by repeating part of b.
const worstOfThree = (allowed: number) => (6 * allowed ** 2) / (1 + 2 * allowed);

const threeRounds = claim({
  scenario,
  name: 'after three rounds the vote errs at most 6ε² / (1 + 2ε), where ε is an allowed error of up to a quarter',
  given: { allowed: between(0.05, 0.25), trap: traps, builders: oneOf('worst-case', 'random') },
  params: { ...few, rounds: 3 },
  measure: (result, { allowed }) => Number(error(result) < worstOfThree(allowed) + ROUNDING),
  expect: nearlyAlways,
});

const sharp = claim({
  scenario,
  name: 'that bound is sharp: builders can keep the error at 6ε² / (1 + 2ε)',
  given: { allowed: between(0.02, 0.3) },
  params: { rounds: 3, trap: 'sharp', workers: 4_000 },
  measure: (result, { allowed }) => matches(error(result), worstOfThree(allowed)),
  expect: nearlyAlways,
});

const squared = claim({
  scenario,
  name: 'three rounds give an error of ε²',
  expected: 'refuted',
  given: { allowed: between(0.1, 0.3) },
  params: { rounds: 3, trap: 'sharp' },
  measure: error,
  expect: ({ allowed }) => atMost(allowed ** 2),
});

const stall = claim({
  scenario,
  name: 'more rounds need not help: from the third on, the vote can stay at about ε² / 4',
  given: { allowed: between(0.05, 0.25), rounds: between(4, 30, { whole: true }) },
  params: { trap: 'stall' },
  measure: (result, { allowed }) =>
    [result.at(3, 'error'), error(result)].map((value) => matches(value, 1 / Math.ceil(2 / allowed) ** 2)),
  expect: nearlyAlways,
});

const habit = claim({
  scenario,
  name: 'workers who repeat a find while it works pile up on the rare error, and end that stall',
  given: { allowed: oneOf(0.15, 0.25) },
  params: { workers: 500, trap: 'stall', habit: 1, rounds: 25 },
  measure: error,
  expect: atMost(0.001),
});

const hierarchy = claim({
  scenario,
  name: 'three votes of three, each hunted in turn, err at most 135ε³',
  given: { allowed: between(0.03, 0.15), trap: traps, builders: oneOf('worst-case', 'random') },
  params: { ...few, design: 'hierarchy' },
  measure: error,
  expect: ({ allowed }) => atMost(135 * allowed ** 3),
});

const cubed = claim({
  scenario,
  name: 'builders can keep the error of that hierarchy at ε³',
  given: { allowed: between(0.02, 0.25) },
  params: { design: 'hierarchy', trap: 'layers' },
  measure: (result, { allowed }) => matches(error(result), allowed ** 3),
  expect: nearlyAlways,
});

const legal = claim({
  name: "on average, each later model there errs on just ε of the workers' pool",
  scenario,
  given: { allowed: between(0.02, 0.25) },
  params: { design: 'hierarchy', trap: 'layers' },
  measure: (result) => result.trace('poolError').slice(1),
  expect: ({ allowed }) => near(allowed, { within: 0.01 }),
});

const trees = { builders: 'trees', examples: 150, workers: 150 } as const;

const realLearners = claim({
  scenario,
  name: 'a vote of three real trees errs at most 6ε², where ε is their worst error on a pool',
  given: { depth: between(3, 5, { whole: true }) },
  params: { ...trees, rounds: 3 },
  measure: (result) => error(result) - 6 * worstPoolError(result) ** 2,
  expect: atMost(0),
});

const treesGain = claim({
  name: "the workers' finds make a vote of five trees better than the first tree",
  scenario,
  given: { depth: between(3, 4, { whole: true }) },
  params: { ...trees, rounds: 5 },
  measure: (result) => error(result) - result.at(1, 'error'),
  expect: atMost(-0.005),
});

const filtering = claim({
  name: "a tree trained on the last one's errors alone sees little of the task, and fails it while passing its pool",
  scenario,
  given: { depth: between(4, 6, { whole: true }) },
  params: { ...trees, design: 'filter', rounds: 2 },
  measure(result) {
    const errorsFound = Math.min(1, result.last('coverage') / result.at(1, 'error'));
    return [errorsFound, result.last('coverage'), result.last('poolError'), error(result)];
  },
  range: [0, 1],
  expect: [atLeast(0.7), atMost(0.3), atMost(0.3), atLeast(0.3)],
});

export default [
  threeRounds,
  sharp,
  squared,
  stall,
  habit,
  hierarchy,
  cubed,
  legal,
  realLearners,
  treesGain,
  filtering,
  control(threeRounds, 'even if workers sample errors uniformly by count', {
    params: { hunt: 'count', trap: 'decoys', builders: 'worst-case' },
  }),
  control(threeRounds, 'even if workers do not hunt for errors', { params: { hunt: 'none' } }),
  control(stall, 'even if workers do not hunt for errors', { params: { hunt: 'none' } }),
  control(filtering, 'even if the original data are pooled in', { params: { design: 'path' } }),
];
