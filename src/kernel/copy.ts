export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

export const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/**
 * A deep copy of data: plain objects, arrays, typed arrays, maps and sets. Functions and instances of other classes
 * are shared. Events often alias an agent's live state, so whatever keeps one keeps a copy.
 */
export const copy = <Value>(value: Value): Value => copyAtDepth(value, 0, undefined) as Value;

type Exemption = ((object: object) => boolean) | undefined;

/** Like `copy`, but shares the plain objects that `isShared` picks. */
export const copyExcept = <Value>(value: Value, isShared: Exemption): Value => copyAtDepth(value, 0, isShared) as Value;

/** A copy of `words` with room for twice `length`, so that growing takes amortized constant time. */
export function widened(words: Int32Array, length: number): Int32Array<ArrayBuffer> {
  const wider = new Int32Array(2 * length);
  wider.set(words);
  return wider;
}

const MAX_DEPTH = 200;

function copyAtDepth(value: unknown, depth: number, isShared: Exemption): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) {
    throw new TypeError('Cannot copy a value that contains itself. Refer to other agents by id, not by object.');
  }
  if (Array.isArray(value)) {
    const items = value.slice();
    for (let index = 0; index < items.length; index++) {
      if (typeof items[index] === 'object') items[index] = copyAtDepth(items[index], depth + 1, isShared);
    }
    return items;
  }
  if (isPlainObject(value)) {
    if (isShared?.(value)) return value;
    const fields = { ...value };
    for (const name in fields) {
      if (typeof fields[name] === 'object') fields[name] = copyAtDepth(fields[name], depth + 1, isShared);
    }
    return fields;
  }
  if (ArrayBuffer.isView(value)) return structuredClone(value);
  if (value instanceof Map)
    return new Map([...value].map(([key, item]) => [key, copyAtDepth(item, depth + 1, isShared)]));
  if (value instanceof Set) return new Set([...value].map((item) => copyAtDepth(item, depth + 1, isShared)));
  return value;
}

export const mapValues = <From, To>(record: Record<string, From>, map: (value: From, key: string, at: number) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value], at) => [key, map(value, key, at)]));
