// Crowd streams: one rxjs pipeline for a whole population, whose items name their agent. Stateless operators work on
// them as they are, and keyed operators keep their state for each agent. This file makes the streams, from the same
// reactions and clocks as `on` and `wake`.
// Read `keyed.ts` next, for what all keyed operators share. `timing.ts` and `accumulating.ts` are the operators.

import { Observable, type Subscriber } from 'rxjs';
import { type ClockOptions, startClock } from '../agents/clocks.ts';
import { type BroadcastOptions, type Delay, reactToStream } from '../agents/reactions.ts';
import type { Roster } from '../agents/roster.ts';
import { Random } from '../random/random.ts';
import { CrowdItem } from './item.ts';

type Emit<Agent, Event> = (agent: Agent, event: Event, random: Random) => void;

interface Listener<Item> {
  subscriber: Subscriber<Item>;
  receive(item: Item): void;
  ordinal: number;
}

/** An item for each member and each event of `stream`. */
export function eventsOf<Agent extends object, Event>(
  roster: Roster<Agent>,
  stream: Observable<Event>,
  options: BroadcastOptions,
): Observable<CrowdItem<Agent, Event>> {
  return crowdStream(roster, (emit, complete) => reactToStream(roster, stream, emit, options, { complete }));
}

/** An item for each ring of a member's own clock. Its event is the time. */
export function wakesOf<Agent extends object>(
  roster: Roster<Agent>,
  delay: Delay<Agent>,
  options: ClockOptions<Agent>,
): Observable<CrowdItem<Agent, number>> {
  const { engine } = roster;
  return crowdStream(roster, (emit) => {
    const ring = (agent: Agent, random: Random) => {
      // The first branch is the clock's own next delay.
      Random.skipBranch(random);
      emit(agent, engine.now, random);
    };
    return startClock(roster, delay, ring, options);
  });
}

/** The behaviour runs while the stream has subscribers. They share its events, but each has its own draws. */
function crowdStream<Agent extends object, Event>(
  roster: Roster<Agent>,
  start: (emit: Emit<Agent, Event>, complete: () => void) => () => void,
): Observable<CrowdItem<Agent, Event>> {
  const { engine } = roster;
  let listeners: Listener<CrowdItem<Agent, Event>>[] = [];
  let subscriptions = 0;
  let stop: (() => void) | undefined;

  const emit: Emit<Agent, Event> = (agent, event, random) => {
    const id = engine.member;
    const all = listeners;
    for (let index = 0; index < all.length && roster.agents[id] !== undefined; index++) {
      const { receive, ordinal } = all[index];
      const own = ordinal === 0 ? random : roster.random(Random.twinKey(random, ordinal), id);
      receive(new CrowdItem(agent, event, own));
    }
  };
  const complete = () => {
    for (const { subscriber } of listeners) subscriber.complete();
  };

  return new Observable((subscriber) => {
    roster.assertRunning();
    engine.departed ??= new WeakSet();
    const receive = (item: CrowdItem<Agent, Event>) => subscriber.next(item);
    const listener = { subscriber, receive: engine.senders?.noting(receive) ?? receive, ordinal: subscriptions++ };
    listeners = [...listeners, listener];
    if (listeners.length === 1) stop = start(emit, complete);
    return () => {
      listeners = listeners.filter((other) => other !== listener);
      if (listeners.length === 0) stop?.();
    };
  });
}
