import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { normalizeLabel } from '../../src/data/cells.ts';
import { checkTableSize, MAX_TABLE_BYTES } from '../../src/data/limits.ts';
import { parseTable } from '../../src/data/table.ts';
import { InputError } from '../../src/kernel/errors.ts';

const fixture = (name) => readFileSync(new URL(`../../fixtures/tables/${name}`, import.meta.url));
const parse = (text, encoding = 'utf8') => parseTable(Buffer.from(text, encoding), 'in.csv');
const numbersOf = (text) =>
  parse(text)
    .read({ numbers: ['x'] })
    .map((row) => row.numbers[0]);

describe('dialects', () => {
  test.each(['applicants.csv', 'applicants-semicolons.csv', 'applicants-utf16.txt'])('%s', (name) => {
    const table = parseTable(fixture(name), name);
    const rows = table.read({ numbers: ['debt ratio', 'income'], labels: ['region', 'default'], texts: ['name'] });
    expect(rows.map(({ numbers, labels, texts }) => [...texts, ...numbers, ...labels])).toEqual([
      ['Ames, Jo', 0.25, 52000, 'zürich', '0'],
      ['Bell', 0.125, 1250.5, 'north', '1'],
      ['Cole "CJ"', 1.375, 1234567, 'north', '0'],
      ['Dunn', -0.5, 980, 'genève', '1'],
    ]);
    expect([table.source, table.size, table.columns.length]).toEqual([name, 4, 5]);
    expect(table.digest).toBe(createHash('sha256').update(fixture(name)).digest('hex'));
  });

  test('any mix of spreadsheet habits gives back the rows that were written', () => {
    const habits = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE', 'en-IN'),
      newline: fc.constantFrom('\n', '\r\n', '\r'),
      encoding: fc.constantFrom(['', 'utf8'], ['\uFEFF', 'utf8'], ['\uFEFF', 'utf16le']),
      titles: fc.constantFrom([], [['Loans, 2024; final']], [['Loans'], [''], ['Exported', 'today']]),
      padding: fc.nat(2),
      declared: fc.boolean(),
      blankRows: fc.boolean(),
      quoteAll: fc.boolean(),
    });
    const record = fc.record({
      cents: fc.integer({ min: -1e9, max: 1e9 }),
      count: fc.nat(1e7),
      text: fc.string({ unit: fc.constantFrom(...'aé1 ,;|\t"\n') }),
    });
    fc.assert(
      fc.property(habits, fc.array(record, { minLength: 1 }), (habit, records) => {
        const { delimiter, locale, newline, encoding, titles, padding } = habit;
        const quote = (cell) =>
          habit.quoteAll || /["\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
        const body = records.flatMap(({ cents, count, text }) => [
          [
            (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }),
            count.toLocaleString(locale),
            text,
            'Y ',
          ],
          ...(habit.blankRows ? [['', '', '', '']] : []),
        ]);
        const lines = [...titles, ['Amount ', ' COUNT', 'text', 'kind'], ...body].map(
          (row) => row.map(quote).join(delimiter) + delimiter.repeat(padding),
        );
        const text = [...(habit.declared ? [`sep=${delimiter}`] : []), ...lines].join(newline);
        const table = parse(encoding[0] + text, encoding[1]);
        const rows = table.read({ numbers: ['amount', 'count'], labels: ['kind'], texts: ['text'] });
        expect(rows.map(({ numbers, labels, texts }) => [...numbers, ...labels, ...texts])).toEqual(
          records.map(({ cents, count, text }) => [cents / 100, count, 'y', text]),
        );
      }),
      { numRuns: 500 },
    );
  });

  test.each([
    ['one column of decimal commas', 'x\n1,5\n2,25', [1.5, 2.25]],
    ['one column under a title', 'Scores\n\nx\n1.5\n2', [1.5, 2]],
    ['one row, and semicolons in the title and a text', 'Loans; final\nx|note\n1|a;b', [1]],
    ['commas in the names', 'x;rate, %\n1,5;2,5\n3,5;4,5', [1.5, 3.5]],
    ['unnamed row numbers', ',x\n0,5\n1,6', [5, 6]],
    ['a repeated header', 'x,y\n1,2\nx,y\n3,4', [1, 3]],
    ['three decimals in plain CSV', 'x,y\n1.234,2', [1.234]],
    ['a mark settled by the column', 'x;y\n1.234;0.5\n2,5;1', [1234, 2.5]],
    ['a mark settled by another column', 'x;y\n1,234;0,5', [1.234]],
    ['displayed numbers', 'x;y\n$1,200.50;a\n12.5%;b\n(3);c\n1E-3;d\n.5;e\n4 €;f', [1200.5, 0.125, -3, 0.001, 0.5, 4]],
  ])('%s', (_, text, expected) => expect(numbersOf(text)).toEqual(expected));

  test('lines are counted through titles, blank rows and quoted line breaks, however long the file', () => {
    const rows = parse(`Title\n\nx,note\n${'1,"two\nlines"\n\n'.repeat(80_000)}`).read({ texts: ['note'] });
    expect(rows).toHaveLength(80_000);
    expect(rows.find((row, index) => row.line !== 4 + 3 * index || row.texts[0] !== 'two\nlines')).toBeUndefined();
  });
});

