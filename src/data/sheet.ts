import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { InputError, unknownName } from '../kernel/errors.ts';
import { type DecimalMark, foldName, isMissing, isUndecoded, normalizeLabel, readingsOf } from './cells.ts';
import { type Grid, parseGrid } from './grid.ts';
import { type NumberColumn, scanNumbers } from './numbers.ts';

const SAVE_AS_UTF8 = 'Save the file as "CSV UTF-8".';
const LONGEST_CELL_SHOWN = 60;

/** Computes a column's value the first time it is asked for. */
function byColumn<T>(compute: (column: number) => T): (column: number) => T {
  const known: T[] = [];
  return (column) => (known[column] ??= compute(column));
}

/** A parsed file and its converted columns, shared by every view of a table and so by every run. */
export class Sheet {
  readonly grid: Grid;
  private hash: string | undefined;

  constructor(
    private readonly bytes: Uint8Array,
    readonly source: string,
  ) {
    this.grid = parseGrid(bytes, source);
  }

  get digest(): string {
    this.hash ??= bytesToHex(sha256(this.bytes));
    return this.hash;
  }

  indexOf(name: string): number {
    const { names } = this.grid;
    const wanted = foldName(name);
    const matches = names.flatMap((candidate, column) => (foldName(candidate) === wanted ? [column] : []));
    if (matches.length === 1) return matches[0];
    const hint = names.some(isUndecoded) ? ` Some names are not valid UTF-8. ${SAVE_AS_UTF8}` : '';
    const problem =
      matches.length === 0
        ? unknownName('column', name, names)
        : `${matches.length} columns are called "${name}". Rename all but one.`;
    throw new InputError(`${this.source}: ${problem}${hint}`);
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
    for (const cell of cells) if (!labels.has(cell)) labels.set(cell, isMissing(cell) ? '' : normalizeLabel(cell));
    return cells.map((cell) => labels.get(cell) ?? '');
  });

  /** NaN where a cell is missing or no number. */
  readonly numbers = byColumn((column) => {
    const { values, ambiguous } = this.scan(column);
    // An undecoded space or currency sign spoils a good number, which must not be dropped as missing.
    const cells = values.includes(Number.NaN) ? this.texts(column) : this.grid.cells[column];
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
    const { delimiter, cells } = this.grid;
    const own = this.scan(column);
    const proven = (columns: NumberColumn[]) => new Set(columns.flatMap(({ marks }) => [...marks]));
    const marks = proven(
      own.marks.size > 0 ? [own] : cells.map((_, other) => this.scan(other)).filter((other) => other.isNumeric),
    );
    if (marks.size === 1) return [...marks][0];
    const isPlainCsv = delimiter === ',' || cells.length === 1;
    return isPlainCsv && marks.size === 0 && !own.ambiguous.some((row) => cells[column][row].includes(','))
      ? '.'
      : undefined;
  }
}
