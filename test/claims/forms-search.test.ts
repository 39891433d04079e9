import { dot, param, platform, scenario, squaredLoss, sum } from 'performative';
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
import { map } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, landscape } from './forms-worlds.ts';

const verdictOf = async (claim) => (await check(claim, quick)).verdict;
const atOnce = { name: 'claim', wait: 0, samples: 1 };
const box = (size, reach) => ({ start: Array(size).fill(0), bounds: Array(size).fill([-reach, reach]) });
const open = (size) => ({ start: Array(size).fill(0) });
const well = (centre, width) => (model) => Math.exp(-sum(model.map((x, at) => ((x - centre[at]) / width) ** 2)));
const bowl = (model) => dot(model, model);

test.each([
  ['at a tiny scale', ([x]) => -well([3e-5], 2e-5)([x]), open(1), [3e-5], [1e-5]],
  ['at a huge scale', ([x]) => ((x - 4e4) / 1e4) ** 2, open(1), [4e4], [0]],
  ['in a far valley', (m) => -well([0], 1)(m) - 2 * well([70], 3)(m), box(1, 100), [70], [0]],
  ['in a far valley with no bounds', (m) => -well([0], 1)(m) - 2 * well([-300], 60)(m), open(1), [-300], [0]],
  ['in a near valley within wide bounds', (m) => -well([0], 0.5)(m) - 2 * well([3], 0.5)(m), box(1, 1e5), [3], [0]],
  ['in another valley of a plane', (m) => -well([0, 0], 1)(m) - 2 * well([3, -3], 1)(m), box(2, 5), [3, -3], [0, 0]],
  ['along a narrow diagonal', ([x, y]) => 1e5 * (x - y) ** 2 + (x + y - 2) ** 2, open(2), [1, 1], [0, 0]],
  ['along a curved valley', ([x, y]) => 100 * (y - x * x) ** 2 + (1 - x) ** 2, box(2, 3), [1, 1], [0.5, 0.25]],
  ['off a saddle', ([x, y]) => x * x + y * y - 2.2 * x * y, box(2, 1), [1, 1], [0, 0]],
  [
    'along a tiny diagonal',
    ([x, y]) => Math.log1p(1e10 * (x - y) ** 2 + 1e7 * (x + y - 2e-4) ** 2),
    open(2),
    [1e-4, 1e-4],
    [0, 0],
  ],
  [
    'in six dimensions',
    (m) => 1e3 * sum(m.map((x) => (x - m[0]) ** 2)) + (sum(m) / 6 - 1) ** 2,
    open(6),
    Array(6).fill(1),
    Array(6).fill(0.7),
  ],
  ['in a corner of a simplex', (m) => -bowl(m) - 0.1 * m[2], { start: [1, 0, 0], simplex: true }, [0, 0, 1], [1, 0, 0]],
])('isOptimal finds a rival %s', async (_, risk, problem, best, other) => {
  const about = { ...atOnce, scenario: landscape(risk, problem), within: 0.02 };
  expect([
    await verdictOf(isOptimal({ ...about, model: best })),
    await verdictOf(isOptimal({ ...about, model: other })),
  ]).toEqual(['holds', 'refuted']);
});

test('isOptimal follows a valley through noise', async () => {
  const heights = crowd(
    (_, trait, id) => ({ features: [150 + (id % 50)], label: 0.5 * (150 + (id % 50)) - 20 + trait }),
    { start: [0, 0], loss: squaredLoss() },
  );
  const about = { ...atOnce, scenario: heights, within: 0.2 };
  expect([
    await verdictOf(isOptimal({ ...about, model: [0.5, -20] })),
    await verdictOf(isOptimal({ ...about, model: [0.4, -2.55] })),
  ]).toEqual(['holds', 'refuted']);
});

test.each([
  [[4, 4, 0], 'holds'],
  [[0, 0, 0], 'refuted'],
])('isNashAmongPlatforms at %j, where only a long diagonal move pays: %s', async (model, verdict) => {
  const game = scenario({
    name: 'game',
    until: 2,
    setup(world) {
      const risks = [(own) => -well([0, 0], 1)(own) - 2 * well([4, 4], 1)(own), bowl];
      for (const [at, name] of ['first', 'second'].entries()) {
        const models = world.channel(name);
        platform(world, {
          name,
          models,
          data: models.pipe(map(risks[at])),
          loss: (_, risk) => risk,
          ...box(2 - at, 5),
        });
      }
    },
  });
  expect(await verdictOf(isNashAmongPlatforms({ ...atOnce, scenario: game, model, within: 0.01 }))).toBe(verdict);
});

