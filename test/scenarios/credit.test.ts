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

test('a saved index is not scored, and the result says which columns were', () => {
  const data = table({ 'Unnamed: 0': (row) => (row * 7) % 60, town: (row) => `t${row % 4}` });
  expect(models({ data })).toEqual(models({ data: table() }));
  expect(run(credit, { params: { data }, until: 0 }).columns).toEqual({
    data: {
      used: ['sex', 'region', 'income', 'age', 'paid'],
      left: { 'Unnamed: 0': 'row numbers', town: 'not numbers', default: 'the label' },
    },
  });
  expect(run(credit, { params: { data, features: ['age'] }, until: 0 }).columns).toBeUndefined();
});

const withStatus = (status) => ({ data: table({ status }), label: 'status', features: ['age', 'paid'] });
const asDefault = () => models(withStatus(COLUMNS.default));

test('True and False are the labels 1 and 0', () => {
  expect(models(withStatus((row) => (COLUMNS.default(row) ? 'True' : 'False')))).toEqual(asDefault());
});

test.each(['<NA>', 'None', '.'])('the label %s is missing', (gap) => {
  const params = withStatus((row) => (row === 3 ? gap : COLUMNS.default(row)));
  expect(() => models(params)).toThrow(/line 5, column "status".*marks a missing value/);
  const result = run(credit, { params: { ...params, 'data.missing': 'drop' }, until: 0, outcomes: true });
  expect(result.agents('applicants')).toHaveLength(59);
});

test('a third class is refused until it is listed', () => {
  const params = withStatus((row) => (row === 3 ? 'late' : COLUMNS.default(row)));
  expect(() => models(params)).toThrow(/line 5, column "status": "late" is a third class.*--set negative=/);
  expect(models({ ...params, negative: ['0', 'Late'] })).toEqual(asDefault());
});

test('unscaled features give the same fit, in their own units', () => {
  const fit = (standardize) =>
    run(credit, { params: { data: table(), ridge: 0, strength: 0, standardize }, until: 0, outcomes: true }).agents(
      'applicants',
    );
  const [scaled, raw] = [fit(true), fit(false)];
  expect(raw[1].original).toEqual([2, 1, 1_037, 27, 11]);
  for (const [id, { score }] of raw.entries()) expect(score).toBeCloseTo(scaled[id].score, 5);
});

test('names for the columns are a setting, so that results and threads keep them', () => {
  const data = parseTable(Buffer.from('35,1\n45,0\n24,0\n50,1'), 'bare.data');
  const header = ['age', 'default'];
  expect(run(credit, { params: { data, 'data.header': header }, until: 0 }).params['data.header']).toEqual(header);
  expect(() => models({ data: data.withHeader(header) })).toThrow(/set 'data.header'/);
});
