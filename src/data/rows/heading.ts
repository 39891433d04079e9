import { foldName, isNumber } from '../cells.ts';
import { isEdgeHeader, judgeFirstRow, numericAmong } from './first-row.ts';
import { commonest, filledWidth, isFilled, type Row, type Rows } from './rows.ts';
import { firstBelowTitles } from './titles.ts';

/** Where a table's data starts, and what names its columns. */
export interface Heading {
  /** How many rows, blank ones included, lie above the data. */
  readonly start: number;
  /** The row that names the columns, whose own index is `start - 1`, or else the user's or a comment's names. */
  readonly names: 'row' | 'unclear row' | 'comment' | 'given' | 'none';
  readonly given?: Row;
  /** Each row starts with a name that has no place in the header, as R writes it. */
  readonly hasRowNames?: boolean;
  /** The number of columns, as far as the first rows show it. */
  readonly width: number;
}

/** `given` are the user's names for the columns. They replace a header, if there clearly is one. */
export function findHeading(rows: Rows, given?: Row): Heading {
  const { sample, columns, commented } = rows;
  if (columns) return { start: 0, names: 'given', given: given ?? columns, width: columns.length };
  if (!sample.some(isFilled)) return { start: 0, names: 'given', given: given ?? commented ?? [], width: 0 };
  const aboveRowNames = headerAboveRowNames(rows);
  const first = aboveRowNames ?? firstBelowTitles(sample, rows.delimiter);
  const index = sample.indexOf(first);
  const rest = sample.slice(index + 1).filter(isFilled);
  const verdict = aboveRowNames ? 'names' : judgeFirstRow(first, rest);
  const headed = { start: index + 1, hasRowNames: aboveRowNames !== undefined, width: filledWidth(first) };

  // A first row of data with empty cells is not to be lost as a title.
  const isAlike = (row: Row) => !isFilled(row) || (row.length === first.length && row.some(isNumber));
  const start = sample.slice(0, index).findLastIndex((row) => !isAlike(row)) + 1;
  const usual = commonest([first, ...rest].map((row) => row.length)) ?? 0;
  const width = Math.min(usual, Math.max(...[first, ...rest].map(filledWidth)));

  if (given) {
    const isRepeated = (name: string, column: number) => foldName(name) === foldName(first[column] ?? '');
    const isHeader = verdict === 'names' || (verdict === 'data' ? given.every(isRepeated) : given.some(isRepeated));
    return isHeader ? { ...headed, names: 'given', given } : { start, names: 'given', given, width };
  }
  if (verdict === 'names') return { ...headed, names: 'row' };
  if (commented && filledWidth(commented) === width && !commented.some(isNumber)) {
    const isHeader = verdict === 'data' || isEdgeHeader(commented) || /^[#%](\S| of )/.test(commented[0]);
    if (isHeader) return { start, names: 'comment', given: commented, width };
  }
  return verdict === 'data' ? { start, names: 'none', width } : { ...headed, names: 'unclear row' };
}

/** R's `write.table` leaves the header one cell short. So does a slip, so the first cells must look like R's. */
function headerAboveRowNames({ sample, delimiter, isQuoted }: Rows): Row | undefined {
  const [header, ...body] = sample.filter(isFilled);
  const isShort = body.length > 0 && body.every((row) => row.length === header.length + 1);
  if (!isShort || header.some(isNumber) || !body.some((row) => filledWidth(row) > header.length)) return undefined;
  const names = body.map(([name]) => name);
  if (new Set(names).size < names.length) return undefined;
  const areWhole = names.every((name) => /^\d+$/.test(name));
  if ([header, ...body].every((row) => isQuoted(sample.indexOf(row)))) {
    return areWhole || numericAmong([body[0]]).length > 0 ? header : undefined;
  }
  // Between commas, the extra cell may be the rest of a number such as 1,200.
  const counts = areWhole && names.every((name, at) => Number(name) === Number(names[0]) + at);
  const isPlausible = delimiter !== ',' && header.length > 1 && body.length > 1 && !/id$/i.test(header[0]);
  return counts && Number(names[0]) <= 1 && isPlausible ? header : undefined;
}
