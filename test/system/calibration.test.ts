// How often the checker errs at its default settings, counted over seeds. The manual's table is of these counts.
import { atLeast, atMost, between, check, isConvex, near, threshold } from 'performative/claims';
import { biasedCoin } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { about } from '../claims/synthetic.ts';

const SEEDS = Number(process.env.CALIBRATION_SEEDS ?? 100);

async function countOf(verdict, claim, options = {}) {
  let count = 0;
  for (let seed = 1; seed <= SEEDS; seed++)
    count += Number((await check(claim, { ...options, seed })).verdict === verdict);
  if (process.env.CALIBRATION_SEEDS)
    console.log(`${expect.getState().currentTestName}: ${verdict} ${count} of ${SEEDS}`);
  return count;
}

const seldom = async (...claim) => expect(await countOf(...claim)).toBeLessThanOrEqual(0.01 * SEEDS);
const mostly = async (...claim) => expect(await countOf(...claim)).toBeGreaterThanOrEqual(0.95 * SEEDS);

const tipping = (chance) => (random) => random.normal(1 - chance, 0.005) + Number(random.bernoulli(chance));

/** Each has a mean of 1. `within` is the tolerance of its true twin. */
const noises = {
  normal: { draw: (random) => random.normal(1, 1), within: 0.4 },
  exponential: { draw: (random) => random.exponential(1), within: 0.4 },
  lognormal: { draw: (random) => Math.exp(random.normal(-0.5, 1)), within: 0.5 },
  'heavy-tailed': { draw: (random) => Math.exp(random.normal(-2, 2)), within: 5 },
  'heavy-tailed, on a constant': { draw: (random) => Math.exp(random.normal(-2, 2)) + 10, within: 5, mean: 11 },
  'rare, with a range': { draw: (random) => (random.bernoulli(0.01) ? 100 : 0), range: [0, 100], within: 2 },
  'even, with a range': { draw: (random) => random.uniform(0, 2), range: [0, 2], within: 0.2 },
  ...Object.fromEntries(
    [0.02, 0.05, 0.1, 0.3].map((chance) => [`a ${100 * chance}% regime`, { draw: tipping(chance), within: 0.05 }]),
  ),
};

describe.each(Object.entries(noises))('%s', (_, { draw, range, within, mean = 1 }) => {
  const claimOf = (expected) => about(draw, { range, expect: expected });

  test('false by a hair, it seldom holds', () => seldom('holds', claimOf(atMost(mean - 0.001))));
  test('true at its very edge, it is seldom refuted', () => seldom('refuted', claimOf(atLeast(mean))));
  test('its true twin holds', () => mostly('holds', claimOf(near(mean, { within }))));
});

test.each([
  ['Pareto, of power 1', (random) => 1 / (1 - random.uniform())],
  ['a ratio of normals', (random) => Math.abs(random.normal() / random.normal())],
  ['a 2% regime of Pareto sizes', (random) => Number(random.bernoulli(0.02)) / (1 - random.uniform())],
  ['a prize that doubles until heads', (random) => 2 ** Math.ceil(-Math.log2(1 - random.uniform()))],
])('an infinite mean is seldom found to be bounded: %s', (_, draw) =>
  seldom('holds', about(draw, { expect: atMost(1e4) })),
);

describe.each([0.02, 0.1])('a regime of %f over a range of cases', (chance) => {
  const draw = (random, { level }) => level + tipping(chance)(random);
  const claimOf = (target, within) =>
    about(draw, { given: { level: between(-3, 3) }, expect: ({ level }) => near(level + target, { within }) });
  const effort = { shrink: false };

  test('is not taken for absent', () => seldom('holds', claimOf(1 - chance, chance / 2), effort));
  test('need not stop a true claim', () => mostly('holds', claimOf(1, 0.3), effort));
});

test('many cases at the edge, with the search and shrinking, do not add up to refutations', () => {
  const claim = about((random, { level }) => level + random.exponential(1), {
    given: { level: between(-3, 3) },
    expect: ({ level }) => near(level + 1.1, { within: 0.1 }),
    replicates: 32,
  });
  return seldom('refuted', claim);
});

test('a truth two tolerances away is refuted, under noise of three', () =>
  mostly(
    'refuted',
    about((random) => random.normal(2, 3), { expect: near(0, { within: 1 }) }),
  ));

test('a truth at its target holds, under noise of three tolerances', () =>
  mostly(
    'holds',
    about((random) => random.normal(0, 3), { expect: near(0, { within: 1 }) }),
  ));

test('a truth holds where the noise and the tolerance range over four orders of magnitude', () => {
  const claim = about((random, { level }) => level * random.normal(1, 0.05), {
    given: { level: between(0.01, 100, { log: true }) },
    expect: ({ level }) => near(level, { within: level / 10 }),
  });
  return mostly('holds', claim);
});

test("a threshold's interval covers the flip", async () => {
  const claim = about((random, { level }) => random.normal(level, 0.1), { expect: atMost(0.37) });
  let misses = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { flip } = await threshold(claim, { vary: 'level', from: -1, to: 2, seed });
    misses += Number(flip.low > 0.37 || flip.high < 0.37);
    expect(flip.high - flip.low).toBeLessThan(0.2);
  }
  expect(misses).toBeLessThanOrEqual(0.01 * SEEDS);
});

test("the coin's risk is convex up to a sensitivity of 1/2", async () => {
  const claim = isConvex({ name: 'coin', scenario: biasedCoin, params: { people: 2000 }, wait: 0, samples: 2000 });
  const { flip, holds } = await threshold(claim, { vary: 'sensitivity', from: 0.1, to: 0.8, replicates: 32 });
  expect([holds, flip.low <= 0.5, flip.high >= 0.5]).toEqual(['below', true, true]);
  expect(flip.high - flip.low).toBeLessThan(0.08);
});
