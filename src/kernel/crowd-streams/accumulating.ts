// Keyed operators that remember. Each agent sees what the rxjs operator of the same name would give it alone.

import type { MonoTypeOperatorFunction, Observable, OperatorFunction } from 'rxjs';
import type { Activity } from '../activity.ts';
import { copy } from '../copy.ts';
import { causeOfList, type Input } from '../streams/causes.ts';
import { assertObservable } from '../streams/names.ts';
import { CrowdItem } from './item.ts';
import { keyed, type Lane, type Outlet } from './keyed.ts';

type AnyItem = CrowdItem<object, unknown>;

const eventOf = ({ event }: AnyItem) => event;

/** Folds each agent's items into a state, which starts as a copy of `seed`. The state is the `event` that comes out. */
export function scanEach<Item extends AnyItem, State>(
  accumulate: (state: State, item: Item) => State,
  seed: State,
): OperatorFunction<Item, CrowdItem<Item['agent'], State>> {
  if (typeof accumulate !== 'function' || seed === undefined) {
    throw new TypeError(
      'scanEach needs a function and a seed, as in scanEach((total, { event }) => total + event, 0).',
    );
  }
  return keyed('scanEach', ({ roster, subscriber }) => {
    const states = roster.column<{ state: State } | undefined>(undefined);
    return {
      receive(id, item) {
        states[id] ??= { state: copy(seed) };
        const own = states[id];
        own.state = accumulate(own.state, item);
        subscriber.next(new CrowdItem(item.agent, own.state, item.random));
      },
      forget(id) {
        states[id] = undefined;
      },
    };
  });
}

/** Drops an item whose key its agent has had before. The default key is the event. */
export const distinctEach = <Item extends AnyItem>(
  keyOf: (item: Item) => unknown = eventOf,
): MonoTypeOperatorFunction<Item> => unrepeated('distinctEach', keyOf, true);

/** Drops an item whose key is the same as its agent's last. The default key is the event. */
export const distinctUntilChangedEach = <Item extends AnyItem>(
  keyOf: (item: Item) => unknown = eventOf,
): MonoTypeOperatorFunction<Item> => unrepeated('distinctUntilChangedEach', keyOf, false);

function unrepeated<Item extends AnyItem>(name: string, keyOf: (item: Item) => unknown, remembersAll: boolean) {
  if (typeof keyOf !== 'function') throw new TypeError(`${name} takes a function of an item, but got ${keyOf}.`);
  return keyed<Item, Item>(name, ({ roster, subscriber }) => {
    const seen = roster.column<Set<unknown> | undefined>(undefined);
    return {
      receive(id, item) {
        const key = keyOf(item);
        // Every event is a new copy, so none would ever repeat.
        if (keyOf === eventOf && roster.engine.activity.event === key && copy(key) !== key) {
          throw new TypeError(`${name} cannot compare lists or objects. Give it a key, as in ({ event }) => event.id.`);
        }
        seen[id] ??= new Set();
        const keys = seen[id];
        if (keys.has(key)) return;
        if (!remembersAll) keys.clear();
        keys.add(key);
        subscriber.next(item);
      },
      forget(id) {
        seen[id] = undefined;
      },
    };
  });
}

/**
 * Gathers each agent's events into a list, which comes out as the `event` once it has `closing` of them, or whenever
 * the stream `closing` fires. An empty list is left out.
 */
export function bufferEach<Item extends AnyItem>(
  closing: number | Observable<unknown>,
): OperatorFunction<Item, CrowdItem<Item['agent'], Item['event'][]>> {
  if (typeof closing !== 'number') assertObservable(closing, 'bufferEach');
  else if (!Number.isInteger(closing) || closing < 1) {
    throw new RangeError(
      `bufferEach needs a count of 1 or more, or a stream such as world.every(1), but got ${closing}.`,
    );
  }
  const size = typeof closing === 'number' ? closing : Infinity;
  const flushes = typeof closing === 'number' ? undefined : closing;
  return keyed('bufferEach', (outlet) => new Buffering<Item>(outlet, size), flushes);
}

class Buffering<Item extends AnyItem> implements Lane<Item> {
  /** By id, in the order in which they were begun. */
  private readonly buffers = new Map<number, { events: Input[]; last: Item; activity: Activity }>();

  constructor(
    private readonly outlet: Outlet<CrowdItem<Item['agent'], Item['event'][]>>,
    private readonly size: number,
  ) {}

  receive(id: number, item: Item): void {
    const { engine, activity } = this.outlet;
    const events = this.buffers.get(id)?.events ?? [];
    events.push({ value: item.event, cause: engine.causes.current });
    this.buffers.set(id, { events, last: item, activity });
    if (events.length >= this.size) this.release(id);
  }

  forget(id: number): void {
    this.buffers.delete(id);
  }

  flush(): void {
    for (const id of [...this.buffers.keys()]) this.release(id);
  }

  private release(id: number): void {
    const buffer = this.buffers.get(id);
    if (!buffer) return;
    this.buffers.delete(id);
    const { engine, subscriber } = this.outlet;
    const { events, last, activity } = buffer;
    const item = new CrowdItem(
      last.agent,
      events.map(({ value }) => value),
      last.random,
    );
    engine.causes.during(causeOfList(undefined, events), () => engine.actAs(activity, id, () => subscriber.next(item)));
  }
}
