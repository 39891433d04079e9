import { Bucket, type Pool } from './bucket.ts';

/** The most entries that are sorted at once, chosen so that they fit in the processor's cache. */
const MOST_SORTED = 32_768;
/** Ticks that cluster more than this are not worth a counting sort. */
const FULLEST_BIN = 24;
/** An insertion shifts the later places along. A batch may shift so many for each entry that it began with. */
const SHIFTS_EACH = 256;

const bins = new Int32Array(MOST_SORTED + 1);
const binned = new Int32Array(MOST_SORTED);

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

  /** Declines if the entries are out of order and too many, or too clustered. */
  trySort(): boolean {
    const { places, end } = this;
    const { numbers } = this.pool;
    let latest = 0;
    let early = 0;
    for (let index = 0; index < end; index++) {
      const tick = numbers[places[index]];
      if (tick >= latest) latest = tick;
      else early++;
    }
    if (early > 0 && (end > MOST_SORTED || !this.sortByCounting(latest))) return false;
    this.horizon = latest;
    return true;
  }

  /** Declines once the batch is too busy to be worth keeping in order. */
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

  /** Into as many bins as entries. */
  private sortByCounting(latest: number): boolean {
    const { places, end } = this;
    const { numbers } = this.pool;
    const { earliest } = this.bucket;
    const binsPerTick = (end - 1) / (latest - earliest + 1);
    bins.fill(0, 0, end + 1);
    for (let index = 0; index < end; index++) {
      if (++bins[(((numbers[places[index]] - earliest) * binsPerTick) | 0) + 1] > FULLEST_BIN) return false;
    }
    for (let bin = 0; bin < end; bin++) bins[bin + 1] += bins[bin];
    for (let index = 0; index < end; index++) {
      const place = places[index];
      binned[bins[((numbers[place] - earliest) * binsPerTick) | 0]++] = place;
    }
    // Copying back is an insertion sort, which only has to mend the order within each bin.
    for (let from = 0; from < end; from++) {
      const place = binned[from];
      const tick = numbers[place];
      let to = from;
      for (; to > 0 && numbers[places[to - 1]] > tick; to--) places[to] = places[to - 1];
      places[to] = place;
    }
    return true;
  }
}
