import { appendFileSync, closeSync, createReadStream, fdatasyncSync, openSync, readSync, truncateSync } from 'node:fs';
import * as z from 'zod';
import { toJson } from '../node/json.ts';
import { outcomeSchema, savedResultSchema } from '../node/schemas.ts';

export const JOURNAL = 'runs.jsonl';

const { params } = savedResultSchema.shape;
const [ok, failed] = outcomeSchema.options;
const inputs = { run: z.int().min(0), params, replicate: z.int(), seed: z.number() };

const rowSchema = z.discriminatedUnion('status', [ok.extend(inputs), failed.extend({ ...inputs, replay: z.string() })]);

/** One run of a sweep: its inputs, and its results or its error. */
export type Row = z.infer<typeof rowSchema>;

const NEWLINE = 10;
const SYNC_MILLISECONDS = 1000;
const STATUSES = [undefined, 'ok', 'failed'] as const;

function parseRow(line: Buffer): Row | undefined {
  try {
    return rowSchema.parse(JSON.parse(String(line)));
  } catch {
    return undefined;
  }
}

/**
 * The finished runs, a line of JSON each in the order they came. Only their places are kept in memory. A later line
 * for a run replaces an earlier one, and a damaged line counts as a run still to do.
 */
export class Journal {
  private readonly starts: Float64Array;
  private readonly lengths: Uint32Array;
  private readonly statuses: Uint8Array;
  private size = 0;
  private lastSync = performance.now();

  private constructor(
    private readonly file: number,
    readonly runs: number,
  ) {
    this.starts = new Float64Array(runs);
    this.lengths = new Uint32Array(runs);
    this.statuses = new Uint8Array(runs);
  }

  static async open(path: string, runs: number, mode: 'read' | 'append'): Promise<Journal> {
    const journal = new Journal(openSync(path, mode === 'read' ? 'r' : 'a+'), runs);
    // A row with its series may span thousands of chunks, which are joined only once.
    let pieces: Buffer[] = [];
    for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const line = Buffer.concat([...pieces, chunk.subarray(start, end)]);
        journal.note(parseRow(line), line.length + 1);
        [pieces, start] = [[], end + 1];
      }
      if (start < chunk.length) pieces.push(chunk.subarray(start));
    }
    // A crash or a full disk can leave half a line. By path, since Windows cannot cut a file opened to append.
    if (mode === 'append' && pieces.length > 0) truncateSync(path, journal.size);
    return journal;
  }

  statusOf(run: number): Row['status'] | undefined {
    return STATUSES[this.statuses[run]];
  }

  get(run: number): Row | undefined {
    if (!this.statusOf(run)) return undefined;
    const line = Buffer.allocUnsafe(this.lengths[run]);
    readSync(this.file, line, 0, line.length, this.starts[run]);
    return parseRow(line);
  }

  /** In the table's order. */
  *rows(from = 0, to = this.runs): Generator<Row> {
    for (let run = from; run < to; run++) {
      const row = this.get(run);
      if (row) yield row;
    }
  }

  /** Once this returns, the row outlives the process. A power cut may still cost the last few. */
  append(row: Row): void {
    const line = Buffer.from(`${toJson(row)}\n`);
    appendFileSync(this.file, line);
    this.note(row, line.length);
    if (performance.now() - this.lastSync < SYNC_MILLISECONDS) return;
    fdatasyncSync(this.file);
    this.lastSync = performance.now();
  }

  close(): void {
    closeSync(this.file);
  }

  private note(row: Row | undefined, length: number): void {
    if (row) {
      this.starts[row.run] = this.size;
      this.lengths[row.run] = length;
      this.statuses[row.run] = STATUSES.indexOf(row.status);
    }
    this.size += length;
  }
}
