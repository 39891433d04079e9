import { disparity, groupMeans, groupTotals } from 'performative';
import { expect, test } from 'vitest';

const people = [
  { group: 2, pay: 1 },
  { group: 0, pay: 10 },
  { group: 2, pay: 5 },
];

test('groups are summed and averaged in order, in one pass', () => {
  expect(groupTotals(people, 3)).toEqual([1, 0, 2]);
  expect(groupMeans(people.values(), 3, ({ pay }) => pay)).toEqual([10, Number.NaN, 3]);
});

test('disparity is the widest gap between groups that have members', () => {
  expect([[10, Number.NaN, 3], [4], [Number.NaN]].map(disparity)).toEqual([7, 0, 0]);
});

test('an agent outside every group is refused', () => {
  expect(() => groupTotals(people, 2)).toThrow(/from 0 to 1, but is 2/);
});

test.each([undefined, null, '3'])('a measure that gives %s is refused, and does not pass for no disparity', (value) => {
  expect(() => disparity(groupMeans([{ group: 0 }, { group: 1 }], 2, () => value))).toThrow(
    /A measure of a group gave/,
  );
});

test('one member without a number does not make its group look empty', () => {
  const people = [0.9, 0 / 0, 0.1].map((rate, id) => ({ rate, group: id >> 1 }));
  expect(() => groupMeans(people, 2, ({ rate }) => rate)).toThrow(/group 0 gave NaN/);
});
