import { sha256 } from '../kernel/sha256.ts';
import { decode } from './rows/decode.ts';
import { type Contents, type Page, rowsOfPage } from './rows/rows.ts';
import { rowsOfText } from './rows/text.ts';
import { Sheet } from './sheet.ts';

/** A user's file. It is parsed once for each way of reading it, however many runs do so. */
export class TableFile {
  private readonly contents: string | readonly Page[];
  private readonly sheets = new Map<string, Sheet>();
  private hash: string | undefined;

  constructor(
    private readonly bytes: Uint8Array,
    readonly source: string,
    contents: Contents,
  ) {
    this.contents = 'byteLength' in contents ? decode(contents, source) : contents;
    if (this.sheetNames.length > 1) return;
    // Faults that no setting could mend are reported on loading.
    const sheet = this.sheet(0, []);
    if (sheet.heading.names === 'row' || sheet.heading.names === 'given') sheet.grid;
  }

  get digest(): string {
    this.hash ??= sha256(this.bytes);
    return this.hash;
  }

  get sheetNames(): string[] {
    return typeof this.contents === 'string' ? [] : this.contents.map(({ name }) => name);
  }

  /** An empty `header` leaves the names to the file. */
  sheet(index: number, header: readonly string[]): Sheet {
    const key = JSON.stringify([index, header]);
    const sheet = this.sheets.get(key) ?? this.parse(index, header.length > 0 ? header : undefined);
    this.sheets.set(key, sheet);
    return sheet;
  }

  private parse(index: number, header?: readonly string[]): Sheet {
    const { contents, source } = this;
    const rows =
      typeof contents === 'string'
        ? rowsOfText(contents, header?.length)
        : rowsOfPage(contents[index] ?? { name: '', rows: [] });
    return new Sheet(rows, header, source);
  }
}
