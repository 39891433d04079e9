import { mean, type Result } from 'performative';
import { atMost, between, claim, control, near } from 'performative/claims';
import retention from './scenario.ts';

const LAST_ROUNDS = 20;
const lately = (values: number[]) => mean(values.slice(-LAST_ROUNDS));

/** Chance picks the winner, so this is the larger group, the smaller one, and the model's lean either way. */
function outcome(result: Result): number[] {
  const sizes = [0, 1].map((group) => lately(result.trace('sizes', group)));
  return [Math.max(...sizes), Math.min(...sizes), Math.abs(lately(result.trace('model')))];
}

interface Habits {
  newcomers: number;
  loyalty: number;
  impatience: number;
}

function limitOfManyUsers({ newcomers, loyalty, impatience }: Habits): number[] {
  let [larger, smaller, lean] = [newcomers + 1, newcomers, 0];
  for (let round = 0; round < 1_000; round++) {
    lean = (larger - smaller) / (larger + smaller);
    larger = newcomers + larger * loyalty * Math.exp(-impatience * (1 - lean) ** 2);
    smaller = newcomers + smaller * loyalty * Math.exp(-impatience * (1 + lean) ** 2);
  }
  return [larger, smaller, lean];
}

const levelSize = ({ newcomers, loyalty, impatience }: Habits) => newcomers / (1 - loyalty * Math.exp(-impatience));

// Runs are long, so a few must each come within about five standard deviations: 2.5% of a size, and 0.01 of the lean.
const onEveryRun = { scenario: retention, exact: true, replicates: 2, measure: outcome };
const around = ([larger, smaller, lean]: number[]) => [
  near(larger, { within: larger / 8 }),
  near(smaller, { within: smaller / 8 }),
  near(lean, { within: 0.05 }),
];

const driftsApart = claim({
  ...onEveryRun,
  name: 'two equal groups of 100 end at 713 and 127, with a lean of 0.697',
  until: 160,
  expect: around([712.9, 127.1, 0.697]),
});

export default [
  driftsApart,
  control(driftsApart, 'even if errors drive nobody away', { params: { impatience: 0 }, until: 30 }),
  claim({
    ...onEveryRun,
    name: 'a fair start drifts apart when loyalty × exp(-impatience) × (1 + 2 impatience) exceeds 1',
    until: 130,
    replicates: 1,
    given: { loyalty: between(0.92, 0.94), impatience: between(0.45, 0.6) },
    expect: (params) => around(limitOfManyUsers(params)),
  }),
  claim({
    ...onEveryRun,
    name: 'the groups stay level when that product is well below 1',
    until: 30,
    given: { loyalty: between(0.2, 0.6), impatience: between(0.1, 1.5) },
    expect: (params) => around([levelSize(params), levelSize(params), 0]).with(2, atMost(0.1)),
  }),
  claim({
    ...onEveryRun,
    name: "minimising the worst group's loss keeps the model at 0 and the groups level, at 220 each by default",
    until: 35,
    params: { objective: 'worst-group' },
    given: { loyalty: between(0.9, 0.95), impatience: between(0.5, 1) },
    expect: (params) => around([levelSize(params), levelSize(params), 0]).with(2, atMost(1e-3)),
  }),
];
