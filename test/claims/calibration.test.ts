import binomialQuantile from '@stdlib/stats-base-dists-binomial-quantile';
import { atLeast, atMost, between, check, near, threshold } from 'performative/claims';
import { describe, expect, test } from 'vitest';
import { approximateMean, boundedMean } from '../../src/claims/verdicts/confidence-bounds.ts';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { about } from './synthetic.ts';

const SEEDS = 300;

/** More errors than this would come less than once in 1,000 times from a true rate of 1%. */
const allowedErrors = (trials) => binomialQuantile(0.999, trials, 0.01);

async function tally(claim, options = {}) {
  const counts = { holds: 0, refuted: 0, inconclusive: 0 };
  for (let seed = 1; seed <= SEEDS; seed++) counts[(await check(claim, { ...options, seed })).verdict]++;
  return counts;
}

/** Each has a mean of 1. */
const noises = {
  normal: { draw: (random) => random.normal(1, 1) },
  exponential: { draw: (random) => random.exponential(1) },
  lognormal: { draw: (random) => Math.exp(random.normal(-0.5, 1)) },
  'heavy-tailed': { draw: (random) => Math.exp(random.normal(-2, 2)) },
  'rare, with a range': { draw: (random) => (random.bernoulli(0.01) ? 100 : 0), range: [0, 100] },
  'even, with a range': { draw: (random) => random.uniform(0, 2), range: [0, 2] },
};

describe.each(Object.entries(noises))('with %s noise', (_, { draw, range }) => {
  // Skew deceives most in small samples, so little is lost by stopping early.
  const claimOf = (expected) => about(draw, { range, expect: expected, replicates: 256 });

  test('a claim true at its very edge is seldom refuted', async () => {
    expect((await tally(claimOf(atLeast(1)))).refuted).toBeLessThanOrEqual(allowedErrors(SEEDS));
  });

  test('a claim false by a hair seldom holds', async () => {
    expect((await tally(claimOf(atMost(0.999)))).holds).toBeLessThanOrEqual(allowedErrors(SEEDS));
  });

  test('intervals cover the mean at every look', () => {
    const random = namedRandom(1, 'coverage');
    const looks = [8, 16, 32, 64, 128];
    const misses = Array.from({ length: 1000 }, () => {
      const values = Array.from({ length: 128 }, () => draw(random));
      return looks
        .map((count) => values.slice(0, count))
        .map((seen) => (range ? boundedMean(seen, range, 0.005) : approximateMean(seen, 0.005 / looks.length)))
        .some(({ low, high }) => low > 1 || high < 1);
    });
    expect(misses.filter(Boolean).length).toBeLessThanOrEqual(allowedErrors(1000));
  });
});

test('a heavy tail on top of a large constant is the known weakness of approximate verdicts', async () => {
  const claim = about((random) => 10 + noises['heavy-tailed'].draw(random), {
    expect: atMost(10.999),
    replicates: 256,
  });
  expect((await tally(claim)).holds).toBeLessThanOrEqual(binomialQuantile(0.999, SEEDS, 0.04));
});

test('many cases at the edge, with shrinking, do not add up to refutations', async () => {
  const claim = about((random, { level }) => level + random.exponential(1), {
    given: { level: between(-3, 3) },
    expect: ({ level }) => near(level + 1.1, { within: 0.1 }),
    replicates: 32,
  });
  expect((await tally(claim)).refuted).toBeLessThanOrEqual(allowedErrors(SEEDS));
});

test.each([1, 3])('a truth two tolerances away is refuted, under noise of %i tolerances', async (noise) => {
  const claim = about((random) => random.normal(2, noise), { expect: near(0, { within: 1 }) });
  expect((await tally(claim)).refuted).toBeGreaterThanOrEqual(0.95 * SEEDS);
});

test('a truth at its target holds, under noise of 3 tolerances', async () => {
  const claim = about((random) => random.normal(0, 3), { expect: near(0, { within: 1 }) });
  expect((await tally(claim)).holds).toBeGreaterThanOrEqual(0.95 * SEEDS);
});

test('a claim false only on the middle third is refuted', async () => {
  const claim = about((random, { level }) => random.normal(level > 1 && level < 2 ? 2 : 0, 0.2), {
    given: { level: between(0, 3) },
    expect: near(0, { within: 1 }),
  });
  expect((await tally(claim, { shrink: false })).refuted).toBeGreaterThanOrEqual(SEEDS - 1);
});

test("a threshold's interval covers the flip", async () => {
  const claim = about((random, { level }) => random.normal(level, 0.1), { expect: atMost(0.37) });
  let misses = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { flip } = await threshold(claim, { vary: 'level', from: -1, to: 2, seed });
    misses += Number(flip.low > 0.37 || flip.high < 0.37);
    expect(flip.high - flip.low).toBeLessThan(0.4);
  }
  expect(misses).toBeLessThanOrEqual(allowedErrors(SEEDS));
});
