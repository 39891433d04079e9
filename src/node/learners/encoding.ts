// Values as they cross to a learner's process: JSON, with long lists of numbers beside it as binary columns.
// python/performative_encoding.py is the other side, and docs/python.md describes the format.
import { isPlainObject } from '../../kernel/copy.ts';

/** Where some bytes lie among those that follow a line. */
type Span = [offset: number, length: number];

type Column =
  | { values: readonly unknown[] }
  | { fields: Record<string, Column> }
  | { type: 'int32' | 'float64'; shape: number[]; span: Span };

/** Collects the bytes that follow a request's line. */
export class Attachments {
  readonly blocks: Uint8Array[] = [];
  length = 0;

  add({ buffer, byteOffset, byteLength }: ArrayBufferView): Span {
    this.blocks.push(new Uint8Array(buffer, byteOffset, byteLength));
    this.length += byteLength;
    return [this.length - byteLength, byteLength];
  }

  /** A list by columns, as far as its items have one shape. */
  column(items: readonly unknown[]): Column {
    const [first] = items;
    const names = isPlainObject(first) ? Object.keys(first) : [];
    if (names.length > 0 && haveOnly(items, names)) {
      const fields = names.map((name) => [name, this.column(items.map((item) => item[name]))]);
      return { fields: Object.fromEntries(fields) };
    }
    const shape = isList(first) ? [items.length, first.length] : [items.length];
    const numbers = isList(first) ? flattened(items, first.length) : flattened([items], items.length);
    if (!numbers?.length) return { values: items };
    // Whole numbers stay whole, since they may be classes or indices.
    const isWhole = numbers.every((number) => (number | 0) === number);
    return { type: isWhole ? 'int32' : 'float64', shape, span: this.add(isWhole ? new Int32Array(numbers) : numbers) };
  }
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

const haveOnly = (items: readonly unknown[], names: string[]): items is Record<string, unknown>[] =>
  items.every((item) => {
    if (!isPlainObject(item)) return false;
    let count = 0;
    for (const name in item) if (name !== names[count++]) return false;
    return count === names.length;
  });

/** Undefined unless every row is a list of `width` numbers. */
function flattened(rows: readonly unknown[], width: number): Float64Array | undefined {
  const numbers = new Float64Array(rows.length * width);
  let filled = 0;
  for (const row of rows) {
    if (!isList(row) || row.length !== width) return undefined;
    for (let index = 0; index < width; index++) {
      const value = row[index];
      if (typeof value !== 'number') return undefined;
      numbers[filled++] = value;
    }
  }
  return numbers;
}

/** Unlike in results, a number that JSON lacks must not be taken for text. */
export const encode = (message: object): string =>
  JSON.stringify(message, (_key, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return { $number: String(value) };
    if (value instanceof Map) return Object.fromEntries(value);
    return ArrayBuffer.isView(value) || value instanceof Set ? [...(value as Set<unknown>)] : value;
  });

export const decode = (line: string): unknown =>
  line.includes('"$number"')
    ? JSON.parse(line, (_key, value) => (typeof value?.$number === 'string' ? Number(value.$number) : value))
    : JSON.parse(line);
