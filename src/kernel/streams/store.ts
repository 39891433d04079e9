import { type Draft, Immer } from 'immer';
import type { Observable } from 'rxjs';
import { isObject, isPlainObject } from '../copy.ts';
import type { Engine } from '../engine.ts';
import { declaredHere, immutable } from '../guards/shared-data.ts';
import { Channel } from './channel.ts';

// immer's own freezing would also freeze an agent whose state a recipe put into the store.
const immer = new Immer({ autoFreeze: false });

type Parts = Record<string | number, unknown>;

/** Assigned, because a spread copy is many times dearer to freeze. But assigning `__proto__` would make no field. */
const shallowCopy = (fields: object) =>
  Object.hasOwn(fields, '__proto__') ? { ...fields } : Object.assign({}, fields);

/** Shared state. Each value is immutable, so one that was read or recorded earlier never changes. */
export class Store<State> {
  /** The value has been read, or its changes watched, since `setup`. */
  isHeeded = false;
  /** Points to the line of `setup` that read the value, if one did. */
  readInSetup: ((message: string) => Error) | undefined = undefined;
  /** The value that it started with. Unlike `value`, `setup` may keep it. */
  readonly initial: State;
  private readonly title: string;
  private current: State;
  private readonly updates: Channel<State>;

  constructor(
    private readonly engine: Engine,
    readonly name: string,
    initial: State,
  ) {
    this.title = `Store "${name}"`;
    this.current = this.initial = this.sealPart(initial, undefined);
    this.updates = new Channel(engine, name);
    for (const object of [this, this.updates]) engine.wiring?.declare(object, 'store', name);
  }

  get value(): State {
    if (!this.isHeeded) this.noteReading();
    this.engine.wiring?.noteReading(this);
    return this.current;
  }

  /** Arithmetic on the store itself would give NaN, and every comparison false. */
  valueOf(): never {
    throw new TypeError(`"${this.name}" is a lever or a store, not a number. Read its \`.value\`.`);
  }

  /** Emits each new value. */
  get changes(): Observable<State> {
    this.isHeeded = true;
    return this.updates;
  }

  /** `recipe` changes a draft of the value in place, or returns a new value. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a recipe that only changes its draft returns void.
  update(recipe: (draft: Draft<State>) => Draft<State> | void): void {
    this.engine.assertRunning(this.title);
    const before = this.current;
    const next = immer.produce(before, recipe);
    if (!Object.is(this.current, before)) {
      throw new Error(`${this.title} was updated from inside its own update, which would undo that. Do both in one.`);
    }
    if (Object.is(next, before)) return;
    this.current = this.seal(next, before);
    this.updates.next(this.current);
  }

  private noteReading(): void {
    if (this.engine.held) this.readInSetup ??= declaredHere();
    else this.isHeeded = this.engine.running;
  }

  /**
   * A frozen copy, which shares the parts that an earlier value already had. Most are where they were `before`, and
   * the rest are listed as immutable.
   */
  private seal<Value>(value: Value, before: unknown): Value {
    if (!isObject(value) || value === before || immutable.has(value)) return value;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      throw new TypeError(
        `${this.title} cannot hold a ${value.constructor?.name}, which could change after it was stored. ` +
          'Use plain objects and arrays, as from Array.from(values).',
      );
    }
    const parts = (Array.isArray(value) ? [...value] : shallowCopy(value)) as Parts;
    let isFlat = true;
    const sealAt = (name: string | number) => {
      if (!isObject(parts[name])) return;
      isFlat = false;
      parts[name] = this.sealPart(
        parts[name],
        isObject(before) && Object.hasOwn(before, name) ? (before as Parts)[name] : undefined,
      );
    };
    if (Array.isArray(parts)) for (let index = 0; index < parts.length; index++) sealAt(index);
    else for (const name in parts) sealAt(name);
    // Listing a small whole would cost more than all the rest of an update, and copying it again costs little.
    if (!isFlat) immutable.add(parts);
    return Object.freeze(parts) as Value;
  }

  private sealPart<Value>(value: Value, before: unknown): Value {
    if (value === before) return value;
    const sealed = this.seal(value, before);
    if (isObject(sealed)) immutable.add(sealed);
    return sealed;
  }
}
