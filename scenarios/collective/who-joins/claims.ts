import type { Result } from 'performative';
import { atLeast, atMost, beats, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

const everyRun = { scenario, exact: true, replicates: 2 };
const small = { people: 300, founders: 0.1, rarity: 0.04 };
const members = (result: Result) => result.last('members');

/** With equal costs of 0.2, against 100 natural carriers of the mark. */
const CROWD = 10_000;
const crowd = (count: number, reserved: number) => ({
  people: CROWD,
  founders: count / CROWD,
  rarity: 0.01,
  spread: 0,
  reserved,
});

const takesOff = claim({
  ...everyRun,
  name: 'with enough reserved for members, the collective takes off',
  until: 8,
  given: { reserved: between(0.6, 1) },
  params: small,
  measure: members,
  expect: atLeast(0.8),
});

const costOfResponse = {
  scenario,
  until: 8,
  params: { people: 300, founders: 0, response: 'none' as const },
};

export default [
  takesOff,
  control(takesOff, 'even if success is worth nothing', { params: { benefit: 0 } }),
  claim({
    ...everyRun,
    name: 'with nothing reserved, members who more than break even leave to ride free',
    until: 2,
    given: { founders: between(0.15, 0.9) },
    params: { people: 300, rarity: 0.04, reserved: 0, spread: 0 },
    measure: (result) => [result.at(1, 'success'), members(result)],
    expect: [atLeast(0.2), atMost(0)],
  }),
  claim({
    scenario,
    name: 'the refitted firm grants a success of 1 - rarity × (1 - share) / share',
    until: 1,
    given: { count: between(40, 200, { whole: true }) },
    params: ({ count }) => ({ people: 300, rarity: 0.1, founders: count / 300 }),
    measure: (result) => result.last('success'),
    // How many carriers happen to be founders moves one run by up to 0.05.
    expect: ({ count }) => near(1 - (0.1 * (300 - count)) / count, { within: 0.04 }),
  }),
  claim({
    ...everyRun,
    name: 'among 10,000, members break even at 124, but with half reserved joining pays only from 163',
    until: 2,
    replicates: 1,
    // Each carrier among the founders, of whom there are up to six or so, lowers the point by one or two.
    given: { example: oneOf([1, 125, 1], [1, 114, -1], [0.5, 166, 1], [0.5, 150, -1]) },
    params: ({ example: [reserved, count] }) => crowd(count, reserved),
    measure: (result) => Math.sign(members(result) - result.at(0, 'members')),
    expect: ({ example: [, , direction] }) => near(direction, { within: 0 }),
  }),
  claim({
    ...everyRun,
    name: 'each countermeasure, if early and sharp enough, ends the collective',
    until: 8,
    given: { response: oneOf('filter', 'punish', 'stop'), detection: between(0.9, 1) },
    params: small,
    measure: members,
    expect: atMost(0.02),
  }),
  beats({
    ...costOfResponse,
    name: 'filtering biases the firm’s model, and stopping leaves it stale',
    given: { defence: oneOf('filter', 'stop'), falseAlarms: between(0.4, 0.6) },
    against: ({ defence }) => ({ params: { response: defence } }),
    score: (result) => -result.last('error'),
    by: 0.04,
  }),
  beats({
    ...costOfResponse,
    name: 'punishing drives innocent customers away',
    given: { falseAlarms: between(0.2, 0.6) },
    against: { params: { response: 'punish' } },
    score: (result) => result.last('customers'),
    by: 10,
  }),
];
