import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../../kernel/errors.ts';
import { packedFormatOf } from '../formats/signature.ts';

/** Text whose lines would otherwise pass for rows. */
const NOT_TABLES: [start: RegExp, problem: string][] = [
  [
    /^\s*(\{\s*["}]|\[\s*([[\]{]|("[^"\n]*"|-?\d[\d.e+-]*)\s*(,|\]\s*$)))/,
    'is JSON, not a table. Convert it to CSV, with one row for each record.',
  ],
  [/^\s*<(\?xml|!doctype|html|table)/i, 'is a web page or XML, not a table. Fetch the raw file, or save it as CSV.'],
  [/^version https:\/\/git-lfs/, 'is a Git LFS pointer, not the table itself. Fetch that with `git lfs pull`.'],
  [/^(\s*%.*\n)*?\s*@relation\s/i, 'is in the ARFF format. Save it as CSV.'],
  [/^%%?MatrixMarket/, 'is in the Matrix Market format. Remove its first line and the line of sizes.'],
];
const OPENING_CHARACTERS = 50_000;

/** The text of a file, with \n for every line break. */
export function decode(bytes: Uint8Array, source: string): string {
  const format = packedFormatOf(bytes);
  if (format) {
    throw new InputError(
      `${source} is not CSV text but ${format}. Read it with \`await readTable(path)\` from 'performative/node'.`,
    );
  }
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0')) {
    throw new InputError(
      `${source} is not CSV text, .xlsx or Parquet: it may be an older workbook (.xls), an archive, a statistics package's own file, or UTF-16 without a byte-order mark. Save it as "CSV UTF-8".`,
    );
  }
  const opening = text.slice(0, OPENING_CHARACTERS);
  const [, problem] = NOT_TABLES.find(([start]) => start.test(opening)) ?? [];
  if (problem) throw new InputError(`${source} ${problem}`);
  return text;
}
