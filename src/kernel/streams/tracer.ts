// Takes causes through rxjs operators that hold values back. Operators are closures, so they are watched from outside:
// by what their sources give them, what they emit, and when they subscribe to an inner observable. This file has the
// stand-ins that watch. Read `operator.ts` next, for what is inferred from that.

import { BehaviorSubject, ReplaySubject, Subscriber, type TeardownLogic } from 'rxjs';
import type { Replacement } from '../guards/outside-world.ts';
import { Backlog } from './backlog.ts';
import { Causes, causeOfList, type Input, narrowed } from './causes.ts';
import { Operator } from './operator.ts';

/** What the stand-ins need of the world that is running. */
export class Tracer {
  /** What `setup` emits has no cause, but may be held back too. */
  isSettingUp = true;
  readonly replayed = new WeakMap<Replaying, Backlog<Input>>();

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
  return operator?.owner === running.tracer ? operator : undefined;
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

/** Stand-ins for the methods of rxjs's `Subscriber`. */
const subscriberMethods = {
  next(this: Subscriber<unknown>, value: unknown): void {
    const { causes, isSettingUp } = running.tracer;
    const outer = causes.current;
    const emitter = operatorEmittingTo(this);
    const cause = causes.carrying(emitter ? emitter.causeOf(value, outer) : narrowed(outer, value), value);
    const receiver = operatorFedBy(this, cause !== undefined || isSettingUp);
    causes.current = cause;
    if (receiver) receiver.receive({ source: this, value, cause }, next);
    else next.call(this, value);
    causes.current = outer;
  },

  /** `concatMap` turns to a value that has waited by subscribing to its inner observable. */
  add(this: Subscriber<unknown>, teardown: TeardownLogic): void {
    const operator = teardown instanceof Subscriber ? operatorEmittingTo(this) : undefined;
    const waited = operator?.noteSubscription();
    if (waited) running.tracer.causes.current = waited.cause;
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
function kept(subject: Replaying): Backlog<Input> {
  const { replayed } = running.tracer;
  subject._trimBuffer?.();
  const count = subject._buffer ? subject._buffer.length / (subject._infiniteTimeWindow ? 1 : 2) : 1;
  const all = replayed.get(subject) ?? new Backlog();
  replayed.set(subject, all);
  all.keepLast(count);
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
    return causes.during(causeOfList(causes.current, kept(this).last()), () => _subscribe.call(this, subscriber));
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
