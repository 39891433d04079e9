import type { Series } from '../kernel/recording/series.ts';
import { sha256 } from '../kernel/sha256.ts';

/** SHA-256 of the series' names, shapes and numbers. The order in which they were declared does not matter. */
export function digestOf(series: Record<string, Series>): string {
  const names = Object.keys(series).sort();
  return sha256(names.flatMap((name) => [JSON.stringify([name, series[name].times.length]), bytesOf(series[name])]));
}

/** The times, and then each value after its length, which is -1 for a number. */
function bytesOf({ times, values }: Series): Uint8Array {
  let count = times.length;
  for (const value of values) count += typeof value === 'number' ? 2 : 1 + value.length;
  const bytes = new DataView(new ArrayBuffer(8 * count));
  let at = 0;
  const write = (numbers: readonly number[]) => {
    for (let index = 0; index < numbers.length; index++, at += 8) {
      // A NaN has many bit patterns, and which one arises depends on the processor.
      if (Number.isNaN(numbers[index])) bytes.setUint32(at, 0x7ff80000);
      else bytes.setFloat64(at, numbers[index]);
    }
  };
  write(times);
  for (const value of values) {
    write(typeof value === 'number' ? [-1, value] : [value.length]);
    if (typeof value !== 'number') write(value);
  }
  return new Uint8Array(bytes.buffer);
}
