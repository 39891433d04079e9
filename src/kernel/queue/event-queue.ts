// The simulator's future-event list: a monotone priority queue, built as a radix heap over typed arrays.
// Read `radix.ts` next, which maps a tick to its bucket. `bucket.ts` stores entries in pooled chunks, `batch.ts` orders
// the earliest bucket with `counting-sort.ts`, and `slots.ts` gives tasks the integer handles that entries hold.
// The alarms of `world.every` and `world.at` wait apart, in `alarm-heap.ts`.

import { Batch } from './batch.ts';
import { Bucket, Pool } from './bucket.ts';
import { BUCKETS, Radix } from './radix.ts';
import { Slots } from './slots.ts';

const LOOKAHEAD = 64;
/** The agents behind fewer entries than this stay in the processor's cache by themselves. */
const FEWEST_FORESEEN = 4096;
const members = new Int32Array(LOOKAHEAD);
const counts = new Int32Array(LOOKAHEAD);

/**
 * Pending events, in order of tick and then of insertion. No tick may be pushed that is earlier than one taken.
 *
 * This is a radix heap: an entry is filed under the highest digit in which its tick differs from a base, and moves down
 * at most once per digit, until its bucket is small enough to sort. Unlike a binary heap it reads and writes memory in
 * runs, and unlike a calendar queue it has no bucket width to get wrong.
 */
export class EventQueue<Task> {
  size = 0;
  /** The numbers of the entry last taken, kept here so that taking allocates nothing. */
  tick = Number.NaN;
  member = 0;
  count = 0;

  private readonly radix = new Radix();
  private readonly tasks = new Slots<Task>();
  private readonly pool = new Pool();
  /** Made with the first entry, since a world that goes by rounds has none. */
  private buckets: (Bucket | undefined)[] = [];
  /** One bit for each bucket that has entries, and the first such bucket. */
  private readonly occupied = new Int32Array(BUCKETS / 32);
  private first = BUCKETS;
  /** The earliest entries, and the index of the bucket that they came from. */
  private readonly batch = new Batch(this.pool);
  private source = 0;
  /** How far into the batch `foresee` has been shown. */
  private announced = 0;

  /** `foresee` is shown a long queue's entries a few dozen at a time, shortly before they are taken. */
  constructor(private readonly foresee?: (task: Task, members: Int32Array, size: number, counts: Int32Array) => void) {}

  push(tick: number, task: Task, member = 0, count = 0): void {
    const slot = this.tasks.acquire(task);
    this.size++;
    if (tick < this.batch.horizon) this.insert(tick, slot, member, count);
    else this.file(tick, slot, member, count);
  }

  /** The earliest tick, or Infinity if there is none. */
  peek(): number {
    const { places, start, end } = this.batch;
    if (start < end) return this.pool.numbers[places[start]];
    return this.size === 0 ? Infinity : (this.buckets[this.first] as Bucket).earliest;
  }

  /** Removes the first entry and returns its task, unless it is later than `limit`. */
  take(limit: number): Task | undefined {
    const { batch } = this;
    if (batch.start >= this.announced && !this.prepare(limit)) return undefined;
    const { numbers } = this.pool;
    const at = batch.places[batch.start];
    if (numbers[at] > limit) return undefined;
    batch.start++;
    this.size--;
    this.tick = numbers[at];
    this.member = numbers[at + 2] | 0;
    this.count = numbers[at + 3] | 0;
    return this.tasks.release(numbers[at + 1] | 0);
  }

  /** Drops every entry that fails `keep`. */
  retain(keep: (task: Task, member: number, count: number, tick: number) => boolean): void {
    const { batch, tasks } = this;
    const stays = (slot: number, member: number, count: number, tick: number) => {
      if (keep(tasks.get(slot), member, count, tick)) return true;
      tasks.release(slot);
      this.size--;
      return false;
    };
    if (batch.start < batch.end) this.dissolveBatch();
    for (let index = this.first; index < BUCKETS; index++) {
      if (!this.buckets[index]?.size) continue;
      this.load(index);
      this.refile(stays);
    }
  }

