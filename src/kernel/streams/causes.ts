// Context propagation, as in distributed tracing: which deployment does the running code answer? A platform traces its
// channel of models. Each event on it is then the cause of all that it sets off, and whatever defers work (a delayed
// reaction, a message, a timer) keeps the cause and restores it. Operators that hold values back are in `tracer.ts`.

import { copy, isObject } from '../copy.ts';
import { CrowdItem } from '../crowd-streams/item.ts';

/** One event of a traced channel. */
export interface Stamp {
  readonly order: number;
  /** A copy, which no subscriber can have changed. */
  readonly event: unknown;
  /** The running code looked the event up, and was not set off by it. A later look replaces this one. */
  readonly wasRead?: boolean;
  /** It names the sender of one value, so nothing that is made from several inherits it. */
  readonly isSender?: boolean;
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

export function withoutSenders(cause: Cause | undefined): Cause | undefined {
  if (cause === undefined) return undefined;
  for (const stamp of cause.values()) if (stamp.isSender) return new Map([...cause].filter(([, one]) => !one.isSender));
  return cause;
}

/** A value, and the cause that it had when it was taken in. */
export interface Input {
  readonly value: unknown;
  readonly cause: Cause | undefined;
}

/** The cause of a list whose items had different causes. It answers the newest, but an item taken out has its own. */
export class ListCause extends Map<object, Stamp> {
  private byValue: Turns | undefined = undefined;
  private byField: Turns | undefined = undefined;

  constructor(
    whole: Cause | undefined,
    readonly items: readonly Input[],
  ) {
    super(whole);
  }

  /** Equal items are taken in turn. Undefined if `value` is none of them, nor a field of one. */
  take(value: unknown): Cause | undefined {
    this.byValue ??= turnsOf(this.items);
    let equals = this.byValue.get(value);
    if (!equals) {
      this.byField ??= turnsOf(this.items.flatMap(fieldsOf));
      equals = this.byField.get(value);
    }
    return equals?.causes[equals.taken++ % equals.causes.length];
  }
}

type Turns = Map<unknown, { causes: Input['cause'][]; taken: number }>;

function turnsOf(items: readonly Input[]): Turns {
  const turns: Turns = new Map();
  for (const { value, cause } of items) {
    const equals = turns.get(value);
    if (equals) equals.causes.push(cause);
    else turns.set(value, { causes: [cause], taken: 0 });
  }
  return turns;
}

const fieldsOf = ({ value, cause }: Input): Input[] =>
  isObject(value) ? Object.values(value).map((field) => ({ value: field, cause })) : [];

/** The cause of a list of `items`, on top of what is known `under` it. */
export function causeOfList(under: Cause | undefined, items: readonly Input[]): Cause | undefined {
  const distinct = [...new Set(items.map(({ cause }) => cause))];
  const latest = distinct.reduce(newest, undefined);
  const shared = items.length > 1 ? withoutSenders(latest) : latest;
  const whole = layered(under, shared);
  return distinct.length > 1 || shared !== latest ? new ListCause(whole, items) : whole;
}

/** The cause of `value`, which comes up while `cause` is being answered. */
export const narrowed = (cause: Cause | undefined, value: unknown): Cause | undefined =>
  cause instanceof ListCause ? layered(cause, cause.take(value)) : cause;

export class Causes {
  current: Cause | undefined = undefined;
  /** False until a channel is traced. */
  isTracing = false;
  /** The order of the next stamp. */
  stamps = 0;
  private readonly byEvent = new WeakMap<object, Cause>();

  /** The cause that `event` is, as `channel` delivers it. */
  stamp(channel: object, event: unknown): Cause | undefined {
    const cause = new Map([[channel, { order: this.stamps++, event: copy(event) }]]);
    if (isObject(event)) this.byEvent.set(event, cause);
    return layered(this.current, cause);
  }

  /**
   * For code that looks `event` up, as an agent on its own clock reads the deployed model. The function that is
   * returned makes it the cause of what that code goes on to do, unless an event of `channel` set the code off.
   */
  reader(channel: object, event: unknown): () => void {
    const reading: Cause = new Map([[channel, { order: this.stamps++, event, wasRead: true }]]);
    // A whole crowd reads under one cause.
    let [before, after]: (Cause | undefined)[] = [undefined, reading];
    return () => {
      const { current } = this;
      if (current === after) return;
      if (current !== before) {
        const stamp = current?.get(channel);
        [before, after] = [current, stamp && !stamp.wasRead ? current : layered(current, reading)];
      }
      this.current = after;
    };
  }

  /** The cause that `value` brings along, by being a traced event itself or by holding one as a field or an item. */
  private carriedBy(value: object): Cause | undefined {
    // The item of a crowd stream always travels under its cause.
    if (!this.isTracing || value instanceof CrowdItem) return undefined;
    let cause = this.byEvent.get(value);
    if (cause !== undefined || ArrayBuffer.isView(value)) return cause;
    if (Array.isArray(value)) for (const item of value) cause = this.joined(cause, item);
    else for (const name in value) cause = this.joined(cause, value[name as keyof object]);
    return cause;
  }

  private joined(cause: Cause | undefined, part: unknown): Cause | undefined {
    return isObject(part) ? newest(cause, this.byEvent.get(part)) : cause;
  }

  /** The cause of `value` as it is passed on under `cause`. A list's items keep their own. */
  carrying(cause: Cause | undefined, value: unknown): Cause | undefined {
    if (!isObject(value)) return cause;
    const whole = layered(cause, this.carriedBy(value));
    return whole !== cause && cause instanceof ListCause ? new ListCause(whole, cause.items) : whole;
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
