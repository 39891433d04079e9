import type { Activity } from '../activity.ts';
import { widened } from '../copy.ts';
import { Random } from '../random/random.ts';
import type { Cause } from '../streams/causes.ts';
import { CrowdItem, type Keyed } from './item.ts';

/** The references of a place. Items that are put in a row with the same ones, as a broadcast's are, share them. */
interface Tag<Context> {
  /** The item or its event, unless that is a number. */
  readonly stored: unknown;
  readonly context: Context;
  readonly cause: Cause | undefined;
}

/** A place has a tag and eight words, half a line of the cache. The event takes the first two, if it is a number. */
const WORDS = 8;
const [TICKET, RANDOM] = [2, 3];
/** The low bits of a ticket say what the place holds. The others count the items that it has held. */
const FORM = { empty: 0, whole: 1, event: 2, number: 3 } as const;
const FORM_BITS = 3;

/**
 * Numbered places for items that wait, each with the context in which it will come out. A `CrowdItem` is taken apart,
 * and built again later: objects that outlive a few thousand events cost the garbage collector several times as much
 * as all other work on them.
 */
export class Shelf<Item extends Keyed, Context = Activity> {
  /** Meaningless, but the compiler drops a read that nothing uses. */
  total = 0;
  private readonly tags: (Tag<Context> | undefined)[] = [];
  private latest: Tag<Context> | undefined = undefined;
  private words = new Int32Array(0);
  private numbers = new Float64Array(0);
  private readonly vacant: number[] = [];
  private lent = 0;

  /** A place for an item that has none of its own, until it is given back. */
  borrow(): number {
    return this.vacant.pop() ?? this.lent++;
  }

  giveBack(place: number): void {
    this.clear(place);
    this.vacant.push(place);
  }

  /** Returns a ticket, which is good until the place is cleared or gets another item. */
  put(place: number, item: Item, context: Context, cause: Cause | undefined): number {
    if (WORDS * place >= this.words.length) this.grow(place);
    const { words } = this;
    const at = WORDS * place;
    let form: number = FORM.whole;
    let stored: unknown = item;
    if (item instanceof CrowdItem) {
      const { event } = item;
      form = typeof event === 'number' ? FORM.number : FORM.event;
      if (typeof event === 'number') this.numbers[at / 2] = event;
      stored = typeof event === 'number' ? undefined : event;
      Random.save(item.random, words, at + RANDOM);
    }
    const { latest } = this;
    if (latest === undefined || latest.stored !== stored || latest.context !== context || latest.cause !== cause)
      this.latest = { stored, context, cause };
    this.tags[place] = this.latest;
    words[at + TICKET] = (words[at + TICKET] | FORM_BITS) + 1 + form;
    return words[at + TICKET];
  }

  has(place: number): boolean {
    return WORDS * place < this.words.length && (this.words[WORDS * place + TICKET] & FORM_BITS) !== FORM.empty;
  }

  honours(place: number, ticket: number): boolean {
    return this.words[WORDS * place + TICKET] === ticket;
  }

  itemAt(place: number, agent: object): Item {
    const at = WORDS * place;
    const form = this.words[at + TICKET] & FORM_BITS;
    const { stored } = this.tagAt(place);
    if (form === FORM.whole) return stored as Item;
    const event = form === FORM.number ? this.numbers[at / 2] : stored;
    return new CrowdItem(agent, event, Random.restore(this.words, at + RANDOM)) as Keyed as Item;
  }

  tagAt(place: number): Tag<Context> {
    return this.tags[place] as Tag<Context>;
  }

  clear(place: number): void {
    if (!this.has(place)) return;
    this.words[WORDS * place + TICKET] &= ~FORM_BITS;
    this.tags[place] = undefined;
  }

  /** Pulls places into the processor's cache, as `Prefetcher` does agents. */
  prefetch(places: Int32Array, count: number): void {
    const { tags, words } = this;
    let total = 0;
    for (let index = 0; index < count; index++) {
      const place = places[index];
      if (WORDS * place >= words.length) continue;
      // A place may straddle two lines of the cache.
      total ^= words[WORDS * place] ^ words[WORDS * (place + 1) - 1];
      if (tags[place] === undefined) total++;
    }
    this.total = total;
  }

  private grow(place: number): void {
    this.words = widened(this.words, WORDS * (place + 1));
    this.numbers = new Float64Array(this.words.buffer);
    while (WORDS * this.tags.length < this.words.length) this.tags.push(undefined);
  }
}
