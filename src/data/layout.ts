import Papa from 'papaparse';
import { isMissing, isNumber } from './cells.ts';

interface Layout {
  readonly delimiter: string;
  /** How many rows, blank ones included, lie above the header. */
  readonly headerIndex: number;
}

// On a tie the earlier one wins: commas also occur in numbers and in prose.
const DELIMITERS = ['\t', ';', '|', ','];
const QUOTED_CELL = /(?<=^|[\n\t;|,])"[^"]*(?:""[^"]*)*"/g;
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 250_000;

/** The number of cells up to the last one that is filled. */
export const filledWidth = (row: readonly string[]): number => row.findLastIndex((cell) => cell.trim() !== '') + 1;

/** Finds the separator and the header. Papa's own guess is misled by titles and decimal commas. */
export function findLayout(text: string): Layout {
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  // Under a wrong delimiter quotes go unrecognised, and what they enclose would count as cells and rows.
  const sample = text
    .slice(0, SAMPLE_CHARACTERS)
    .replace(QUOTED_CELL, (cell) => cell.replace(/\s/g, ' ').replace(/[;|,]/g, '.'));
  const candidates = (declared ? [declared] : DELIMITERS).map((delimiter) =>
    tryDelimiter(sample, delimiter, declared ? 1 : 0),
  );
  return candidates.reduce((best, candidate) => (candidate.fit > best.fit ? candidate : best));
}

/** `fit` counts the rows that the delimiter splits into the usual number of cells, if that is more than one. */
function tryDelimiter(sample: string, delimiter: string, skipped: number): Layout & { fit: number } {
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
  const rows = data.slice(skipped).filter((row) => filledWidth(row) > 0);
  if (rows.length === 0) return { delimiter, headerIndex: skipped, fit: data.some((row) => row.length > 1) ? 1 : 0 };
  const header = findHeader(rows, data);
  const width = commonest(rows.map((row) => row.length));
  // One column of decimal commas would otherwise pass for a title above two columns.
  const splitsNumbers = delimiter === ',' && header !== rows[0] && rows.slice(1).every((row) => isNumber(row.join()));
  const fitting = rows.filter((row) => row.length > 1 && (row.length === width || row.length === header.length));
  // In a tiny file, a title and a line of prose can fit as well as the table does, so unsplit rows break the tie.
  const unsplitShare = rows.slice(rows.indexOf(header)).filter((row) => row.length === 1).length / rows.length;
  const fit = splitsNumbers || header.length === 1 ? 0 : fitting.length - unsplitShare;
  return { delimiter, headerIndex: data.indexOf(header), fit };
}

/** The first row that is no title or note. `rows` are the filled ones among `all`. */
function findHeader(rows: readonly string[][], all: readonly string[][]): string[] {
  const usual = commonest(rows.map(filledWidth));
  const first = rows.findIndex((row) => filledWidth(row) > usual / 2);
  const isNames = (row: string[]) => filledWidth(row) >= usual && !row.some(isNumber);
  if (filledWidth(rows[first]) < usual) {
    const firstFull = rows.find((row) => filledWidth(row) >= usual);
    if (firstFull && isNames(firstFull)) return firstFull;
  }
  // A title as wide as the table is recognised by what follows it: a blank row, then names, then numbers.
  const [candidate, next, below] = rows.slice(first);
  const hasGap = all.indexOf(next) > all.indexOf(candidate) + 1;
  return hasGap && isNames(next) && !next.some((cell) => cell !== '' && isMissing(cell)) && below?.some(isNumber)
    ? next
    : candidate;
}

/** Of equally common values, the last. */
function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return values.findLast((value) => counts.get(value) === most) ?? 0;
}
