import { Bucket, type Pool } from './bucket.ts';
import { CountingSort } from './counting-sort.ts';

/** The most entries that are sorted at once, chosen so that they fit in the processor's cache. */
const MOST_SORTED = 32_768;
/** An insertion shifts all later entries. This is a batch's budget of shifts, per entry that it began with. */
const SHIFTS_EACH = 256;

/** All queues share it, since only one sorts at a time. */
const sort = new CountingSort(MOST_SORTED);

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
    const { keys, order } = sort;
    let latest = 0;
    let early = 0;
    for (let index = 0; index < end; index++) {
      const tick = numbers[places[index]];
      keys[index & (MOST_SORTED - 1)] = tick;
      if (tick >= latest) latest = tick;
      else early++;
    }
    if (early > 0) {
      if (end > MOST_SORTED || !sort.trySort(end, this.bucket.earliest, latest + 1)) return false;
      for (let rank = 0; rank < end; rank++) order[rank] = places[order[rank]];
      for (let rank = 0; rank < end; rank++) places[rank] = order[rank];
    }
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
