import type { Result } from 'performative';
import { atLeast, between, claim, control, converges, isNash, near, oneOf } from 'performative/claims';
import pricingGame from './scenario.ts';

interface Market {
  demand: number;
  ownSlope: number;
  crossSlope: number;
  ridge: number;
}

const stable = ({ demand, ownSlope, crossSlope, ridge }: Market) => demand / (ridge + ownSlope - crossSlope);
const nash = ({ demand, ownSlope, crossSlope, ridge }: Market) => demand / (ridge + 2 * ownSlope - crossSlope);
const joint = ({ demand, ownSlope, crossSlope, ridge }: Market) => demand / (ridge + 2 * ownSlope - 2 * crossSlope);

const markets = { demand: between(8, 16), ownSlope: between(0.8, 1.2), crossSlope: between(0.2, 0.6) };
const both = (result: Result, series: string) => [result.last(series, 0), result.last(series, 1)];

// Among 100 riders, mean valuations are off by 0.6%. The three prices differ by 4% or more.
const riders = 100;

const retrains = converges({
  name: 'retraining settles at demand / (ridge + ownSlope - crossSlope), if ownSlope + crossSlope < ridge',
  scenario: pricingGame,
  given: { ...markets, ridge: between(2.4, 4), firms: between(2, 4, { whole: true }) },
  params: { riders },
  until: 25,
  series: 'prices',
  to: (market) => Array(market.firms).fill(stable(market)),
  within: (market) => 0.03 * stable(market),
});

const learnsNash = claim({
  name: 'firms that learn their own effect reach demand / (ridge + 2 ownSlope - crossSlope)',
  scenario: pricingGame,
  given: { ...markets, ridge: between(1, 3) },
  params: { riders: 300, play: 'nash' },
  until: 60,
  measure: (result) => both(result, 'prices'),
  expect: (market) => near(nash(market), { within: 0.02 * nash(market) }),
  predicts: 'prices',
});

const noDeviation = (name: string, price: (market: Market) => number, expected: 'holds' | 'refuted') =>
  isNash({
    name,
    expected,
    scenario: pricingGame,
    given: markets,
    params: (market) => ({ riders: 200, start: [price(market)] }),
    until: 0.5,
    deviations: (market) =>
      [0.8, 0.95, 1.05, 1.2].map((factor, index) => {
        const player = index % 2;
        return { player, params: { start: [price(market), price(market)].with(player, factor * price(market)) } };
      }),
    payoff: (result, firm) => result.last('profits', firm),
    within: 0.05,
  });

const EXAMPLE = { retrain: [4.8, 23.04], nash: [3.429, 23.51], cartel: [4, 24] };

export default [
  retrains,
  claim({
    ...retrains,
    name: "retraining settles there even if riders stop looking at rivals' prices",
    expected: 'refuted',
    interventions: [{ at: 0, set: { crossSlope: 0 } }],
  }),
  claim({
    name: 'if ownSlope + crossSlope > ridge, unequal prices never settle',
    scenario: pricingGame,
    given: { ridge: between(0.7, 1.4) },
    params: { riders: 20 },
    until: 25,
    measure: (result) => Math.abs(result.last('prices') - result.at(result.until - 1, 'prices')),
    expect: atLeast(2),
  }),
  learnsNash,
  control(learnsNash, 'even if they only retrain', { params: { play: 'retrain', ridge: 3 } }),
  claim({
    name: 'a cartel reaches demand / (ridge + 2 ownSlope - 2 crossSlope)',
    scenario: pricingGame,
    given: { ...markets, ridge: between(1, 3) },
    params: { riders: 80, play: 'cartel' },
    // The joint price may be far from the start, up a gentle slope.
    until: 140,
    measure: (result) => both(result, 'prices'),
    expect: (market) => near(joint(market), { within: 0.03 * joint(market) }),
    predicts: 'prices',
  }),
  noDeviation('no firm gains by leaving the Nash prices', nash, 'holds'),
  isNash({
    name: 'by default, no price at all earns a firm more than the Nash price',
    scenario: pricingGame,
    params: (market) => ({ riders: 500, start: [nash(market)] }),
    until: 0.5,
    deviations: ({ start: [usual] }) =>
      [0, 1].map((player) => ({
        player,
        over: [[0, 1_000]],
        to: (price: number) => ({ params: { start: [usual, usual].with(player, price) } }),
      })),
    payoff: (result, firm) => result.last('profits', firm),
    within: 0.01,
  }),
  noDeviation("no firm gains by leaving the cartel's prices", joint, 'refuted'),
  claim({
    name: 'at prices of 4.8, 3.429 and 4, each firm earns 23.04, 23.51 and 24',
    scenario: pricingGame,
    given: { outcome: oneOf('retrain', 'nash', 'cartel') },
    params: ({ outcome }) => ({ riders: 1_000, start: [EXAMPLE[outcome][0]] }),
    until: 0.5,
    measure: (result) => both(result, 'profits'),
    expect: ({ outcome }) => near(EXAMPLE[outcome][1], { within: 0.1 }),
  }),
];
