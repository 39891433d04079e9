import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Series } from '../kernel/recording/series.ts';

/** SHA-256 of the series' names, shapes and numbers. The order in which they were declared does not matter. */
export function digestOf(series: Record<string, Series>): string {
  const hash = sha256.create();
  for (const name of Object.keys(series).sort()) {
    const { times, values } = series[name];
    const numbers = [...times];
    for (const value of values) {
      numbers.push(typeof value === 'number' ? -1 : value.length);
      for (const component of typeof value === 'number' ? [value] : value) numbers.push(component);
    }
    const bytes = new DataView(new ArrayBuffer(8 * numbers.length));
    numbers.forEach((number, index) => {
      // A NaN has many bit patterns, and which one arises depends on the processor.
      if (Number.isNaN(number)) bytes.setUint32(8 * index, 0x7ff80000);
      else bytes.setFloat64(8 * index, number);
    });
    hash.update(utf8ToBytes(JSON.stringify([name, times.length]))).update(new Uint8Array(bytes.buffer));
  }
  return bytesToHex(hash.digest());
}
