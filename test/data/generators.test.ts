import fc from 'fast-check';
import { expect, test } from 'vitest';
import { preferentialNetwork, randomNetwork, smallWorldNetwork } from '../../src/data/generators.ts';
import { namedRandom } from '../../src/kernel/random/keys.ts';

const lists = (network) => Array.from({ length: network.size }, (_, id) => network.neighbours(id));
const degrees = (network) => lists(network).map((list) => list.length);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shapes = fc
  .record({ reach: fc.nat(5), spare: fc.nat(20), rewire: fc.constantFrom(0, 0.3, 1) })
  .map(({ reach, spare, rewire }) => ({ size: 2 * reach + 1 + spare, degree: 2 * reach, rewire }));

test.each([randomNetwork, smallWorldNetwork, preferentialNetwork])(
  '%o makes mutual links, no loops or repeats',
  (make) => {
    fc.assert(
      fc.property(fc.nat(), shapes, (seed, shape) => {
        const all = lists(
          make(namedRandom(seed), make === smallWorldNetwork ? shape : { size: shape.size, degree: shape.degree }),
        );
        expect(all).toHaveLength(shape.size);
        all.forEach((list, id) => {
          expect(new Set([id, ...list]).size).toBe(list.length + 1);
          expect(list.every((other) => all[other].includes(id))).toBe(true);
        });
        if (make !== randomNetwork) expect(all.flat()).toHaveLength(shape.size * shape.degree);
      }),
    );
  },
);

test('random degrees are Poisson, and the densest network is complete', () => {
  const counts = degrees(randomNetwork(namedRandom(1), { size: 20_000, degree: 6 }));
  // About four standard errors each.
  expect(Math.abs(mean(counts) - 6)).toBeLessThan(0.1);
  expect(Math.abs(mean(counts.map((count) => (count - 6) ** 2)) - 6)).toBeLessThan(0.27);
  expect(degrees(randomNetwork(namedRandom(1), { size: 4, degree: 3 }))).toEqual([3, 3, 3, 3]);
});

test.each([0, 0.2])('a share %d of a small world leaves the ring', (rewire) => {
  const size = 10_000;
  const isFar = (id, other) => Math.min(Math.abs(id - other), size - Math.abs(id - other)) > 2;
  const far = lists(smallWorldNetwork(namedRandom(1), { size, degree: 4, rewire })).flatMap((list, id) =>
    list.map((other) => Number(isFar(id, other))),
  );
  expect(Math.abs(mean(far) - rewire)).toBeLessThanOrEqual(4 * Math.sqrt((rewire * (1 - rewire)) / (2 * size)));
});

test.each([3, 10, 20])('preferential attachment gives m(m + 1) / k(k + 1) of the nodes %d links or more', (least) => {
  const counts = degrees(preferentialNetwork(namedRandom(1), { size: 20_000, degree: 4 }));
  const share = 6 / (least * (least + 1));
  expect(Math.abs(mean(counts.map((count) => Number(count >= least))) - share)).toBeLessThan(
    4 * Math.sqrt(share / 20_000),
  );
});

test('impossible shapes are refused', () => {
  expect(() => randomNetwork(namedRandom(1), { size: 5, degree: 5 })).toThrow(/from 0 to 4, not 5/);
  expect(() => randomNetwork(namedRandom(1), { size: 1e6, degree: 1000 })).toThrow(/the limit/);
  expect(() => preferentialNetwork(namedRandom(1), { size: 9, degree: 3 })).toThrow(/even degree/);
  expect(() => smallWorldNetwork(namedRandom(1), { size: 9, degree: 2, rewire: 2 })).toThrow(/rewire/);
});
