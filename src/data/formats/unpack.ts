// Compressed and binary files. Each format's library is loaded only when such a file is met.

import { InputError, messageOf } from '../../kernel/errors.ts';
import { checkTableSize } from '../limits.ts';
import type { Contents } from '../rows/rows.ts';
import { packedFormatOf } from './signature.ts';

const readers = {
  gzip: () => import('./gzip.ts'),
  xlsx: () => import('./workbook.ts'),
  Parquet: () => import('./parquet.ts'),
};

/** What a file holds. Text is returned as it is. */
export async function unpack(bytes: Uint8Array, source: string): Promise<Contents> {
  checkTableSize(bytes.length, source);
  const format = packedFormatOf(bytes);
  if (!format) return bytes;
  const { default: read } = await readers[format]();
  try {
    // A copy, since a Buffer may be a window on a larger block of memory.
    return await read(new Uint8Array(bytes), source);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const reason = messageOf(error) || 'it is damaged or cut short';
    throw new InputError(`${source} cannot be read as ${format} (${reason}). Fetch it again, or save it as CSV.`);
  }
}
