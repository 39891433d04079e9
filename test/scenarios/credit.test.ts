import { parseTable, run } from 'performative';
import { credit } from 'performative/scenarios';
import { expect, test } from 'vitest';

const COLUMNS = {
  sex: (row) => 1 + (row % 2),
  region: (row) => row % 3,
  income: (row) => 1_000 + ((row * 37) % 101),
  age: (row) => 20 + ((row * 7) % 31),
  paid: (row) => (row * 11) % 17,
  default: (row) => Number(row % 5 === 0 || row > 50),
};

function table(extra = {}) {
  const columns = { ...extra, ...COLUMNS };
  const rows = Array.from({ length: 60 }, (_, row) => Object.values(columns).map((cell) => cell(row)));
  return parseTable(new TextEncoder().encode([Object.keys(columns), ...rows].join('\n')), 'applicants.csv');
}

const models = (params) => run(credit, { params, until: 2 }).series.model.values;

test.each([
  ['ID', (row) => 500 + 3 * row],
  ['customer_id', (row) => 500 + 3 * row],
  ['loanId', (row) => 500 + 3 * row],
  ['row', (row) => row + 1],
  ['', (row) => row],
])('the identifier "%s" is not scored by default', (name, cell) => {
  expect(models({ data: table({ [name]: cell }) })).toEqual(models({ data: table() }));
});

test('an identifier is scored on request', () => {
  expect(models({ data: table({ ID: (row) => row }), features: ['ID', 'age'] })[0]).toHaveLength(3);
});

test('by default applicants move amounts, not coded categories', () => {
  const data = table();
  expect(models({ data })).toEqual(models({ data, strategic: ['income', 'age', 'paid'] }));
  expect(models({ data })).not.toEqual(models({ data, strategic: ['sex', 'region', 'income'] }));
});

test("a network's first model is the fit before gaming, and gaming lowers the scores that it gives", () => {
  const under = (strength) =>
    run(credit, { params: { applicants: 80, hidden: 2, strength }, until: 0, outcomes: true });
  const total = (result) => result.agents('applicants').reduce((sum, { score }) => sum + score, 0);
  const [honest, gamed] = [under(0), under(0.5)];
  expect(gamed.series.model.values[0]).toEqual(honest.series.model.values[0]);
  expect(total(gamed)).toBeLessThan(total(honest));
});
