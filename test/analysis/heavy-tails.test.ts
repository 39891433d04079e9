// Means that are set by runs rarer than any seen, so that no finite interval from a few seeds can be trusted.
import { compare } from 'performative/analysis';
import { modelCollapse } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { meanEffect, meanOverSeeds } from '../../dist/src/analysis/series/intervals.js';
import { showEstimate, showMean } from '../../dist/src/cli/output/estimate.js';
import { Random } from '../../dist/src/kernel/random/random.js';

function shareOfSamples(draw, size, passes) {
  const random = new Random(1, 2, 0, 0);
  const samples = Array.from({ length: 300 }, () => Array.from({ length: size }, () => draw(random)));
  return samples.filter((values) => passes(meanOverSeeds(values))).length / samples.length;
}

const wild = (random) => Math.exp(random.normal(0, 3));

test.each([
  // Student's interval, widened for skew, covers 58% of the first two.
  ['a wide log-normal', wild, 64, Math.exp(4.5)],
  ['its negative, in small units about 1', (random) => 1 - 1e-6 * wild(random), 64, 1 - 1e-6 * Math.exp(4.5)],
  ['a tail of 1 / x', (random) => 1 / random.uniform(), 1_000, Infinity],
])('the mean of %s is covered', (_name, draw, size, truth) => {
  expect(shareOfSamples(draw, size, ({ low, high }) => low <= truth && truth <= high)).toBeGreaterThan(0.92);
});

test.each([
  ['a normal', (random) => random.normal()],
  ['a standard log-normal', (random) => random.logNormal()],
  ['a loop that sometimes tips', (random) => random.normal(Number(random.bernoulli(0.1)), 1e-4)],
  ['a count', (random) => random.poisson(0.5)],
  ['a share that dies out or reaches its limit', (random) => (random.bernoulli(0.3) ? 1 : 1e-6 * wild(random))],
])('the interval of %s stays finite', (_name, draw) => {
  expect(shareOfSamples(draw, 64, ({ low, high }) => high - low < Infinity)).toBeGreaterThan(0.98);
});

test('a tail on one side of a comparison opens the effect, and one that both share does not', () => {
  const random = new Random(3, 2, 0, 0);
  const heavy = Array.from({ length: 200 }, () => wild(random));
  const noise = heavy.map(() => random.normal(0, 1e4));
  const effectOf = (before, after) =>
    meanEffect(
      after.map((end, at) => end - before[at]),
      [before, after],
    );
  expect(effectOf(noise, heavy)).toMatchObject({ high: Infinity, low: expect.toSatisfy(Number.isFinite) });
  expect(effectOf(heavy, noise)).toMatchObject({ low: -Infinity, high: expect.toSatisfy(Number.isFinite) });
  const shifted = effectOf(
    heavy,
    heavy.map((end) => end + random.normal(5, 1)),
  );
  expect([shifted.low, shifted.high]).toEqual([expect.closeTo(5, 0), expect.closeTo(5, 0)]);
});

test("compare covers the effect on a collapsing model's variance, whose mean an unbiased estimator keeps at 1", async () => {
  const options = { params: { estimator: 'unbiased' }, set: { real: 0.3 }, at: 50 };
  const [{ low, high }] = (await compare(modelCollapse, options)).effects.variance;
  // Unaided writers keep it near 1 too, so the true effect is slight.
  expect(low).toBeLessThan(0);
  expect(high).toBeGreaterThan(0.2);
});

test('an open end is printed', () => {
  expect(showEstimate({ value: 2, low: 1, high: Infinity })).toBe('2 (1 to Infinity)');
  const endless = { value: 2, low: -Infinity, high: Infinity };
  expect([showMean(endless, 64), showMean(endless, 1)]).toEqual(['2 ± Infinity', '2']);
});
