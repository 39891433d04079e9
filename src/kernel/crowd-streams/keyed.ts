import { Observable, type OperatorFunction, type Subscriber } from 'rxjs';
import type { Activity } from '../activity.ts';
import type { Roster } from '../agents/roster.ts';
import { isObject } from '../copy.ts';
import type { Engine } from '../engine.ts';
import { runningEngine } from '../streams/timers.ts';
import type { Keyed } from './item.ts';

/** A keyed operator's state for the members of one population, who are known by id. */
export interface Lane<Item> {
  receive(id: number, item: Item): void;
  /** The member has left. */
  forget(id: number): void;
  /** Passes on what it holds, as when the source has completed. */
  flush?(): void;
  /** How many items are yet to come out. */
  readonly owed?: number;
}

/** Where a lane's items go. */
export class Outlet<Item> {
  readonly engine: Engine;
  readonly ownActivity: Activity;

  constructor(
    readonly name: string,
    readonly roster: Roster<object>,
    readonly subscriber: Subscriber<Item>,
    /** Completes the stream, once its source has and no lane owes an item. */
    readonly completeIfDone: () => void,
  ) {
    this.engine = roster.engine;
    this.ownActivity = { label: `waiting in ${name}`, roster };
  }

  /** The activity in which an item that is held now will come out. */
  get activity(): Activity {
    const { activity } = this.engine;
    return activity.roster === this.roster ? activity : this.ownActivity;
  }
}

/**
 * An operator that sorts items by their agent. A stream may merge several populations, so each has a lane.
 * The lanes are flushed when the source completes, and on each event of `flushes`.
 */
export function keyed<Item extends Keyed, Output>(
  name: string,
  openLane: (outlet: Outlet<Output>) => Lane<Item>,
  flushes?: Observable<unknown>,
): OperatorFunction<Item, Output> {
  return (source) =>
    new Observable((subscriber) => {
      const engine = runningEngine(name);
      engine.departed ??= new WeakSet();
      const lanes = new Map<Roster<object>, Lane<Item>>();
      let isFinishing = false;
      let roster: Roster<object> | undefined;
      let lane: Lane<Item>;

      const completeIfDone = () => {
        if (isFinishing && [...lanes.values()].every((one) => !one.owed)) subscriber.complete();
      };
      const flush = () => {
        for (const one of lanes.values()) one.flush?.();
      };
      const laneOf = (members: Roster<object>) => {
        const known = lanes.get(members);
        if (known) return known;
        const opened = openLane(new Outlet(name, members, subscriber, completeIfDone));
        lanes.set(members, opened);
        const forget = (id: number) => {
          opened.forget(id);
          completeIfDone();
        };
        members.onLeave.add(forget);
        subscriber.add(() => members.onLeave.delete(forget));
        return opened;
      };

      // Subscribing with a plain observer hides this operator from `streams/tracer.ts`: it keeps causes by itself.
      const observer = {
        next(item: Item) {
          let id = engine.member;
          const agent = item?.agent;
          if (agent === undefined || roster?.agents[id] !== agent) {
            const found = rosterOf(engine, item, name);
            if (!found) return;
            [roster, lane] = [found, laneOf(found)];
            id = found.memberId(agent);
          }
          lane.receive(id, item);
        },
        error: (error: unknown) => subscriber.error(error),
        complete() {
          flush();
          isFinishing = true;
          completeIfDone();
        },
      };
      subscriber.add(source.subscribe(observer));
      if (flushes) subscriber.add(flushes.subscribe({ next: flush, error: observer.error }));
    });
}

/** Undefined if the item's agent has left. */
function rosterOf(engine: Engine, item: Keyed, operator: string): Roster<object> | undefined {
  const agent: unknown = item?.agent;
  if (!isObject(agent)) {
    throw new TypeError(
      `${operator} needs items that name their \`agent\`, as from a population's events or wakes. ` +
        'Keep it through a map, as in map((item) => ({ ...item, event: … })).',
    );
  }
  const { member, crowds } = engine;
  const rosters = crowds as Roster<object>[];
  const roster =
    rosters.find(({ agents }) => agents[member] === agent) ?? rosters.find((one) => one.idOf(agent) !== undefined);
  if (roster || engine.departed?.has(agent)) return roster;
  throw new Error(
    `The \`agent\` of an item that reached ${operator} is in no population. A channel copies plain objects that wait, ` +
      'so send the item as it came, or an id.',
  );
}
