import { CountingSort } from '../queue/counting-sort.ts';
import type { Key } from '../random/keys.ts';
import type { Roster } from './roster.ts';

/** Substreams of one event's key, so that no kind of draw shifts another. The reaction itself uses stream 0. */
export const STREAM = { delay: 1, share: 2, order: 3 } as const;

/** So many agents are fetched into the processor's cache at a time, when their order is random. */
const BATCH = 256;

type Serve = (ids: readonly number[]) => void;

/** Who gets each event of one reaction, and in which order. */
export class Audience {
  /** A sort that is in use is not here, since a reaction may cause the next event before this one is over. */
  private readonly spareSorts: CountingSort[] = [];

  constructor(
    private readonly roster: Pick<Roster<object>, 'ids' | 'random' | 'prefetcher'>,
    private readonly share = 1,
    private readonly isShuffled = false,
  ) {
    if (share >= 0 && share <= 1) return;
    throw new RangeError(`A reaction's share must be from 0 to 1, but is ${share}.`);
  }

  /** Gives `serve` the ids for the event with this key, in one list or several. Some of them may have left. */
  reach(key: Key, serve: Serve): void {
    const ids = this.share < 1 ? this.reached(key) : this.roster.ids;
    if (this.isShuffled) this.serveShuffled(ids, key, serve);
    else serve(ids);
  }

  private reached(key: Key): number[] {
    const { roster, share } = this;
    const { ids } = roster;
    const reached: number[] = [];
    for (let index = 0; index < ids.length; index++) {
      if (roster.random(key, ids[index], STREAM.share).uniform() < share) reached.push(ids[index]);
    }
    return reached;
  }

  /** Sorting by each agent's own draw keeps the others in the same order when someone joins. */
  private serveShuffled(ids: readonly number[], key: Key, serve: Serve): void {
    const { length: count } = ids;
    const spare = this.spareSorts.pop();
    const sort = spare && spare.capacity >= count ? spare : new CountingSort(2 * count);
    this.drawPlaces(ids, key, sort.keys);
    sort.trySort(count, 0, 1, Infinity);
    const batch = ids.slice(0, BATCH);
    for (let from = 0; from < count; from += BATCH) {
      if (count - from < BATCH) batch.length = count - from;
      gather(ids, sort.order, from, batch);
      this.roster.prefetcher.fetch(batch, batch.length);
      serve(batch);
    }
    this.spareSorts.push(sort);
  }

  private drawPlaces(ids: readonly number[], key: Key, places: Float64Array): void {
    const { roster } = this;
    for (let index = 0; index < ids.length; index++) {
      places[index] = roster.random(key, ids[index], STREAM.order).uniform();
    }
  }
}

function gather(ids: readonly number[], order: Int32Array, from: number, batch: number[]): void {
  for (let at = 0; at < batch.length; at++) batch[at] = ids[order[from + at]];
}
