import { run } from 'performative';
import { ratings } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable, referenceCases } from './shared.ts';

test('MovieTweetings loads as it is published', () => {
  const table = realTable('ratings-movies.dat');
  expect(() => table.columns).toThrow(/the header is missing/);
  const rows = table.withHeader(['viewer', 'film', 'rating', 'time']).read({ texts: ['film'], numbers: ['rating'] });
  expect(rows).toHaveLength(100_000);
  expect(rows.filter(({ texts, numbers }) => texts[0].length !== 7 || numbers[0] > 10)).toEqual([]);
});

test.each(referenceCases('ratings'))(
  'with no factors and a ridge of $ridge, it matches SciPy',
  ({ ridge, testRmse }) => {
    const table = { data: realTable('ratings-movies.dat'), 'data.header': ['viewer', 'film', 'rating', 'time'] };
    const result = run(ratings, { params: { ...table, factors: 0, ridge }, until: 0 });
    expect(Math.abs(result.at(0, 'testRmse') - testRmse)).toBeLessThan(1e-3);
  },
);
