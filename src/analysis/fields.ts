import { isPlainObject } from '../kernel/copy.ts';
import { mean } from '../math/vectors.ts';

/** The numbers, flags and texts in a sample or an agent, by path, such as `features.0`. A bare number's is empty. */
export type Fields = Record<string, number | boolean | string>;

export function fieldsOf(value: unknown, path = '', fields: Fields = {}): Fields {
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'string') fields[path] = value;
  else for (const [key, item] of entriesOf(value)) fieldsOf(item, path ? `${path}.${key}` : String(key), fields);
  return fields;
}

function entriesOf(value: unknown): Iterable<[unknown, unknown]> {
  if (Array.isArray(value) || value instanceof Map) return value.entries();
  if (value instanceof Set) return [...value].entries();
  return isPlainObject(value) || ArrayBuffer.isView(value) ? Object.entries(value) : [];
}

/** Euclidean, over everything that two values hold. Flags and texts that differ are 1 apart. */
export const distanceBetween = (a: unknown, b: unknown): number => Math.sqrt(squaredDistance(a, b));

function squaredDistance(a: unknown, b: unknown): number {
  if (Object.is(a, b)) return 0;
  if (typeof a === 'number' && typeof b === 'number') return (a - b) ** 2;
  let total = 0;
  if (Array.isArray(a) && Array.isArray(b)) {
    for (let index = Math.max(a.length, b.length); index-- > 0; ) total += squaredDistance(a[index], b[index]);
  } else if (isPlainObject(a) && isPlainObject(b)) {
    for (const key in a) total += squaredDistance(a[key], b[key]);
    for (const key in b) if (!(key in a)) total++;
  } else total = typeof a === 'object' && typeof b === 'object' ? squaredDistance(fieldsOf(a), fieldsOf(b)) : 1;
  return total;
}

/** The mean of each field that is a number or a flag, over those who have it. */
export function meanFields(all: Iterable<Fields>): Record<string, number> {
  const sums = new Map<string, { total: number; count: number }>();
  for (const fields of all) {
    for (const path in fields) {
      if (typeof fields[path] === 'string') continue;
      const sum = sums.get(path) ?? { total: 0, count: 0 };
      if (sum.count++ === 0) sums.set(path, sum);
      sum.total += Number(fields[path]);
    }
  }
  return Object.fromEntries([...sums].map(([path, { total, count }]) => [path, total / count]));
}

/** As `meanFields`, but of raw values, and without building a path for each. */
export function meanOfEach(values: readonly unknown[], path: string): Record<string, number> {
  const numbers = values.filter((value) => typeof value === 'number' || typeof value === 'boolean');
  const children = new Map<unknown, unknown[]>();
  for (const value of values) {
    for (const [key, item] of entriesOf(value)) children.get(key)?.push(item) ?? children.set(key, [item]);
  }
  const own = numbers.length > 0 ? [{ [path]: mean(numbers.map(Number)) }] : [];
  return Object.assign({}, ...own, ...[...children].map(([key, items]) => meanOfEach(items, `${path}.${key}`)));
}

/** For each key of any record, its values in those records that have it. */
function gather<Item>(records: readonly Record<string, Item>[]): [string, Item[]][] {
  const keys = new Set(records.flatMap(Object.keys));
  return [...keys].map((key) => [key, records.filter((one) => Object.hasOwn(one, key)).map((one) => one[key])]);
}

export const summarize = <Item, Summary>(
  records: readonly Record<string, Item>[],
  summary: (items: Item[]) => Summary,
): Record<string, Summary> => Object.fromEntries(gather(records).map(([key, items]) => [key, summary(items)]));
