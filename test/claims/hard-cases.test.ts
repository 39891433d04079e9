// Statements on which a plain reading of the last values, or of the runs seen, gives the wrong verdict.
import {
  alwaysAfter,
  alwaysUntil,
  atLeast,
  atMost,
  between,
  check,
  contracts,
  converges,
  cycles,
  diverges,
  eventually,
  hasNoStablePoint,
  isNash,
  isOptimal,
  isStable,
  near,
  quick,
  threshold,
} from 'performative/claims';
import { meanEstimation } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { crowd, iterating } from './forms-worlds.ts';
import { about, dial } from './synthetic.ts';

const verdictOf = async (claim) => (await check(claim, quick)).verdict;
const name = 'hard';

/** A single number that follows `next(x, time, random)`. */
const following = (next, start, options?) =>
  iterating(([x], random, time) => [next(x, time, random)], [start], options);
const wave = (period) => (_, time) => Math.sin((2 * Math.PI * time) / period);

describe.each([0, 0.003])('with noise of %d', (noise) => {
  const path = (next, start, until = 30) => ({ name, scenario: following(next, start, { noise, until }) });

  test.each([
    ['a slow wave', 'inconclusive', path(wave(60), 0, 120)],
    ['bursts', 'inconclusive', path((x, time) => (time % 8 === 1 ? 5 : 0.2 * x), 0)],
    ['a drift through the point', 'inconclusive', path((x) => x - 1 / 30, 1)],
    ['one late shock', 'holds', path((x, time) => (time === 20 ? 1 : 0.2 * x), 5)],
    ['a damped wave', 'holds', path((_, time) => 0.85 ** time * Math.cos(time), 1)],
  ])('converges, after %s: %s', async (_, verdict, setting) => {
    expect(await verdictOf(converges({ ...setting, to: 0, within: 0.1 }))).toBe(verdict);
  });

  const counting = path((_, time) => time % 8, 0);
  test.each([
    ['a long wave', 'holds', path(wave(50), 0, 200), { period: 50 }],
    ['a spike', 'holds', path((_, time) => Number(time % 12 === 0), 1), { period: 12 }],
    ['twice the period of a wave', 'refuted', path(wave(25), 0, 200), { period: 50 }],
    ['nearly the period of a wave', 'inconclusive', path(wave(50), 0, 200), { period: 49 }],
    ['rest', 'refuted', path(() => 1, 1, 100), { period: 47 }],
    ['a fading alternation', 'inconclusive', path((x) => -0.97 * x, 1), { period: 2 }],
    ['a drifting alternation', 'inconclusive', path((_, time) => (time % 2) + 0.04 * time, 0), { period: 2 }],
    ['eight points', 'holds', counting, { through: [3, 4, 5, 6, 7, 0, 1, 2] }],
    ['one wrong point in eight', 'refuted', counting, { through: [0, 1, 2, 3, 4, 5, 6, 7.7] }],
  ])('cycles, of %s: %s', async (_, verdict, setting, cycle) => {
    expect(await verdictOf(cycles({ ...setting, ...cycle, within: 0.1 }))).toBe(verdict);
  });

  test.each([
    ['settling at two million', 'refuted', path((x) => 1e6 + 0.5 * x, 0)],
    ['slowly settling at fifty million', 'inconclusive', path((x) => 1e6 + 0.98 * x, 0)],
    ['growth in large units', 'holds', path((x) => 1e6 + 1.1 * x, 0)],
    ['growth in small units', 'inconclusive', path((x) => 1 + 1.1 * x, 0)],
    ['a cycle', 'refuted', path((x) => 1 - x, 0)],
  ])('diverges, of %s: %s', async (_, verdict, setting) => {
    expect(await verdictOf(diverges(setting))).toBe(verdict);
  });

  /** Each run draws its factor once. */
  const either = (chance, factor) => ({
    name,
    scenario: iterating(
      ([x, drawn], random, time) => {
        const isOther = time === 1 ? random.bernoulli(chance) : drawn > 0.5;
        return [(isOther ? factor : 0.5) * x, Number(isOther)];
      },
      [1, 0],
      { noise },
    ),
  });
  test.each([
    ['growth in a third of the runs', either(0.3, 1.2)],
    ['a cycle in half of the runs', either(0.5, -1)],
    ['a slow wave', path(wave(40), 0, 100)],
    ['a cycle that is slowly approached from outside', path((x) => -Math.tanh(1.06 * x), 1)],
    ['a slow drift', path((_, time) => 0.5 ** time + 0.01 * time, 1)],
  ])('contracts does not hold of %s', async (_, setting) => {
    expect(await verdictOf(contracts(setting))).not.toBe('holds');
  });
});

test.each([
  ['noise that comes in jumps', 'inconclusive', (x, _, random) => 0.5 * x + 0.05 * Number(random.bernoulli(0.1))],
  ['a random factor', 'inconclusive', (x, _, random) => x * random.uniform(0.2, 1.1)],
  ['shrinking steps every fifth round', 'holds', (x, time) => (time % 5 ? x : 0.3 * x)],
  ['growing steps every third round', 'refuted', (x, time) => (time % 3 ? x : 1.2 * x)],
])('contracts, of %s: %s', async (_, verdict, next) => {
  expect(await verdictOf(contracts({ name, scenario: following(next, 1, { until: 30 }) }))).toBe(verdict);
});

