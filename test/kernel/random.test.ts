import { expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { Threefry } from '../../src/kernel/random/threefry.ts';

test.each([
  [
    [0, 0],
    [0, 0],
    [0x9d1c5ec6, 0x8bd50731],
  ],
  [
    [0xffffffff, 0xffffffff],
    [0xffffffff, 0xffffffff],
    [0xfd36d048, 0x2d17272c],
  ],
  [
    [0x243f6a88, 0x85a308d3],
    [0x13198a2e, 0x03707344],
    [0xba3e4725, 0xf27d669e],
  ],
])("threefry gives Random123's known answer for counter %j", (counter, key, answer) => {
  const block = Threefry.drawKey(new Threefry(...Int32Array.of(...key, ...counter)));
  expect([...Uint32Array.from(block)]).toEqual(answer);
});

const COUNT = 20_000;

function sample(name, draw, count = COUNT) {
  const random = namedRandom(1, name);
  const values = new Float64Array(count);
  for (let index = 0; index < count; index++) values[index] = draw(random);
  return values;
}

/** From the Taylor series of the integral, which converges everywhere. */
function normalCdf(x) {
  let sum = 0;
  for (let term = x, odd = 3; Math.abs(term) > 1e-17; term *= (x * x) / odd, odd += 2) sum += term;
  return 0.5 + (sum * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
}

// Exceeded by chance once in 10,000 tries, by the Dvoretzky–Kiefer–Wolfowitz inequality.
const LARGEST_GAP = Math.sqrt(Math.log(2 / 1e-4) / (2 * COUNT));

test.each([
  ['uniform', (random) => random.uniform(-2, 3), (x) => (x + 2) / 5],
  ['normal', (random) => random.normal(1, 2), (x) => normalCdf((x - 1) / 2)],
  ['normals', (random) => random.normals(3, 1, 2)[2], (x) => normalCdf((x - 1) / 2)],
  ['logNormal', (random) => random.logNormal(1, 0.5), (x) => normalCdf((Math.log(x) - 1) / 0.5)],
  ['exponential', (random) => random.exponential(3), (x) => 1 - Math.exp(-3 * x)],
  ['gamma(1/2)', (random) => random.gamma(0.5, 2), (x) => 2 * normalCdf(Math.sqrt(x)) - 1],
  ['gamma(3)', (random) => random.gamma(3), (x) => 1 - Math.exp(-x) * (1 + x + (x * x) / 2)],
  ['beta(1/2, 1/2)', (random) => random.beta(0.5, 0.5), (x) => (2 / Math.PI) * Math.asin(Math.sqrt(x))],
  ['beta(3, 2)', (random) => random.beta(3, 2), (x) => 4 * x ** 3 - 3 * x ** 4],
])('%s follows its distribution function', (name, draw, cdf) => {
  const gaps = sample(name, draw)
    .sort()
    .map((x, rank) => Math.abs(cdf(x) - rank / COUNT));
  expect(gaps.reduce((a, b) => Math.max(a, b))).toBeLessThan(LARGEST_GAP);
});

const product = (count, factor) =>
  Array.from({ length: count }, (_, index) => factor(index)).reduce((a, b) => a * b, 1);
const poisson = (mean) => (k) => Math.exp(-mean) * product(k, (index) => mean / (index + 1));
const binomial = (n, p) => (k) => product(k, (index) => (n - index) / (index + 1)) * p ** k * (1 - p) ** (n - k);

test.each([
  ['bernoulli', (random) => random.bernoulli(0.3), binomial(1, 0.3)],
  ['index', (random) => random.index(7), () => 1 / 7],
  ['pick', (random) => random.pick([2, 0, 1]), () => 1 / 3],
  ['shuffle', (random) => random.shuffle([0, 1, 2, 3]).indexOf(0), () => 1 / 4],
  ['categorical', (random) => random.categorical([1, 0, 3, 4]), (k) => [1, 0, 3, 4][k] / 8],
  ['binomial(2)', (random) => random.binomial(2, 0.6), binomial(2, 0.6)],
  ['binomial(101)', (random) => random.binomial(101, 0.2), binomial(101, 0.2)],
  ['poisson(0.7)', (random) => random.poisson(0.7), poisson(0.7)],
  ['poisson(60)', (random) => random.poisson(60), poisson(60)],
])('%s follows its probabilities', (name, draw, probability) => {
  const values = sample(name, draw);
  const counts = Array(Math.max(...values) + 1).fill(0);
  for (const value of values) counts[value]++;
  let gap = 0;
  counts.forEach((count, value) => {
    gap += count / COUNT - probability(value);
    expect(Math.abs(gap)).toBeLessThan(LARGEST_GAP);
  });
});

test('both normal tails have their weight, also beyond the last box of the ziggurat', () => {
  const values = sample('tails', (random) => random.normal(), 2_000_000);
  const far = values.filter((x) => Math.abs(x) > 2);
  for (const edge of [2, 3, 3.5, 3.7, 4, 4.3]) {
    const expected = values.length * normalCdf(-edge);
    for (const sign of [1, -1]) {
      expect(Math.abs(far.filter((x) => sign * x > edge).length - expected)).toBeLessThan(4 * Math.sqrt(expected));
    }
  }
});

test.each([
  ['binomial', (random) => random.binomial(4e9, 0.5), 2e9],
  ['poisson', (random) => random.poisson(1e9), 1e9],
])('a huge %s has the right mean and variance', (name, draw, mean) => {
  const scores = sample(name, draw, 2000).map((x) => (x - mean) / Math.sqrt(1e9));
  expect(Math.abs(scores.reduce((sum, z) => sum + z, 0) / 2000)).toBeLessThan(4 * Math.sqrt(1 / 2000));
  expect(Math.abs(scores.reduce((sum, z) => sum + z * z, 0) / 2000 - 1)).toBeLessThan(4 * Math.sqrt(2 / 2000));
});

test('certain outcomes are certain', () => {
  const random = namedRandom(1);
  const outcomes = [random.poisson(0), random.binomial(50, 0), random.binomial(50, 1), random.exponential(0)];
  expect(outcomes).toEqual([0, 0, 50, Infinity]);
  expect(random.exponential(-Math.log(1))).toBe(Infinity);
});

test.each([
  ['bernoulli', [Number.NaN]],
  ['pick', [[]]],
  ['categorical', [[0, 0]]],
  ['categorical', [[2, -1]]],
  ['gamma', [0]],
  ['binomial', [2.5, 0.5]],
  ['poisson', [-1]],
])('%s refuses %j', (method, args) => {
  expect(() => namedRandom(1)[method](...args)).toThrow(RangeError);
});
