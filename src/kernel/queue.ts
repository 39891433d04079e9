const SLOTS = 256;
/** Seven bytes hold any tick below 2^53. */
const LEVELS = 7;
/** Up to this size, sorting a bucket is cheaper than spreading it over the level below. */
const SMALL_BUCKET = 16;
/** Larger storage is released when its bucket empties, or every bucket would keep the size of its busiest day. */
const KEPT_CAPACITY = 4096;
/** Each entry's tick, member and count, side by side. */
const STRIDE = 3;

class Bucket<Task> {
  numbers = new Float64Array(4 * STRIDE);
  tasks: Task[] = [];
  start = 0;
  end = 0;
  earliest = Infinity;
  sorted = true;

  push(tick: number, task: Task, member: number, count: number): void {
    if (this.end * STRIDE === this.numbers.length) this.makeRoom();
    const { numbers, end } = this;
    const at = end * STRIDE;
    if (end > this.start && tick < numbers[at - STRIDE]) this.sorted = false;
    if (tick < this.earliest) this.earliest = tick;
    numbers[at] = tick;
    numbers[at + 1] = member;
    numbers[at + 2] = count;
    this.tasks[end] = task;
    this.end = end + 1;
  }

  /** An insertion sort, which keeps ties in order. */
  sort(): void {
    const { numbers, tasks } = this;
    for (let next = this.start + 1; next < this.end; next++) {
      const tick = numbers[next * STRIDE];
      const member = numbers[next * STRIDE + 1];
      const count = numbers[next * STRIDE + 2];
      const task = tasks[next];
      let index = next;
      for (; index > this.start && numbers[(index - 1) * STRIDE] > tick; index--) {
        const at = index * STRIDE;
        numbers[at] = numbers[at - STRIDE];
        numbers[at + 1] = numbers[at + 1 - STRIDE];
        numbers[at + 2] = numbers[at + 2 - STRIDE];
        tasks[index] = tasks[index - 1];
      }
      numbers[index * STRIDE] = tick;
      numbers[index * STRIDE + 1] = member;
      numbers[index * STRIDE + 2] = count;
      tasks[index] = task;
    }
    this.sorted = true;
  }

  clear(): void {
    this.start = 0;
    this.end = 0;
    this.earliest = Infinity;
    this.sorted = true;
    if (this.tasks.length > KEPT_CAPACITY) {
      this.numbers = new Float64Array(4 * STRIDE);
      this.tasks = [];
    }
  }

  private makeRoom(): void {
    const size = this.end - this.start;
    const numbers = new Float64Array((2 * size + 2) * STRIDE);
    numbers.set(this.numbers.subarray(this.start * STRIDE));
    this.numbers = numbers;
    if (this.start > 0) this.tasks = this.tasks.slice(this.start, this.end);
    this.start = 0;
    this.end = size;
  }
}

/**
 * Pending events, in order of tick and then of insertion. No tick may be pushed that is earlier than one taken.
 *
 * This is a radix heap: an entry is filed under the highest byte in which its tick differs from `base`, and moves down
 * at most once per byte. Unlike a binary heap it reads and writes memory in order, and unlike a calendar queue it
 * has no bucket width to get wrong.
 */
export class EventQueue<Task> {
  size = 0;
  /** The numbers of the entry last taken, kept here so that taking allocates nothing. */
  tick = 0;
  member = 0;
  count = 0;

  private base = 0;
  private readonly buckets = new Array<Bucket<Task> | undefined>(LEVELS * SLOTS).fill(undefined);
  /** One bit for each bucket that has entries. No word before `firstWord` has any. */
  private readonly occupied = new Int32Array((LEVELS * SLOTS) / 32);
  private firstWord = 0;

  push(tick: number, task: Task, member = 0, count = 0): void {
    this.file(tick, task, member, count);
    this.size++;
  }

  /** The earliest tick, or Infinity if there is none. */
  peek(): number {
    return this.size === 0 ? Infinity : this.bucket(this.firstIndex()).earliest;
  }

  /** Removes the first entry and returns its task, unless it is later than `limit`. */
  take(limit: number): Task | undefined {
    while (this.size > 0) {
      const index = this.firstIndex();
      const bucket = this.bucket(index);
      if (bucket.earliest > limit) break;
      if (!bucket.sorted && bucket.end - bucket.start > SMALL_BUCKET) {
        this.spread(index);
        continue;
      }
      if (!bucket.sorted) bucket.sort();
      const at = bucket.start * STRIDE;
      const task = bucket.tasks[bucket.start++];
      this.tick = bucket.numbers[at];
      this.member = bucket.numbers[at + 1] | 0;
      this.count = bucket.numbers[at + 2] | 0;
      this.size--;
      if (bucket.start === bucket.end) this.vacate(index);
      else bucket.earliest = bucket.numbers[at + STRIDE];
      return task;
    }
    return undefined;
  }

  /** Drops every entry that fails `keep`. */
  retain(keep: (task: Task, member: number, count: number) => boolean): void {
    this.size = 0;
    this.occupied.fill(0);
    this.buckets.forEach((bucket, index) => {
      if (!bucket) return;
      this.buckets[index] = undefined;
      const { numbers, tasks } = bucket;
      for (let entry = bucket.start; entry < bucket.end; entry++) {
        const member = numbers[entry * STRIDE + 1] | 0;
        const count = numbers[entry * STRIDE + 2] | 0;
        if (keep(tasks[entry], member, count)) this.push(numbers[entry * STRIDE], tasks[entry], member, count);
      }
    });
  }

  private file(tick: number, task: Task, member: number, count: number): void {
    const high = (tick * 2 ** -32) | 0;
    const highDifference = high ^ ((this.base * 2 ** -32) | 0);
    const byte = (31 - Math.clz32(highDifference || (tick ^ this.base) | 1)) >> 3;
    const slot = ((highDifference ? high : tick) >>> (8 * byte)) & (SLOTS - 1);
    const index = (highDifference ? byte + 4 : byte) * SLOTS + slot;
    this.bucket(index).push(tick, task, member, count);
    this.occupied[index >> 5] |= 1 << index;
    if (index >> 5 < this.firstWord) this.firstWord = index >> 5;
  }

  /** Moves the base up to the first bucket, whose entries then all belong on lower levels. */
  private spread(index: number): void {
    const { numbers, tasks, start, end, earliest } = this.bucket(index);
    this.base = earliest;
    for (let entry = start; entry < end; entry++) {
      const at = entry * STRIDE;
      this.file(numbers[at], tasks[entry], numbers[at + 1], numbers[at + 2]);
    }
    this.vacate(index);
  }

  private firstIndex(): number {
    while (this.occupied[this.firstWord] === 0) this.firstWord++;
    const bits = this.occupied[this.firstWord];
    return this.firstWord * 32 + 31 - Math.clz32(bits & -bits);
  }

  private bucket(index: number): Bucket<Task> {
    this.buckets[index] ??= new Bucket();
    return this.buckets[index];
  }

  private vacate(index: number): void {
    this.bucket(index).clear();
    this.occupied[index >> 5] &= ~(1 << index);
  }
}
