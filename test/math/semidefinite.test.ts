import fc from 'fast-check';
import { dot, zeros } from 'performative';
import { expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { solveSemidefinite } from '../../src/math/semidefinite.ts';

test('solves regular and singular systems in any units, and leaves its arguments alone', () => {
  const shape = { size: fc.integer({ min: 1, max: 12 }), rank: fc.integer({ min: 1, max: 24 }), seed: fc.nat() };
  fc.assert(
    fc.property(fc.record(shape), ({ size, rank, seed }) => {
      const random = namedRandom(seed);
      const units = zeros(size).map(() => 10 ** random.uniform(-8, 8));
      const columns = units.map((unit) => random.normals(rank, 0, unit));
      const matrix = columns.map((a) => Object.freeze(columns.map((b) => dot(a, b))));
      const outcomes = random.normals(rank);
      const target = Object.freeze(columns.map((column) => dot(column, outcomes)));
      const solution = solveSemidefinite(matrix, target);
      const misses = matrix.map((row, index) => (dot(row, solution) - target[index]) / units[index]);
      expect(misses).toEqual(misses.map(() => expect.closeTo(0, 5)));
    }),
  );
});