  private file(tick: number, slot: number, member: number, count: number): void {
    const index = this.radix.bucketOf(tick);
    const bucket = this.buckets[index];
    (bucket === undefined || bucket.size === 0 ? this.occupy(index) : bucket).add(tick, slot, member, count);
  }

  private occupy(index: number): Bucket {
    if (this.buckets.length === 0) this.buckets = new Array<Bucket | undefined>(BUCKETS).fill(undefined);
    this.occupied[index >> 5] |= 1 << index;
    this.first = Math.min(this.first, index);
    this.buckets[index] ??= new Bucket(this.pool);
    return this.buckets[index];
  }

  private insert(tick: number, slot: number, member: number, count: number): void {
    if (this.batch.tryInsert(tick, slot, member, count)) return;
    this.dissolveBatch();
    this.file(tick, slot, member, count);
  }

  /** Readies the next entries for taking, unless there are none up to `limit`. */
  private prepare(limit: number): boolean {
    if (this.size === 0 || this.peek() > limit) return false;
    if (this.batch.start === this.batch.end) this.sortFirst();
    this.announce();
    return true;
  }

  private sortFirst(): void {
    const earliest = this.peek();
    for (this.load(this.first); !this.batch.trySort(); this.load(this.first)) {
      this.radix.rebase(earliest);
      this.refile();
    }
  }

  /** Only for the first two tasks: where there is a crowd, most entries share a clock and perhaps one operator. */
  private announce(): void {
    const { start, end } = this.batch;
    this.announced = Math.min(start + LOOKAHEAD, end);
    if (this.size < FEWEST_FORESEEN) return;
    const other = this.announceTaskOf(start);
    if (other < this.announced) this.announceTaskOf(other);
  }

  /** Returns the position of the first entry with another task. */
  private announceTaskOf(first: number): number {
    const { announced } = this;
    const { places } = this.batch;
    const { numbers } = this.pool;
    const slot = numbers[places[first] + 1];
    let other = announced;
    let size = 0;
    for (let index = first; index < announced; index++) {
      const at = places[index];
      if (numbers[at + 1] === slot) {
        members[size] = numbers[at + 2];
        counts[size++] = numbers[at + 3];
      } else if (index < other) other = index;
    }
    if (size > 1) this.foresee?.(this.tasks.get(slot | 0), members, size, counts);
    return other;
  }

  /** Spreads the batch over lower levels, and after it whatever has since joined the bucket that it came from. */
  private dissolveBatch(): void {
    const later = this.detach(this.source);
    this.radix.rebase(this.tick);
    this.refile();
    this.batch.load(later);
    this.announced = 0;
    this.refile();
  }

  /** Files what is left of the batch. */
  private refile(stays?: (slot: number, member: number, count: number, tick: number) => boolean): void {
    const { places, start, end } = this.batch;
    const { numbers } = this.pool;
    this.batch.abandon();
    for (let index = start; index < end; index++) {
      const at = places[index];
      const slot = numbers[at + 1] | 0;
      const member = numbers[at + 2] | 0;
      const count = numbers[at + 3] | 0;
      if (stays === undefined || stays(slot, member, count, numbers[at])) this.file(numbers[at], slot, member, count);
    }
  }

  /** Makes a bucket the batch. */
  private load(index: number): void {
    this.buckets[index] = this.batch.load(this.detach(index));
    this.source = index;
    this.announced = 0;
  }

  private detach(index: number): Bucket {
    const { occupied } = this;
    const bucket = this.buckets[index] as Bucket;
    this.buckets[index] = undefined;
    occupied[index >> 5] &= ~(1 << index);
    let word = this.first >> 5;
    while (word < occupied.length && occupied[word] === 0) word++;
    this.first = word === occupied.length ? BUCKETS : word * 32 + 31 - Math.clz32(occupied[word] & -occupied[word]);
    return bucket;
  }
}
