import type { Observable } from 'rxjs';
import { copy, copyExcept } from '../copy.ts';
import type { Task } from '../engine.ts';
import { assertSynchronous } from '../errors.ts';
import { EventGuard } from '../guards/sharing.ts';
import { type Key, Occasions } from '../random/keys.ts';
import type { Random } from '../random/random.ts';
import { listenAs } from '../streams/channel.ts';
import { streamName } from '../streams/names.ts';
import { delayInTicks } from '../time.ts';
import { Audience, STREAM } from './audience.ts';
import type { Roster } from './roster.ts';

export type React<Agent, Event, Reply = unknown> = (agent: Agent, event: Event, random: Random) => Reply;

/** A length of time: the same for all, or drawn for each agent. Infinity means never. */
export type Delay<Agent> = number | ((agent: Agent, random: Random) => number);

export interface BroadcastOptions {
  /** Each event reaches each member with this probability. */
  share?: number;
  /** Members react in a fresh random order each time, for when they compete. */
  shuffle?: boolean;
  /** Keys the reaction's random draws. Default: the name of the channel that the stream comes from. */
  name?: string;
}

export interface ReactionOptions<Agent> extends BroadcastOptions {
  /** Each member reacts this much later. A late reaction to an old event still happens, even after a newer one. */
  after?: Delay<Agent>;
  /** With `after`: skip a reaction that one to a newer event has overtaken. */
  skipOvertaken?: boolean;
}

/** Calls one agent's reaction. `engine.activity` is already set. */
export function reactOnce<Agent extends object, Event, Reply>(
  roster: Roster<Agent>,
  id: number,
  react: React<Agent, Event, Reply>,
  event: Event,
  random: Random,
): Reply | undefined {
  const agent = roster.agents[id];
  if (agent === undefined) return undefined;
  const { engine } = roster;
  engine.member = id;
  engine.reactions++;
  return endReaction(roster, id, react(agent, event, random));
}

export function endReaction<Agent extends object, Reply>(roster: Roster<Agent>, id: number, reply: Reply): Reply {
  if (reply !== undefined) assertSynchronous(reply);
  roster.biographer?.note(id, roster.engine.activity, true);
  return reply;
}

export function delayOf<Agent extends object>(
  roster: Roster<Agent>,
  id: number,
  after: Delay<Agent>,
  key: Key,
): number {
  if (typeof after === 'number') return after;
  return after(roster.agents[id] as Agent, roster.random(key, id, STREAM.delay));
}

/**
 * Makes every member react to a stream, with one subscription for all of them. Returns the way to stop.
 * The reaction of a `crowdStream` may hold an event back, and is told when there are no more.
 */
export function reactToStream<Agent extends object, Event>(
  roster: Roster<Agent>,
  source: Observable<Event>,
  declared: React<Agent, Event>,
  { after, skipOvertaken, share, shuffle, name }: ReactionOptions<Agent>,
  crowdStream?: { complete(): void },
): () => void {
  const audience = new Audience(roster, share, shuffle);
  const { engine } = roster;
  const { causes } = engine;
  const label = `reacting to ${name ?? streamName(source)}`;
  const [stream, react] = roster.tamperer?.on({ population: roster.name, label }, source, declared) ?? [
    source,
    declared,
  ];
  const occasions = new Occasions(roster.behaviourKey(label));
  /** By id, the number of the newest event that each member has reacted to. */
  const newestSeen = skipOvertaken ? roster.column(0) : [];
  const guard = new EventGuard(engine);
  let events = 0;

  const reactLater = (delay: Delay<Agent>, event: Event, key: Key, verify: () => void) => {
    const { activity } = engine;
    const { current: cause } = causes;
    const eventNumber = ++events;
    let fired = 0;
    const task: Task = {
      isLive: (id) => roster.agents[id] !== undefined,
      foresee: (due, count) => roster.prefetcher.fetch(due, count),
      fire(id) {
        if (skipOvertaken) {
          if (newestSeen[id] > eventNumber) return;
          newestSeen[id] = eventNumber;
        }
        engine.beginAs(activity, id);
        causes.current = cause;
        reactOnce(roster, id, react, event, roster.random(key, id));
        // The usual slip is everybody's, and is best reported at once.
        if (++fired === 1) verify();
      },
    };
    audience.reach(key, (ids) => {
      for (let index = 0, count = ids.length; index < count; index++) {
        engine.member = ids[index];
        if (!roster.agents[ids[index]]) continue;
        const due = engine.tick + delayInTicks(delayOf(roster, ids[index], delay, key));
        engine.scheduleAt(due, task, ids[index], 0);
        engine.prolong(activity, due);
      }
    });
  };

  const broadcast = (event: Event) => {
    const key = occasions.next(engine.tick);
    const seal = guard.seal(event);
    const verify = () => guard.verify(seal);
    const activity = { label, roster, event, lastTick: seal && -1 };
    engine.actAs(activity, 0, () => {
      if (after !== undefined) return reactLater(after, event, key, verify);
      audience.reach(key, (ids) => reactNow(roster, ids, react, event, key));
      verify();
    });
    engine.keepOpen(verify, activity);
  };

  const isAgent = (object: object) => engine.crowds.some((crowd) => crowd.idOf(object) !== undefined);
  /** A crowd stream may have more subscribers by the end of setup. */
  const inTurn = (work: () => void) => (crowdStream && engine.held ? engine.held.push(work) : work());
  const receive = (sent: Event) => {
    roster.assertRunning();
    const cause = causes.carrying(causes.current, sent);
    const event = crowdStream ? copyExcept(sent, isAgent) : after === undefined ? sent : copy(sent);
    inTurn(() => causes.during(cause, () => broadcast(event)));
  };
  return listenAs(engine, roster)(
    stream,
    `${roster.name}.on`,
    receive,
    crowdStream && (() => inTurn(crowdStream.complete)),
  );
}

/** Those who join meanwhile are past `count`, and wait for the next event. */
function reactNow<Agent extends object, Event>(
  roster: Roster<Agent>,
  ids: readonly number[],
  react: React<Agent, Event>,
  event: Event,
  key: Key,
): void {
  for (let index = 0, count = ids.length; index < count; index++) {
    const id = ids[index];
    reactOnce(roster, id, react, event, roster.random(key, id));
  }
}
