import { expect, test } from 'vitest';
import { categoryColour, MEANINGS, pensOf } from '../../src/charts/palette.ts';

const coloursOf = (layers) => pensOf(layers).map(({ colour }) => colour);

test('categories have colours of their own, and none that has a meaning', () => {
  const colours = coloursOf([...'abcdef'].map((label) => ({ label })));
  expect(new Set(colours).size).toBe(6);
  expect(colours.filter((colour) => Object.values(MEANINGS).includes(colour))).toEqual([]);
});

test('a category keeps its colour whatever else is drawn', () => {
  const layers = [{}, { label: 'what if', meaning: 'whatIf' }, { label: 'a' }, { label: 'b' }, { label: 'a' }];
  expect(coloursOf(layers)).toEqual([MEANINGS.actual, MEANINGS.whatIf, ...[0, 1, 0].map(categoryColour)]);
});
