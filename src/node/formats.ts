import Papa from 'papaparse';
import type { ResultData } from '../scenario/result.ts';

/** JSON has no NaN or infinities, so they are written as strings. Typed arrays become lists. */
export const toJson = (document: unknown): string =>
  JSON.stringify(document, (_key, value) => {
    if (ArrayBuffer.isView(value) || value instanceof Set || value instanceof Map) return [...(value as Set<unknown>)];
    return typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)) ? String(value) : value;
  });

/** What a command gives as JSON, with the version of its format. */
export const jsonDocument = (document: object): string => toJson({ format: 1, ...document });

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
