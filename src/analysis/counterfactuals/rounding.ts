import { thinned } from '../../math/statistics.ts';

/** A few thousand times the precision of a double, since errors add up over a run. */
const ROUNDING = 1e-12;
/** A change of this share of a quantity's usual size is real, however small its units. */
const NOTICEABLE = 1e-9;
const MOST_SAMPLED = 200;

/** What is left of 0.1 + 0.2 - 0.3 is tiny and has few significant bits, unlike a quantity in tiny units. */
const isResidue = (size: number) => size < ROUNDING && Math.fround(size) === size;

/** The median size, leaving out zeros, in the run where that is least. It is 1 if some run has nothing but zeros. */
function usualSize(runs: readonly (readonly unknown[])[]): number {
  const medians = runs.map((values) => {
    const sizes = values.map((value) => Math.abs(Number(value))).filter((size) => size < Infinity && !isResidue(size));
    return sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 0;
  });
  return Math.min(...medians) || 1;
}

/** `after - before`, or 0 if they differ only by rounding. NaN if either is. */
export type Subtract = (before: number, after: number) => number;

/** For one quantity, which `read` takes from the items of two runs. Near 0, only its usual size tells what is small. */
export function subtraction<Item>(runs: readonly (readonly Item[])[], read: (item: Item) => unknown): Subtract {
  let usual: number | undefined;
  return (before, after) => {
    if (before === after) return 0;
    const difference = after - before;
    if (!Number.isFinite(difference) || (Number.isSafeInteger(before) && Number.isSafeInteger(after)))
      return difference;
    usual ??= usualSize(runs.map((items) => thinned(items, MOST_SAMPLED).map(read)));
    const relative = ROUNDING * Math.max(Math.abs(before), Math.abs(after), usual);
    return Math.abs(difference) > Math.max(relative, Math.min(ROUNDING, NOTICEABLE * usual)) ? difference : 0;
  };
}
