import { checkOptions, InputError } from '../kernel/errors.ts';

/** Where a measure's expected value should lie, ends included. */
export interface Expectation {
  readonly kind: 'near' | 'atMost' | 'atLeast' | 'inside';
  /** The predicted value or bound, before any tolerance. */
  readonly value: number;
  readonly low: number;
  readonly high: number;
  /** What is measured, where a ready-made form has chosen that. */
  readonly of?: string;
  /** A form's condition for trusting its measure. If it is not met the claim is undecided, for this reason. */
  readonly doubt?: string;
  /** The form caps its measure, so however heavy a tail looks, it ends. */
  readonly isCapped?: boolean;
}

/** A number, or a list to be judged component by component. */
export type Measured = number | readonly number[];

/** One expectation for every component, or one for each. */
export type Expected = Expectation | readonly Expectation[];

function expectation(kind: Expectation['kind'], value: number, low: number, high: number): Expectation {
  if (typeof value === 'number' && low <= high) return { kind, value, low, high };
  throw new InputError(`${kind}(…) allows no value: it runs from ${low} to ${high}. Check the formula in \`expect\`.`);
}

function tolerance(kind: string, options: { within?: number } | undefined, usual?: number): number {
  const { within = usual } = checkOptions(kind, options ?? {}, ['within']);
  if (typeof within === 'number' && within >= 0) return within;
  throw new InputError(`${kind}(x, { within }) needs a tolerance of 0 or more, but got ${within}.`);
}

export function near(target: number, options: { within: number }): Expectation;
export function near(target: Measured, options: { within: number }): Expected;
export function near(target: Measured, options: { within: number }): Expected {
  const within = tolerance('near', options);
  const around = (value: number) => expectation('near', value, value - within, value + within);
  return Array.isArray(target) ? target.map(around) : around(target as number);
}

export const atMost = (bound: number, options?: { within?: number }): Expectation =>
  expectation('atMost', bound, -Infinity, bound + tolerance('atMost', options, 0));

export const atLeast = (bound: number, options?: { within?: number }): Expectation =>
  expectation('atLeast', bound, bound - tolerance('atLeast', options, 0), Infinity);

/** Between two bounds. */
export function inside(low: number, high: number, options?: { within?: number }): Expectation {
  const margin = tolerance('inside', options, 0);
  return expectation('inside', (low + high) / 2, low - margin, high + margin);
}

export const rounded = (value: number): string => String(Number(value.toPrecision(6)));

export const labelled = (of: string, expected: Expectation, point?: Measured): Expectation => ({
  ...expected,
  of: point === undefined ? of : `${of} ${[point].flat().map(rounded).join(', ')}`,
});

/** One expectation for each of `count` components. */
export function expectationsFor(expected: Expected, count: number): Expectation[] {
  const list = 'kind' in Object(expected) ? Array(count).fill(expected) : expected;
  if (!Array.isArray(list) || !list.every((one) => one?.kind)) {
    throw new InputError(`\`expect\` must return near, atMost, atLeast or inside, but returned ${expected}.`);
  }
  if (list.length === count) return list;
  throw new InputError(`The measure has ${count} components, but \`expect\` speaks of ${list.length}.`);
}
