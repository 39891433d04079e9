import { mean, type Result } from 'performative';
import { atMost, between, claim, control, near, oneOf } from 'performative/claims';
import retention from './scenario.ts';

const LAST_ROUNDS = 20;
const lately = (values: number[]) => mean(values.slice(-LAST_ROUNDS));

const sizesOf = (result: Result) => [0, 1].map((group) => lately(result.trace('sizes', group)));
const leanOf = (result: Result) => Math.abs(lately(result.trace('model')));

/** Chance picks the winner, so this is the larger group, the smaller one, and the model's lean either way. */
function outcome(result: Result): number[] {
  const sizes = sizesOf(result);
  return [Math.max(...sizes), Math.min(...sizes), leanOf(result)];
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

const nearSize = (size: number) => near(size, { within: 0.05 * size });
const around = ([larger, smaller, lean]: number[]) => [
  nearSize(larger),
  nearSize(smaller),
  near(lean, { within: 0.02 }),
];

// A lead takes a hundred rounds to build, among many hundreds of users, so these runs are dear.
const drifting = { scenario: retention, measure: outcome, rarest: 0.1 };

const level = {
  scenario: retention,
  measure: (result: Result) => [...sizesOf(result), leanOf(result)],
};
const levelWith = (params: Habits, lean: number) => [
  nearSize(levelSize(params)),
  nearSize(levelSize(params)),
  atMost(lean),
];

const driftsApart = claim({
  ...drifting,
  name: 'two equal groups of 100 end at 713 and 127, with a lean of 0.697',
  until: 160,
  expect: around([712.9, 127.1, 0.697]),
});

export default [
  driftsApart,
  control(driftsApart, 'even if the service minds the worst group', { params: { objective: 'worst-group' } }),
  claim({
    ...drifting,
    name: 'a fair start drifts apart when loyalty × exp(-impatience) × (1 + 2 impatience) exceeds 1',
    until: 130,
    params: { newcomers: 40 },
    given: { loyalty: oneOf(0.92, 0.94), impatience: oneOf(0.45, 0.6) },
    expect: (params) => around(limitOfManyUsers(params)),
  }),
  claim({
    ...level,
    name: 'the groups stay level when that product is well below 1',
    until: 25,
    params: { newcomers: 40 },
    given: { loyalty: between(0.2, 0.6), impatience: between(0.1, 1.5) },
    expect: (params) => levelWith(params, 0.1),
  }),
  claim({
    ...level,
    name: "minimizing the worst group's loss keeps the model at 0 and the groups level, at 2.2 times their newcomers by default",
    until: 28,
    params: { newcomers: 20, objective: 'worst-group' },
    given: { loyalty: between(0.9, 0.95), impatience: between(0.5, 1) },
    expect: (params) => levelWith(params, 1e-3),
  }),
];
