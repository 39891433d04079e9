/** Keys that cluster more than this are not worth a counting sort. */
const FULLEST_BIN = 24;

/** A stable sort, in linear time, of numbers that are spread about evenly: a counting sort with a bin for each. */
export class CountingSort {
  /** To be filled before each sort. */
  readonly keys: Float64Array;
  /** After a sort, the indices of the keys, from the least to the greatest. */
  readonly order: Int32Array;
  private readonly binOf: Int32Array;
  private readonly binStarts: Int32Array;

  constructor(readonly capacity: number) {
    this.keys = new Float64Array(capacity);
    this.order = new Int32Array(capacity);
    this.binOf = new Int32Array(capacity);
    this.binStarts = new Int32Array(capacity + 1);
  }

  /** Sorts the first `count` keys, which are from `low` to just below `high`. Gives up if a bin is overfull. */
  trySort(count: number, low: number, high: number, fullest = FULLEST_BIN): boolean {
    if (this.countBins(count, low, (count - 1) / (high - low)) > fullest) return false;
    const { keys, order, binOf, binStarts } = this;
    for (let index = 0; index < count; index++) order[binStarts[binOf[index]]++] = index;
    // An insertion sort only has to mend the order within each bin.
    for (let from = 1; from < count; from++) {
      const index = order[from];
      let to = from;
      for (; to > 0 && keys[order[to - 1]] > keys[index]; to--) order[to] = order[to - 1];
      order[to] = index;
    }
    return true;
  }

  /** Finds each key's bin and each bin's start. Returns the size of the fullest. */
  private countBins(count: number, low: number, binsPerUnit: number): number {
    const { keys, binOf, binStarts } = this;
    binStarts.fill(0, 0, count + 1);
    for (let index = 0; index < count; index++) {
      const bin = ((keys[index] - low) * binsPerUnit) | 0;
      binOf[index] = bin;
      binStarts[bin + 1]++;
    }
    let fullest = 0;
    for (let bin = 1; bin <= count; bin++) {
      fullest = Math.max(fullest, binStarts[bin]);
      binStarts[bin] += binStarts[bin - 1];
    }
    return fullest;
  }
}