test.each([
  [7, 'holds'],
  [2, 'refuted'],
])('isNash over a range, at a bid of %d: %s', async (bid, verdict) => {
  const auction = scenario({
    name: 'auction',
    params: { bid: param.real(0) },
    until: 1,
    setup(world, { bid }) {
      const profit = well([2], 1)([bid]) + 1.5 * well([7], 0.3)([bid]) + world.random('noise').normal(0, 0.01) * bid;
      world.record('profit', world.at(0).pipe(map(() => profit)));
    },
  });
  const deviations = [{ player: 0, over: [[0, 10]], to: (bid) => ({ params: { bid } }) }];
  const payoff = (result) => result.last('profit');
  expect(
    await verdictOf(isNash({ name: 'bids', scenario: auction, params: { bid }, deviations, payoff, within: 0.05 })),
  ).toBe(verdict);
});

describe('on a 0-1 loss', () => {
  /** Two classes around 500 and 520. The threshold's plateaus stretch far to either side. */
  const sorting = crowd((_, trait, id) => ({ x: 500 + 20 * (id % 2) + 2 * trait, label: id % 2 }), {
    loss: ([cut], { x, label }) => Number(Number(x >= cut) !== label),
    bounds: [[0, 1000]],
  });

  test.each([
    [510, 'holds'],
    [100, 'refuted'],
    [523, 'refuted'],
  ])('isStable at %d: %s', async (cut, verdict) => {
    expect(await verdictOf(isStable({ ...atOnce, scenario: sorting, model: [cut], within: 0.02 }))).toBe(verdict);
  });
});

test.each([
  ['people who jump to the other side', 'holds', ([x], trait) => (x < 0.3 ? 1 : -1) + 0.1 * trait, box(1, 2)],
  ['people who always want more', 'holds', ([x], trait) => x + 1 + 0.1 * trait, open(1)],
  ['a point that attracts', 'refuted', ([x], trait) => 1 + 0.5 * x + 0.1 * trait, open(1)],
  ['a point that repels steeply', 'refuted', ([x], trait) => 123 - 300 * x + 0.1 * trait, open(1)],
  ['a far point that repels', 'refuted', ([x], trait) => 1.01 * x + 50 + 0.1 * trait, open(1)],
  ['a point at a bound', 'refuted', ([x], trait) => x + 1 + 0.1 * trait, box(1, 5)],
  ['a stretch of stable models', 'refuted', ([x], trait) => (Math.abs(x - 3) < 0.3 ? x : x + 1) + 0.1 * trait, open(1)],
  [
    'a point in a plane that repels',
    'refuted',
    ([x, y], trait, id) => ({ features: [id % 2], label: (id % 2 ? 30 * y - 7 : 20 * x + 11) + 0.1 * trait }),
    { ...open(2), loss: squaredLoss() },
  ],
])('hasNoStablePoint, of %s: %s', async (_, verdict, answer, problem) => {
  expect(await verdictOf(hasNoStablePoint({ ...atOnce, scenario: crowd(answer, problem), within: 0.01 }))).toBe(
    verdict,
  );
});

describe.each([0, 1e-4])('isConvex, with noise of %d', (noise) => {
  test.each([
    ['a flat risk', 'holds', () => 3, box(1, 1)],
    ['a linear risk', 'holds', ([x, y]) => 1e3 + 0.3 * x - 0.7 * y, open(2)],
    ['a kink', 'holds', ([x, y]) => Math.abs(x - y) + Math.max(x, 0), box(2, 5)],
    ['a bowl in five dimensions', 'holds', bowl, box(5, 1)],
    ['a saddle that is convex along the axes', 'refuted', ([x, y]) => x * x + y * y + 2.02 * x * y, box(2, 1)],
    ['the same in five dimensions', 'refuted', (m) => bowl(m) - 0.205 * sum(m) ** 2, box(5, 1)],
    ['a small bump in a wide bowl', 'refuted', (m) => bowl(m) + 0.01 * well([0.02], 0.03)(m), box(1, 50)],
    ['a bump far from the start', 'refuted', (m) => bowl(m) + 2 * well([7.3], 0.3)(m), box(1, 10)],
    ['a bump in a plane', 'refuted', (m) => bowl(m) + 3 * well([2, -3], 0.8)(m), box(2, 5)],
    ['a bowl that flattens far out', 'refuted', ([x]) => Math.log1p((x / 5) ** 2), open(1)],
    ['a slight concavity on a steep slope', 'refuted', ([x]) => 1e3 * x - 1e-3 * x * x, box(1, 1)],
  ])('of %s: %s', async (_, verdict, risk, problem) => {
    expect(await verdictOf(isConvex({ ...atOnce, scenario: landscape(risk, problem, noise) }))).toBe(verdict);
  });
});
