// Keyed operators that wait. Each agent sees what the rxjs operator of the same name would give it alone.

import type { MonoTypeOperatorFunction } from 'rxjs';
import type { Delay } from '../agents/reactions.ts';
import type { Task } from '../engine.ts';
import { checkOptions } from '../errors.ts';
import { Random } from '../random/random.ts';
import { delayInTicks, LAST_TICK } from '../time.ts';
import type { Keyed } from './item.ts';
import { keyed, type Lane, type Outlet } from './keyed.ts';
import { Shelf } from './shelf.ts';

/** Passes each item on after `time`. */
export const delayEach = <Item extends Keyed>(time: Delay<Item['agent']>): MonoTypeOperatorFunction<Item> =>
  timed('delayEach', time, (outlet) => new Delaying(outlet, time));

/** Passes on an agent's item once `time` has gone by without another. */
export const debounceEach = <Item extends Keyed>(time: Delay<Item['agent']>): MonoTypeOperatorFunction<Item> =>
  timed('debounceEach', time, (outlet) => new Debouncing(outlet, time));

/** An agent's item starts a wait of `time`, at the end of which its latest is passed on. */
export const auditEach = <Item extends Keyed>(time: Delay<Item['agent']>): MonoTypeOperatorFunction<Item> =>
  timed('auditEach', time, (outlet) => new Auditing(outlet, time));

interface Edges {
  /** Pass on the item that starts a wait. Default true. */
  leading?: boolean;
  /** At the end of a wait, pass on the latest item that it held back, and wait again. Default false. */
  trailing?: boolean;
}

/** Passes on an agent's item, and then drops its others for `time`. */
export function throttleEach<Item extends Keyed>(
  time: Delay<Item['agent']>,
  options: Edges = {},
): MonoTypeOperatorFunction<Item> {
  const { leading = true, trailing = false } = checkOptions('throttleEach', options, ['leading', 'trailing']);
  return timed('throttleEach', time, (outlet) => new Throttling(outlet, time, leading, trailing));
}

function timed<Item extends Keyed>(name: string, time: unknown, openLane: (outlet: Outlet<Item>) => Lane<Item>) {
  if (typeof time === 'function' || (typeof time === 'number' && time >= 0)) return keyed(name, openLane);
  throw new RangeError(`${name} needs a time of zero or more, or (agent, random) => time, but got ${time}.`);
}

/** A lane is the one task of all its entries in the queue. An entry's `mark` says which wait it ends. */
abstract class Waiting<Item extends Keyed> implements Lane<Item>, Task {
  owed = 0;
  protected readonly shelf = new Shelf<Item>();

  constructor(
    protected readonly outlet: Outlet<Item>,
    private readonly time: Delay<Item['agent']>,
  ) {}

  abstract receive(id: number, item: Item): void;
  abstract forget(id: number): void;
  /** False once a wait no longer matters. */
  protected abstract awaits(id: number, mark: number): boolean;
  protected abstract endWait(id: number, mark: number): void;

  isLive(id: number, mark: number): boolean {
    return !this.outlet.subscriber.closed && this.awaits(id, mark);
  }

  foresee(ids: Int32Array, count: number, _marks: Int32Array): void {
    this.outlet.roster.prefetcher.fetch(ids, count);
    this.shelf.prefetch(ids, count);
  }

  fire(id: number, mark: number): void {
    if (!this.isLive(id, mark)) return;
    const { outlet } = this;
    outlet.engine.beginAs(outlet.ownActivity, id);
    this.endWait(id, mark);
    outlet.completeIfDone();
  }

  /** Holds an item back, for a wait that ends at the tick `due`. Returns its ticket. */
  protected hold(place: number, item: Item, due: number): number {
    const { engine, activity } = this.outlet;
    engine.prolong(activity, due);
    return this.shelf.put(place, item, activity, engine.causes.current);
  }

  /** The tick at which a wait ends, if `item` starts it now. */
  protected dueFor(id: number, item: Item): number {
    return this.outlet.engine.tick + delayInTicks(this.timeFor(id, item));
  }

  /** Passes an item on in the context that it had, which the caller need not keep. */
  protected release(id: number, place: number): Item {
    const { shelf } = this;
    const { engine, roster, subscriber } = this.outlet;
    const item = shelf.itemAt(place, roster.agents[id] as object);
    const { context: activity, cause } = shelf.tagAt(place);
    engine.activity = activity;
    engine.causes.current = cause;
    shelf.clear(place);
    subscriber.next(item);
    if (roster.biographer !== undefined) roster.biographer.note(id, activity, true);
    return item;
  }

