import fc from 'fast-check';
import { diversity, gini, polarization } from 'performative';
import { expect, test } from 'vitest';

test('diversity counts equally common kinds', () => {
  expect(diversity([3, 3, 0, 3])).toBeCloseTo(3);
  expect(diversity([2, 1, 1])).toBeCloseTo(Math.sqrt(8));
  expect([diversity([0, 7]), diversity([0, 0])]).toEqual([1, 0]);
});

test('gini is half the mean distance between pairs, over the mean', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1 }), (amounts) => {
      const distances = amounts.flatMap((a) => amounts.map((b) => Math.abs(a - b))).reduce((a, b) => a + b);
      expect(gini(amounts)).toBeCloseTo(distances / (2 * amounts.length * amounts.reduce((a, b) => a + b)), 9);
    }),
  );
  expect([gini([0, 0, 0, 5]), gini([0, 0]), gini([])]).toEqual([0.75, 0, 0]);
});

test('polarization tells two camps from an extreme consensus', () => {
  expect([[0, 1, 0, 1], [1, 1], [0.25, 0.75], []].map(polarization)).toEqual([1, 0, 0.25, 0]);
});

test('values that a measure has no meaning for are refused', () => {
  expect(() => diversity([1, -1])).toThrow(/none negative, but got -1/);
  expect(() => gini([Number.NaN])).toThrow(/NaN/);
  expect(() => polarization([2])).toThrow(/from 0 to 1/);
});
