// Payoffs that are won or lost, where the best deviation on a few seeds is far from the best on average.
import { check, isNash, quick } from 'performative/claims';
import { expect, test } from 'vitest';
import { formula } from '../analysis/study-worlds.js';

/** A first-price auction against a uniform bid. It pays a × (100 − a) / 100 on average. */
const bidder = ({ a }, random) => (a > random.uniform(0, 100) ? 100 - a : 0);
/** A price put to one buyer. It pays a × exp(−a / 20) on average. */
const seller = ({ a }, random) => (random.exponential(1 / 20) > a ? a : 0);

test.each([
  ['a bid that forgoes 4', 'refuted', bidder, 30, 1],
  ['the best bid', 'holds', bidder, 50, 5],
  ['a price that forgoes 3.2', 'refuted', seller, 50, 1],
  ['a price that forgoes 2', 'refuted', seller, 8, 0.5],
  ['the best price', 'holds', seller, 20, 3],
])('isNash, of %s: %s', async (name, verdict, payoff, a, within) => {
  const claim = isNash({
    name,
    scenario: formula('a', payoff),
    params: { a },
    deviations: [{ player: 0, over: [[0, 100]], to: (a) => ({ params: { a } }) }],
    payoff: (result) => result.last('y'),
    within,
  });
  expect((await check(claim, quick)).verdict).toBe(verdict);
});
