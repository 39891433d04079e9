import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { InputError } from '../../kernel/errors.ts';
import { checkUnpackedSize } from '../limits.ts';
import type { Page } from '../rows/rows.ts';
import { cellsOf } from './values.ts';

/** The sheets that are not empty. */
export default async function readSheets(bytes: Uint8Array<ArrayBuffer>, source: string): Promise<Page[]> {
  let size = 0;
  let isWorkbook = false;
  // Lists the parts without unpacking any: the reader has no limit of its own.
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      size += originalSize;
      isWorkbook ||= name === 'xl/workbook.xml';
      return false;
    },
  });
  if (!isWorkbook) {
    throw new InputError(
      `${source} is a zip archive or a document other than .xlsx. Unpack the table, or save it as .xlsx or CSV.`,
    );
  }
  checkUnpackedSize(size, source);
  const sheets = await readWorkbook(bytes, { trim: false });
  return sheets
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => ({ name: sheet, rows: cellsOf(data, source) }));
}
