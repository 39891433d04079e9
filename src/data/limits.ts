import { InputError } from '../kernel/errors.ts';

export const MAX_TABLE_BYTES = 100_000_000;

/** Rows take memory however short they are, so the limit on bytes is not enough. */
export const MAX_TABLE_ROWS = 2_000_000;

export const TOO_MANY_ROWS = 'a table may have at most 2,000,000 rows. Use a sample of them.';

const OVER = `over the limit of ${MAX_TABLE_BYTES / 1e6} MB for a table. Keep only the columns you need, or a sample of the rows.`;

/** Refuses a file by its size in bytes, so that it need not be read first. */
export function checkTableSize(bytes: number, source: string): void {
  if (bytes > MAX_TABLE_BYTES) throw new InputError(`${source} is ${Math.ceil(bytes / 1e6)} MB, ${OVER}`);
}

/** The same for what a compressed file holds, or for as much of it as has been counted. */
export function checkUnpackedSize(bytes: number, source: string): void {
  if (bytes > MAX_TABLE_BYTES) throw new InputError(`${source}, once unpacked, is ${OVER}`);
}
