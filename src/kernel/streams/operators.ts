// Takes causes through rxjs operators that hold values back. Operators are closures, so they are watched from outside:
// by what their sources give them, what they emit, and when they subscribe to an inner observable.

import { BehaviorSubject, ReplaySubject, Subscriber, type TeardownLogic } from 'rxjs';
import { isObject } from '../copy.ts';
import type { Replacement } from '../guards/outside-world.ts';
import { type Cause, Causes, causeOfList, type Input, ListCause, layered, narrowed } from './causes.ts';

/** An input, with the source that gave it. */
interface Arrival extends Input {
  readonly source: Subscriber<unknown>;
}

/** An operator that drops its inputs, as `filter` may, looks like one that keeps them. Only so many are remembered. */
const MOST_REMEMBERED = 2 ** 20;
/** A longer list is a batch of data, not a tuple of sources. */
const LONGEST_TUPLE = 32;

function remember(inputs: Arrival[], input: Arrival): void {
  if (inputs.push(input) > MOST_REMEMBERED) inputs.splice(0, MOST_REMEMBERED / 2);
}

/** In place, since an operator that passes each input on does this every time. */
function keepLast(inputs: Input[], count: number): void {
  if (inputs.length === 1 && count === 0) inputs.pop();
  else inputs.splice(0, inputs.length - count);
}

const isInputOf = (value: unknown) => (input: Input) => Object.is(input.value, value);

/** One of an operator's sources. */
interface Feed {
  readonly source: Subscriber<unknown>;
  latest: Arrival;
  /** The inputs that may yet come out, late or in a list. */
  recent: Arrival[];
}

class Operator {
  /** Inputs to which it has not responded yet, oldest first. */
  waiting: Arrival[] = [];
  /** Emissions and inner subscriptions so far. */
  responses = 0;
  /** What it is being given just now. */
  arriving: Arrival | undefined = undefined;
  /** It has once let an input pass without a response, which `map` and `scan` never do. */
  hasWithheld = false;
  /** It has one source, and has let an input overtake one that it withheld. So it drops those, and holds none. */
  isFilter = false;
  /** In the order of their latest inputs. */
  private feeds: Feed[] = [];
  private hasSeveralSources = false;
  /** It has emitted an older input in place of the latest, as `skipLast` does. */
  private isQueue = false;
  /** The last input that came out as it was. `scan` may emit it again. */
  passed: Arrival | undefined = undefined;
  /** The cause with which each object that it may hold went in. */
  private byObject: WeakMap<object, Cause | undefined> | undefined = undefined;

  /** A subscription may outlive its world, whose causes mean nothing in the next. */
  constructor(readonly tracer: Tracer) {}

  receive(input: Arrival): void {
    const { source } = input;
    const last = this.feeds.at(-1);
    const feed = last?.source === source ? last : this.turnTo(input);
    feed.latest = input;
    if (!this.isFilter) remember(feed.recent, input);
  }

  private turnTo(input: Arrival): Feed {
    const { source } = input;
    this.hasSeveralSources = this.feeds.length > 0;
    this.isFilter = false;
    const feed = this.feeds.find((other) => other.source === source) ?? { source, latest: input, recent: [] };
    this.feeds = [...this.feeds.filter((other) => other.source !== source && !other.source.closed), feed];
    return feed;
  }

  /** The input has not come out, so it may do so at any time. */
  keep({ value, cause }: Input): void {
    if (!isObject(value)) return;
    this.byObject ??= new WeakMap();
    this.byObject.set(value, cause);
  }

  /** The cause of what it emits. Most often, as with `map` and `filter`, that is simply the cause of its one input. */
  causeOf(value: unknown, current: Cause | undefined): Cause | undefined {
    const { arriving } = this;
    if (arriving === undefined || arriving.cause !== current || !this.answersPlainly(arriving, value)) {
      return this.search(value, current);
    }
    if (current !== undefined && Object.is(arriving.value, value)) this.passed = arriving;
    if (!this.isFilter) keepLast(this.feeds[0].recent, 0);
    return current;
  }

  /** Whether `value` can stem from nothing but `input`. */
  private answersPlainly(input: Arrival, value: unknown): boolean {
    if (this.hasSeveralSources || input !== this.feeds[0].latest || input.cause instanceof ListCause) return false;
    if (Object.is(input.value, value)) return this.isFilter || !this.hasWithheld;
    return !this.hasWithheld && !Array.isArray(value) && value !== this.passed?.value;
  }

