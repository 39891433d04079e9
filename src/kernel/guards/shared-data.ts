// Catches changes to data that agents share: an event, a deployed model, a list given to everyone. Freezing such data
// would make arithmetic on it several times slower, so it is hashed before and after instead, within a budget.

import { isPlainObject } from '../copy.ts';

/** A hash stops here, which also ends any circle of references. */
const MOST_PARTS = 100_000;
const DEEPEST = 6;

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

  add(item: unknown, depth = 0): this {
    this.parts++;
    if (typeof item === 'number') {
      number[0] = item;
      return Number.isNaN(item) ? this.mix(-1) : this.mix(words[0]).mix(words[1]);
    }
    if (typeof item === 'string') {
      for (let at = 0; at < item.length && at < 64; at++) this.mix(item.charCodeAt(at));
      return this.mix(item.length);
    }
    const parts = depth < DEEPEST ? partsOf(item) : undefined;
    if (!parts) return this.mix(item ? 1 : 2);
    for (let at = 0; at < parts.length && this.parts < MOST_PARTS; at++) this.add(parts[at], depth + 1);
    return this.mix(parts.length);
  }

  private mix(word: number): this {
    const mixed = Math.imul(this.value ^ word, 0x9e3779b1);
    this.value = mixed ^ (mixed >>> 15);
    return this;
  }
}

/** Data as it now is. */
export class Seal {
  private readonly hash: Hash;

  constructor(readonly data: unknown) {
    this.hash = new Hash().add(data);
  }

  get size(): number {
    return this.hash.parts;
  }

  get isBroken(): boolean {
    return new Hash().add(this.data).value !== this.hash.value;
  }
}

/** Small data is sealed this often at first, whatever it costs. */
const FIRST_SEALS = 32;
const SMALL = 256;
/** From then on, so many reactions must pass for each part hashed. */
const REACTIONS_PER_PART = 16;

/** Seals data as often as it can without slowing the run. */
export class Sealer {
  private seals = 0;
  private dueAt = 0;

  constructor(private readonly progress: { readonly reactions: number }) {}

  get isDue(): boolean {
    return this.progress.reactions >= this.dueAt;
  }

  seal(data: unknown): Seal | undefined {
    if (typeof data !== 'object' || data === null || !this.isDue) return undefined;
    const seal = new Seal(data);
    const isFree = ++this.seals < FIRST_SEALS && seal.size <= SMALL;
    this.dueAt = isFree ? 0 : this.progress.reactions + REACTIONS_PER_PART * seal.size;
    return seal;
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
  for (let at = 0; at < parts.length && found.size < SMALL && !ArrayBuffer.isView(value); at++) {
    if (typeof parts[at] === 'object')
      objectsIn(parts[at], `${path}${path && '.'}${names?.[at] ?? at}`, found, depth + 1);
  }
  return found;
}
