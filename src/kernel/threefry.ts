/** With a buffer of its own, its address is fixed. */
const words = new Int32Array(new ArrayBuffer(8));
/** The two words of the latest block. Returning them instead would allocate on every draw. */
export const block = words;

/**
 * Threefry-2x32 with 13 rounds (Salmon, Moraes, Dror and Shaw 2011): 64 random bits from a 64-bit key and a 64-bit
 * counter, with no state between calls. The rounds are unrolled because this runs once for every draw.
 */
export function threefry(keyWord0: number, keyWord1: number, counter0: number, counter1: number): void {
  // Unless every input is marked as an integer, V8 does some of the sums in floating point.
  const key0 = keyWord0 | 0;
  const key1 = keyWord1 | 0;
  const key2 = key0 ^ key1 ^ 0x1bd11bda;
  let a = ((counter0 | 0) + key0) | 0;
  let b = ((counter1 | 0) + key1) | 0;
  a = (a + b) | 0;
  b = ((b << 13) | (b >>> 19)) ^ a;
  a = (a + b) | 0;
  b = ((b << 15) | (b >>> 17)) ^ a;
  a = (a + b) | 0;
  b = ((b << 26) | (b >>> 6)) ^ a;
  a = (a + b) | 0;
  b = ((b << 6) | (b >>> 26)) ^ a;
  a = (a + key1) | 0;
  b = (b + key2 + 1) | 0;

  a = (a + b) | 0;
  b = ((b << 17) | (b >>> 15)) ^ a;
  a = (a + b) | 0;
  b = ((b << 29) | (b >>> 3)) ^ a;
  a = (a + b) | 0;
  b = ((b << 16) | (b >>> 16)) ^ a;
  a = (a + b) | 0;
  b = ((b << 24) | (b >>> 8)) ^ a;
  a = (a + key2) | 0;
  b = (b + key0 + 2) | 0;

  a = (a + b) | 0;
  b = ((b << 13) | (b >>> 19)) ^ a;
  a = (a + b) | 0;
  b = ((b << 15) | (b >>> 17)) ^ a;
  a = (a + b) | 0;
  b = ((b << 26) | (b >>> 6)) ^ a;
  a = (a + b) | 0;
  b = ((b << 6) | (b >>> 26)) ^ a;
  a = (a + key0) | 0;
  b = (b + key1 + 3) | 0;

  a = (a + b) | 0;
  b = ((b << 17) | (b >>> 15)) ^ a;
  words[0] = a;
  words[1] = b;
}
