import { Bucket, type Pool } from './bucket.ts';

/** The most entries that are sorted at once, chosen so that they fit in the processor's cache. */
const MOST_SORTED = 32_768;
/** Ticks that cluster more than this are not worth a counting sort. */
const FULLEST_BIN = 24;
/** An insertion shifts all later entries. This is a batch's budget of shifts, per entry that it began with. */
const SHIFTS_EACH = 256;

// Scratch space, which all queues share since only one sorts at a time.
const ticks = new Float64Array(MOST_SORTED);
const binOf = new Int32Array(MOST_SORTED);
const binStarts = new Int32Array(MOST_SORTED + 1);
const order = new Int32Array(MOST_SORTED);

/** The bucket that entries are being taken from, with their places in order. Ties stay in the order of their arrival. */
export class Batch {
  places = new Int32Array(0);
  /** Those from `start` to `end` are still to be taken. */
  start = 0;
  end = 0;
  /** Once sorted, the last tick. An entry that comes before it must be inserted here. */
  horizon = -Infinity;
  private bucket: Bucket;
  private shiftsLeft = 0;

  constructor(private readonly pool: Pool) {
    this.bucket = new Bucket(pool);
  }

  /** Takes over a bucket, as yet unsorted, and returns an empty one in exchange. */
  load(bucket: Bucket): Bucket {
    const spent = this.bucket;
    spent.clear();
    this.bucket = bucket;
    this.start = 0;
    this.end = bucket.size;
    this.horizon = -Infinity;
    this.shiftsLeft = SHIFTS_EACH * Math.min(bucket.size, MOST_SORTED);
    if (this.places.length < 1.25 * bucket.size + 64) this.places = new Int32Array(2 * bucket.size + 128);
    bucket.list(this.places);
    return spent;
  }

  /** Returns false if the entries are out of order, and too many or too clustered for a counting sort. */
  trySort(): boolean {
    const { places, end } = this;
    const { numbers } = this.pool;
    let latest = 0;
    let early = 0;
    for (let index = 0; index < end; index++) {
      const tick = numbers[places[index]];
      ticks[index & (MOST_SORTED - 1)] = tick;
      if (tick >= latest) latest = tick;
      else early++;
    }
    if (early > 0 && (end > MOST_SORTED || !sortByCounting(places, end, this.bucket.earliest, latest))) return false;
    this.horizon = latest;
    return true;
  }

  /** Binary insertion. Returns false once the batch is full or has spent its budget of shifts. */
  tryInsert(tick: number, slot: number, member: number, count: number): boolean {
    const { places, end } = this;
    if (this.shiftsLeft < 0 || end === places.length) return false;
    const place = this.bucket.add(tick, slot, member, count);
    const { numbers } = this.pool;
    let low = this.start;
    for (let high = end; low < high; ) {
      const middle = (low + high) >> 1;
      if (numbers[places[middle]] <= tick) low = middle + 1;
      else high = middle;
    }
    places.copyWithin(low + 1, low, end);
    places[low] = place;
    this.end++;
    this.shiftsLeft -= end - low;
    return true;
  }

  /** Forgets the entries still to be taken. */
  abandon(): void {
    this.start = this.end;
    this.horizon = -Infinity;
  }
}

/** Counting sort of `places` by `ticks`, with as many bins as entries. Returns false if a bin is overfull. */
function sortByCounting(places: Int32Array, count: number, earliest: number, latest: number): boolean {
  const binsPerTick = (count - 1) / (latest - earliest + 1);
  binStarts.fill(0, 0, count + 1);
  for (let index = 0; index < count; index++) {
    const bin = ((ticks[index] - earliest) * binsPerTick) | 0;
    binOf[index] = bin;
    if (++binStarts[bin + 1] > FULLEST_BIN) return false;
  }
  for (let bin = 0, total = 0; bin < count; bin++) {
    total = (total + binStarts[bin]) | 0;
    binStarts[bin] = total;
  }
  for (let index = 0; index < count; index++) order[binStarts[binOf[index]]++] = index;
  // An insertion sort only has to mend the order within each bin.
  for (let from = 1; from < count; from++) {
    const index = order[from];
    let to = from;
    for (; to > 0 && ticks[order[to - 1]] > ticks[index]; to--) order[to] = order[to - 1];
    order[to] = index;
  }
  for (let rank = 0; rank < count; rank++) order[rank] = places[order[rank]];
  places.set(order.subarray(0, count));
  return true;
}
