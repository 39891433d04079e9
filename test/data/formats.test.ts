import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { unpack } from '../../src/data/formats/unpack.ts';
import { MAX_TABLE_BYTES, MAX_TABLE_ROWS } from '../../src/data/limits.ts';
import { parseTable, tableOf } from '../../src/data/table.ts';

const fixture = (name) => readFileSync(new URL(`../../fixtures/tables/${name}`, import.meta.url));
const open = async (bytes) => tableOf(bytes, 'in', await unpack(bytes, 'in'));
const CSV = `name,rate,income,owner,since
"Ames, Jo",1.375,52000,True,2020-01-02
Bell,0.5,1250,False,2021-03-04
Zoë,,980,True,2022-05-06`;
const contentsOf = (table) =>
  table
    .read({ numbers: table.numericColumns(), texts: ['name', 'since'], allowMissing: true })
    .map(({ numbers, texts }) => [...numbers, ...texts]);
const expected = [
  [1.375, 52000, 1, 'Ames, Jo', '2020-01-02'],
  [0.5, 1250, 0, 'Bell', '2021-03-04'],
  [Number.NaN, 980, 1, 'Zoë', '2022-05-06'],
];
const files = [
  ['gzip', gzipSync(CSV)],
  ...['loans.xlsx', 'loans-snappy.parquet', 'loans-zstd.parquet', 'loans-gzip.parquet'].map((name) => [
    name,
    fixture(name),
  ]),
];

test.each(files)('%s holds what the CSV does', async (_, bytes) => {
  expect(contentsOf(await open(bytes))).toEqual(expected);
});

test.each(files)('%s is refused if cut short, and by parseTable', async (_, bytes) => {
  await expect(open(bytes.subarray(0, -30))).rejects.toThrow(/in cannot be read as/);
  expect(() => parseTable(bytes, 'in')).toThrow(/await readTable/);
});

test('of several sheets, one must be chosen', async () => {
  const table = await open(fixture('loans-sheets.xlsx'));
  expect(() => table.columns).toThrow(/several sheets: Notes, Loans.*--set data.sheet=/);
  expect(() => table.withSheet('Loan').columns).toThrow(/Did you mean "Loans"/);
  expect(contentsOf(table.withSheet('Loans'))).toEqual(expected);
  expect(() => table.withSheet('Loans').read({ numbers: ['rate'] })).toThrow(/line 6, column "rate"/);
});

test('the limits hold after unpacking', async () => {
  const huge = Buffer.alloc(MAX_TABLE_BYTES + 1, 'a');
  const parquet = (data, type) => new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'x', data, type }] }));
  const tooLarge = /once unpacked, is over the limit of 100 MB/;
  await expect(open(gzipSync(huge, { level: 1 }))).rejects.toThrow(tooLarge);
  const parts = { ...unzipSync(fixture('loans.xlsx')), 'xl/worksheets/sheet1.xml': huge };
  await expect(open(zipSync(parts, { level: 1 }))).rejects.toThrow(tooLarge);
  await expect(open(parquet(Array(10_001).fill('a'.repeat(10_000)), 'STRING'))).rejects.toThrow(tooLarge);
  await expect(open(parquet(Array(MAX_TABLE_ROWS + 1).fill(true), 'BOOLEAN'))).rejects.toThrow(/2,000,000 rows/);
});

test('another zip archive is refused as one', async () => {
  await expect(open(zipSync({ 'a.csv': Buffer.from(CSV) }))).rejects.toThrow(/zip archive/);
});
