// Context propagation, as in distributed tracing: which deployment does the running code answer? A platform traces its
// channel of models. Each event on it is then the cause of all that it sets off, and whatever defers work (a delayed
// reaction, a message, a timer) keeps the cause and restores it. Operators that hold values back are in `operators.ts`.

import { copy } from '../copy.ts';

/** One event of a traced channel. */
export interface Stamp {
  readonly order: number;
  /** A copy, which no subscriber can have changed. */
  readonly event: unknown;
}

/** By traced channel, the event that is being answered. */
export type Cause = ReadonlyMap<object, Stamp>;

/** `over`, with whatever only `under` knows. */
export function layered(under: Cause | undefined, over: Cause | undefined): Cause | undefined {
  if (under === undefined || over === undefined || under === over) return over ?? under;
  for (const channel of under.keys()) if (!over.has(channel)) return new Map([...under, ...over]);
  return over;
}

/** For each channel, the later of the two events. */
export function newest(a: Cause | undefined, b: Cause | undefined): Cause | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  return new Map([...a, ...b].sort(([, first], [, second]) => first.order - second.order));
}

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

export class Causes {
  current: Cause | undefined = undefined;
  /** False until a channel is traced. */
  isTracing = false;
  private stamps = 0;
  private readonly byEvent = new WeakMap<object, Cause>();

  /** The cause that `event` is, as `channel` delivers it. */
  stamp(channel: object, event: unknown): Cause | undefined {
    const cause = new Map([[channel, { order: this.stamps++, event: copy(event) }]]);
    if (isObject(event)) this.byEvent.set(event, cause);
    return layered(this.current, cause);
  }

  /** The cause that `value` brings along, by being a traced event itself or by holding one as a field or an item. */
  carriedBy(value: unknown): Cause | undefined {
    if (!this.isTracing || !isObject(value)) return undefined;
    let cause = this.byEvent.get(value);
    if (cause !== undefined || ArrayBuffer.isView(value)) return cause;
    for (const part of Array.isArray(value) ? value : Object.values(value)) {
      if (isObject(part)) cause = newest(cause, this.byEvent.get(part));
    }
    return cause;
  }

  during<Outcome>(cause: Cause | undefined, work: () => Outcome): Outcome {
    const outer = this.current;
    this.current = cause;
    try {
      return work();
    } finally {
      this.current = outer;
    }
  }
}
