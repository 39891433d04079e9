// A tick has a fine part of three digits and a coarse part of three. The first coarse digit is wide: it counts sixtieths
// of a unit up to 34 units, so that an event with a usual delay is filed once and never moved.
const FINE_BITS = 24;
const BYTE = 256;
const WIDE_BITS = 11;
const WIDE = 1 << WIDE_BITS;
const FAR_BITS = 9;
const FAR = 1 << FAR_BITS;

export const BUCKETS = 3 * BYTE + WIDE + 2 * FAR;

/** Numbers buckets in order of time, by the highest digit in which a tick below 2^53 differs from a base. */
export class Radix {
  private baseCoarse = 0;
  private baseFine = 0;

  /** `tick` must not be before the base. */
  bucketOf(tick: number): number {
    const coarse = (tick * 2 ** -FINE_BITS) | 0;
    const difference = coarse ^ this.baseCoarse;
    if (difference === 0) return this.fineBucket(tick & (2 ** FINE_BITS - 1));
    return difference < WIDE
      ? 3 * BYTE + (coarse & (WIDE - 1))
      : farBucket(coarse >> WIDE_BITS, difference >> WIDE_BITS);
  }

  /** With the base inside the first bucket, its entries all belong on lower levels, and no others move. */
  rebase(tick: number): void {
    this.baseCoarse = (tick * 2 ** -FINE_BITS) | 0;
    this.baseFine = tick & (2 ** FINE_BITS - 1);
  }

  private fineBucket(fine: number): number {
    const level = (31 - Math.clz32((fine ^ this.baseFine) | 1)) >> 3;
    return level * BYTE + ((fine >> (8 * level)) & (BYTE - 1));
  }
}

function farBucket(far: number, difference: number): number {
  return 3 * BYTE + WIDE + (difference < FAR ? far & (FAR - 1) : FAR + (far >> FAR_BITS));
}