test.each([
  [0.97, 0, 'holds'],
  [0.9, 0, 'holds'],
  [1, 0.01, 'refuted'],
])('on every run, a factor of %d and a drift of %d, converges: %s', async (factor, drift, verdict) => {
  const scenario = following((x) => factor * x + drift, 0, { noise: 0.005, until: 30 });
  const claim = converges({ name, scenario, to: 0, within: 0.5, exact: true, replicates: 200 });
  expect(await verdictOf(claim)).toBe(verdict);
});

test.each([
  ['a noisy drift', 'inconclusive', 1, 1],
  ['growth out of noise', 'inconclusive', 1.1, 0],
  ['noise at rest', 'refuted', 0.5, 0],
])('one run that stalls does not decide whether %s diverges: %s', async (_, verdict, factor, push) => {
  const scenario = following((x) => push + factor * x, 0, { noise: 1, until: 30 });
  expect(await verdictOf(diverges({ name, scenario }))).toBe(verdict);
});

// Each round multiplies the error by 1 - refresh × (1 - sensitivity), though the second step outgrows the first.
test.each([
  [-2.7, 'inconclusive'],
  [-3.5, 'refuted'],
])('with lagging people and a sensitivity of %d, contracts: %s', async (sensitivity, verdict) => {
  const params = { people: 100, refresh: 0.5, sensitivity };
  expect(await verdictOf(contracts({ name, scenario: meanEstimation, params, replicates: 256 }))).toBe(verdict);
});

test('a factor that is mostly very precise is not taken for a heavy tail', async () => {
  const scenario = following((x, time, random) => (time === 1 ? random.normal() : 0.5 * x), 9, { noise: 0.001 });
  expect((await check(contracts({ name, scenario }))).verdict).toBe('holds');
});

describe('in time', () => {
  const counting = { name, scenario: following((x) => x + 1, 0) };
  // 0, 1, NaN, 3, 4, …
  const gappy = { name, scenario: following((_, time) => (time === 2 ? Number.NaN : time), 0) };

  test.each([
    ['the value in force counts', 'refuted', alwaysAfter({ ...counting, time: 2.5, holds: ({ value }) => value >= 3 })],
    ['but no earlier one', 'holds', alwaysAfter({ ...counting, time: 2.5, holds: ({ value }) => value >= 2 })],
    ['NaN does not pass', 'inconclusive', alwaysAfter({ ...gappy, time: 0, holds: ({ value }) => !(value < 0) })],
    ['NaN does not fail', 'inconclusive', eventually({ ...gappy, holds: ({ read }) => read('model') < 0 })],
    ['a later failure decides', 'refuted', alwaysAfter({ ...gappy, time: 0, holds: ({ value }) => value < 9 })],
    ['a later success decides', 'holds', eventually({ ...gappy, holds: ({ value }) => value > 9 })],
    [
      'NaN on the way',
      'inconclusive',
      alwaysUntil({ ...gappy, holds: ({ value }) => value >= 0, reaches: ({ time }) => time > 5 }),
    ],
    ['success before a late deadline', 'holds', eventually({ ...counting, by: 100, holds: ({ value }) => value > 9 })],
  ])('%s: %s', async (_, verdict, claim) => expect(await verdictOf(claim)).toBe(verdict));

  test('a deadline after the end of the run refutes nothing', () =>
    expect(verdictOf(eventually({ ...counting, by: 100, holds: ({ value }) => value > 50 }))).rejects.toThrow(
      /Run for longer/,
    ));
});

test.each([true, false])('rounding refutes nothing, in any units (exact: %s)', async (exact) => {
  const verdicts = [
    about(() => 0.1 + 0.2, { exact, expect: atMost(0.3) }),
    about(() => 2 ** 70 * (0.7 + 0.1), { exact, expect: atLeast(2 ** 70 * 0.8) }),
    about(() => 3.001e-20, { exact, expect: atMost(3e-20) }),
  ].map(verdictOf);
  expect(await Promise.all(verdicts)).toEqual(['inconclusive', 'inconclusive', 'refuted']);
});

test.each([true, false])('nor does what is left of a sum that cancels (exact: %s)', async (exact) => {
  const verdicts = [
    about(() => 0.1 + 0.2 - 0.3, { exact, expect: atMost(0) }),
    about(() => 1_000_000.1 + 0.2 - 1_000_000.3, { exact, expect: atLeast(0) }),
    about(() => 3e-20, { exact, expect: atMost(0) }),
  ].map(verdictOf);
  expect(await Promise.all(verdicts)).toEqual(['inconclusive', 'inconclusive', 'refuted']);
});

