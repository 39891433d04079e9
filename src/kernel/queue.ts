import { Bucket, STRIDE } from './bucket.ts';
import { Slots } from './slots.ts';

const BUCKETS_PER_LEVEL = 256;
/** Seven bytes hold any tick below 2^53. */
const BUCKETS = 7 * BUCKETS_PER_LEVEL;
const LOOKAHEAD = 64;
const members = new Int32Array(LOOKAHEAD);

/**
 * Pending events, in order of tick and then of insertion. No tick may be pushed that is earlier than one taken.
 *
 * This is a radix heap: an entry is filed under the highest byte in which its tick differs from `base`, and moves down
 * at most once per byte, until its bucket is small enough to sort. Unlike a binary heap it reads and writes memory in
 * order, and unlike a calendar queue it has no bucket width to get wrong.
 */
export class EventQueue<Task> {
  size = 0;
  /** The numbers of the entry last taken, kept here so that taking allocates nothing. */
  tick = Number.NaN;
  member = 0;
  count = 0;

  /** -0 has V8 store a double from the start, and spares it recompiling the queue at tick 2^31. */
  private base = -0;
  private readonly tasks = new Slots<Task>();
  private readonly buckets = new Array<Bucket | undefined>(BUCKETS).fill(undefined);
  /** One bit for each bucket that has entries, and the first such bucket. */
  private readonly occupied = new Int32Array(BUCKETS / 32);
  private first = BUCKETS;
  /** How many more entries can be taken before `foresee` is due again. */
  private announced = 0;

  /** `foresee` is shown entries a batch at a time, shortly before they are taken. */
  constructor(private readonly foresee?: (task: Task, members: Int32Array, count: number) => void) {}

  push(tick: number, task: Task, member = 0, count = 0): void {
    this.file(tick, this.tasks.acquire(task), member, count);
    this.size++;
  }

  /** The earliest tick, or Infinity if there is none. */
  peek(): number {
    return this.size === 0 ? Infinity : this.bucket(this.first).earliest;
  }

  /** Removes the first entry and returns its task, unless it is later than `limit`. */
  take(limit: number): Task | undefined {
    if (this.size === 0) return undefined;
    let bucket = this.buckets[this.first] as Bucket;
    if (bucket.earliest > limit) return undefined;
    if (!bucket.sorted) bucket = this.sortFirst();
    if (--this.announced <= 0) this.announce(bucket);
    const { numbers, start } = bucket;
    this.tick = numbers[start];
    this.member = numbers[start + 2] | 0;
    this.count = numbers[start + 3] | 0;
    this.size--;
    bucket.start = start + STRIDE;
    if (bucket.start === bucket.end) this.vacate(this.first);
    else bucket.earliest = numbers[start + STRIDE];
    return this.tasks.release(numbers[start + 1] | 0);
  }

  /** Drops every entry that fails `keep`. */
  retain(keep: (task: Task, member: number, count: number) => boolean): void {
    const filled = this.buckets.filter((bucket) => bucket !== undefined);
    this.buckets.fill(undefined);
    this.occupied.fill(0);
    this.first = BUCKETS;
    this.size = 0;
    for (const { numbers, start, end } of filled) {
      for (let at = start; at < end; at += STRIDE) {
        const task = this.tasks.release(numbers[at + 1] | 0);
        const member = numbers[at + 2] | 0;
        const count = numbers[at + 3] | 0;
        if (keep(task, member, count)) this.push(numbers[at], task, member, count);
      }
    }
  }

  private file(tick: number, slot: number, member: number, count: number): void {
    const high = (tick * 2 ** -32) | 0;
    const highDifference = high ^ ((this.base * 2 ** -32) | 0);
    const byte = (31 - Math.clz32(highDifference || (tick ^ this.base) | 1)) >> 3;
    const digit = ((highDifference ? high : tick) >>> (8 * byte)) & (BUCKETS_PER_LEVEL - 1);
    const index = (highDifference ? byte + 4 : byte) * BUCKETS_PER_LEVEL + digit;
    this.bucket(index).push(tick, slot, member, count);
    this.occupied[index >> 5] |= 1 << index;
    if (index < this.first) this.first = index;
  }

  private sortFirst(): Bucket {
    for (;;) {
      const bucket = this.bucket(this.first);
      if (bucket.sorted || bucket.trySort()) return bucket;
      this.spread(this.first);
    }
  }

  /** Only for the task of the first entry: where there is a crowd, most entries share one. */
  private announce({ numbers, start, end }: Bucket): void {
    const slot = numbers[start + 1];
    let count = 0;
    this.announced = Math.min(LOOKAHEAD, (end - start) / STRIDE);
    for (let at = start, stop = start + this.announced * STRIDE; at < stop; at += STRIDE)
      if (numbers[at + 1] === slot) members[count++] = numbers[at + 2];
    if (count > 1) this.foresee?.(this.tasks.get(slot | 0), members, count);
  }

  /** Moves the base up to the first bucket, whose entries then all belong on lower levels. */
  private spread(index: number): void {
    const { numbers, start, end, earliest } = this.bucket(index);
    this.base = earliest;
    this.vacate(index);
    for (let at = start; at < end; at += STRIDE) {
      this.file(numbers[at], numbers[at + 1] | 0, numbers[at + 2] | 0, numbers[at + 3] | 0);
    }
  }

  private bucket(index: number): Bucket {
    this.buckets[index] ??= new Bucket();
    return this.buckets[index];
  }

  private vacate(index: number): void {
    const { occupied } = this;
    this.bucket(index).clear();
    occupied[index >> 5] &= ~(1 << index);
    let word = this.first >> 5;
    while (word < occupied.length && occupied[word] === 0) word++;
    this.first = word === occupied.length ? BUCKETS : word * 32 + 31 - Math.clz32(occupied[word] & -occupied[word]);
  }
}