  /** A value that went in comes out with the cause that it had. Any other falls back on the latest inputs. */
  private search(value: unknown, current: Cause | undefined): Cause | undefined {
    let known: Cause | undefined;
    let same: Arrival | undefined;
    for (const { source, latest } of this.feeds) {
      if (!source.closed) known = layered(known, latest.cause);
      if (latest.cause && Object.is(latest.value, value)) same = latest;
    }
    const queued = this.takeQueued(value, same !== undefined);
    if (queued && this.isQueue) return layered(known, queued.cause);
    if (same && this.waiting.at(-1) === same) this.waiting = [];
    this.passed = same ?? this.passed;
    const earlier = same ? same.cause : this.causeOfKept(value);
    const items = !earlier && Array.isArray(value) ? this.takeItems(value) : undefined;
    if (!queued) for (const feed of this.feeds) keepLast(feed.recent, items?.length ?? 0);
    if (earlier) return layered(known, earlier);
    const fallback = layered(known, current);
    return items?.length ? causeOfList(fallback, items) : narrowed(fallback, value);
  }

  private causeOfKept(value: unknown): Cause | undefined {
    if (!isObject(value)) return undefined;
    return this.passed?.value === value ? this.passed.cause : this.byObject?.get(value);
  }

  /** The input that was next in line. Until that has differed from the latest, nothing tells a queue from `skip`. */
  private takeQueued(value: unknown, isLatest: boolean): Input | undefined {
    if (!this.hasWithheld || this.hasSeveralSources) return undefined;
    const [{ recent }] = this.feeds;
    const position = recent.findIndex(isInputOf(value));
    const hasOvertaken = isLatest && position > 0;
    if (hasOvertaken && this.arriving !== undefined && !this.isQueue) {
      this.isFilter = true;
      this.waiting = [];
    }
    if (position < 0 || hasOvertaken) return undefined;
    this.isQueue ||= !isLatest;
    for (let passed = 0; passed < position; passed++) recent.shift();
    return recent.shift();
  }

  /** The inputs in a list: the last few of one source, as in a buffer, or one from each, as from `zip`. */
  private takeItems(list: readonly unknown[]): Input[] {
    let run: Arrival[] = [];
    const { arriving } = this;
    for (const { source, recent } of this.feeds) {
      // Of several sources, the one that sets a buffer off is not the one that filled it.
      if (this.hasSeveralSources && source === arriving?.source) continue;
      let length = 0;
      while (
        length < Math.min(list.length, recent.length) &&
        isInputOf(list.at(-1 - length))(recent[recent.length - 1 - length])
      )
        length++;
      if (length > run.length) run = recent.slice(-length);
    }
    const isTuple = this.hasSeveralSources && run.length < list.length && list.length <= LONGEST_TUPLE;
    if (!isTuple) {
      this.waiting = [];
      return run;
    }
    const latest = this.feeds.map((feed) => feed.latest);
    const arrived = arriving ? list.lastIndexOf(arriving.value) : -1;
    return list.flatMap(
      (item, at) => (at === arrived ? arriving : (this.takeWaiting(item) ?? latest.find(isInputOf(item)))) ?? [],
    );
  }

  /** Older inputs from the same source have been passed over. */
  private takeWaiting(value: unknown): Input | undefined {
    const position = this.waiting.findIndex(isInputOf(value));
    if (position <= 0) return position === 0 ? this.waiting.shift() : undefined;
    const found = this.waiting[position];
    this.waiting = this.waiting.filter(({ source }, at) => at > position || source !== found.source);
    return found;
  }
}

/** What the stand-ins need of the world that is running. */
export class Tracer {
  /** What `setup` emits has no cause, but may be held back too. */
  isSettingUp = true;
  readonly replayed = new WeakMap<Replaying, Input[]>();

  constructor(readonly causes: Causes) {}
}

/** Replaced with rxjs's methods, so that one set of stand-ins serves every run. */
const running = { tracer: new Tracer(new Causes()) };

const EMITTER = Symbol('the operator that emits to this subscriber');

/** The insides of a subscriber. One that belongs to an operator has the next subscriber as its destination. */
interface Link {
  readonly destination: unknown;
  [EMITTER]?: Operator;
}

const linkOf = (subscriber: Subscriber<unknown>) => subscriber as unknown as Link;

