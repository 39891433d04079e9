import { CountingSort } from '../queue/counting-sort.ts';
import type { Key } from '../random/keys.ts';
import type { Roster } from './roster.ts';

/** Substreams of one event's key, so that no kind of draw shifts another. The reaction itself uses stream 0. */
export const STREAM = { delay: 1, share: 2, order: 3 } as const;

/** Who gets each event of one reaction, and in which order. */
export class Audience {
  private sort: CountingSort | undefined = undefined;

  constructor(
    private readonly roster: Pick<Roster<object>, 'ids' | 'random'>,
    private readonly share = 1,
    private readonly isShuffled = false,
  ) {
    if (share >= 0 && share <= 1) return;
    throw new RangeError(`A reaction's share must be from 0 to 1, but is ${share}.`);
  }

  /** The ids for the event with this key, some of which may have left. */
  of(key: Key): readonly number[] {
    const ids = this.share < 1 ? this.reached(key) : this.roster.ids;
    return this.isShuffled ? this.shuffled(ids, key) : ids;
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
  private shuffled(ids: readonly number[], key: Key): number[] {
    if (!this.sort || this.sort.capacity < ids.length) this.sort = new CountingSort(2 * ids.length);
    const { roster, sort } = this;
    const { keys, order } = sort;
    for (let index = 0; index < ids.length; index++)
      keys[index] = roster.random(key, ids[index], STREAM.order).uniform();
    sort.trySort(ids.length, 0, 1, Infinity);
    const shuffled = ids.slice();
    for (let rank = 0; rank < ids.length; rank++) shuffled[rank] = ids[order[rank]];
    return shuffled;
  }
}
