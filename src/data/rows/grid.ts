import { InputError } from '../../kernel/errors.ts';
import { foldName, isNumber } from '../cells.ts';
import { MAX_TABLE_ROWS, TOO_MANY_ROWS } from '../limits.ts';
import { numericAmong } from './first-row.ts';
import type { Heading } from './heading.ts';
import { filledWidth, isFilled, type Row, type Rows } from './rows.ts';

/** The named columns of a file, as text. */
export interface Grid {
  readonly names: readonly string[];
  /** By column, then row. */
  readonly cells: readonly (readonly string[])[];
  /** The line of the file on which each row starts, from 1. */
  readonly lines: readonly number[];
}

/** Such as #N/A and #DIV/0!, in any language, and the #### of a narrow column. */
const SPREADSHEET_ERROR = /^#(#+|[¡¿]?\p{Lu}[\p{Lu}/0]*[!?]?)$/u;

export function gridOf(rows: Rows, heading: Heading, source: string): Grid {
  const { start, given, hasRowNames } = heading;
  const withRowNames = (names: Row) => [...(hasRowNames ? [''] : []), ...names.slice(0, filledWidth(names))];
  let header = withRowNames(given ?? []);
  let cells = header.map((): string[] => []);
  const isComment = commentTest(rows, heading);
  const lines: number[] = [];
  let index = 0;

  rows.forEach((row, line, isBroken) => {
    if (++index < start || (index === start && given)) return;
    const refuse = (problem: string) => new InputError(`${source}, line ${line}: ${problem}`);
    if (isBroken) {
      throw refuse('a quoted cell is not closed properly. End it with ", and write each " inside it as "".');
    }
    if (index === start) {
      header = withRowNames(row);
      cells = header.map(() => []);
      return;
    }
    const width = filledWidth(row);
    // In Parquet, a row without values is no spacing but a record.
    if (!rows.columns && (width === 0 || isComment(row))) return;
    if (row.length < header.length || width > header.length) {
      const found = Math.max(width, Math.min(row.length, header.length));
      if (heading.names === 'given' && lines.length === 0) {
        throw refuse(`${header.length} names were given, but this row has ${found} cells. Give one for each column.`);
      }
      const remedy =
        width > header.length
          ? `Name every column, and put quotes around cells that contain ${JSON.stringify(rows.delimiter ?? ',')}.`
          : 'Complete the row or remove it.';
      throw refuse(`the header has ${header.length} columns but this row has ${found}. ${remedy}`);
    }
    // Files joined end to end repeat their header.
    if (header.length > 1 && header.every((name, column) => name === row[column])) return;
    if (lines.push(line) > MAX_TABLE_ROWS) throw refuse(TOO_MANY_ROWS);
    for (let column = 0; column < header.length; column++) cells[column].push(row[column]);
  });

  if (lines.length === 0) {
    const problem = header.length === 0 ? 'is empty' : 'has a header but no rows';
    throw new InputError(`${source} ${problem}. A table needs a row of column names and at least one row of data.`);
  }
  if (!rows.columns && isTotal(cells.map((column) => column[lines.length - 1]))) {
    throw new InputError(
      `${source}, line ${lines.at(-1)}: the last row looks like a total. Remove it or, if it is data, move it up.`,
    );
  }
  const names = header.map((name) => name.trim());
  const folded = names.map(foldName);
  const isTwin = (column: number) => {
    const first = folded.indexOf(folded[column]);
    return first < column && cells[column].every((cell, row) => cell === cells[first][row]);
  };
  // A column without a name, such as the row numbers that R and pandas write, cannot be asked for.
  const kept = [...names.keys()].filter((column) => names[column] && !isTwin(column));
  return { names: kept.map((column) => names[column]), cells: kept.map((column) => cells[column]), lines };
}

/** Among the data, a row that starts with # or % is a comment only if it could not be data, as a hashtag could. */
function commentTest({ sample, delimiter }: Rows, { start, width }: Heading): (row: Row) => boolean {
  const startsWithNumbers = numericAmong(sample.slice(start).filter(isFilled)).includes(0);
  return (row) => {
    if (!/^ *[#%]/.test(row[0]) || (row.length >= width && delimiter !== ' ' && SPREADSHEET_ERROR.test(row[0])))
      return false;
    const isSpaced = /^ *[#%]+( |$)/.test(row[0]);
    const isMisfit = row.length < width || filledWidth(row) > width || (width > 1 && filledWidth(row) === 1);
    return startsWithNumbers || (isSpaced && (isMisfit || delimiter === ' ')) || (row.length === 1 && width > 1);
  };
}

function isTotal(row: Row): boolean {
  const [title = '', ...figures] = row.map(foldName).filter(Boolean);
  return /^((grand )?totals?|sum):?$/.test(title) && figures.length > 0 && figures.every(isNumber);
}
