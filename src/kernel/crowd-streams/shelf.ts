import type { Activity } from '../activity.ts';
import { widened } from '../copy.ts';
import { Random } from '../random/random.ts';
import type { Cause } from '../streams/causes.ts';
import { CrowdItem, type Keyed } from './item.ts';

/** A place has three references: what was stored, its context and its cause. */
const REFERENCES = 3;
/** And eight words, half a line of the cache. The event takes the first two, if it is a number. */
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
  private readonly references: unknown[] = [];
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
    const { references, words } = this;
    const at = WORDS * place;
    let form: number = FORM.whole;
    if (item instanceof CrowdItem) {
      const { event } = item;
      form = typeof event === 'number' ? FORM.number : FORM.event;
      if (typeof event === 'number') this.numbers[at / 2] = event;
      references[REFERENCES * place] = typeof event === 'number' ? undefined : event;
      Random.save(item.random, words, at + RANDOM);
    } else references[REFERENCES * place] = item;
    references[REFERENCES * place + 1] = context;
    references[REFERENCES * place + 2] = cause;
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
    const stored = this.references[REFERENCES * place];
    if (form === FORM.whole) return stored as Item;
    const event = form === FORM.number ? this.numbers[at / 2] : stored;
    return new CrowdItem(agent, event, Random.restore(this.words, at + RANDOM)) as Keyed as Item;
  }

  contextAt(place: number): Context {
    return this.references[REFERENCES * place + 1] as Context;
  }

  causeAt(place: number): Cause | undefined {
    return this.references[REFERENCES * place + 2] as Cause | undefined;
  }

  clear(place: number): void {
    if (!this.has(place)) return;
    this.words[WORDS * place + TICKET] &= ~FORM_BITS;
    for (let part = 0; part < REFERENCES; part++) this.references[REFERENCES * place + part] = undefined;
  }

  /** Pulls places into the processor's cache, as `Prefetcher` does agents. */
  prefetch(places: Int32Array, count: number): void {
    const { references, words } = this;
    let total = 0;
    for (let index = 0; index < count; index++) {
      const place = places[index];
      if (WORDS * place >= words.length) continue;
      total ^= words[WORDS * place + TICKET];
      if (references[REFERENCES * place + 1] === this) total++;
    }
    this.total = total;
  }

  private grow(place: number): void {
    const places = 2 * (place + 1);
    this.words = widened(this.words, WORDS * (place + 1));
    this.numbers = new Float64Array(this.words.buffer);
    while (this.references.length < REFERENCES * places) this.references.push(undefined);
  }
}
