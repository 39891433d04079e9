import { meanLoss, param, platform, scenario } from 'performative';
import {
  alwaysAfter,
  alwaysUntil,
  check,
  contracts,
  converges,
  eventually,
  quick,
  threshold,
} from 'performative/claims';
import { describe, expect, test } from 'vitest';
import { iterating } from './forms-worlds.ts';

const verdictOf = async (claim) => (await check(claim, quick)).verdict;
const within = (bound) => (value) => Math.max(-bound, Math.min(bound, value));

const line =
  (factor, push = 1, bound = Infinity) =>
  (state) =>
    state.map((x) => within(bound)(push + factor * x));
const turn =
  (radius, angle, stretch = 1) =>
  ([x, y]) => [
    radius * (Math.cos(angle) * x - (Math.sin(angle) * y) / stretch),
    radius * (Math.sin(angle) * x * stretch + Math.cos(angle) * y),
  ];
/** One factor along the diagonal, and another across it. */
const diagonal =
  (along, across) =>
  ([x, y]) =>
    [1, -1].map((sign) => (along * (x + y) + sign * across * (x - y)) / 2);
const logistic = (rate) => (state) => state.map((x) => rate * within(1)(Math.abs(x)) * (1 - within(1)(Math.abs(x))));
const henon =
  (a) =>
  ([x, y]) => [1 - a * x * x + y, 0.3 * x];
const coupled = (rate) => (state) => {
  const next = logistic(rate)(state);
  return next.map((x, at) => 0.95 * x + 0.05 * next[(at + 1) % next.length]);
};
const hopping = ([x]) => [x < 0.5 ? 1 : x < 2 ? 3 : 0];
const spread = [0.21, 0.33, 0.47, 0.58, 0.69, 0.82];

describe.each([
  ['without noise', 0],
  ['with little noise', 1e-4],
  ['with some noise', 0.01],
])('contracts, %s', (_, noise) => {
  test.each([
    ['a fast approach', line(0.3), [0]],
    ['a slow approach', line(0.98), [0]],
    ['a slow alternation', line(-0.97), [0]],
    ['rest after one step', line(0), [0]],
    ['a start at rest', line(0.8), [5]],
    ['an alternation that starts at rest', line(-0.8, 0), [0]],
    ['an approach far from the origin', line(0.5, 5e5), [1e6 + 1]],
    ['shrinking steps that meet a bound', line(0.8, 1, 3), [0]],
    ['a spiral inwards', turn(0.95, 1), [1, 0]],
    ['a spiral inwards on an ellipse', turn(0.9, 0.5, 10), [1, 0]],
    ['two directions that shrink', diagonal(0.5, 0.95), [10, 9]],
    ['a damped oscillation', ([x, speed]) => [x + speed, 0.6 * speed - 0.2 * x], [5, 0]],
    ['a curved approach', logistic(2.6), [0.3]],
    ['a curved approach in six dimensions', coupled(2.5), spread],
    ['ten dimensions at rest', line(0.5, 0), Array(10).fill(0)],
  ])('holds of %s', async (_, next, start) => {
    expect(await verdictOf(contracts({ name: 'shrinks', scenario: iterating(next, start, { noise }) }))).toBe('holds');
  });

  test.each([
    ['slow growth', line(1.02), [0]],
    ['growth up to a bound', line(1.5, 1, 10), [0]],
    ['growth that meets a bound in three steps', line(3, 1, 5), [0]],
    ['constant steps', line(1), [0]],
    ['constant steps up to a bound', line(1, 1, 5), [0]],
    ['an alternation that grows up to a bound', line(-1.5, 1, 10), [0]],
    ['a cycle of two', line(-1), [0]],
    ['a cycle that is approached from outside', ([x]) => [-0.7 * x - 0.3 * Math.sign(x)], [50]],
    ['a cycle of three', hopping, [0]],
    ['a cycle of four', logistic(3.5), [0.3]],
    ['chaos', logistic(3.8), [0.3]],
    ['chaos in two dimensions', henon(1.2), [0, 0]],
    ['chaos in six dimensions', coupled(3.9), spread],
    ['a circle', turn(1, 1), [1, 0]],
    ['a spiral outwards', turn(1.03, 1.5), [1, 0]],
    ['a direction that grows under one that shrinks', diagonal(0.85, 1.08), [100.5, 99.5]],
    ['a direction that grows to a bound under one that shrinks', ([x, y]) => [0.9 * x, within(5)(1.5 * y)], [500, 0.2]],
    ['a far start, and then growth up to a bound', ([x]) => [x > 50 ? 0.1 : within(9)(1.5 * x)], [100]],
  ])('is refuted by %s', async (_, next, start) => {
    expect(await verdictOf(contracts({ name: 'shrinks', scenario: iterating(next, start, { noise }) }))).toBe(
      'refuted',
    );
  });
});

