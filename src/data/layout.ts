import Papa from 'papaparse';
import { isNumber } from './cells.ts';

interface Layout {
  readonly delimiter: string;
  /** How many rows, blank ones included, lie above the header. */
  readonly headerIndex: number;
}

// On a tie the earlier one wins: commas also occur in numbers and in prose.
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 1_000_000;

/** The number of cells up to the last one that is filled. */
export const extent = (row: readonly string[]): number => row.findLastIndex((cell) => cell.trim() !== '') + 1;

/** Finds the separator and the header. Papa's own guess is misled by titles and decimal commas. */
export function findLayout(text: string): Layout {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const declared = /^"?sep=(.)/i.exec(sample)?.[1];
  const candidates = (declared ? [declared] : DELIMITERS).map((delimiter) =>
    tryDelimiter(sample, delimiter, declared ? 1 : 0),
  );
  return candidates.reduce((best, candidate) => (candidate.fit > best.fit ? candidate : best));
}

/** `fit` counts the rows that the delimiter splits into the usual number of cells, if that is more than one. */
function tryDelimiter(sample: string, delimiter: string, skipped: number): Layout & { fit: number } {
  const { data } = Papa.parse<string[]>(sample, { delimiter, newline: '\n', preview: SAMPLE_ROWS });
  const rows = data.slice(skipped).filter((row) => extent(row) > 0);
  if (rows.length === 0) return { delimiter, headerIndex: skipped, fit: data.some((row) => row.length > 1) ? 1 : 0 };
  const header = findHeader(rows);
  const width = commonest(rows.map((row) => row.length));
  // One column of decimal commas would otherwise pass for a title above two columns.
  const splitsNumbers = delimiter === ',' && header !== rows[0] && rows.slice(1).every((row) => isNumber(row.join()));
  const fitting = rows.filter((row) => row.length > 1 && (row.length === width || row.length === header.length));
  const fit = splitsNumbers || header.length === 1 ? 0 : fitting.length;
  return { delimiter, headerIndex: data.indexOf(header), fit };
}

/** Titles and notes are narrow: they fill at most half the usual width, or less than a row of names just below. */
function findHeader(rows: readonly string[][]): string[] {
  const usual = commonest(rows.map(extent));
  const first = rows.findIndex((row) => extent(row) > usual / 2);
  const names = rows.findIndex((row) => extent(row) >= usual);
  return rows[names > first && !rows[names].some(isNumber) ? names : first];
}

/** Of equally common values, the last. */
function commonest(values: readonly number[]): number {
  const count = (value: number) => values.filter((other) => other === value).length;
  return values.reduce((best, value) => (count(value) >= count(best) ? value : best));
}
