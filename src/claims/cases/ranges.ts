import { Arbitrary, type Random, Stream, Value } from 'fast-check';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import type { Param } from '../../scenario/param.ts';
import type { Axis } from './steered-random.ts';
import { choiceAxis, MOST_LISTED, MOST_OPTIONS, SteeredRandom } from './steered-random.ts';

/** How often a draw lands on each end, where formulas tend to fail. */
const CHANCE_OF_END = 0.02;
const MOST_DIGITS_TRIED = 6;

/** An arbitrary with landmarks, such as its ends, which a check tries before any random value. */
export class Span<T> extends Arbitrary<T> {
  constructor(
    readonly landmarks: readonly T[],
    private readonly axis: Axis,
    private readonly valueAt: (share: number) => T,
    private readonly simplerThan: (value: T) => T[],
    /** Whether the landmarks are the ends of a range, rather than all of its values. */
    readonly isRange = false,
    readonly isWhole = false,
  ) {
    super();
  }

  generate(random: Random): Value<T> {
    const share = random instanceof SteeredRandom ? random.nextShare(this.axis) : random.nextDouble();
    return new Value(this.valueAt(share), undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is T {
    return false;
  }

  shrink(value: T): Stream<Value<T>> {
    return Stream.of(...this.simplerThan(value).map((simpler) => new Value(simpler, undefined)));
  }
}

const digitsOf = (value: number) => value.toExponential().replace(/\D*(\d)\.?(\d*)e.*/, '$1$2').length;
const byRoundness = (a: number, b: number) => digitsOf(a) - digitsOf(b) || Math.abs(a) - Math.abs(b);

/** Rounder numbers than `value`, roundest first. */
function rounderThan(value: number, low: number, high: number): number[] {
  const magnitude = Math.ceil(Math.log10(Math.abs(value) || 1));
  const neighbours = Array.from({ length: MOST_DIGITS_TRIED + 1 }, (_, digits) => magnitude - digits).flatMap((power) =>
    [Math.floor, Math.ceil].map((round) => Number(`${round(value / 10 ** power)}e${power}`)),
  );
  return [...new Set([0, 1, -1, ...neighbours])]
    .filter((other) => other >= low && other <= high && byRoundness(other, value) < 0)
    .sort(byRoundness);
}

/** Uniform in value, or with `log` in its logarithm. It includes the ends, and shrinks to round numbers. */
export function between(
  low: number,
  high: number,
  options: { whole?: boolean; log?: boolean } = {},
): Arbitrary<number> {
  const { whole = false, log = false } = checkOptions('between', options, ['whole', 'log']);
  const isAllowed = whole ? Number.isInteger : Number.isFinite;
  if (!(isAllowed(low) && isAllowed(high) && low <= high && (!log || low > 0))) {
    const wanted = `${log ? 'positive ' : ''}${whole ? 'whole' : 'finite'} numbers`;
    throw new InputError(`between(${low}, ${high}) needs two ${wanted}, the lower first.`);
  }
  const top = whole ? high + 1 : high;
  const drawOf = (value: number) => {
    const share = log ? Math.log(value / low) / Math.log(top / low) : (value - low) / (top - low);
    return CHANCE_OF_END + share * (1 - 2 * CHANCE_OF_END);
  };
  const zero = low < 0 && high > 0 ? [drawOf(whole ? 0.5 : 0)] : [];
  const values =
    low === high
      ? [0]
      : whole && top - low <= MOST_LISTED
        ? Array.from({ length: top - low }, (_, step) => drawOf(low + step + 0.5))
        : undefined;
  const axis: Axis =
    values && values.length <= MOST_OPTIONS
      ? { landmarks: values, isChoice: true }
      : { landmarks: [0, 1, ...zero], isChoice: false, values };
  const valueAt = (draw: number) => {
    if (draw === zero[0]) return 0;
    const share = (draw - CHANCE_OF_END) / (1 - 2 * CHANCE_OF_END);
    const value = log ? low * (top / low) ** share : low + (top - low) * share;
    return Math.min(high, Math.max(low, whole ? Math.floor(value) : value));
  };
  return new Span([low, high], axis, valueAt, (value) => rounderThan(value, low, high).filter(isAllowed), true, whole);
}

/** Each of these in turn, then any of them. It shrinks towards the first. */
export function oneOf<const Options extends readonly unknown[]>(...options: Options): Arbitrary<Options[number]> {
  if (options.length === 0) throw new InputError('oneOf(…) needs at least one value.');
  return new Span<Options[number]>(
    options,
    choiceAxis(options.length),
    (share) => options[Math.floor(share * options.length)],
    (value) => options.slice(0, options.indexOf(value)),
  );
}

/** Every value that a parameter allows, as in `across(election.params.pull)`. */
export function across<T>({ kind, min, max, options }: Param<T, unknown>): Arbitrary<T> {
  if (kind === 'flag') return oneOf(false, true) as Arbitrary<T>;
  if (options) return oneOf(...options) as Arbitrary<T>;
  if ((kind === 'real' || kind === 'count') && min !== undefined && max !== undefined) {
    return between(min, max, { whole: kind === 'count' }) as Arbitrary<T>;
  }
  throw new InputError('across(…) needs a flag, a choice, or a number declared with both `min` and `max`.');
}
