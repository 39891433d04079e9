import Papa from 'papaparse';
import { isNumber } from '../cells.ts';
import { isEdgeHeader, numericAmong } from './first-row.ts';
import { commonest, isFilled, type Row, SAMPLE_ROWS } from './rows.ts';
import { firstBelowTitles } from './titles.ts';

// On a tie the earlier one wins: commas also occur in numbers and in prose, and spaces anywhere.
const DELIMITERS = ['\t', '::', ';', '|', ',', ' '];
const QUOTED_CELL = /(?<=^|[\n\t;|, ]|::)"[^"]*(?:""[^"]*)*"(?=$|[\s;|,:])/g;
const SAMPLE_CHARACTERS = 250_000;

/** The start of the text. Under a wrong delimiter quotes go unrecognized, so what they enclose is made harmless. */
export const sampleOf = (text: string): string =>
  text.slice(0, SAMPLE_CHARACTERS).replace(QUOTED_CELL, (cell, at: number) =>
    // After a space a quote may be mere punctuation, which does not reach over a line break.
    text[at - 1] === ' ' && cell.includes('\n') ? cell : cell.replace(/\s/g, '\xa0').replace(/[;|,:]/g, '.'),
  );

/** The first rows of a sample. */
export function split(sample: string, delimiter: string): Row[] {
  const text = delimiter === ' ' ? sample.replace(/[ \t]+/g, ' ').replace(/^ | $/gm, '') : sample;
  return Papa.parse<string[]>(text, { delimiter, newline: '\n', preview: SAMPLE_ROWS }).data;
}

/** Papa's own guess is misled by titles and decimal commas. `width` is the number of columns, if that is known. */
export function findDelimiter(sample: string, width?: number): string {
  const candidates = DELIMITERS.map((delimiter) => ({ delimiter, fit: fitOf(sample, delimiter, width) }));
  return candidates.reduce((best, candidate) => (candidate.fit > best.fit ? candidate : best)).delimiter;
}

/** Counts the rows that the delimiter splits into the usual number of cells, if that is more than one. */
function fitOf(sample: string, delimiter: string, wanted?: number): number {
  const all = split(sample, delimiter);
  const rows = all.filter(isFilled);
  if (rows.length === 0) return all.some((row) => row.length > 1) ? 1 : 0;
  const header = firstBelowTitles(all, delimiter);
  const width = commonest(rows.map((row) => row.length));
  const fitting = rows.filter((row) => row.length > 1 && (row.length === width || row.length === header.length));
  if (width === wanted && fitting.length > rows.length / 2) return SAMPLE_ROWS + fitting.length;
  // One column of decimal commas or spaced thousands would otherwise pass for a title above two columns.
  const splitsNumbers =
    ', '.includes(delimiter) &&
    header !== rows[0] &&
    !rows[0][0].includes(',') &&
    rows.slice(1).every((row) => isNumber(row.join(delimiter)));
  const table = rows.slice(rows.indexOf(header));
  if (splitsNumbers || header.length === 1 || (delimiter === ' ' && !isSpacedTable(table))) return 0;
  // Over sentences or addresses that hold a number, a short first line is the header. R's is just one cell short.
  const isRs = rows[0].length === header.length - 1 && (rows[0].length > 1 || sample.startsWith('"'));
  if (delimiter === ' ' && header !== rows[0] && header.some(isNumber) && !isRs) return 0;
  // In one column of names such as std::map, the header has no colons.
  if (delimiter === '::' && header !== rows[0] && numericAmong(table).length === 0) return 0;
  // Numbers aligned with spaces may have a tab before a last column of text.
  if (delimiter === '\t' && table.every((row) => /^ *[-\d.?]+( +[-\d.?]+)* {2,}[-\d.?]+ *$/.test(row[0]))) return 0;
  // In a tiny file, a title and a line of prose can fit as well as the table does, so unsplit rows break the tie.
  return fitting.length - table.filter((row) => row.length === 1).length / rows.length;
}

/** As opposed to a column of names or sentences, or a table with another delimiter. */
function isSpacedTable(rows: readonly Row[]): boolean {
  const width = commonest(rows.map((row) => row.length)) ?? 0;
  const even = rows.filter((row) => row.length === width);
  const body = rows.slice(1);
  if (body.some((row) => row.length === 1) && body.every((row) => isNumber(row.join(' ')))) return false;
  const hasOthers = (row: Row) => row.some((cell) => /[;|,]|::/.test(cell) && !isNumber(cell));
  if (width < 2 || even.length < 0.6 * rows.length || even.filter(hasOthers).length > even.length / 2) return false;
  const isRegular = even.length === rows.length && width > 2 && rows.length > 4;
  return isRegular || isEdgeHeader(rows[0]) || numericAmong(even.length > 1 ? even.slice(1) : even).length > 0;
}