  /** The time has draws of its own, so that neither it nor the item's reaction shifts the other's. */
  private timeFor(id: number, { agent, random }: Item): number {
    const { time, outlet } = this;
    if (typeof time === 'number') return time;
    if (random instanceof Random) return time(agent, outlet.roster.random(Random.branchKey(random), id));
    throw new TypeError(
      `${outlet.name} draws its time from an item's \`random\`, but this has none. ` +
        'Keep it through a map, as in map((item) => ({ ...item, event: … })).',
    );
  }
}

/** An agent may have many items on their way. The mark of each is its place on the shelf. */
class Delaying<Item extends Keyed> extends Waiting<Item> {
  /** By id. */
  private readonly counts = this.outlet.roster.column(0);

  receive(id: number, item: Item): void {
    this.counts[id] = (this.counts[id] ?? 0) + 1;
    this.owed++;
    const due = this.dueFor(id, item);
    if (due > LAST_TICK) return;
    const place = this.shelf.borrow();
    this.hold(place, item, due);
    this.outlet.engine.scheduleAt(due, this, id, place);
  }

  override foresee(ids: Int32Array, count: number, places: Int32Array): void {
    this.outlet.roster.prefetcher.fetch(ids, count);
    this.shelf.prefetch(places, count);
  }

  forget(id: number): void {
    this.owed -= this.counts[id] ?? 0;
    this.counts[id] = 0;
  }

  /** The queue drops an entry that is not awaited, so its place is then free. */
  protected awaits(id: number, place: number): boolean {
    if (this.counts[id] > 0) return true;
    this.shelf.giveBack(place);
    return false;
  }

  protected endWait(id: number, place: number): void {
    this.counts[id]--;
    this.owed--;
    this.release(id, place);
    this.shelf.giveBack(place);
  }
}

/** An agent's place on the shelf is its id, and a mark is the ticket of its item. */
class Debouncing<Item extends Keyed> extends Waiting<Item> {
  /** Its entries in the queue. Those beyond one for each agent have been overtaken. */
  private entries = 0;

  receive(id: number, item: Item): void {
    const { engine, roster } = this.outlet;
    const due = this.dueFor(id, item);
    engine.scheduleAt(due, this, id, this.hold(id, item, due));
    if (due <= LAST_TICK && ++this.entries > 2 * roster.size) engine.noteCancellation();
  }

  forget(id: number): void {
    this.shelf.clear(id);
  }

  /** As in rxjs, no more items can come, so those that wait go out at once. */
  flush(): void {
    const { engine, roster, ownActivity } = this.outlet;
    for (const id of roster.living()) {
      if (this.shelf.has(id))
        engine.causes.during(undefined, () => engine.actAs(ownActivity, id, () => this.release(id, id)));
    }
  }

  protected awaits(id: number, mark: number): boolean {
    if (this.shelf.honours(id, mark)) return true;
    this.entries--;
    return false;
  }

  protected endWait(id: number): void {
    this.entries--;
    this.release(id, id);
  }
}

const NOT_WAITING = -1;

/** An agent's place on the shelf is its id. It has one wait at a time, which needs no mark. */
class Auditing<Item extends Keyed> extends Waiting<Item> {
  /** By id, the tick at which the agent's wait ends. */
  private readonly ends = this.outlet.roster.column(NOT_WAITING);

  receive(id: number, item: Item): void {
    if (!this.awaits(id)) this.startWait(id, item);
    if (!this.shelf.has(id)) this.owed++;
    this.hold(id, item, this.ends[id]);
  }

  forget(id: number): void {
    if (this.shelf.has(id)) this.owed--;
    this.shelf.clear(id);
    this.ends[id] = NOT_WAITING;
  }

  protected awaits(id: number): boolean {
    return this.ends[id] > NOT_WAITING;
  }

  protected startWait(id: number, item: Item): void {
    this.ends[id] = this.dueFor(id, item);
    this.outlet.engine.scheduleAt(this.ends[id], this, id, 0);
  }

  /** Returns the item that was passed on, if the wait had held one back. */
  protected endWait(id: number): Item | undefined {
    this.ends[id] = NOT_WAITING;
    if (!this.shelf.has(id)) return undefined;
    this.owed--;
    return this.release(id, id);
  }
}

class Throttling<Item extends Keyed> extends Auditing<Item> {
  constructor(
    outlet: Outlet<Item>,
    time: Delay<Item['agent']>,
    private readonly leading: boolean,
    private readonly trailing: boolean,
  ) {
    super(outlet, time);
  }

  override receive(id: number, item: Item): void {
    if (this.leading && !this.awaits(id)) {
      this.outlet.subscriber.next(item);
      this.rest(id, item);
    } else if (this.trailing) super.receive(id, item);
  }

  protected override endWait(id: number): undefined {
    const item = super.endWait(id);
    if (item) this.rest(id, item);
  }

  /** What the item set off may have removed its agent, or begun a wait already. */
  private rest(id: number, item: Item): void {
    if (this.outlet.roster.agents[id] !== undefined && !this.awaits(id)) this.startWait(id, item);
  }
}
