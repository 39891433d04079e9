import { expect, test } from 'vitest';
import { realTable } from './shared.ts';

test('MovieTweetings loads as it is published', () => {
  const table = realTable('ratings-movies.dat');
  expect(() => table.columns).toThrow(/the header is missing/);
  const rows = table.withHeader(['viewer', 'film', 'rating', 'time']).read({ texts: ['film'], numbers: ['rating'] });
  expect(rows).toHaveLength(100_000);
  expect(rows.filter(({ texts, numbers }) => texts[0].length !== 7 || numbers[0] > 10)).toEqual([]);
});