describe('a mean that a few runs carry', () => {
  const fairBets = (random) =>
    Array.from({ length: 100 }, () => (random.bernoulli(0.5) ? 1.5 : 0.5)).reduce((a, b) => a * b);

  test.each([
    ['fair bets keep their mean', fairBets, atLeast(0.95)],
    ['fair bets lose', fairBets, atMost(0.9)],
    ['a random walk arrives soon on average', (random) => 1 / random.normal() ** 2, atMost(1e5)],
    ['a ratio of normals has a mean of 0', (random) => random.normal() / random.normal(), near(0, { within: 10 })],
    ['a rare loss is small', (random) => Number(random.bernoulli(0.02)) / random.normal() ** 2, atMost(1e9)],
  ])('decides nothing: %s', async (_, draw, expected) => {
    expect((await check(about(draw, { expect: expected }))).verdict).toBe('inconclusive');
  });

  test.each([
    ['a cap', (random, { steepness }) => Math.min(1, Math.exp(steepness * random.normal(-2, 1)))],
    ['saturation', (random, { steepness }) => 1 / (1 + Math.exp(-steepness * random.normal(-2, 1)))],
  ])('is not mistaken for tails that %s ends, in cases of unlike noise', async (_, draw) => {
    const claim = about(draw, { given: { steepness: between(2, 30) }, expect: atMost(0.5) });
    expect((await check(claim)).verdict).toBe('holds');
  });

  test('is not suspected of small counts, which need no more runs', async () => {
    const report = await check(about((random) => random.poisson(0.5), { expect: atMost(1) }));
    expect(report).toMatchObject({ verdict: 'holds', replicates: 460 });
  });

  test('is still bounded on its other side', async () => {
    const claim = about((random) => Math.exp(random.normal(0, 4)), { expect: atLeast(0) });
    expect((await check(claim)).verdict).toBe('holds');
  });
});

test('each of many cases gets enough runs to meet a regime of its own', async () => {
  const claim = about(() => 0, { given: { level: between(1, 100, { whole: true }) }, expect: atMost(1) });
  expect((await check(claim)).coverage.runs).toBe(1_600);
});

describe('a refit to few samples', () => {
  const few = { name, wait: 0, samples: 50 };
  const noisy = (centre, problem = {}) => crowd(([model], trait) => centre(model) + 5 * trait, problem, 50);

  // At 3 the best model saves 0.5² / 2, and a refit to 25 samples loses 5² / 25 / 2.
  test('does not make a model stable', async () => {
    const claim = isStable({ ...few, scenario: noisy((model) => 1 + model / 2), model: [3], within: 0.02 });
    expect(await verdictOf(claim)).toBe('inconclusive');
  });

  test('does not make a stable point, where the best model saves a half', async () => {
    const scenario = noisy((model) => (model < 0 ? 1 : -1), { bounds: [[-5, 5]] });
    expect(await verdictOf(hasNoStablePoint({ ...few, scenario, within: 0.3 }))).toBe('inconclusive');
  });
});

test('a stable point that each crowd has elsewhere is not absent', async () => {
  const scenario = crowd(([model], trait) => 3 * trait + model / 2, {}, 2);
  expect(await verdictOf(hasNoStablePoint({ name, scenario, wait: 0, samples: 2, within: 0.5 }))).not.toBe('holds');
});

test.each([
  [0, 'holds'],
  [0.02, 'refuted'],
])('a model that suits its own crowd, under a welfare term of %d, is optimal: %s', async (welfare, verdict) => {
  const loss = ([model], report) => ((model - report) ** 2 - welfare * report ** 2) / 2;
  const scenario = crowd(([model], trait) => 5 + 2 * trait + model / 2, { loss }, 20);
  expect(await verdictOf(isOptimal({ name, scenario, wait: 0, samples: 20, within: 0.005 }))).toBe(verdict);
});

test.each([1, -1])('a gamble that pays on average is no equilibrium, whatever the scouts drew (%d)', async (sign) => {
  // The reading is a standard normal draw, so a stake of 10 gains 1 on average.
  const claim = isNash({
    name,
    scenario: dial,
    deviations: [{ player: 0, over: [[0, 10]], to: (level) => ({ params: { level } }) }],
    payoff: (result, _, { level }) => level * (0.1 + sign * (result.last('reading') - level)),
    within: 0.3,
  });
  expect(await verdictOf(claim)).not.toBe('holds');
});

describe('threshold', () => {
  const range = { vary: 'level', from: 0, to: 1, rarest: 0.2 };

  test.each([
    ['three flips', (level) => level > 0.8 || Math.abs(level - 0.25) < 0.1, 3],
    ['two flips, between ends that agree', (level) => Math.abs(level - 0.6) < 0.1, 2],
  ])('lists %s, and names no side', async (_, fails, flips) => {
    const found = await threshold(
      about((_, { level }) => Number(fails(level)), { expect: atMost(0.5) }),
      range,
    );
    expect([found.flip, found.holds, found.reason.match(/between/g).length]).toEqual([null, undefined, flips]);
  });

  test('keeps a drawn count whole', async () => {
    const claim = about((_, { rounds }) => Math.ceil(rounds), {
      given: { rounds: between(1, 10, { whole: true }) },
      expect: atMost(4.5),
    });
    const { flip } = await threshold(claim, { ...range, vary: 'rounds', from: 1, to: 10 });
    expect([flip.low, flip.high]).toEqual([4, 5]);
  });
});
