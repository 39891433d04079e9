export type Vector = readonly number[];

/** Over the length of `a`. */
export function dot(a: Vector, b: Vector): number {
  const { length } = a;
  let total = 0;
  let at = 0;
  // Unrolled by four, so that the additions do not all wait for each other.
  for (; at < length - 3; at += 4) {
    total += a[at] * b[at] + a[at + 1] * b[at + 1] + (a[at + 2] * b[at + 2] + a[at + 3] * b[at + 3]);
  }
  for (; at < length; at++) total += a[at] * b[at];
  return total;
}

export const norm = (vector: Vector): number => Math.sqrt(dot(vector, vector));

export const scale = (vector: Vector, factor: number): number[] => vector.map((value) => value * factor);

/** A copy with one part replaced. `Array.prototype.with` boxes every number, which slows whatever reads them. */
export function withPart(vector: Vector, index: number, value: number): number[] {
  const result = vector.slice();
  result[index] = value;
  return result;
}

/** Part by part. */
export const times = (a: Vector, b: Vector): number[] => a.map((value, index) => value * b[index]);

/** a + factor × b */
export function addScaled(a: Vector, b: Vector, factor: number): number[] {
  const result = new Array<number>(a.length);
  for (let index = 0; index < a.length; index++) result[index] = a[index] + factor * b[index];
  return result;
}

export const distance = (a: Vector, b: Vector): number => norm(addScaled(a, b, -1));

export function zeros(length: number): number[] {
  if (Number.isInteger(length) && length >= 0) return new Array<number>(length).fill(0);
  throw new RangeError(`The length of a list must be a whole number, but is ${length}.`);
}

export const sum = (vector: Vector): number => vector.reduce((total, value) => total + value, 0);

export const mean = (vector: Vector): number => sum(vector) / vector.length;

/** Binary search for the first value to pass `test`, as all later ones must. Gives the length if none does. */
export function firstPassing(sorted: ArrayLike<number>, test: (value: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const isSameVector = (a: Vector, b: Vector): boolean => a === b || a.every((value, index) => value === b[index]);

export const evenlySpaced = (low: number, high: number, intervals: number): number[] =>
  Array.from({ length: intervals + 1 }, (_, step) => (low * (intervals - step) + high * step) / intervals);

/** The point `share` of the way from `a` to `b`. */
export const partWay = (a: Vector, b: Vector, share: number): number[] =>
  a.map((value, index) => value + share * (b[index] - value));

/** Each part in its own unit. A part whose unit is 0 is 0. */
export const inUnits = (vector: Vector, units: Vector): number[] =>
  vector.map((value, index) => (units[index] > 0 ? value / units[index] : 0));
