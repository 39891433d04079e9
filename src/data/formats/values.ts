import { checkUnpackedSize } from '../limits.ts';

function textOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '') ?? '';
  // A fourth decimal keeps 1.234 from being taken for a thousand and more.
  if (typeof value === 'number') return String(value).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, '$&0');
  if (typeof value !== 'object') return String(value);
  return JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? String(part) : part));
}

/** Typed values as cells of text. The limit applies to that text, since a file may store a repeated value once. */
export function cellsOf(rows: readonly (readonly unknown[])[], source: string): string[][] {
  let size = 0;
  return rows.map((row) => {
    const cells = row.map(textOf);
    for (const cell of cells) size += cell.length + 1;
    checkUnpackedSize(size, source);
    return cells;
  });
}
