import { isMissing, isNumber } from '../cells.ts';
import { commonest, filledWidth, isFilled, type Row } from './rows.ts';

/** The first row that is no title or note. At least one of `all` must be filled. */
export function firstBelowTitles(all: readonly Row[], delimiter?: string): Row {
  const filled = all.filter(isFilled);
  const usual = commonest(filled.map(filledWidth)) ?? 0;
  const isNames = (row: Row) => filledWidth(row) >= usual && !row.some(isNumber);
  // Split at its spaces, a title may be wider than the table.
  const even = filled.findIndex((row) => row.length === usual);
  const rows = delimiter === ' ' && even > 0 && isNames(filled[even]) ? filled.slice(even) : filled;
  const first = rows.findIndex((row) => filledWidth(row) > usual / 2);
  if (filledWidth(rows[first]) < usual) {
    const firstFull = rows.find((row) => filledWidth(row) >= usual);
    if (firstFull && isNames(firstFull)) return firstFull;
  }
  // A title as wide as the table is recognized by what follows it: a blank row, then names, then numbers.
  const [candidate, next, below] = rows.slice(first);
  const hasGap = all.indexOf(next) > all.indexOf(candidate) + 1;
  return hasGap && isNames(next) && !next.some((cell) => cell !== '' && isMissing(cell)) && below?.some(isNumber)
    ? next
    : candidate;
}