test('a random walk does not contract', async () => {
  const walk = iterating(line(1, 0), [0], { noise: 1 });
  expect(await verdictOf(contracts({ name: 'shrinks', scenario: walk, replicates: 128 }))).not.toBe('holds');
});

const echo = scenario({
  name: 'echo',
  params: { gain: param.real(0.5), people: param.count(20, { min: 0 }) },
  until: 20,
  setup(world, { gain, people }) {
    const [models, data] = [world.channel('models'), world.channel('answers')];
    world
      .population('people', people, (random) => ({ view: random.normal(2, 0.1) }))
      .on(models, ({ view }, [model]) => data.next(view + gain * model));
    platform(world, { models, data, start: [0], bounds: [[-15, 15]], loss: meanLoss() });
  },
});

test.each([
  [0.1, 2.5, 0.999],
  [-3, 0, -0.999],
])('within bounds, the threshold between %d and %d is %d', async (from, to, truth) => {
  const { flip } = await threshold(contracts({ name: 'shrinks', scenario: echo }), {
    vary: 'gain',
    from,
    to,
    rarest: 0.2,
  });
  expect([flip.low <= truth, flip.high >= truth, flip.high - flip.low < 0.04]).toEqual([true, true, true]);
});

describe.each([0, 1e-5])('converges, with noise of %d', (noise) => {
  const near = (next, start, to) =>
    converges({ name: 'nears', scenario: iterating(next, start, { noise }), to, within: 0.1 });

  test.each([
    ['an approach', 'holds', line(0.7, 0), [1], 0],
    ['coming to rest just beside the point', 'holds', line(0.9, 0.005), [0], 0],
    ['rest', 'holds', line(0.9, 0), [0], 0],
    ['a spiral inwards', 'holds', turn(0.95, 1), [0.05, 0], [0, 0]],
    ['leaving ever faster', 'refuted', line(1.05, 0), [0.002], 0],
    ['leaving by turns', 'refuted', line(-1.1, 0), [0.001], 0],
    ['drifting off', 'refuted', line(1, 0.001), [0], 0],
    ['a spiral outwards', 'refuted', turn(1.05, 1), [0.01, 0], [0, 0]],
    ['leaving in one direction while nearing in another', 'refuted', diagonal(0.85, 1.1), [1.002, 0.998], [0, 0]],
  ])('%s: %s', async (_, verdict, next, start, to) => {
    expect(await verdictOf(near(next, start, to))).toBe(verdict);
  });
});

test.each([
  [20, 'holds'],
  [0, 'inconclusive'],
])('with samples from %d people, converging and contracting: %s', async (people, verdict) => {
  const about = { name: 'settles', scenario: echo, params: { people } };
  const claims = [converges({ ...about, to: people ? 4 : 0, within: 0.2 }), contracts(about)];
  expect(await Promise.all(claims.map(verdictOf))).toEqual([verdict, verdict]);
});

describe('paths in time', () => {
  // 0, 1, 1.5, 1.75, …
  const rising = { name: 'rises', scenario: iterating(line(0.5), [0], { noise: 0.001 }) };
  const above =
    (level) =>
    ({ value }) =>
      value > level;

  test.each([
    ['eventually', (level) => eventually({ ...rising, holds: above(level) }), 1.9, 2.1],
    ['eventually, by a time', (by) => eventually({ ...rising, by, holds: above(1.7) }), 3, 2],
    ['alwaysAfter', (time) => alwaysAfter({ ...rising, time, holds: ({ read }) => read('model') > 1.7 }), 3, 2],
    ['alwaysUntil', (end) => alwaysUntil({ ...rising, holds: ({ time }) => time < end, reaches: above(1.7) }), 3, 2],
    [
      'alwaysUntil, which must arrive',
      (level) => alwaysUntil({ ...rising, holds: () => true, reaches: above(level) }),
      1,
      3,
    ],
  ])('%s', async (_, claimOf, truth, falsehood) => {
    expect([await verdictOf(claimOf(truth)), await verdictOf(claimOf(falsehood))]).toEqual(['holds', 'refuted']);
  });

  test('a time after the end of the run is an error, and no empty truth', () =>
    expect(verdictOf(alwaysAfter({ ...rising, time: 21, holds: () => false }))).rejects.toThrow(/Run for longer/));
});
