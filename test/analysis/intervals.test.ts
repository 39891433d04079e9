import { equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { costing, crowd, dividing, mapping } from './hard-worlds.ts';

const once = { samples: 1, wait: 0 };
const square = (reach) => [0, 1].map(() => [-reach, reach]);
const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));

function expectCovers({ low, high }, truth, widest) {
  for (const [axis, value] of truth.entries()) {
    expect(low[axis]).toBeLessThanOrEqual(value);
    expect(high[axis]).toBeGreaterThanOrEqual(value);
    expect(high[axis] - low[axis]).toBeLessThan(widest);
  }
}

/** It leaves out the search for the optimum. */
const stableOf = (world) =>
  new Promise((resolve, reject) => {
    const onFinding = ({ stable }) => {
      resolve(stable);
      throw new Error('Enough.');
    };
    equilibria(world, { ...once, onFinding }).catch(reject);
  });

describe('a 0-1 loss of two parameters', () => {
  test.each([
    [[1, 0], ([intercept]) => [0.5 + intercept / 2, 0]],
    [[-0.5, 0.4 / 0.7], ([intercept, slope]) => [-0.6 - 0.2 * intercept, 0.4 + 0.3 * slope]],
  ])('has one stable point, at %j', async (truth, best) => {
    const stable = await stableOf(dividing(best));
    expect(stable).toMatchObject([{ isStretch: false }]);
    expectCovers(stable[0], truth, 1.5);
  });

  test('has a stretch where any intercept is stable', async () => {
    const stable = await stableOf(dividing(([intercept]) => [intercept, 0]));
    expect(stable).toMatchObject([{ isStretch: true }]);
    expect([stable[0].low[0], stable[0].high[0]]).toEqual([-3, 3]);
  });
});

describe('a curved stretch among noisy agents is found whole', () => {
  const stableUnder = (respond) => stableOf(mapping(respond, [0.3, 0.1], { bounds: square(2) }));

  test('a ring, and the point within it', async () => {
    const stable = await stableUnder((model) => model.map((part) => (2 * part) / (1 + Math.hypot(...model))));
    expect(stable.filter(({ isStretch }) => isStretch)).toMatchObject([
      { low: close([-1, -1], 0.6), high: close([1, 1], 0.6) },
    ]);
    expect(stable.filter(({ isStretch }) => !isStretch)).toMatchObject([
      { model: close([0, 0], 1), attracting: false },
    ]);
  });

  test('an arc, to its ends and no further', async () => {
    const stable = await stableUnder(([x, y]) => {
      const angle = Math.max(-1, Math.min(2, Math.atan2(y, x)));
      return [Math.cos(angle), Math.sin(angle)];
    });
    expect(stable).toMatchObject([
      { isStretch: true, low: close([Math.cos(2), Math.sin(-1)], 0.6), high: close([1, 1], 0.6) },
    ]);
  });

  test('but a point that attracts only weakly is no stretch', async () => {
    const stable = await stableUnder(([x, y]) => [0.95 * x + 0.02, 0.3 * y + x * x]);
    expect(stable).toMatchObject([{ isStretch: false, contraction: expect.closeTo(0.95, 2) }]);
    expectCovers(stable[0], [0.4, 0.16 / 0.7], 1);
  });
});

describe("the optimum's interval", () => {
  test.each([
    [40, 2],
    [40, 4],
    [200, 9],
  ])('allows for choices that few of %i agents make (seed %i)', async (size, seed) => {
    const tipping = ([model], trait) => 0.1 + 0.8 * Number(0.5 + 0.15 * trait < model);
    const { optimal, ties } = await equilibria(crowd(tipping, { bounds: [[0, 1]] }, size), { ...once, seed });
    for (const point of [optimal, ...ties]) expectCovers(point, [point.model[0] < 0.5 ? 0.0835 : 0.9165], 0.2);
  });

  test.each([
    ['a cliff', [1.234], 0.01, ([x]) => (x > 1.234 ? 3 : -x)],
    ['a curved cliff', [5 ** -0.5, 2 * 5 ** -0.5], 0.05, ([x, y]) => (Math.hypot(x, y) > 1 ? 3 : -x - 2 * y)],
    ['a cliff across a bowl', [0.25, 0.75], 0.05, ([x, y]) => (x + y > 1 ? 3 : (x - 1) ** 2 + (y - 1.5) ** 2)],
  ])('is tight at %s', async (_name, truth, widest, risk) => {
    const world = costing((model, trait) => risk(model) + 0.05 * trait, square(2).slice(0, truth.length));
    const { optimal } = await equilibria(world, once);
    expect(optimal.isStretch).toBe(false);
    expectCovers(optimal, truth, widest);
  });

  test.each([
    [0, 1.6, 2.2, 6],
    [-3, 0.9, 1.1, 3],
  ])('is level from %f to %f and from %f to %f, and not between', async (...ends) => {
    const risk = (x) => Number(x > ends[1] && x < ends[2]) + Math.max(0, ends[0] - x, x - ends[3]);
    const world = costing(([x], trait) => risk(x) + 0.05 * trait, [[-5, 8]]);
    const { optimal, ties } = await equilibria(world, once);
    const spans = [optimal, ...ties].map(({ low, high }) => [low[0], high[0]]).sort(([a], [b]) => a - b);
    expect(spans.flat()).toEqual(close(ends, 0.6));
  });
});
