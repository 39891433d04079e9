// Catches changes to data that agents share: an event, a deployed model, a list given to everyone. Freezing such data
// would make arithmetic on it several times slower, so it is hashed before and after instead.

import { isObject, isPlainObject } from '../copy.ts';

/** A hash goes this deep before it looks out for a circle of references, which costs more than hashing. */
const SHALLOW = 2;
/** How far `objectsIn` looks. */
const DEEPEST = 6;
const MOST_OBJECTS = 256;

const number = new Float64Array(1);
const words = new Int32Array(number.buffer);

/** Instances of classes are left out: they may keep caches, or be random streams. */
function partsOf(value: unknown): ArrayLike<unknown> | undefined {
  if (Array.isArray(value)) return value;
  if (isPlainObject(value)) return Object.values(value);
  if (ArrayBuffer.isView(value)) return value as Float64Array;
  return value instanceof Map || value instanceof Set ? [...value] : undefined;
}

class Hash {
  value = 0;
  parts = 0;
  /** What lies deeper than `SHALLOW`. A set visits what is added during a loop over it, and each item once. */
  private deep: Set<object> | undefined = undefined;

  constructor(data: unknown) {
    this.add(data, 0);
    if (this.deep) for (const item of this.deep) this.addParts(item, SHALLOW);
  }

  private add(item: unknown, depth: number): void {
    this.parts++;
    if (typeof item === 'number') {
      number[0] = item;
      if (Number.isNaN(item)) this.mix(-1);
      else this.mix(words[0]).mix(words[1]);
    } else if (typeof item === 'string' || typeof item === 'bigint') {
      const text = String(item);
      for (let at = 0; at < text.length; at++) this.mix(text.charCodeAt(at));
      this.mix(text.length);
    } else if (!isObject(item)) this.mix(item ? 1 : item === false ? 2 : 3);
    else if (depth < SHALLOW) this.addParts(item, depth + 1);
    else {
      this.deep ??= new Set();
      this.deep.add(item);
      this.mix(4);
    }
  }

  private addParts(item: object, depth: number): void {
    const parts = partsOf(item) ?? [];
    for (let at = 0; at < parts.length; at++) this.add(parts[at], depth);
    this.mix(parts.length);
  }

  private mix(word: number): this {
    const mixed = Math.imul(this.value ^ word, 0x9e3779b1);
    this.value = mixed ^ (mixed >>> 15);
    return this;
  }
}

export const hashOf = (data: unknown): number => new Hash(data).value;

/** Values that are frozen throughout, as a store's are, and so need no seal. */
export const immutable = new WeakSet<object>();

/** Data as it now is. */
export class Seal {
  private readonly hash: Hash;

  constructor(readonly data: unknown) {
    this.hash = new Hash(data);
  }

  get size(): number {
    return this.hash.parts;
  }

  get isBroken(): boolean {
    return !this.matches(new Seal(this.data));
  }

  matches(other: Seal): boolean {
    return other.hash.value === this.hash.value;
  }
}

/** Call it where a user declares something. The errors that it then makes point to that line. */
export function declaredHere(): (message: string) => TypeError {
  const cause = new Error('It was declared here.');
  return (message) => new TypeError(message, { cause });
}

/** Every plain list and object within `value`, itself included, with its path. */
export function objectsIn(
  value: unknown,
  path = '',
  found = new Map<unknown, string>(),
  depth = 0,
): Map<unknown, string> {
  const parts = depth < DEEPEST && !found.has(value) ? partsOf(value) : undefined;
  if (!parts) return found;
  found.set(value, path);
  const names = isPlainObject(value) ? Object.keys(value) : undefined;
  for (let at = 0; at < parts.length && found.size < MOST_OBJECTS && !ArrayBuffer.isView(value); at++) {
    if (typeof parts[at] === 'object')
      objectsIn(parts[at], `${path}${path && '.'}${names?.[at] ?? at}`, found, depth + 1);
  }
  return found;
}
