import { gunzipSync } from 'fflate';
import { decompress } from 'fzstd';
import { type Compressors, parquetMetadata, parquetReadObjects, parquetSchema } from 'hyparquet';
import { InputError } from '../../kernel/errors.ts';
import { checkUnpackedSize, MAX_TABLE_ROWS, TOO_MANY_ROWS } from '../limits.ts';
import type { Page } from '../rows/rows.ts';
import { cellsOf } from './values.ts';

// Snappy is built in. hyparquet-compressors has more, but needs WebAssembly, which the explorer's page forbids.
const compressors: Compressors = {
  GZIP: (input, length) => gunzipSync(input, { out: new Uint8Array(length) }),
  ZSTD: (input) => decompress(input),
};

export default async function readParquet({ buffer: file }: Uint8Array<ArrayBuffer>, source: string): Promise<Page[]> {
  const metadata = parquetMetadata(file);
  const columns = parquetSchema(metadata).children.map(({ element }) => element.name);
  const chunks = metadata.row_groups.flatMap((group) => group.columns.map((chunk) => chunk.meta_data));
  const total = (counts: (bigint | undefined)[]) => counts.reduce((sum, count) => sum + Number(count ?? 0), 0);
  if (metadata.num_rows > MAX_TABLE_ROWS) throw new InputError(`${source}: ${TOO_MANY_ROWS}`);
  checkUnpackedSize(total(chunks.map((chunk) => chunk?.total_uncompressed_size)), source);
  // A run of equal values is stored in a few bytes, but as text each takes two or more.
  checkUnpackedSize(2 * total(chunks.map((chunk) => chunk?.num_values)), source);
  const records = await parquetReadObjects({ file, metadata, compressors });
  const rows = records.map((record) => columns.map((name): unknown => record[name]));
  return [{ name: '', columns, rows: cellsOf(rows, source) }];
}
