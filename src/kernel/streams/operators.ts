// Takes causes through rxjs operators that hold values back. Operators are closures, so they are watched from outside:
// by what their sources give them, what they emit, and when they subscribe to an inner observable.

import { Subscriber, type TeardownLogic } from 'rxjs';
import { type Cause, type Causes, isObject, layered, newest } from './causes.ts';

/** A value that one of an operator's sources gave it. */
interface Input {
  readonly source: Subscriber<unknown>;
  readonly value: unknown;
  readonly cause: Cause;
}

/** An operator that drops its inputs, as `filter` may, looks like one that queues them. Only so many are remembered. */
const MOST_WAITING = 4096;
/** A longer list is a batch of data, not a tuple of sources. */
const LONGEST_TUPLE = 32;

class Operator {
  /** From each source, oldest first. */
  latest: Input[] = [];
  /** Inputs to which it has not responded yet, oldest first. */
  waiting: Input[] = [];
  /** The cause with which each object last went in. */
  readonly byObject = new WeakMap<object, Cause | undefined>();
  /** Emissions and inner subscriptions so far. */
  responses = 0;
  /** What it is being given just now. */
  arriving: Omit<Input, 'cause'> | undefined = undefined;

  /** A value that went in comes out with the cause that it had. Any other falls back on the latest inputs. */
  causeOf(value: unknown, current: Cause | undefined): Cause | undefined {
    let known: Cause | undefined;
    for (const { source, cause } of this.latest) if (!source.closed) known = layered(known, cause);
    const same = this.latest.findLast((input) => Object.is(input.value, value));
    if (same) {
      if (this.waiting.at(-1) === same) this.waiting = [];
      return layered(known, same.cause);
    }
    const earlier = isObject(value) ? this.byObject.get(value) : undefined;
    if (earlier) return layered(known, earlier);
    const waited = this.takeWaiting(value);
    const arrived = this.latest.find((input) => input === this.arriving)?.cause;
    return layered(layered(known, current), waited && newest(arrived, waited));
  }

  /** For `zip` and buffers, which emit a list of values that have waited. */
  private takeWaiting(list: unknown): Cause | undefined {
    if (this.waiting.length === 0 || !Array.isArray(list) || list.length > LONGEST_TUPLE) return undefined;
    let cause: Cause | undefined;
    const arrived = list.lastIndexOf(this.arriving?.value);
    for (const item of list.filter((_, at) => at !== arrived)) {
      const found = this.waiting.find(({ value }) => Object.is(value, item));
      if (!found) continue;
      const position = this.waiting.indexOf(found);
      this.waiting = this.waiting.filter(({ source }, at) => at > position || source !== found.source);
      cause = newest(cause, found.cause);
    }
    return cause;
  }
}

const { next, add } = Subscriber.prototype;

/** Stand-ins for the methods of rxjs's `Subscriber`. */
export function tracingMethods(causes: Causes) {
  /** By the subscriber that each emits to. */
  const operators = new WeakMap<object, Operator>();

  function operatorFedBy(source: Subscriber<unknown>, isNeeded: boolean): Operator | undefined {
    const destination: unknown = Reflect.get(source, 'destination');
    if (!(destination instanceof Subscriber)) return undefined;
    if (isNeeded && !operators.has(destination)) operators.set(destination, new Operator());
    return operators.get(destination);
  }

  function feed(operator: Operator, source: Subscriber<unknown>, value: unknown, cause: Cause | undefined): void {
    const input = cause && { source, value, cause };
    const { responses, arriving } = operator;
    operator.latest = operator.latest.filter((other) => other.source !== source && !other.source.closed);
    if (input) operator.latest.push(input);
    if (isObject(value)) operator.byObject.set(value, cause);
    operator.arriving = input ?? { source, value };
    next.call(source, value);
    operator.arriving = arriving;
    if (operator.responses > responses) {
      if (operator.waiting[0]?.source === source)
        operator.waiting = operator.waiting.filter((other) => other.source !== source);
    } else if (input && operator.waiting.push(input) > MOST_WAITING) operator.waiting.splice(0, MOST_WAITING / 2);
  }

  return {
    next(this: Subscriber<unknown>, value: unknown): void {
      const outer = causes.current;
      const emitter = operators.get(this);
      if (emitter) emitter.responses++;
      const cause = layered(emitter ? emitter.causeOf(value, outer) : outer, causes.carriedBy(value));
      const receiver = operatorFedBy(this, cause !== undefined);
      causes.current = cause;
      if (receiver) feed(receiver, this, value, cause);
      else next.call(this, value);
      causes.current = outer;
    },

    /** `concatMap` turns to a value that has waited by subscribing to its inner observable. */
    add(this: Subscriber<unknown>, teardown: TeardownLogic): void {
      const operator = teardown instanceof Subscriber ? operators.get(this) : undefined;
      if (operator) {
        operator.responses++;
        const [first] = operator.waiting;
        if (first && first.source !== operator.arriving?.source) causes.current = operator.waiting.shift()?.cause;
      }
      add.call(this, teardown);
    },
  };
}
