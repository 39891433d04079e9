import { expect, test } from 'vitest';
import { networkFromTable } from '../../src/data/network.ts';
import { parseTable } from '../../src/data/table.ts';

const read = (text, options) => networkFromTable(parseTable(Buffer.from(text), 'links.csv'), options);
const listing = (network) =>
  Array.from({ length: network.size }, (_, id) => [network.name(id), network.neighbours(id), network.weights(id)]);
const links = 'Weight,Source,Target\n2,Ann,Bo\n3,Bo ,Ann\n0.5,Bo,Nan\n1,Nan,Nan';

test('undirected links run both ways, and repeats add up', () => {
  expect(listing(read(links))).toEqual([
    ['Ann', [1], [5]],
    ['Bo', [0, 2], [5, 0.5]],
    ['Nan', [1, 2], [0.5, 1]],
  ]);
});

test('directed links run from source to target', () => {
  expect(listing(read(links, { directed: true }))).toEqual([
    ['Ann', [1], [2]],
    ['Bo', [0, 2], [3, 0.5]],
    ['Nan', [2], [1]],
  ]);
});

test('without weights, a link weighs 1 however often it is listed', () => {
  expect(listing(read('from,to\n7,9\n9,7'))).toEqual([
    ['7', [1], [1]],
    ['9', [0], [1]],
  ]);
});

test('bad edge lists and unknown nodes are refused', () => {
  expect(() => read('Ann,Bo\nBo,Cy')).toThrow(/Unknown column "source"/);
  expect(() => read('source,target\nAnn,\nAnn,Bo')).toThrow(/line 2, column "target"/);
  expect(() => read(links).neighbours(3)).toThrow(/no node 3.*0 to 2/);
});

const names = (text) => listing(read(text)).map(([name]) => name);

test.each([
  ['aB3x', 'Ab3X', 'zz9'],
  ['2301.1', '2301.10', '2301.2'],
  ['007', '7', '7.'],
])('the ids %s, %s and %s are three nodes', (a, b, c) => {
  expect(names(`source,target\n${a},${b}\n${b},${c}\n${c},${a}`)).toEqual([a, b, c]);
});

test.each([
  ['SNAP', '# Undirected graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n5\t6\n6\t7\n'],
  ['KONECT', '% sym unweighted\n% 2 3 3\n5 6 \n6 7 \n'],
  ['a comment of two words', '# my graph\n5 6\n# the end\n6 7'],
  ['bare pairs', '5 6\n6 7'],
  ['other names', 'node_1,node_2\n5,6\n6,7'],
])('%s', (_, text) => {
  expect(listing(read(text))).toEqual(listing(read('source,target\n5,6\n6,7')));
});

test("KONECT's third column is a weight, and the two sides of a bipartite network are kept apart", () => {
  expect(listing(read('% bip posweighted\n1 1 5 1200\n1 2 3 1300'))).toEqual([
    ['1', [1, 2], [5, 3]],
    ['1', [0], [5]],
    ['2', [0], [3]],
  ]);
});

test('an unnamed third column, and ids that became decimals at one end, are refused', () => {
  expect(() => read('1 2 1082040961\n3 4 1082155839')).toThrow(/header is missing.*3 cells/);
  expect(() => read('source,target\n1,2.0\n2,1.0')).toThrow(/column "target" have a decimal point/);
});
