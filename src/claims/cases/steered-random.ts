import { Random } from 'fast-check';
import { namedRandom } from '../../kernel/random/keys.ts';
import type { Vector } from '../../math/vectors.ts';

/** One draw of an arbitrary, as a share from 0 to 1 of its range. */
export interface Axis {
  /** Where formulas tend to fail: the ends and zero, or each of a few options. */
  readonly landmarks: readonly number[];
  /** The landmarks are all that it can be. */
  readonly isChoice: boolean;
  /** Each value that it can take, unless they are very many. */
  readonly values?: readonly number[];
}

/** More whole numbers than this are a range to search, not options to try in turn. */
export const MOST_OPTIONS = 12;

/** No check tries more values of one range than this. */
export const MOST_LISTED = 1000;

export const choiceAxis = (count: number): Axis => ({
  landmarks: Array.from({ length: count }, (_, option) => (option + 0.5) / count),
  isChoice: true,
});

function wholeAxis(min: number, max: number): Axis {
  const count = max - min + 1;
  if (count <= MOST_OPTIONS) return choiceAxis(count);
  const values = count <= MOST_LISTED ? choiceAxis(count).landmarks : undefined;
  return { landmarks: [0, 1, ...(min < 0 && max > 0 ? [(0.5 - min) / count] : [])], isChoice: false, values };
}

/** Never asked for a number, since every method that would ask is overridden. */
const NO_GENERATOR = { clone: () => NO_GENERATOR, next: () => 0, jump() {}, getState: () => [] };

/**
 * Answers fast-check's draws with given shares, and notes what was asked. Any arbitrary, lists and records included, is
 * then a function of a point in a box, which a search can move. Draws beyond the shares are pseudo-random.
 */
export class SteeredRandom extends Random {
  private beyond: { uniform(): number } | undefined = undefined;

  constructor(
    private readonly shares: Vector,
    readonly axes: Axis[] = [],
  ) {
    super(NO_GENERATOR);
  }

  /** From 0 up to, but not including, 1. */
  nextShare(axis: Axis): number {
    const share = this.shares[this.axes.push(axis) - 1];
    if (share !== undefined) return Math.min(share, 1 - Number.EPSILON);
    this.beyond ??= namedRandom(0, 'case', String(this.shares));
    return this.beyond.uniform();
  }

  override clone(): Random {
    return new SteeredRandom(this.shares, [...this.axes]);
  }

  override nextInt(min = -(2 ** 31), max = 2 ** 31 - 1): number {
    return min === max ? min : min + Math.floor(this.nextShare(wholeAxis(min, max)) * (max - min + 1));
  }

  override nextBigInt(min: bigint, max: bigint): bigint {
    const share = this.nextShare(wholeAxis(Number(min), Number(max)));
    return min + ((max - min + 1n) * BigInt(Math.floor(share * 2 ** 53))) / 2n ** 53n;
  }

  override next(bits: number): number {
    return this.nextInt(0, 2 ** bits - 1);
  }

  override nextBoolean(): boolean {
    return this.nextInt(0, 1) === 1;
  }

  override nextDouble(): number {
    return this.nextShare({ landmarks: [0, 1], isChoice: false });
  }
}
