import type { Subscriber } from 'rxjs';
import { isObject } from '../copy.ts';
import { Backlog } from './backlog.ts';
import { type Cause, causeOfList, type Input, ListCause, layered, narrowed, withoutSenders } from './causes.ts';

/** An input, with the source that gave it. */
interface Arrival extends Input {
  readonly source: Subscriber<unknown>;
}

/** An operator that drops its inputs, as `filter` may, looks like one that keeps them. Only so many are remembered. */
const MOST_REMEMBERED = 2 ** 20;
/** A longer list is a batch of data, not a tuple of sources. */
const LONGEST_TUPLE = 32;

function remember(inputs: Backlog<Arrival>, input: Arrival): void {
  inputs.push(input);
  inputs.keepLast(MOST_REMEMBERED);
}

const isInputOf = (value: unknown) => (input: Input) => Object.is(input.value, value);

/** One of an operator's sources. */
interface Feed {
  readonly source: Subscriber<unknown>;
  latest: Arrival;
  /** The inputs that may yet come out, late or in a list. */
  readonly recent: Backlog<Arrival>;
}

/** What one operator has been given, from which the cause of each thing that it emits is inferred. */
export class Operator {
  /** Inputs to which it has not responded yet, oldest first. */
  private readonly waiting = new Backlog<Arrival>();
  /** Emissions and inner subscriptions so far. */
  private responses = 0;
  /** What it is being given just now. */
  private arriving: Arrival | undefined = undefined;
  /** It has once let an input pass without a response, which `map` and `scan` never do. */
  private hasWithheld = false;
  /** It has one source, and has let an input overtake one that it withheld. So it drops those, and holds none. */
  private isFilter = false;
  /** In the order of their latest inputs. */
  private feeds: Feed[] = [];
  private lastFeed: Feed | undefined = undefined;
  /** The latest input is not yet among the `recent`. Most are answered at once, and need never be. */
  private isLatestUnlisted = false;
  private hasSeveralSources = false;
  /** It has emitted an older input in place of the latest, as `skipLast` does. */
  private isQueue = false;
  /** The last input that came out as it was. `scan` may emit it again. */
  private passed: Arrival | undefined = undefined;
  /** The cause with which each object that it may hold went in. */
  private byObject: WeakMap<object, Cause | undefined> | undefined = undefined;

  /** A subscription may outlive its world, whose causes mean nothing in the next. */
  constructor(readonly owner: object) {}

  /** Gives it an input, by rxjs's own `next`, and sees whether it responds. */
  receive(input: Arrival, next: Subscriber<unknown>['next']): void {
    const { source } = input;
    const { responses, arriving, waiting } = this;
    this.listLatest();
    const feed = this.lastFeed?.source === source ? this.lastFeed : this.turnTo(input);
    feed.latest = input;
    this.isLatestUnlisted = !this.isFilter;
    this.arriving = input;
    next.call(source, input.value);
    this.arriving = arriving;
    if (this.isFilter) return;
    if (this.responses === responses) {
      this.hasWithheld = true;
      if (input.cause) remember(waiting, input);
    } else if (waiting.length > 0 && waiting.at(0)?.source === source)
      waiting.retain((other) => other.source !== source);
    if (this.hasWithheld && this.passed !== input) this.keep(input);
  }

  /** It subscribes to an inner observable. Returns the input that has waited for that, if one has. */
  noteSubscription(): Input | undefined {
    this.responses++;
    const first = this.waiting.at(0);
    return first && first.source !== this.arriving?.source ? this.waiting.shift() : undefined;
  }

  private listLatest(): void {
    if (this.isLatestUnlisted && this.lastFeed) remember(this.lastFeed.recent, this.lastFeed.latest);
    this.isLatestUnlisted = false;
  }

  private turnTo(input: Arrival): Feed {
    const { source, cause } = input;
    this.hasSeveralSources = this.feeds.length > 0;
    this.isFilter = false;
    const feed = this.feeds.find((other) => other.source === source) ?? {
      source,
      latest: input,
      recent: new Backlog(),
    };
    const others = this.feeds.filter((other) => other.source !== source && !other.source.closed);
    // `mergeMap` may have a source for each agent. Too many for a tuple, one that adds nothing to this cause can go.
    const spare =
      others.length < LONGEST_TUPLE ? -1 : others.findIndex(({ latest }) => layered(latest.cause, cause) === cause);
    if (spare >= 0) others.splice(spare, 1);
    this.feeds = [...others, feed];
    this.lastFeed = feed;
    return feed;
  }

  /** The input has not come out, so it may do so at any time. */
  private keep({ value, cause }: Input): void {
    if (!isObject(value)) return;
    this.byObject ??= new WeakMap();
    this.byObject.set(value, cause);
  }

  /** The cause of what it emits. Most often, as with `map` and `filter`, that is simply the cause of its one input. */
  causeOf(value: unknown, current: Cause | undefined): Cause | undefined {
    this.responses++;
    const { arriving } = this;
    if (arriving === undefined || arriving.cause !== current || !this.answersPlainly(arriving, value)) {
      return this.search(value, current);
    }
    if (current !== undefined && Object.is(arriving.value, value)) this.passed = arriving;
    this.isLatestUnlisted = false;
    if (!this.isFilter) this.feeds[0].recent.keepLast(0);
    return current;
  }

  /** Whether `value` can stem from nothing but `input`. */
  private answersPlainly(input: Arrival, value: unknown): boolean {
    if (this.hasSeveralSources || input !== this.feeds[0].latest || input.cause instanceof ListCause) return false;
    if (Object.is(input.value, value)) return this.isFilter || !this.hasWithheld;
    // A list that ends with the input may hold earlier ones too, as a window made by `scan` does.
    const mayBeWindow = Array.isArray(value) && Object.is(value.at(-1), input.value);
    return !this.hasWithheld && !mayBeWindow && value !== this.passed?.value;
  }

  /** A value that went in comes out with the cause that it had. Any other falls back on the latest inputs. */
  private search(value: unknown, current: Cause | undefined): Cause | undefined {
    this.listLatest();
    let known: Cause | undefined;
    let same: Arrival | undefined;
    for (const { source, latest } of this.feeds) {
      if (!source.closed) known = layered(known, latest.cause);
      if (latest.cause && Object.is(latest.value, value)) same = latest;
    }
    known = withoutSenders(known);
    const queued = this.takeQueued(value, same !== undefined);
    if (queued && this.isQueue) return layered(known, queued.cause);
    if (same && this.waiting.at(-1) === same) this.waiting.keepLast(0);
    this.passed = same ?? this.passed;
    const earlier = same ? same.cause : this.causeOfKept(value);
    const items = !earlier && Array.isArray(value) ? this.takeItems(value) : undefined;
    if (!queued) for (const feed of this.feeds) feed.recent.keepLast(items?.length ?? 0);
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
      this.waiting.keepLast(0);
    }
    if (position < 0 || hasOvertaken) return undefined;
    this.isQueue ||= !isLatest;
    recent.keepLast(recent.length - position);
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
        Object.is(list.at(-1 - length), recent.at(-1 - length)?.value)
      )
        length++;
      if (length > run.length) run = recent.last(length);
    }
    const isTuple = this.hasSeveralSources && run.length < list.length && list.length <= LONGEST_TUPLE;
    if (!isTuple) {
      this.waiting.keepLast(0);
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
    const found = this.waiting.at(position);
    this.waiting.retain(({ source }, at) => at > position || source !== found?.source);
    return found;
  }
}
