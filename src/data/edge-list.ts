import { InputError } from '../kernel/errors.ts';
import { foldName } from './cells.ts';
import { EDGE_ENDS, isEdgeHeader } from './rows/first-row.ts';
import { Table, type TableRow } from './table.ts';

/** KONECT's first line. In a bipartite network (`bip`) each side numbers its nodes from 1. */
const KONECT = /^%\s*(sym|asym|bip)\b/;
const KONECT_COLUMNS = ['source', 'target', 'weight', 'time'];

/** Ids are kept as written: aB3x and Ab3X, or 2301.1 and 2301.10, are different nodes. */
const idOf = (cell: string) =>
  cell
    .trim()
    .replace(/^"(.*)"$/, '$1')
    .normalize();

/** Each row's `texts` are the ids of its ends, and its `numbers` hold the weight, if there is one. */
export function readEdgeList(given: Table): { rows: TableRow[]; isWeighted: boolean; isBipartite: boolean } {
  const { heading, rows: file } = Table.partsOf(given).sheet();
  const konect = KONECT.exec(file.comments[0] ?? '')?.[1];
  const isUnnamed = heading.names === 'none' || (heading.names === 'comment' && !isEdgeHeader(heading.given ?? []));
  // Outside KONECT a third column may be a weight, a time or a sign, so the user must name it.
  const isKnown = heading.width === 2 || (konect !== undefined && heading.width > 2);
  const table = isUnnamed && isKnown ? given.withHeader(KONECT_COLUMNS.slice(0, heading.width)) : given;

  const has = (name: string) => table.columns.some((column) => foldName(column) === name);
  const ends = EDGE_ENDS.find((pair) => pair.every(has)) ?? EDGE_ENDS.find(([from]) => has(from)) ?? EDGE_ENDS[0];
  const isWeighted = has('weight');
  // As labels, the ends are only checked for gaps.
  const rows = table.read({ labels: ends, texts: ends, numbers: isWeighted ? ['weight'] : [] });
  for (const row of rows) row.texts = row.texts.map(idOf);

  const allMatch = (end: number, form: RegExp) => rows.every(({ texts }) => form.test(texts[end]));
  const floating = [0, 1].find((end) => allMatch(end, /^\d+\.0$/) && allMatch(1 - end, /^\d+$/));
  if (floating !== undefined) {
    throw new InputError(
      `${table.source}, line ${rows[0].line}: the ids in column "${ends[floating]}" have a decimal point, as in ${rows[0].texts[floating]}, and the others have none, so no two would match. Save both columns as whole numbers.`,
    );
  }
  return { rows, isWeighted, isBipartite: konect === 'bip' };
}
