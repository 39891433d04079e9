import { describe, expect, test } from 'vitest';
import { parseTable } from '../../src/data/table.ts';

const parse = (text) => parseTable(Buffer.from(text), 'in.txt');
const numbersOf = (table) => table.read({ numbers: table.columns }).map((row) => row.numbers);
const textsOf = (table) => table.read({ texts: table.columns }).map((row) => row.texts);
const CLEAN = [
  [35, 3900, 1],
  [45, 620, 0],
  [24, 300, 1],
];

test.each([
  ['spaces', 'age amount owner\n35 3900 1\n45 620 0\n24 300 1\n'],
  ['aligned columns', '  age  amount owner \n   35    3900     1\n   45 \t  620     0 \n   24     300     1'],
  ['a long title over spaces', 'Loans made in the north\nage amount owner\n35 3900 1\n45 620 0\n24 300 1'],
  ['double colons', 'age::amount::owner\n35::3900::1\n45::620::0\n24::300::1'],
  ['comments', '# one, two, three\n% "open\nage,amount,owner\n35,3900,1\n# 1,2,3\n45,620,0\n#x\n24,300,1\n# end'],
  ['300 comments', `${'# licence\n'.repeat(300)}age,amount,owner\n35,3900,1\n45,620,0\n24,300,1`],
  ["NumPy's header", '# age amount owner\n3.5e+01 3.9e+03 1.0e+00\n45 620 0\n24 300 1'],
  ['True and False', 'age,amount,owner\n35,3900,True\n45,620,FALSE\n24,300,true'],
  ["R's row names", '"age" "amount" "owner"\n"7" 35 3900 1\n"2" 45 620 0\n"9" 24 300 1'],
  ["R's named rows", '"age","amount","owner"\n"Ann Lee",35,3900,1\n"Bo",45,620,0\n"Cy",24,300,1'],
  ['a printed frame', '   age  amount  owner\n0   35    3900      1\n1   45     620      0\n2   24     300      1'],
  ['equal twins', 'age,amount,age,owner\n35,3900,35,1\n45,620,45,0\n24,300,24,1'],
  ['units', 'age,amount,owner\n35 years,"EUR 3,900.00",1\n45 years,EUR620,0\n24 years,300 EUR,1'],
  ['Markdown', '| age | amount | owner |\n|---|:-:|--:|\n| 35 | 3900 | 1 |\n| 45 | 620 | 0 |\n| 24 | 300 | 1 |'],
  ['psql', ' age | amount | owner\n-----+----+---\n 35 | 3900 | 1\n 45 | 620 | 0\n 24 | 300 | 1\n(3 rows)\n'],
])('%s', (_, text) => {
  const table = parse(text);
  expect(table.numericColumns()).toEqual(['age', 'amount', 'owner']);
  expect(numbersOf(table)).toEqual(CLEAN);
});

test.each([
  ['hashtags', '#tag,n\n#a,1\n#b,2\nc,3', ['#tag', 'n'], 3],
  ['a # in a name', '# of loans,n\n5,1\n3,2', ['# of loans', 'n'], 2],
  ['a % in a name', '% repaid,n\n5,1\n3,2', ['% repaid', 'n'], 2],
  ['a spreadsheet error', 'x,y\n1,1\n#NV,2\n3,3\n4,4', ['x', 'y'], 4],
  ['a column of names', 'full name\nAnn Lee\nBo Ek\nCy Wu', ['full name'], 3],
  ['sentences with numbers', 'text\nI have 2 dogs\nHe has 3 cats', ['text'], 2],
  ['a name of two words', 'Net pay\n1 200\n2 300\n900', ['Net pay'], 3],
  ['a name with a year', 'Pay 2020\n100\n200', ['Pay 2020'], 2],
  ['numbered questions', 'id,1,2,3\na,5,6,7\nb,1,1,1', ['id', '1', '2', '3'], 2],
  ['a column called #', '# ,name\n1,a\n2,b', ['#', 'name'], 2],
  ['a code fence', '```csv\nx,y\n1,2\n3,4\n```\n', ['x', 'y'], 2],
  ['spaced thousands', 'pay\n1 200\n2 300', ['pay'], 2],
  ['colons in a cell', 'name\nstd::map\nstd::set', ['name'], 2],
  ['years as names', 'land,2019,2020\nPeru,5,6\nChad,7,8', ['land', '2019', '2020'], 2],
  ['names counted by pandas', ',0,1\n0,5,6\n1,7,8', ['0', '1'], 2],
  ['names in brackets', '[a],[b]\n1,2', ['[a]', '[b]'], 1],
])('%s: nothing is lost or split', (_, text, columns, size) => {
  expect([parse(text).columns, parse(text).size]).toEqual([columns, size]);
});

