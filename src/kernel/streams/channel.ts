// The rxjs streams of a world. A channel is publish-subscribe like a `Subject`, except that a re-entrant `next` is
// queued, so all subscribers see one order of events.
// Read `alarms.ts` next, for `world.every` and `world.at`. `timers.ts` runs rxjs's own timers in simulated time,
// `store.ts` holds shared immutable state, and `causes.ts` traces an event to the deployment that caused it.

import { noop, Observable, type Observer } from 'rxjs';
import { copy } from '../copy.ts';
import type { Engine } from '../engine.ts';
import { assertObservable, nameStream } from './names.ts';
import type { Senders } from './senders.ts';

interface Listener<Event> {
  receive(event: Event): void;
  closed: boolean;
}

/** A named stream that anyone can send to. All subscribers see its events in one order, the order of sending. */
export class Channel<Event> extends Observable<Event> implements Observer<Event> {
  private listeners: Listener<Event>[] = [];
  private closedListeners = 0;
  private delivering = false;
  private isTraced = false;
  private backlog: (() => void)[] | undefined = undefined;
  /** A lone listener, as a platform's data has, is called without a loop. */
  private dispatch: (event: Event) => void = noop;

  constructor(
    private readonly engine: Engine,
    readonly name: string,
  ) {
    super((subscriber) => {
      const receive = (event: Event) => subscriber.next(event);
      return this.listen(engine.senders?.noting(receive) ?? receive);
    });
    nameStream(this, name);
  }

  /** Delivers at once, except during setup or a delivery on this same channel, when a copy waits its turn. */
  next(event: Event): void {
    if (this.engine.wiring !== undefined && !this.engine.held) this.engine.wiring.noteSending(this, event);
    if (this.delivering === true || this.engine.held !== undefined || this.engine.running === false) {
      this.postpone(event);
      return;
    }
    this.delivering = true;
    this.deliver(event);
    if (this.backlog !== undefined) this.clearBacklog();
    this.delivering = false;
  }

  /** Fails the run. */
  error(error: unknown): void {
    throw this.engine.fail(error);
  }

  /** Ignored, so that one source's completion does not close the channel for the others. */
  complete(): void {}

  /** Subscribes without rxjs's wrappers, which cost as much as a simple reaction. Returns the way to unsubscribe. */
  listen(subscriber: (event: Event) => void): () => void {
    const { engine } = this;
    const receive = engine.wiring?.listener(this, subscriber) ?? subscriber;
    const { activity, member } = engine;
    const { label, roster } = activity;
    // An agent's own pipeline acts for that agent; any other subscriber acts for the sender.
    const listener: Listener<Event> = {
      receive: roster ? (event) => engine.actAs({ label, roster, event }, member, () => receive(event)) : receive,
      closed: false,
    };
    this.listeners.push(listener);
    this.chooseDispatch();
    return () => this.close(listener);
  }

  /** Turns on causal tracing: each event becomes the cause of all the work that it triggers, however delayed. */
  trace(): void {
    this.isTraced = this.engine.causes.isTracing = true;
    this.chooseDispatch();
  }

  private deliver(event: Event): void {
    try {
      const { dispatch } = this;
      dispatch(event);
    } catch (error) {
      throw this.engine.fail(error);
    }
  }

  private chooseDispatch(): void {
    const { listeners } = this;
    const { causes } = this.engine;
    const tell = listeners.length === 1 ? listeners[0].receive : (event: Event) => tellEach(listeners, event);
    this.dispatch = this.isTraced ? (event) => causes.during(causes.stamp(this, event), () => tell(event)) : tell;
  }

  private postpone(event: Event): void {
    const { engine } = this;
    engine.assertRunning(`Channel "${this.name}"`);
    const { activity, member } = engine;
    const { current: cause } = engine.causes;
    const kept = copy(event);
    if (engine.held) {
      engine.held.push(() => engine.actAs(activity, member, () => this.next(kept)));
    } else {
      engine.loops.noteImmediate(`on channel "${this.name}"`);
      this.backlog ??= [];
      this.backlog.push(() =>
        engine.causes.during(cause, () => engine.actAs(activity, member, () => this.deliver(kept))),
      );
    }
  }

  private clearBacklog(): void {
    while (this.backlog !== undefined) {
      const waiting = this.backlog;
      this.backlog = undefined;
      for (const deliver of waiting) deliver();
    }
  }

  /** Closed listeners are dropped in batches, so that a crowd unsubscribes in linear time. */
  private close(listener: Listener<Event>): void {
    listener.closed = true;
    if (2 * ++this.closedListeners < this.listeners.length) return;
    this.listeners = this.listeners.filter(({ closed }) => !closed);
    this.closedListeners = 0;
    this.chooseDispatch();
  }
}

/** Those who subscribe meanwhile are past `count`, and wait for the next event. */
function tellEach<Event>(listeners: readonly Listener<Event>[], event: Event): void {
  for (let index = 0, count = listeners.length; index < count; index++) {
    if (!listeners[index].closed) listeners[index].receive(event);
  }
}

/** Calls `receive` with every event of any observable. Returns the way to unsubscribe. */
function listenTo<Event>(
  stream: Observable<Event>,
  where: string,
  receive: (event: Event) => void,
  complete?: () => void,
): () => void {
  assertObservable(stream, where);
  if (stream instanceof Channel) return stream.listen(receive);
  const subscription = stream.subscribe({ next: receive, complete });
  return () => subscription.unsubscribe();
}

/** `listenTo`, on behalf of a part of the world. A traced run then shows what the part is wired to. */
export const listenAs =
  (engine: Engine, part: object, senders?: Senders): typeof listenTo =>
  (stream, where, receive, complete) => {
    const { wiring, senders: outer } = engine;
    // A crowd stream within the pipeline listens anew: its items are its own members', whoever set them off.
    engine.senders = senders;
    try {
      if (!wiring) return listenTo(stream, where, receive, complete);
      return wiring.connect(part, receive, (counted) => listenTo(stream, where, counted, complete));
    } finally {
      engine.senders = outer;
    }
  };