function operatorEmittingTo(subscriber: Subscriber<unknown>): Operator | undefined {
  const operator = linkOf(subscriber)[EMITTER];
  return operator?.tracer === running.tracer ? operator : undefined;
}

function operatorFedBy(source: Subscriber<unknown>, isNeeded: boolean): Operator | undefined {
  const { destination } = linkOf(source);
  if (!(destination instanceof Subscriber)) return undefined;
  const known = operatorEmittingTo(destination);
  if (known || !isNeeded) return known;
  const operator = new Operator(running.tracer);
  linkOf(destination)[EMITTER] = operator;
  return operator;
}

const { next, add } = Subscriber.prototype;

function feed(operator: Operator, input: Arrival): void {
  const { source } = input;
  const { responses, arriving } = operator;
  operator.receive(input);
  operator.arriving = input;
  next.call(source, input.value);
  operator.arriving = arriving;
  if (operator.isFilter) return;
  if (operator.responses === responses) {
    operator.hasWithheld = true;
    if (input.cause) remember(operator.waiting, input);
  } else if (operator.waiting.length > 0 && operator.waiting[0].source === source) {
    operator.waiting = operator.waiting.filter((other) => other.source !== source);
  }
  if (operator.hasWithheld && operator.passed !== input) operator.keep(input);
}

/** Stand-ins for the methods of rxjs's `Subscriber`. */
const subscriberMethods = {
  next(this: Subscriber<unknown>, value: unknown): void {
    const { causes, isSettingUp } = running.tracer;
    const outer = causes.current;
    const emitter = operatorEmittingTo(this);
    if (emitter) emitter.responses++;
    const cause = causes.carrying(emitter ? emitter.causeOf(value, outer) : narrowed(outer, value), value);
    const receiver = operatorFedBy(this, cause !== undefined || isSettingUp);
    causes.current = cause;
    if (receiver) feed(receiver, { source: this, value, cause });
    else next.call(this, value);
    causes.current = outer;
  },

  /** `concatMap` turns to a value that has waited by subscribing to its inner observable. */
  add(this: Subscriber<unknown>, teardown: TeardownLogic): void {
    const operator = teardown instanceof Subscriber ? operatorEmittingTo(this) : undefined;
    if (operator) {
      operator.responses++;
      const [first] = operator.waiting;
      if (first && first.source !== operator.arriving?.source)
        running.tracer.causes.current = operator.waiting.shift()?.cause;
    }
    add.call(this, teardown);
  },
};

/** The insides of a subject that replays. A `BehaviorSubject` has no buffer, and keeps one value. */
interface Replaying {
  next(value: unknown): void;
  _subscribe(subscriber: Subscriber<unknown>): unknown;
  _trimBuffer?(): void;
  /** With a window, each value is followed by its expiry. */
  _buffer?: unknown[];
  _infiniteTimeWindow?: boolean;
}

/** The inputs that a subject still holds. */
function kept(subject: Replaying): Input[] {
  const { replayed } = running.tracer;
  subject._trimBuffer?.();
  const count = subject._buffer ? subject._buffer.length / (subject._infiniteTimeWindow ? 1 : 2) : 1;
  const all = replayed.get(subject) ?? [];
  replayed.set(subject, all);
  keepLast(all, count);
  return all;
}

/** Stand-ins with which a late subscriber, as to `shareReplay`, gets each value under its own cause. */
const replayMethods = ({ next, _subscribe }: Replaying) => ({
  next(this: Replaying, value: unknown): void {
    kept(this).push({ value, cause: running.tracer.causes.current });
    next.call(this, value);
  },
  _subscribe(this: Replaying, subscriber: Subscriber<unknown>): unknown {
    const { causes } = running.tracer;
    return causes.during(causeOfList(causes.current, [...kept(this)]), () => _subscribe.call(this, subscriber));
  },
});

const replacing = (owner: object, methods: object): Replacement[] =>
  Object.entries(methods).map(([name, method]) => [owner, name, method]);

const STAND_INS = [
  ...replacing(Subscriber.prototype, subscriberMethods),
  ...[ReplaySubject, BehaviorSubject].flatMap(({ prototype }) =>
    replacing(prototype, replayMethods(prototype as unknown as Replaying)),
  ),
];

/** What to replace, so that `tracer` sees the work of rxjs. */
export const tracingWith = (tracer: Tracer): Replacement[] => [[running, 'tracer', tracer], ...STAND_INS];
