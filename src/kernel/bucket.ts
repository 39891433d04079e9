/** An entry is four numbers: its tick, the slot of its task, its member and its count. */
export const STRIDE = 4;
/** The most entries that are sorted at once, chosen so that they and their agents fit in the processor's cache. */
const BATCH = 4096;
/** Ticks that cluster more than this are not worth a counting sort. */
const FULLEST_BIN = 24;
/** Inserting into a sorted batch takes linear time, so it is rationed. */
const INSERTIONS = 48;

const scratch = new Float64Array(BATCH * STRIDE);
const bins = new Int32Array(BATCH + 1);

/** Entries of the queue, side by side in memory. Ties always stay in the order of their arrival. */
export class Bucket {
  numbers = new Float64Array(2 * STRIDE);
  /** Offsets into `numbers`. */
  start = 0;
  end = 0;
  earliest = Infinity;
  latest = -Infinity;
  sorted = true;
  private wasSorted = false;
  private insertionsLeft = 0;

  push(tick: number, slot: number, member: number, count: number): void {
    if (this.end === this.numbers.length) this.makeRoom();
    let at = this.end;
    if (tick >= this.latest) this.latest = tick;
    else if (this.insertionsLeft > 0) at = this.openGap(tick);
    else this.sorted = false;
    if (tick < this.earliest) this.earliest = tick;
    const { numbers } = this;
    numbers[at] = tick;
    numbers[at + 1] = slot;
    numbers[at + 2] = member;
    numbers[at + 3] = count;
    this.end += STRIDE;
  }

  /** A counting sort into as many bins as entries. Declines if the bucket is too large, too clustered, or so busy that it has come out of order again. */
  trySort(): boolean {
    const { numbers, start, end, earliest } = this;
    const size = (end - start) / STRIDE;
    if (size > BATCH || this.wasSorted) return false;
    const binsPerTick = (size - 1) / (this.latest - earliest + 1);
    bins.fill(0, 0, size + 1);
    for (let at = start; at < end; at += STRIDE) {
      if (++bins[(((numbers[at] - earliest) * binsPerTick) | 0) + 1] > FULLEST_BIN) return false;
    }
    for (let bin = 0; bin < size; bin++) bins[bin + 1] += bins[bin];
    for (let at = start; at < end; at += STRIDE) {
      move(numbers, at, scratch, STRIDE * bins[((numbers[at] - earliest) * binsPerTick) | 0]++);
    }
    // Copying back is an insertion sort, which only has to mend the order within each bin.
    for (let from = 0; from < end - start; from += STRIDE) {
      let to = start + from;
      for (; to > start && numbers[to - STRIDE] > scratch[from]; to -= STRIDE) move(numbers, to - STRIDE, numbers, to);
      move(scratch, from, numbers, to);
    }
    this.sorted = true;
    this.wasSorted = true;
    this.insertionsLeft = INSERTIONS;
    return true;
  }

  /** Large storage is released, or every bucket would keep the size of its busiest day. */
  clear(): void {
    this.start = 0;
    this.end = 0;
    this.earliest = Infinity;
    this.latest = -Infinity;
    this.sorted = true;
    this.wasSorted = false;
    this.insertionsLeft = 0;
    if (this.numbers.length > BATCH * STRIDE) this.numbers = new Float64Array(2 * STRIDE);
  }

  private openGap(tick: number): number {
    const { numbers } = this;
    let at = this.start;
    for (let step = (BATCH / 2) * STRIDE; step >= STRIDE; step >>= 1) {
      if (at + step < this.end && numbers[at + step] <= tick) at += step;
    }
    while (numbers[at] <= tick) at += STRIDE;
    numbers.copyWithin(at + STRIDE, at, this.end);
    this.insertionsLeft--;
    return at;
  }

  private makeRoom(): void {
    const length = this.end - this.start;
    const numbers = new Float64Array(Math.max(2 * length, 2 * STRIDE));
    numbers.set(this.numbers.subarray(this.start));
    this.numbers = numbers;
    this.start = 0;
    this.end = length;
  }
}

function move(source: Float64Array, from: number, target: Float64Array, to: number): void {
  target[to] = source[from];
  target[to + 1] = source[from + 1];
  target[to + 2] = source[from + 2];
  target[to + 3] = source[from + 3];
}
