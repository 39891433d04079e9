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
    this.countBins(count, low, (count - 1) / (high - low));
    if (this.findBinStarts(count) > fullest) return false;
    this.fillBins(count);
    this.sortWithinBins(count);
    return true;
  }

  private countBins(count: number, low: number, binsPerUnit: number): void {
    const { keys, binOf, binStarts } = this;
    binStarts.fill(0, 0, count + 1);
    for (let index = 0; index < count; index++) {
      const bin = ((keys[index] - low) * binsPerUnit) | 0;
      binOf[index] = bin;
      binStarts[bin + 1]++;
    }
  }

  /** Returns the size of the fullest bin. */
  private findBinStarts(count: number): number {
    const { binStarts } = this;
    let fullest = 0;
    for (let bin = 1; bin <= count; bin++) {
      fullest = Math.max(fullest, binStarts[bin]);
      binStarts[bin] += binStarts[bin - 1];
    }
    return fullest;
  }

  private fillBins(count: number): void {
    const { order, binOf, binStarts } = this;
    for (let index = 0; index < count; index++) order[binStarts[binOf[index]]++] = index;
  }

  /** An insertion sort, which moves no key out of its bin. */
  private sortWithinBins(count: number): void {
    const { keys, order } = this;
    for (let from = 1; from < count; from++) {
      const index = order[from];
      let to = from;
      for (; to > 0 && keys[order[to - 1]] > keys[index]; to--) order[to] = order[to - 1];
      order[to] = index;
    }
  }
}
