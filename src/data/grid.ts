import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import Papa from 'papaparse';
import { InputError } from '../kernel/errors.ts';
import { foldName, isNumber } from './cells.ts';
import { filledWidth, findLayout } from './layout.ts';

/** Rows take memory however short they are, so the limit on bytes is not enough. */
const MAX_TABLE_ROWS = 2_000_000;

const CHUNK_CHARACTERS = 1_000_000;

/** The named columns of a file, as text. */
export interface Grid {
  readonly delimiter: string;
  readonly names: readonly string[];
  /** By column, then row. */
  readonly cells: readonly (readonly string[])[];
  /** The line of the file on which each row starts, from 1. */
  readonly lines: readonly number[];
}

export function parseGrid(bytes: Uint8Array, source: string): Grid {
  const decoded = legacyHookDecode(bytes);
  if (decoded.includes('\0')) {
    throw new InputError(
      `${source} is not CSV text: it may be a workbook (.xlsx, .xls, .ods), an archive, or UTF-16 without a byte-order mark. Save it as "CSV UTF-8".`,
    );
  }
  const text = decoded.replace(/\r\n?/g, '\n');
  const { delimiter, headerIndex } = findLayout(text);
  const lines: number[] = [];
  let header: string[] = [];
  let cells: string[][] = [];
  let index = 0;

  forEachRow(text, delimiter, (row, line, isBroken) => {
    if (index++ < headerIndex) return;
    const refuse = (problem: string) => new InputError(`${source}, line ${line}: ${problem}`);
    if (isBroken) {
      throw refuse('a quoted cell is not closed properly. End it with ", and write each " inside it as "".');
    }
    const width = filledWidth(row);
    if (width === 0) return;
    if (header.length === 0) {
      header = row.slice(0, width);
      if (header.every(isNumber)) throw refuse('the header is missing. Add a first row that names the columns.');
      cells = header.map(() => []);
      return;
    }
    if (row.length < header.length || width > header.length) {
      const remedy =
        width > header.length
          ? `Name every column, and put quotes around cells that contain ${JSON.stringify(delimiter)}.`
          : 'Complete the row or remove it.';
      const found = Math.max(width, Math.min(row.length, header.length));
      throw refuse(`the header has ${header.length} columns but this row has ${found}. ${remedy}`);
    }
    // Files joined end to end repeat their header.
    if (header.length > 1 && header.every((name, column) => name === row[column])) return;
    if (lines.push(line) > MAX_TABLE_ROWS) {
      throw refuse(`a table may have at most ${MAX_TABLE_ROWS.toLocaleString('en')} rows. Use a sample of them.`);
    }
    for (let column = 0; column < header.length; column++) cells[column].push(row[column]);
  });

  if (lines.length === 0) {
    const problem = header.length === 0 ? 'is empty' : 'has a header but no rows';
    throw new InputError(`${source} ${problem}. A table needs a row of column names and at least one row of data.`);
  }
  if (isTotal(cells.map((column) => column[lines.length - 1]))) {
    throw new InputError(
      `${source}, line ${lines.at(-1)}: the last row looks like a total. Remove it or, if it is data, move it up.`,
    );
  }
  // A column without a name, such as the row numbers that R and pandas write, cannot be asked for.
  const names = header.map((name) => name.trim());
  return { delimiter, names: names.filter(Boolean), cells: cells.filter((_, column) => names[column]), lines };
}

function isTotal(row: readonly string[]): boolean {
  const [title = '', ...figures] = row.map(foldName).filter(Boolean);
  return /^((grand )?totals?|sum):?$/.test(title) && figures.length > 0 && figures.every(isNumber);
}

function forEachRow(text: string, delimiter: string, visit: (row: string[], line: number, isBroken: boolean) => void) {
  let line = 1;
  let nextBreak = text.indexOf('\n');
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    // Papa splits all it is given into lines at once, which a file of very short lines could not afford.
    chunkSize: CHUNK_CHARACTERS,
    step({ data, errors, meta }) {
      visit(data, line, errors.length > 0);
      for (; nextBreak >= 0 && nextBreak < meta.cursor; line++) nextBreak = text.indexOf('\n', nextBreak + 1);
    },
  });
}
