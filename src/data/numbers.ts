import { type DecimalMark, isMissingNumber, readingsOf, truthOf } from './cells.ts';
import { amountsOf } from './units.ts';

/** A column read as numbers, as far as each cell can be read on its own. */
export interface NumberColumn {
  /** The cells as they were read: without their unit, if they have one. */
  readonly cells: readonly string[];
  readonly unit?: string;
  /** NaN where a cell is no number or is ambiguous. */
  readonly values: Float64Array;
  /** The rows of cells such as 1,234, whose value depends on the decimal mark. */
  readonly ambiguous: readonly number[];
  /** The decimal marks that other cells prove, as 0,5 and 1.234.567 prove the comma. */
  readonly marks: ReadonlySet<DecimalMark>;
  /** More than half of the cells that are not missing are numbers. */
  readonly isNumeric: boolean;
}

// Nearly every cell has one of these two shapes, which `Number` reads as they stand.
const INTEGER = /^-?\d{1,20}$/;
const POINT_DECIMAL = /^-?(?:\d{1,20}\.(?:\d{1,2}|\d{4,})|0\.\d{3})$/;
const LEADING_WORD = /^\s*[a-z]{2}/i;

export function scanNumbers(cells: readonly string[]): NumberColumn {
  const plain = scanPlain(cells);
  const quantities = plain.isNumeric ? undefined : amountsOf(cells);
  if (!quantities) return plain;
  return { ...scanPlain(quantities.amounts.map((amount) => amount ?? '')), unit: quantities.unit, isNumeric: true };
}

function scanPlain(cells: readonly string[]): NumberColumn {
  const values = new Float64Array(cells.length).fill(Number.NaN);
  const ambiguous: number[] = [];
  const marks = new Set<DecimalMark>();
  let missing = 0;
  let words = 0;
  let truths = 0;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (INTEGER.test(cell)) {
      values[row] = Number(cell);
    } else if (POINT_DECIMAL.test(cell)) {
      values[row] = Number(cell);
      marks.add('.');
    } else if (isMissingNumber(cell)) {
      missing++;
    } else if (LEADING_WORD.test(cell)) {
      const truth = truthOf(cell);
      values[row] = truth ?? Number.NaN;
      if (truth === undefined) words++;
      else truths++;
    } else {
      const readings = readingsOf(cell);
      const possible = (['.', ','] as const).filter((mark) => !Number.isNaN(readings[mark]));
      if (possible.length === 0) words++;
      else if (possible.length === 2 && readings['.'] !== readings[',']) ambiguous.push(row);
      else values[row] = readings[possible[0]];
      if (possible.length === 1) marks.add(possible[0]);
    }
  }
  // Beside other common words, as in True, False and Unknown, these two are categories.
  if (10 * words > truths) words += truths;
  return { cells, values, ambiguous, marks, isNumeric: 2 * words < cells.length - missing };
}
