import { param } from 'performative';
import { sobol } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { fitPolynomial } from '../../src/analysis/sobol/polynomial.ts';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { formula, ISHIGAMI, ishigami } from './study-worlds.js';

function expectToCover({ low, high }, truth, widest) {
  expect(low).toBeLessThanOrEqual(truth);
  expect(high).toBeGreaterThanOrEqual(truth);
  expect(high - low).toBeLessThan(widest);
}

test("the indices of Ishigami's function come out within 0.03 by default, and none of it is noise", async () => {
  const { indices, noise, runs, samples } = await sobol(formula('abc', ishigami), {
    vary: ISHIGAMI.vary,
    measure: 'y',
  });
  for (const kind of ['first', 'total']) {
    for (const [at, name] of [...'abc'].entries()) expectToCover(indices[name][kind], ISHIGAMI[kind][at], 0.041);
  }
  expect([noise.value, runs]).toEqual([0, 6 * samples]);
});

test('a parameter that only reshuffles the random draws drives nothing, and a choice is a parameter too', async () => {
  const y = ({ side, draws }, random) => (side === 'left' ? -1 : 1) + random.normals(draws).at(-1);
  const world = formula('', y, { side: param.choice('left', ['left', 'right']), draws: param.count(1) });
  const { indices, noise } = await sobol(world, {
    vary: { side: 'left,right', draws: '1:9' },
    measure: 'y',
    samples: 512,
  });
  expectToCover(noise, 0.5, 0.3);
  expectToCover(indices.side.first, 0.5, 0.3);
  expectToCover(indices.side.total, 0.5, 0.3);
  expectToCover(indices.draws.total, 0, 0.25);
});

test('where a few runs carry the variance, the intervals are wide and it says why', async () => {
  const world = formula('ab', ({ a, b }) => Math.exp(20 * (a + b)));
  const { indices, isHeavyTailed } = await sobol(world, { vary: { a: '0:1', b: '0:1' }, measure: 'y', samples: 64 });
  expect(isHeavyTailed).toBe(true);
  expectToCover(indices.a.first, 1 / 11, 1.01);
  expectToCover(indices.a.total, 10 / 11, 1.01);
});

test("a polynomial's variance shares are those of the function that it fits", () => {
  const random = namedRandom(1);
  const points = Array.from({ length: 2000 }, () => [random.uniform(), random.uniform()]);
  const { first, total, mean } = fitPolynomial(
    points,
    points.map(([a, b]) => a * b),
  );
  const truth = [1 / 4, 1 / 48, 1 / 48, 1 / 36, 1 / 36];
  for (const [at, value] of [mean, ...first, ...total].entries()) expect(value).toBeCloseTo(truth[at], 3);
});

test.each([
  [{ measure: 'modle' }, 'Did you mean "model"?'],
  [{ vary: { refresh: '0:2' } }, 'from 0 to 1'],
  [{ vary: { refresh: '1:0' } }, 'empty'],
  [{ samples: 10 }, 'from 64 to'],
  [{ replicates: 4 }, 'Give `samples`'],
])('%j is refused before any run', async (options, message) => {
  const runner = () => expect.unreachable();
  const study = sobol(meanEstimation, { vary: { refresh: '0:1' }, measure: 'model', runner, ...options });
  await expect(study).rejects.toThrow(message);
});

test.each([
  [() => 3, 'ended at 3 in all 256 runs'],
  [({ a }) => Math.sqrt(a - 0.5), /ended on NaN.*\nReplay: .* --set a=0\.[0-4]/],
  [({ a }) => [a, a], 'Name one of y.0 to y.1'],
])('a series without one variance is refused: %#', (y, message) =>
  expect(sobol(formula('a', y), { vary: { a: '0:1' }, measure: 'y', samples: 64 })).rejects.toThrow(message),
);
