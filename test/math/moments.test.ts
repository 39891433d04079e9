import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { Design } from '../../src/learning/losses/linear.ts';
import { Moments } from '../../src/math/moments.ts';

function add(moments, row) {
  moments.block.set(row, moments.offset);
  moments.commit();
}

test('mean products are right at every width, wherever blocks end, beside another fit full of NaN', () => {
  const shape = { width: fc.integer({ min: 1, max: 20 }), count: fc.integer({ min: 1, max: 600 }), seed: fc.nat() };
  fc.assert(
    fc.property(fc.record(shape), ({ width, count, seed }) => {
      const random = namedRandom(seed);
      // Whole numbers sum exactly in any order.
      const rows = Array.from({ length: count }, () => random.normals(width, 0, 50).map(Math.round));
      const [moments, neighbour] = [new Moments(width), new Moments(width + 3)];
      for (const row of rows) {
        add(neighbour, new Array(width + 3).fill(Number.NaN));
        add(moments, row);
      }
      const meanProduct = (i, j) => rows.reduce((sum, row) => sum + row[i] * row[j], 0) / count;
      expect(moments.count).toBe(count);
      expect(moments.means()).toEqual(rows[0].map((_, i) => rows[0].map((_, j) => meanProduct(i, j))));
    }),
  );
});

test.each([1, 7, 8, 9, 16, 19])('a row of %d features is written in place, and each entry is checked', (count) => {
  const features = Array.from({ length: count }, (_, index) => index + 2);
  const design = new Design(count + 1, {});
  const rows = new Float64Array(count + 4).fill(1);
  design.write({ features, label: -1 }, rows, 1);
  expect([...rows]).toEqual([1, ...features, 1, -1, 1]);
  for (let index = 0; index < count; index++) {
    expect(() => design.write({ features: features.with(index, Infinity), label: 0 }, rows, 1)).toThrow(/finite/);
  }
});
