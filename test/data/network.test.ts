import { expect, test } from 'vitest';
import { networkFromTable } from '../../src/data/network.ts';
import { parseTable } from '../../src/data/table.ts';

const read = (text, options) => networkFromTable(parseTable(Buffer.from(text), 'links.csv'), options);
const listing = (network) =>
  Array.from({ length: network.size }, (_, id) => [network.name(id), network.neighbours(id), network.weights(id)]);
const links = 'Weight,Source,Target\n2,Ann,Bo\n3,bo ,ANN\n0.5,Bo,Nan\n1,Nan,Nan';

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
  expect(listing(read('from,to\n7,9\n9.0,7'))).toEqual([
    ['7', [1], [1]],
    ['9', [0], [1]],
  ]);
});

test('bad edge lists and unknown nodes are refused', () => {
  expect(() => read('Ann,Bo\nBo,Cy')).toThrow(/Unknown column "source"/);
  expect(() => read('source,target\nAnn,\nAnn,Bo')).toThrow(/line 2, column "target"/);
  expect(() => read(links).neighbours(3)).toThrow(/no node 3.*0 to 2/);
});
