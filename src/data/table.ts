// Users' tables and networks, parsed once and shared by every run. This file is the read-only view that a scenario gets
// of a file. Parsing goes in stages: `formats/` unpacks gzip, xlsx and Parquet, `rows/` splits text and finds the header,
// and `sheet.ts` converts columns on demand, using `numbers.ts`, `units.ts` and `cells.ts` for locale-dependent numbers
// and labels. Read `sheet.ts` next.
// `network.ts` stores a graph in compressed sparse row form, and `generators.ts` draws Erdős–Rényi, Watts–Strogatz and
// Barabási–Albert graphs.

import { InputError, unknownName } from '../kernel/errors.ts';
import { zeros } from '../math/vectors.ts';
import { isMissingNumber } from './cells.ts';
import { TableFile } from './file.ts';
import { checkTableSize } from './limits.ts';
import type { Contents } from './rows/rows.ts';
import type { Sheet } from './sheet.ts';

export { normalizeLabel } from './cells.ts';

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

/** The columns that a run chose by itself, and why it left each of the others. */
export interface ColumnChoice {
  used: string[];
  left: Record<string, string>;
}

interface Reading {
  readonly paramName: string;
  readonly missing: MissingPolicy;
  readonly header: readonly string[];
  readonly sheet: string;
}

/** A user's table. Its data never changes, so any number of runs can share it. */
export class Table {
  private choice: ColumnChoice | undefined;

  constructor(
    private readonly file: TableFile,
    private readonly reading: Reading = { paramName: 'data', missing: 'refuse', header: [], sheet: '' },
  ) {}

  /** For the library's own parts. `sheet` is had even if the header is missing. */
  static partsOf(table: Table) {
    return { file: table.file, reading: table.reading, choice: table.choice, sheet: () => table.openSheet() };
  }

  /** The path as the user gave it. */
  get source(): string {
    return this.file.source;
  }

  /** SHA-256 of the file, in hexadecimal. */
  get digest(): string {
    return this.file.digest;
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
    return new Table(this.file, { ...this.reading, paramName, missing });
  }

  /** The same file with these names for its columns. */
  withHeader(names: readonly string[]): Table {
    return new Table(this.file, { ...this.reading, header: [...names] });
  }

  /** One sheet of a workbook that has several. */
  withSheet(name: string): Table {
    return new Table(this.file, { ...this.reading, sheet: name });
  }

  /** The header's own spelling of `name`, which may differ in letter case and spaces. */
  column(name: string): string {
    return this.columns[this.sheet.indexOf(name, this.howToName)];
  }

  /** Saved row numbers and renamed copies of other columns, each with the reason why it is no feature. */
  spareColumns(): Map<string, string> {
    return new Map(this.sheet.spareColumns);
  }

  /** For a scenario that chooses columns by itself. The run's result holds the choice, and `run` prints it. */
  reportColumns(used: readonly string[], whyLeft: (name: string) => string): void {
    const left = this.columns.filter((name) => !used.includes(name));
    this.choice = { used: [...used], left: Object.fromEntries(left.map((name) => [name, whyLeft(name)])) };
  }

  /** The columns that mostly hold numbers, so that one bad cell is reported rather than costing a feature. */
  numericColumns(): string[] {
    return this.columns.filter((_, column) => this.sheet.scan(column).isNumeric);
  }

  /** The rows are new on every call: a run may change them without affecting the next. */
  read(request: ColumnRequest): TableRow[] {
    const { sheet } = this;
    const locate = (names: readonly string[] = []) => names.map((name) => sheet.indexOf(name, this.howToName));
    const [numberAt, labelAt, textAt] = [request.numbers, request.labels, request.texts].map(locate);
    const numbers = numberAt.map(sheet.numbers);
    const labels = labelAt.map(sheet.labels);
    const texts = textAt.map(sheet.texts);
    const remedy = `Correct it, or drop such rows with --set ${this.reading.paramName}.missing=drop.`;

    const rows: TableRow[] = [];
    sheet.grid.lines.forEach((line, index) => {
      const row = {
        numbers: numbersAcross(numbers, index),
        labels: labels.map((column) => column[index]),
        texts: texts.map((column) => column[index]),
        line,
      };
      if (!row.numbers.includes(Number.NaN) && !row.labels.includes('')) rows.push(row);
      else if (this.reading.missing === 'refuse') {
        const isAllowed = (column: number) => request.allowMissing && isMissingNumber(sheet.grid.cells[column][index]);
        const faulty = numberAt.find((column, at) => Number.isNaN(row.numbers[at]) && !isAllowed(column));
        if (faulty !== undefined) {
          const { unit } = sheet.scan(faulty);
          throw sheet.refuse(
            faulty,
            index,
            `is not a number${unit ? ` in the column's unit, ${unit}` : ''}. ${remedy}`,
          );
        }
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

  private get howToName(): string {
    return `name the columns in order with --set ${this.reading.paramName}.header=NAME,NAME,…`;
  }

  private get sheet(): Sheet {
    const sheet = this.openSheet();
    const { names, start, width } = sheet.heading;
    if (names !== 'none') return sheet;
    throw new InputError(
      `${this.source}, line ${sheet.rows.firstLine + start}: the header is missing, as this row looks like data. It has ${width} cells: ${this.howToName} (in a program, table.withHeader([…])). If it is the header, repeat its names there.`,
    );
  }

  private openSheet(): Sheet {
    const { paramName, header, sheet } = this.reading;
    const names = this.file.sheetNames;
    if (sheet === '' && names.length > 1) {
      throw new InputError(
        `${this.source} has several sheets: ${names.join(', ')}. Choose one with --set ${paramName}.sheet=NAME (in a program, table.withSheet(name)).`,
      );
    }
    const index = sheet === '' ? 0 : names.indexOf(sheet);
    if (index < 0) throw new InputError(`${this.source}: ${unknownName('sheet', sheet, names)}`);
    return this.file.sheet(index, header);
  }
}

/** A plain loop, since `map` boxes each number on its way out of the callback. */
function numbersAcross(columns: readonly Float64Array[], row: number): number[] {
  const numbers = zeros(columns.length);
  for (let column = 0; column < columns.length; column++) numbers[column] = columns[column][row];
  return numbers;
}

/** The table in a file whose `contents` have been unpacked. */
export const tableOf = (bytes: Uint8Array, source: string, contents: Contents): Table =>
  new Table(new TableFile(bytes, source, contents));

/** Reads delimited text as spreadsheets save it. `source` names the file in messages. */
export function parseTable(bytes: Uint8Array, source: string): Table {
  checkTableSize(bytes.length, source);
  return tableOf(bytes, source, bytes);
}