describe('refusals', () => {
  test.each([
    [' \n,,\n', /in.csv is empty/],
    ['x,y\n', /header but no rows/],
    ['1,2\n3,4', /line 1: the header is missing/],
    ['PK\x03\x04\x14\0', /not CSV text.*xlsx/],
    ['x,y\n1,2\n1,2,3\n4,5', /line 3: the header has 2 columns but this row has 3/],
    ['x,y\n1,2\n1\n4,5', /line 3: the header has 2 columns but this row has 1/],
    ['x,y\n1,2\n3,"open\n4,5', /line 3: a quoted cell is not closed/],
    ['name,x\na,1\nb,2\nTotal,3', /line 4: the last row looks like a total/],
    ['x,X \n1,2', /2 columns are called "x"/],
    ['xs,other\n1,2', /Unknown column "x". Did you mean "xs"/],
    ['x;y\n1.234;2', /line 2, column "x": "1.234" may be a fraction or 1234/],
    ['x,y\n"1,234",2', /may be a fraction or 1234.*without thousands separators/],
  ])('%j', (text, message) => {
    expect(() => numbersOf(text)).toThrow(InputError);
    expect(() => numbersOf(text)).toThrow(message);
  });

  test('an oversized file is refused by its size alone', () => {
    expect(() => checkTableSize(MAX_TABLE_BYTES, 'big.csv')).not.toThrow();
    expect(() => checkTableSize(MAX_TABLE_BYTES + 1, 'big.csv')).toThrow(/big.csv is 101 MB, over the limit of 100 MB/);
  });

  test('undecoded text is refused where it is used, even when dropping', () => {
    const table = parse('x,town,pay\n1,Mâcon,1\xa0200\n2,Mécon,3', 'latin1').as('data', 'drop');
    expect(table.read({ numbers: ['x'] })).toHaveLength(2);
    expect(() => table.read({ labels: ['town'] })).toThrow(/line 2, column "town".*CSV UTF-8/);
    expect(() => table.read({ numbers: ['pay'] })).toThrow(/line 2, column "pay".*CSV UTF-8/);
  });
});

describe('missing cells', () => {
  const table = parse('Age,job,note,age2\n30,clerk,,x\n,nurse,b,x\n50,?,c,x');

  test.each(['', ' ', '?', 'NA', '-', '0x10', 'Infinity', '1e999', '1.2.3', '12 kg', '$', '1$2'])(
    '%j is no number',
    (cell) =>
      expect(() => numbersOf(`x,y\n1,1\n${cell},1`)).toThrow(/in.csv, line 3, column "x".*--set data.missing=drop/),
  );

  test('the remedy names the parameter', () => {
    expect(() => table.as('people', 'refuse').read({ labels: ['job'] })).toThrow(/line 4.*"\?".*people.missing=drop/);
  });

  test('dropping looks only at the columns asked for', () => {
    const lines = (request) =>
      table
        .as('data', 'drop')
        .read(request)
        .map((row) => row.line);
    expect(lines({ numbers: ['age'], texts: ['note'] })).toEqual([2, 4]);
    expect(lines({ labels: ['job'] })).toEqual([2, 3]);
    expect(() => lines({ numbers: ['age2'] })).toThrow(/no rows are left/);
  });

  test('a bad cell does not hide a numeric column', () => {
    expect(parse('a,b,c,d\n1,x,,\n2,y,,\noops,3,4,').numericColumns()).toEqual(['a', 'c']);
  });
});

test('names keep the spelling of the header', () => {
  expect(parse('Credit  Limit ,y\n1,2').column(' credit limit')).toBe('Credit  Limit');
});

test('a run cannot change what the next one reads', () => {
  const table = parse('x,y\n1,2');
  table.read({ numbers: ['x'] })[0].numbers[0] = 9;
  expect(table.read({ numbers: ['x'] })[0].numbers).toEqual([1]);
});

test('labels that mean the same are equal, and no others', () => {
  const distinct = (...labels) => new Set(labels.map(normalizeLabel)).size;
  expect(distinct('1', '1.0', ' 1,00', '1.000000000000000000e+00')).toBe(1);
  expect(distinct('North', 'North.')).toBe(1);
  expect(distinct('A', 'A+', 'A-', '.', '..')).toBe(5);
  expect(distinct('Straße ', 'STRASSE')).toBe(1);
  expect(distinct('é', 'e\u0301')).toBe(1);
  expect(distinct('1', '10', '1,000', '9007199254740992', '9007199254740993')).toBe(5);
});

test('a minus after the digits, as accounting systems write it, makes a number negative', () => {
  const table = parseTable(new TextEncoder().encode('id;balance\n1;12,5-\n2;3-\n3;4\n'), 'ledger.csv');
  expect(table.read({ numbers: ['balance'] }).flatMap((row) => row.numbers)).toEqual([-12.5, -3, 4]);
});

describe('allowMissing', () => {
  const request = { numbers: ['x'], labels: ['kind'], allowMissing: true };
  const gaps = parse('x,kind\n1,a\n?,b\n3,NA\n');

  test('keeps rows with missing cells', () => {
    expect(gaps.read(request).map(({ numbers, labels }) => [...numbers, ...labels])).toEqual([
      [1, 'a'],
      [Number.NaN, 'b'],
      [3, ''],
    ]);
  });

  test('still drops them on request', () => {
    expect(gaps.as('data', 'drop').read(request)).toHaveLength(1);
  });

  test('still refuses a mistyped number', () => {
    expect(() => parse('x,kind\n1,a\n2o,b\n').read(request)).toThrow(/line 3, column "x": "2o" is not a number/);
  });
});
