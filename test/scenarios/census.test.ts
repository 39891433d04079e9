import { parseTable, run } from 'performative';
import { census } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { readRecords } from '../../scenarios/retraining/census/records.ts';

const tableOf = (...lines) => parseTable(Buffer.from(lines.join('\n')), 'people.csv');

test('numbers are standardized, categories and gaps become indicators, and names are ignored', () => {
  const table = tableOf('name,age,job', 'a,20,farm', 'b,40,Farm', 'c,?,', 'd,,NA');
  expect(readRecords(table, [])).toEqual([
    [-1, -0.5, -0.5],
    [1, -0.5, -0.5],
    [0, 0.5, 0.5],
    [0, 0.5, 0.5],
  ]);
  expect(readRecords(table, ['JOB'])).toEqual([[-0.5], [-0.5], [0.5], [0.5]]);
});

test('the order of the columns does not matter', () => {
  const inOrder = readRecords(tableOf('Age,hours', '20,5', '40,1'), []);
  expect(readRecords(tableOf('hours,age', '5,20', '1,40'), [])).toEqual(inOrder);
});

test('a table that gives no features, or too many, is refused', () => {
  expect(() => readRecords(tableOf('name,age', 'a,20', 'b,20'), [])).toThrow(/no number varies/);
  const row = (cell) => Array.from({ length: 301 }, (_, column) => cell(column)).join();
  const wide = tableOf(...[(column) => `c${column}`, () => 1, () => 2].map(row));
  expect(() => readRecords(wide, [])).toThrow(/over 300 features/);
});

test('a learner that experiments begins its trials after the fixed rounds', () => {
  const result = run(census, { params: { people: 500, learner: 'two-stage', noise: 0, fixedRounds: 3 }, until: 6 });
  const weights = result.trace('model');
  // Three fixed rounds, and then two in which it samples the start.
  expect(new Set(weights.slice(0, 5)).size).toBe(1);
  expect(new Set(weights).size).toBe(3);
});

test('a saved index is no feature, and True and False are numbers', () => {
  const saved = tableOf('Unnamed: 0,age,owner', '7,20,True', '3,40,False', '5,35,True');
  expect(readRecords(saved, [])).toEqual(readRecords(tableOf('age,owner', '20,1', '40,0', '35,1'), []));
});
