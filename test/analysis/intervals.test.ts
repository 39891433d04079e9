import { equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { costing, crowd, labelling, mapping } from './hard-worlds.ts';
import { expectCovers, once, square, stableOf, tipping } from './intervals.ts';

const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));

test.each([1, 2, 3, 4, 5, 6])(
  "a stable point's interval allows for choices that nobody made (seed %i)",
  async (seed) => {
    const stable = await stableOf(crowd(tipping, { bounds: [[0, 1]] }, 40), seed);
    // The roots of θ = 0.1 + 0.8 Φ((θ − 0.5) / 0.15).
    expectCovers(stable[0], [0.10327], 0.08);
    expectCovers(stable.at(-1), [0.89673], 0.08);
  },
);

test.each([1, 2])(
  'a threshold that often stays between two of 20 samples has one stable point (seed %i)',
  async (seed) => {
    const stable = await stableOf(
      labelling((score, cut) => Number(score > 0.2 + cut / 2), 20),
      seed,
    );
    expect(stable).toMatchObject([{ isStretch: false }]);
    expectCovers(stable[0], [0.4], 0.1);
  },
);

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
    const { contraction, contractionMargin } = stable.find(({ isStretch }) => !isStretch);
    expect(Math.abs(contraction - 2)).toBeLessThanOrEqual(contractionMargin);
    expect(contractionMargin).toBeLessThan(0.3);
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

  test('is a point in a curved valley that slopes only gently', async () => {
    const risk = ([x, y], trait) => 100 * (y - x * x) ** 2 + (1 - x) ** 2 + 0.05 * trait;
    const { optimal } = await equilibria(costing(risk, square(2)), once);
    expect(optimal).toMatchObject({ isStretch: false, model: close([1, 1], 2) });
  });

  test.each([2, 9])('holds in a winding valley among four parameters (seed %i)', async (seed) => {
    const risk = ([x, y, u, v], trait) =>
      100 * (y - Math.sin(2 * x) - 0.05 * trait) ** 2 + (x - 0.7) ** 2 + (u - 0.3) ** 2 + (v - 0.3) ** 2;
    const { optimal } = await equilibria(costing(risk, [...square(2), ...square(2)], 40), { ...once, seed });
    expectCovers(optimal, [0.7, Math.sin(1.4), 0.3, 0.3], 0.05);
  });

  test('reaches the steep side of a lopsided valley', async () => {
    const world = labelling((score) => (score < 0.3 ? 0 : score < 0.7 ? 0.48 : 1));
    const { optimal } = await equilibria(world, { ...once, seed: 2 });
    expectCovers(optimal, [0.7], 0.5);
  });

  test('spans a floor that is level only on average over seeds', async () => {
    const world = labelling((score) => (score < 0.3 ? 0 : score < 0.7 ? 0.5 : 1));
    const { optimal, ties } = await equilibria(world, once);
    expect(ties).toEqual([]);
    for (const end of [0.3, 0.7]) expectCovers(optimal, [end], 0.5);
  });

  test.each([
    [0, 1.6, 2.2, 6],
    [-3, 0.9, 1.1, 3],
  ])('is level from %f to %f and from %f to %f, and not between', async (...ends) => {
    const risk = (x) => Number(x > ends[1] && x < ends[2]) + Math.max(0, ends[0] - x, x - ends[3]);
    const world = costing(([x], trait) => risk(x) + 0.05 * trait, [[-5, 8]], 20, { train: (_paid, model) => model });
    const { optimal, ties } = await equilibria(world, once);
    const spans = [optimal, ...ties].map(({ low, high }) => [low[0], high[0]]).sort(([a], [b]) => a - b);
    expect(spans.flat()).toEqual(close(ends, 0.6));
  });
});