test('lines are counted through comments', () => {
  expect(() => numbersOf(parse('# a\n\n# b\nx  y\n1  2\n# c\n3  ?\n5 6'))).toThrow(/line 7, column "y"/);
});

describe('without a header', () => {
  test.each([
    ['35, 3900, own\n45, 620, rent\n24, 300, own', 3],
    ['1::0104257::8\n2::1259521::7\n2::0104257::9', 3],
    ['35,,,\n45,620,1,0\n24,300,0,1', 4],
    ['?,own\n45,rent\n24,own\n31,own\n33,rent', 2],
    ['ham\tHi there\nspam\tWin\nham\tOk\nham\tLater\nspam\tFree', 2],
    ['18.0   8   307.0\t"ford torino"\n15.0   6   350.5\t"amc rebel"', 4],
  ])('%j is refused until its columns are named, and then loses no row', (text, width) => {
    const table = parse(text);
    expect(() => table.columns).toThrow(/line 1: the header is missing.*--set data.header=/);
    const names = [...'abcd'].slice(0, width);
    expect([table.withHeader(names).columns, table.withHeader(names).size]).toEqual([names, text.split('\n').length]);
  });

  test('the number of names is checked', () => {
    expect(() => parse('1,2,3\n4,5,6').withHeader(['a', 'b']).size).toThrow(/2 names were given, but this row has 3/);
  });

  test('names replace a header, and confirm one that looks like data', () => {
    expect(textsOf(parse('x,y\n1,2').withHeader(['a', 'b']))).toEqual([['1', '2']]);
    expect(textsOf(parse('10,5\n1,2').withHeader(['10', '5']))).toEqual([['1', '2']]);
  });

  test('where the cells cannot tell, an unknown column suggests it', () => {
    expect(() => parse('Ann,Bo\nCy,Di').column('name')).toThrow(/If the header is missing.*data.header=/);
  });
});

test.each([
  ['x,y\nEUR 5,1\nEUR 6,1\nUSD 7,1', /line 4, column "x": "USD 7" is not a number in the column's unit, EUR/],
  ['x,y\n12 kg,1\n4,3\n3 lb,2\n5,4', /line 2, column "x": "12 kg" is not a number/],
  ['x,y\n5k,1\n6k,1', /line 2, column "x": "5k" is not a number/],
  ['x,y\n1,200,3\n2,400,5', /the header has 2 columns but this row has 3/],
  ['x,x\n1,2', /2 columns are called "x", and their cells differ/],
  ['[\n  {\n    "x": 1\n  }\n]', /is JSON/],
  ['{"x":1,"y":2}\n{"x":3,"y":4}', /is JSON/],
  ['[\n 1,\n 2\n]', /is JSON/],
  ['<!DOCTYPE html>\n<p>1', /web page/],
  ['% about\n@RELATION loans\n@data\n1,2', /ARFF/],
])('%j is refused', (text, message) => {
  expect(() => parse(text).read({ numbers: parse(text).numericColumns() })).toThrow(message);
});

test('codes and mixed answers are not numbers', () => {
  expect(
    parse('a,b,c,d\nA11,3rd,Region 5,True\nA12,4th,Region 6,Unknown\nA11,4th,Region 5,False').numericColumns(),
  ).toEqual([]);
});

test('dates are not quantities', () => {
  expect(parse('day,x\n1 May,2\n2 May,3').numericColumns()).toEqual(['x']);
});

test('None and a dot are missing among numbers, and categories among words', () => {
  const rows = parse('x,y\n1,a\nNone,None\n.,b\n<NA>,<NA>').read({ labels: ['x', 'y'], allowMissing: true });
  expect(rows.map(({ labels }) => labels.join())).toEqual(['1,a', ',none', ',b', ',']);
});

test('saved indices and renamed twins are spare, and measures with such names are not', () => {
  const table = parse('Unnamed: 0,index,n,age,age.1,idx\n9,4,1,30,30,1.5\n2,0,2,20,20,1.2\n5,7,3,25,25,1.1');
  expect(Object.fromEntries(table.spareColumns())).toEqual({
    'Unnamed: 0': 'row numbers',
    index: 'row numbers',
    n: 'row numbers',
    'age.1': 'a copy of age',
  });
});
