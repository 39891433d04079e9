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

/** WCAG's relative luminance. */
const luminance = (colour) =>
  [0.2126, 0.7152, 0.0722].reduce((total, weight, at) => {
    const level = Number.parseInt(colour.slice(1 + 2 * at, 3 + 2 * at), 16) / 255;
    return total + weight * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  }, 0);

test.each(['#ffffff', '#1a2027'])('every colour has a contrast of 3:1 on a card of %s', (card) => {
  const isFaint = (colour) => Math.abs(Math.log((luminance(colour) + 0.05) / (luminance(card) + 0.05))) < Math.log(3);
  expect([...Object.values(MEANINGS), ...[0, 1, 2, 3, 4, 5].map(categoryColour)].filter(isFaint)).toEqual([]);
});
