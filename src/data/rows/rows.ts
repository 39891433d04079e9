/** Cells that a file holds already split: a sheet of a workbook, or a Parquet table. */
export interface Page {
  readonly name: string;
  /** Given if the format stores them apart from the rows. */
  readonly columns?: readonly string[];
  readonly rows: readonly Row[];
}

/** What a file holds once unpacked: the bytes of text, or pages. */
export type Contents = Uint8Array | readonly Page[];

export type Row = readonly string[];

/** A file split into rows, before it is known which of them are titles, names and data. */
export interface Rows {
  /** A space stands for any run of spaces and tabs. Undefined if the file is not text. */
  readonly delimiter?: string;
  /** The comment lines at the top, which are not among the rows. */
  readonly comments: readonly string[];
  /** The last of those, split into cells, in case it is the header. */
  readonly commented?: Row;
  readonly columns?: readonly string[];
  /** The line on which the rows start, from 1. */
  readonly firstLine: number;
  /** The first rows, blank ones included. */
  readonly sample: readonly Row[];
  /** Whether a row of the sample begins with a quote. */
  isQuoted(index: number): boolean;
  forEach(visit: (row: Row, line: number, isBroken: boolean) => void): void;
}

export const SAMPLE_ROWS = 200;

/** The number of cells up to the last one that is filled. */
export const filledWidth = (row: Row): number => row.findLastIndex((cell) => cell.trim() !== '') + 1;

export const isFilled = (row: Row): boolean => filledWidth(row) > 0;

/** Of equally common values, the last. */
export function commonest<Value>(values: readonly Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const most = [...counts.values()].reduce((a, b) => Math.max(a, b), 0);
  return values.findLast((value) => counts.get(value) === most);
}

export const rowsOfPage = ({ columns, rows }: Page): Rows => ({
  comments: [],
  columns,
  firstLine: 1,
  sample: rows.slice(0, SAMPLE_ROWS),
  isQuoted: () => false,
  forEach(visit) {
    for (const [index, row] of rows.entries()) visit(row, index + 1, false);
  },
});
