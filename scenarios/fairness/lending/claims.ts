import { groupTotals, type Result } from 'performative';
import { always, atLeast, atMost, beats, between, claim, control, near } from 'performative/claims';
import { CURVE, generatedBureau } from './bureau.ts';
import lending from './scenario.ts';

const { repay } = generatedBureau([0, 0], 0, 0);
const firstRound = { scenario: lending, until: 1 };
const borrowers = 1_000;

/** Each borrower, with the chance of repaying that they had when they applied. */
const applicants = (result: Result) =>
  result
    .agents<{ score: number; change: number; group: number; approved: boolean }>('borrowers')
    .map((borrower) => ({ ...borrower, chance: repay(borrower.group, borrower.score - borrower.change) }));

/** Everyone has the same chance of repaying, and gets a loan. */
function allAlike(chance: number) {
  const score = CURVE.middle + CURVE.width * Math.log(chance / (1 - chance));
  return { borrowers, means: [score, score], spread: 0, minority: 0.01, defaultCost: 0 };
}

// Serving nobody would be equal too. Only the lottery at the threshold, among a handful, leaves a gap.
const levelAndGap = ([first, second]: number[]) => [first, first - second];
const equallyServed = [atLeast(0.02), near(0, { within: 0.005 })];

const unequalGroups = { minority: between(0.1, 0.15), defaultCost: between(2, 4) };

const parityHarms = claim({
  ...firstRound,
  name: 'parity lowers the mean score of the group that it protects',
  params: { borrowers, policy: 'parity' },
  given: unequalGroups,
  measure: (result) => result.last('scoreChange'),
  expect: atMost(-2),
});

const creditworthy = { borrowers: 500, policy: 'profit', means: [700, 700], spread: 20, minority: 0.9 } as const;

const confirmsItself = claim({
  name: 'a groundless suspicion confirms itself when strain is 1',
  scenario: lending,
  until: 3,
  params: { ...creditworthy, strain: 1 },
  given: { suspicion: between(0.1, 0.3) },
  // A bank that learnt nothing would keep its suspicion too, so the defaults must show in the scores. Each costs 225.
  measure: (result) => [result.last('model'), (result.at(1, 'scoreChange', 1) - result.at(1, 'scoreChange', 0)) / 225],
  expect: ({ suspicion }) => [near(suspicion, { within: 0.03 }), atLeast(suspicion / 2)],
});

export default [
  claim({
    ...firstRound,
    name: 'a loan harms on average just when the chance of repaying is below 2/3: it is worth 225 × chance - 150',
    given: { chance: between(0.1, 0.95) },
    params: ({ chance }) => allAlike(chance),
    measure: (result) => result.last('scoreChange', 1),
    expect: ({ chance }) => near(225 * chance - 150, { within: 4 }),
  }),
  claim({
    ...firstRound,
    name: 'borrowers who repay six times in ten lose 15 points',
    params: allAlike(0.6),
    measure: (result) => result.last('scoreChange', 1),
    expect: near(-15, { within: 2 }),
  }),
  always({
    ...firstRound,
    name: 'a free bank lends to just those whose odds of repaying exceed the cost of a default',
    outcomes: true,
    params: { borrowers: 200, policy: 'profit' },
    given: { defaultCost: between(0.5, 10) },
    holds: (result, { defaultCost }) =>
      applicants(result).every(({ approved, chance }) => approved === chance / (1 - chance) > defaultCost),
  }),
  claim({
    ...firstRound,
    name: 'parity serves the same share of each group',
    params: { borrowers, policy: 'parity' },
    given: { minority: between(0.2, 0.8), defaultCost: between(1, 6) },
    measure: (result) => levelAndGap([0, 1].map((group) => result.last('selection', group))),
    expect: equallyServed,
  }),
  claim({
    ...firstRound,
    name: 'opportunity serves the same share of those in each group who would repay',
    outcomes: true,
    params: { borrowers: 1_000, policy: 'opportunity' },
    given: { minority: between(0.3, 0.8), defaultCost: between(1, 6) },
    measure(result) {
      const all = applicants(result);
      const served = groupTotals(all, 2, ({ approved, chance }) => Number(approved) * chance);
      const repayers = groupTotals(all, 2, ({ chance }) => chance);
      return levelAndGap([0, 1].map((group) => served[group] / repayers[group]));
    },
    expect: equallyServed,
  }),
  parityHarms,
  control(parityHarms, 'even if harmful loans are withheld', { params: { protect: true } }),
  claim({
    ...firstRound,
    name: 'withholding harmful loans makes parity raise that score',
    params: { borrowers, policy: 'parity', protect: true },
    given: unequalGroups,
    measure: (result) => result.last('scoreChange'),
    expect: atLeast(5),
  }),
  beats({
    name: 'in the long run that group has higher scores under a free bank than under parity',
    scenario: lending,
    until: 8,
    params: { borrowers: 300, policy: 'profit' },
    given: unequalGroups,
    against: { params: { policy: 'parity' } },
    score: (result) => result.last('score'),
    by: 25,
  }),
  confirmsItself,
  control(confirmsItself, 'even if prices cause no defaults', { params: { strain: 0 } }),
  claim({
    name: 'each round multiplies the suspicion, as far as the cap lets it be charged for, by the strain',
    scenario: lending,
    until: 2,
    params: { ...creditworthy, suspicion: 0.3 },
    given: { strain: between(0.3, 1), priceCap: between(0, 0.3) },
    measure: (result) => result.last('model'),
    expect: ({ strain, priceCap }) => near(strain ** 2 * priceCap, { within: 0.03 }),
  }),
];
