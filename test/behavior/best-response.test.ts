import fc from 'fast-check';
import { dot, gameThreshold, quadraticResponse } from 'performative';
import { expect, test } from 'vitest';

test('only those within reach of a threshold move, and no further than to it', () => {
  expect([1, 3, 4, 5, 6].map((value) => gameThreshold(value, 5, 2))).toEqual([1, 5, 5, 5, 6]);
  expect([4, 5, 6, 7, 8].map((value) => gameThreshold(value, 5, -2))).toEqual([4, 5, 5, 5, 8]);
  expect([gameThreshold(4, 5, 0), gameThreshold(4, Infinity, 2)]).toEqual([4, 4]);
});

test('a threshold set at exactly the reach is met, whatever the rounding', () => {
  for (let step = 0; step < 100; step++)
    expect(gameThreshold(step / 100, step / 100 + 0.2, 0.2)).toBe(step / 100 + 0.2);
});

test('no other features pay better than the quadratic response', () => {
  const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(triple(-9, 9), triple(-3, 3), triple(1, 4), triple(-2, 2), (features, weights, ease, nudge) => {
      const payoff = (shown) =>
        dot(weights, shown) - shown.reduce((cost, value, at) => cost + (value - features[at]) ** 2 / (2 * ease[at]), 0);
      const best = quadraticResponse(features, weights, ease);
      expect(payoff(best)).toBeGreaterThanOrEqual(payoff(best.map((value, at) => value + nudge[at] / 4)));
    }),
  );
  expect(quadraticResponse([1, 1], [2, 3, 99], -1)).toEqual([-1, -2]);
  expect(quadraticResponse([1, 1], [2, 3], [0, 1])).toEqual([1, 4]);
});

test('marks on a decimal grid reach a threshold that is exactly the reach away, and none further', () => {
  for (let mark = 0; mark <= 100; mark++) {
    for (const reach of [-10, -1, 1, 7, 10]) {
      const shown = (gap) => gameThreshold(mark / 100, (mark + gap) / 100, reach / 100);
      expect([shown(reach), shown(reach * 1.000001)]).toEqual([(mark + reach) / 100, mark / 100]);
    }
  }
});

test('inputs that would give NaN are refused', () => {
  expect(() => gameThreshold(1, Number.NaN, 1)).toThrow(/three numbers/);
  expect(() => quadraticResponse([1, 1], [2], 1)).toThrow(/each of 2 features, but got 1 weights/);
  expect(() => quadraticResponse([1, 1], [2, 2], [1])).toThrow(/1 eases/);
});
