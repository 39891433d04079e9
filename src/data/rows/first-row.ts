// Whether the first row of a table names its columns or is already data, judged by the rows below it.

import { foldName, isMissingNumber, isNumber, truthOf } from '../cells.ts';
import { filledWidth, type Row } from './rows.ts';

/** What edge lists call the two ends of a link. */
export const EDGE_ENDS = [
  ['source', 'target'],
  ['from', 'to'],
  ['fromnodeid', 'tonodeid'],
  ['src', 'dst'],
  ['node1', 'node2'],
  ['node_1', 'node_2'],
  ['id_1', 'id_2'],
];

export const isEdgeHeader = (row: Row): boolean =>
  EDGE_ENDS.some((ends) => ends.every((end) => row.some((cell) => foldName(cell) === end)));

const isValue = (cell: string) => isNumber(cell) || truthOf(cell) !== undefined;
const columnOf = (rows: readonly Row[], column: number) =>
  rows.map((row) => row[column] ?? '').filter((cell) => !isMissingNumber(cell));

/** The positions of the columns that mostly hold numbers. */
export const numericAmong = (rows: readonly Row[]): number[] =>
  [...(rows[0] ?? []).keys()].filter((column) => {
    const cells = columnOf(rows, column);
    return cells.filter(isValue).length > cells.length / 2;
  });

export function judgeFirstRow(first: Row, rest: readonly Row[]): 'names' | 'data' | 'unclear' {
  // Files joined end to end repeat their header.
  const below = rest.filter((row) => row.some((cell, column) => cell !== first[column]));
  if (isEdgeHeader(first) || isCounting(first)) return 'names';
  if (first.slice(0, filledWidth(first)).every(isNumber)) return 'data';
  const numeric = numericAmong(below);
  const overNumbers = numeric.map((column) => first[column] ?? '').filter((cell) => !isMissingNumber(cell));
  const values = overNumbers.filter(isValue).map(Number);
  const words = overNumbers.length - values.length;
  const isRising = values.length > 1 && values.every((value, at) => at === 0 || value > values[at - 1]);
  if (words > 0 && (words >= values.length || isRising)) return 'names';
  const isSeries =
    (isRising && areYears(values)) || (values.length > 2 && values.every((value, at) => value === at + 1));
  if (values.length > 0) return isSeries ? 'names' : 'data';
  return recursBelow(first, below) ? 'data' : 'unclear';
}

/** The names 0, 1, 2, … that pandas gives to the columns of an array. Three could still be a weighted link. */
function isCounting(row: Row): boolean {
  const numbers = row.filter(isNumber);
  return numbers.length > (row[0] === '' ? 1 : 3) && numbers.every((cell, at) => cell === String(at));
}

const areYears = (values: readonly number[]) =>
  values.every(
    (year, at) => Number.isInteger(year) && year >= 1800 && year <= 2100 && year - (values[at - 1] ?? year) <= 10,
  );

/** A name is not found among its column's categories, as the "ham" that opens a file of ham and spam is. */
function recursBelow(first: Row, below: readonly Row[]): boolean {
  const recurs = first.flatMap((cell, column) => {
    const cells = columnOf(below, column);
    const isCategorical = cells.length > 0 && new Set(cells).size <= cells.length / 2;
    return isCategorical && !isMissingNumber(cell) ? [cells.includes(cell)] : [];
  });
  return recurs.filter(Boolean).length > recurs.length / 2;
}
