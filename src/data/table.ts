// Users' tables and networks, parsed once and shared by every run. This file is the read-only view that a scenario gets
// of a CSV file. Parsing goes in stages: `layout.ts` detects the delimiter and the header row, `grid.ts` splits the
// text with Papa Parse, and `sheet.ts` converts columns on demand, using `numbers.ts` and `cells.ts` for
// locale-dependent numbers and labels. Read `sheet.ts` next.
// `network.ts` stores a graph in compressed sparse row form, and `generators.ts` draws Erdős–Rényi, Watts–Strogatz and
// Barabási–Albert graphs.

import { InputError } from '../kernel/errors.ts';
import { zeros } from '../math/vectors.ts';
import { isMissing } from './cells.ts';
import { Sheet } from './sheet.ts';

export { normalizeLabel } from './cells.ts';

export const MAX_TABLE_BYTES = 100_000_000;

/** What to do with a row in which a number or label that was asked for is missing. */
export type MissingPolicy = 'refuse' | 'drop';

/** Column names, by how their cells are to be read. */
export interface ColumnRequest {
  readonly numbers?: readonly string[];
  /** Categories, passed through `normalizeLabel`. */
  readonly labels?: readonly string[];
  /** Free text, left as it is. It may be empty. */
  readonly texts?: readonly string[];
  /** Unless the user asks to drop such rows, read a missing number as NaN and a missing label as ''. */
  readonly allowMissing?: boolean;
}

/** The cells of one row, in the order asked for. */
export interface TableRow {
  numbers: number[];
  labels: string[];
  texts: string[];
  /** Where the row starts in the file, from 1. */
  line: number;
}

/** A user's table. It never changes, so any number of runs can share it. */
export class Table {
  constructor(
    private readonly sheet: Sheet,
    private readonly paramName = 'data',
    private readonly missing: MissingPolicy = 'refuse',
  ) {}

  /** The path as the user gave it. */
  get source(): string {
    return this.sheet.source;
  }

  /** SHA-256 of the file, in hexadecimal. */
  get digest(): string {
    return this.sheet.digest;
  }

  get columns(): readonly string[] {
    return this.sheet.grid.names;
  }

  /** The number of rows, before any are dropped. */
  get size(): number {
    return this.sheet.grid.lines.length;
  }

  /** The same data as the value of a parameter, whose name error messages use. */
  as(paramName: string, missing: MissingPolicy): Table {
    return new Table(this.sheet, paramName, missing);
  }

  /** The header's own spelling of `name`, which may differ in letter case and spaces. */
  column(name: string): string {
    return this.columns[this.sheet.indexOf(name)];
  }

  /** The columns that mostly hold numbers, so that one bad cell is reported rather than costing a feature. */
  numericColumns(): string[] {
    return this.columns.filter((_, column) => this.sheet.scan(column).isNumeric);
  }

  /** The rows are new on every call: a run may change them without affecting the next. */
  read(request: ColumnRequest): TableRow[] {
    const { sheet } = this;
    const locate = (names: readonly string[] = []) => names.map((name) => sheet.indexOf(name));
    const [numberAt, labelAt, textAt] = [request.numbers, request.labels, request.texts].map(locate);
    const numbers = numberAt.map(sheet.numbers);
    const labels = labelAt.map(sheet.labels);
    const texts = textAt.map(sheet.texts);
    const remedy = `Correct it, or drop such rows with --set ${this.paramName}.missing=drop.`;

    const rows: TableRow[] = [];
    sheet.grid.lines.forEach((line, index) => {
      const row = {
        numbers: numbersAcross(numbers, index),
        labels: labels.map((column) => column[index]),
        texts: texts.map((column) => column[index]),
        line,
      };
      if (!row.numbers.includes(Number.NaN) && !row.labels.includes('')) rows.push(row);
      else if (this.missing === 'refuse') {
        const isAllowed = (column: number) => request.allowMissing && isMissing(sheet.grid.cells[column][index]);
        const faulty = numberAt.find((column, at) => Number.isNaN(row.numbers[at]) && !isAllowed(column));
        if (faulty !== undefined) throw sheet.refuse(faulty, index, `is not a number. ${remedy}`);
        if (request.allowMissing) rows.push(row);
        else throw sheet.refuse(labelAt[row.labels.indexOf('')], index, `marks a missing value. ${remedy}`);
      }
    });
    if (rows.length === 0) {
      const asked = [...numberAt, ...labelAt].map((column) => `"${this.columns[column]}"`).join(', ');
      throw new InputError(
        `${this.source}: no rows are left, as each has a missing or non-numeric cell among ${asked}. Choose other columns.`,
      );
    }
    return rows;
  }
}

/** A plain loop, since `map` boxes each number on its way out of the callback. */
function numbersAcross(columns: readonly Float64Array[], row: number): number[] {
  const numbers = zeros(columns.length);
  for (let column = 0; column < columns.length; column++) numbers[column] = columns[column][row];
  return numbers;
}

/** Refuses a file by its size in bytes, so that it need not be read first. */
export function checkTableSize(bytes: number, source: string): void {
  if (bytes <= MAX_TABLE_BYTES) return;
  throw new InputError(
    `${source} is ${Math.ceil(bytes / 1e6)} MB, over the limit of ${MAX_TABLE_BYTES / 1e6} MB for a table. Keep only the columns you need, or a sample of the rows.`,
  );
}

/** Reads delimited text as spreadsheets save it. `source` names the file in messages. */
export function parseTable(bytes: Uint8Array, source: string): Table {
  checkTableSize(bytes.length, source);
  return new Table(new Sheet(bytes, source));
}
