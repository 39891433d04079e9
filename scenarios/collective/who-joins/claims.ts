import { mean, type Result } from 'performative';
import { atLeast, atMost, beats, between, claim, control, near, oneOf } from 'performative/claims';
import type { Person } from './people.ts';
import scenario from './scenario.ts';

const small = { people: 150, founders: 0.1, rarity: 0.04 };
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
  scenario,
  name: 'with enough reserved for members, the collective takes off',
  until: 6,
  given: { reserved: between(0.6, 1) },
  params: small,
  measure: members,
  expect: atLeast(0.95),
});

const costOfResponse = {
  scenario,
  until: 8,
  params: { people: 120, founders: 0, response: 'none' as const },
};

export default [
  takesOff,
  control(takesOff, 'even if success is worth nothing', { params: { benefit: 0 } }),
  claim({
    scenario,
    name: 'it grows until all belong whose cost is covered by the reserved part of its final success',
    until: 10,
    outcomes: true,
    // At these costs, the founders' own success is too small for many who join later.
    given: { cost: between(0.3, 0.4) },
    params: { ...small, reserved: 0.6 },
    measure(result, { benefit, reserved }) {
      const gain = benefit * reserved * result.last('success');
      return members(result) - mean(result.agents<Person>('people').map(({ cost }) => Number(cost <= gain)));
    },
    // One person, since the gain leaves out a member's own tiny part in the public benefit.
    expect: near(0, { within: 1 / small.people }),
  }),
  claim({
    scenario,
    exact: true,
    name: 'with nothing reserved, members who more than break even leave to ride free',
    until: 2,
    given: { founders: between(0.15, 0.9) },
    // The head counts are fixed, so chance cannot bring success below 0.7, or one person's part in it near their cost.
    params: { people: 100, rarity: 0.04, reserved: 0, spread: 0 },
    measure: (result) => [result.at(1, 'success'), members(result)],
    expect: [atLeast(0.2), atMost(0)],
  }),
  claim({
    scenario,
    name: 'the refitted firm grants a success of 1 - rarity × (1 - share) / share, by the rarity among non-members',
    until: 1,
    exact: true,
    outcomes: true,
    given: { founders: between(0.15, 0.7) },
    params: { people: 60, rarity: 0.1 },
    measure(result) {
      const others = result.agents<Person>('people').filter(({ member }) => !member);
      const [rarity, share] = [mean(others.map(({ marked }) => Number(marked))), members(result)];
      return result.last('success') - (1 - (rarity * (1 - share)) / share);
    },
    expect: near(0, { within: 1e-9 }),
  }),
  claim({
    scenario,
    name: 'among 10,000, members break even at 124, but with half reserved joining pays only from 163',
    until: 2,
    // So large a crowd is dear.
    rarest: 0.2,
    // Each carrier among the founders, of whom there are up to six or so, lowers the point by one or two.
    given: { example: oneOf([1, 125, 1], [1, 114, -1], [0.5, 166, 1], [0.5, 150, -1]) },
    params: ({ example: [reserved, count] }) => crowd(count, reserved),
    measure: (result) => Math.sign(members(result) - result.at(0, 'members')),
    expect: ({ example: [, , direction] }) => near(direction, { within: 0.1 }),
  }),
  claim({
    scenario,
    name: 'each countermeasure, if early and sharp enough, ends the collective',
    until: 6,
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
    by: 4,
  }),
];
