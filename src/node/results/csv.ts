import Papa from 'papaparse';
import type { ResultData } from '../../scenario/result.ts';

const NUMBER = /-?\d+(\.\d+)?(e[+-]\d+)?/.source;
const FORMULA = new RegExp(`^(?!${NUMBER}(,${NUMBER})+$)(\\s*[=+\\-@]|[\\t\\r])`);

/** Text that a spreadsheet would take for a formula gets a leading apostrophe. Numbers and lists of them do not. */
export const toCsv = (rows: unknown[][]): string =>
  `${Papa.unparse(rows, { escapeFormulae: FORMULA, newline: '\n' })}\n`;

/** One row for each number recorded. */
export function tidyCsv({ series }: ResultData): string {
  const rows = Object.entries(series).flatMap(([name, { times, values }]) =>
    values.flatMap((value, position) => [value].flat().map((number, index) => [name, times[position], index, number])),
  );
  return toCsv([['series', 'time', 'component', 'value'], ...rows]);
}
