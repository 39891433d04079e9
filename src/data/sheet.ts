import { InputError, unknownName } from '../kernel/errors.ts';
import {
  type DecimalMark,
  foldName,
  isMissing,
  isMissingNumber,
  isUndecoded,
  normalizeLabel,
  readingsOf,
} from './cells.ts';
import { type NumberColumn, scanNumbers } from './numbers.ts';
import { type Grid, gridOf } from './rows/grid.ts';
import { findHeading, type Heading } from './rows/heading.ts';
import type { Rows } from './rows/rows.ts';
import { spareColumnsOf } from './spare-columns.ts';

const SAVE_AS_UTF8 = 'Save the file as "CSV UTF-8".';
const LONGEST_CELL_SHOWN = 60;

/** Computes a column's value the first time it is asked for. */
function byColumn<T>(compute: (column: number) => T): (column: number) => T {
  const known: T[] = [];
  return (column) => (known[column] ??= compute(column));
}

/** A parsed file and its converted columns, shared by every view of a table and so by every run. */
export class Sheet {
  readonly heading: Heading;
  private parsed: Grid | undefined;
  private spare: ReadonlyMap<string, string> | undefined;

  constructor(
    readonly rows: Rows,
    header: readonly string[] | undefined,
    readonly source: string,
  ) {
    this.heading = findHeading(rows, header);
  }

  get grid(): Grid {
    this.parsed ??= gridOf(this.rows, this.heading, this.source);
    return this.parsed;
  }

  get spareColumns(): ReadonlyMap<string, string> {
    this.spare ??= spareColumnsOf(this.grid);
    return this.spare;
  }

  /** `howToName` ends the message if what was taken for the header may not be one. */
  indexOf(name: string, howToName: string): number {
    const { names } = this.grid;
    const find = (form: (name: string) => string) =>
      names.flatMap((candidate, column) => (form(candidate) === form(name) ? [column] : []));
    const exact = find(foldName);
    // A # before the first name may be part of it, or mark the header as a comment.
    const matches =
      exact.length > 0 ? exact : find((text) => foldName(text).replace(/^# ?/, '')).filter((at) => at === 0);
    if (matches.length === 1) return matches[0];
    const hint = names.some(isUndecoded) ? ` Some names are not valid UTF-8. ${SAVE_AS_UTF8}` : '';
    const problem =
      matches.length === 0
        ? unknownName('column', name, names)
        : `${matches.length} columns are called "${name}", and their cells differ. Rename all but one.`;
    const isDoubtful = matches.length === 0 && ['unclear row', 'comment'].includes(this.heading.names);
    const doubt = isDoubtful ? ` If the header is missing, ${howToName}.` : '';
    throw new InputError(`${this.source}: ${problem}${hint}${doubt}`);
  }

  /** An error about one cell, which `problem` follows as a predicate. */
  refuse(column: number, row: number, problem: string): InputError {
    const { names, cells, lines } = this.grid;
    const cell = cells[column][row];
    const shown = cell.length > LONGEST_CELL_SHOWN ? `${cell.slice(0, LONGEST_CELL_SHOWN)}…` : cell;
    const value = cell.trim() === '' ? 'the empty cell' : JSON.stringify(shown);
    return new InputError(`${this.source}, line ${lines[row]}, column "${names[column]}": ${value} ${problem}`);
  }

  readonly scan = byColumn((column) => scanNumbers(this.grid.cells[column]));

  readonly texts = byColumn((column) => {
    const cells = this.grid.cells[column];
    const row = cells.findIndex(isUndecoded);
    if (row >= 0) throw this.refuse(column, row, `has a character that is not valid UTF-8. ${SAVE_AS_UTF8}`);
    return cells;
  });

  /** Empty where a cell is missing. */
  readonly labels = byColumn((column) => {
    const cells = this.texts(column);
    const labels = new Map<string, string>();
    const isGap = (cell: string) => isMissing(cell) || (isMissingNumber(cell) && this.scan(column).isNumeric);
    for (const cell of cells) if (!labels.has(cell)) labels.set(cell, isGap(cell) ? '' : normalizeLabel(cell));
    return cells.map((cell) => labels.get(cell) ?? '');
  });

  /** NaN where a cell is missing or no number. */
  readonly numbers = byColumn((column) => {
    const { cells, values, ambiguous } = this.scan(column);
    // An undecoded space or currency sign spoils a good number, which must not be dropped as missing.
    if (values.includes(Number.NaN)) this.texts(column);
    if (ambiguous.length === 0) return values;
    const mark = this.decimalMark(column);
    if (!mark) {
      const readings = Object.values(readingsOf(cells[ambiguous[0]]));
      throw this.refuse(
        column,
        ambiguous[0],
        `may be a fraction or ${readings.reduce((a, b) => (Math.abs(a) > Math.abs(b) ? a : b))}, and the other cells do not settle the decimal mark. Save the column without thousands separators, or with four decimals.`,
      );
    }
    const settled = values.slice();
    for (const row of ambiguous) settled[row] = readingsOf(cells[row])[mark];
    return settled;
  });

  /** The column's own cells decide, then the other numeric columns, then the CSV convention that 1.234 is a fraction. */
  private decimalMark(column: number): DecimalMark | undefined {
    const { cells } = this.grid;
    const { delimiter } = this.rows;
    const own = this.scan(column);
    const proven = (columns: NumberColumn[]) => new Set(columns.flatMap(({ marks }) => [...marks]));
    // A workbook's true numbers say nothing of how those typed as text were meant.
    if (delimiter === undefined) return undefined;
    const marks = proven(
      own.marks.size > 0 ? [own] : cells.map((_, other) => this.scan(other)).filter((other) => other.isNumeric),
    );
    if (marks.size === 1) return [...marks][0];
    const isPlainCsv = delimiter === ',' || delimiter === ' ' || delimiter === '::' || cells.length === 1;
    return isPlainCsv && marks.size === 0 && !own.ambiguous.some((row) => cells[column][row].includes(','))
      ? '.'
      : undefined;
  }
}
