// Payoffs that are won or lost, where the best deviation on a few seeds is far from the best on average.
import { platform, scenario } from 'performative';
import {
  check,
  hasNoStablePoint,
  isConvex,
  isNash,
  isNashAmongPlatforms,
  isOptimal,
  isStable,
  quick,
} from 'performative/claims';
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

const verdictOf = async (claim) => (await check(claim, quick)).verdict;

/** People with a value from 0 to 100, who each send `answer(model, value)` once. */
const few = (people, answer, loss, most = 100) => ({
  name: 'few',
  wait: 0,
  samples: 1,
  scenario: scenario({
    name: 'few',
    until: 2,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('answers')];
      world
        .population('people', people, (random) => ({ value: random.uniform(0, 100) }))
        .on(models, ({ value }, [model]) => data.next(answer(model, value)));
      platform(world, { models, data, start: [30], bounds: [[0, most]], loss });
    },
  }),
});

/** The same auction, where a bid b forgoes (b − 50)² / 100. */
const bidding = (rivals) =>
  few(
    rivals,
    (_, value) => value,
    ([bid], value) => (bid > value ? bid - 100 : 0),
  );
const winning = few(
  1,
  (bid, value) => Number(bid > value),
  ([bid], won) => -won * (100 - bid),
);

test.each([
  ['isOptimal', 30, 1, 'refuted', isOptimal, winning],
  ['isOptimal', 70, 1, 'refuted', isOptimal, winning],
  ['isOptimal', 50, 5, 'holds', isOptimal, winning],
  ['isNashAmongPlatforms', 30, 1, 'refuted', isNashAmongPlatforms, winning],
  ['isStable', 30, 1, 'refuted', isStable, bidding(4)],
  ['isStable', 50, 5, 'holds', isStable, bidding(4)],
])('%s, of a bid of %d within %d: %s', async (_, bid, within, verdict, form, setting) => {
  expect(await verdictOf(form({ ...setting, model: [bid], within }))).toBe(verdict);
});

test('isOptimal screens the near bids where there is no highest', async () => {
  const unbounded = few(
    1,
    (bid, value) => Number(bid > value),
    ([bid], won) => -won * (100 - bid),
    Infinity,
  );
  expect(await verdictOf(isOptimal({ ...unbounded, model: [25], within: 1 }))).toBe('refuted');
});

test('isOptimal finds a valley that shows on only some seeds', async () => {
  const chance = (model) => 50 - 30 * Math.exp(-(((model - 80) / 7) ** 2));
  const losing = few(
    1,
    (model, value) => Number(value < chance(model)),
    (_, lost) => lost,
  );
  expect(await verdictOf(isOptimal({ ...losing, model: [30], within: 0.05 }))).toBe('refuted');
});

test('hasNoStablePoint is not refuted by refits that are too noisy to save anything', async () => {
  // People move to the far side of the model, where a refit would cover at least half of them.
  const fleeing = few(
    2,
    (model, value) => value / 2 + (model < 50 ? 50 : 0),
    ([model], at) => Number(Math.abs(model - at) > 25),
  );
  expect(await verdictOf(hasNoStablePoint({ ...fleeing, within: 0.45, replicates: 256 }))).not.toBe('refuted');
});

test.each([
  ['a bowl', 'holds', (x) => (2 * x - 1) ** 2, 0.05],
  ['a line', 'holds', (x) => x, undefined],
  ['an S', 'refuted', (x) => 1 / (1 + Math.exp(6 - 12 * x)), 0.05],
  ['a wave', 'refuted', (x) => 0.5 + 0.3 * Math.cos(4 * Math.PI * x), 0.1],
  ['a deep wave, at the default tolerance', 'refuted', (x) => 0.5 + 0.45 * Math.cos(4 * Math.PI * x), undefined],
])('isConvex, of a chance of losing that is %s: %s', async (_, verdict, chance, within) => {
  const losing = few(
    1,
    (model, value) => Number(value < 100 * chance(model / 100)),
    (_, lost) => lost,
  );
  expect(await verdictOf(isConvex({ ...losing, within }))).toBe(verdict);
});

// At a cost of 3217, matching the rival's price earns 25, and a price just below it 50.
test.each([
  ['a parameter', { a: 7000, b: 3217.5 }, 30, 'refuted'],
  ['the own price', { a: 3217.5 }, 10, 'refuted'],
  ['the own price', { a: 3217.5 }, 26, 'holds'],
])('isNash, where the price to undercut is %s, as in %j, within %d: %s', async (name, params, within, verdict) => {
  const claim = isNash({
    name,
    scenario: formula('ab', ({ a }) => 50 * (a - 3217) * (1 + Math.sign(3217.5 - a))),
    params,
    deviations: [{ player: 0, over: [[0, 10_000]], to: (a) => ({ params: { a } }) }],
    payoff: (result) => result.last('y'),
    within,
  });
  expect(await verdictOf(claim)).toBe(verdict);
});
