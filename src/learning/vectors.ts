export type Vector = readonly number[];

/** Over the length of `a`. */
export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

export const norm = (vector: Vector): number => Math.sqrt(dot(vector, vector));

export const scale = (vector: Vector, factor: number): number[] => vector.map((value) => value * factor);

/** a + factor × b */
export function addScaled(a: Vector, b: Vector, factor: number): number[] {
  const sum = new Array<number>(a.length);
  for (let index = 0; index < a.length; index++) sum[index] = a[index] + factor * b[index];
  return sum;
}

export const distance = (a: Vector, b: Vector): number => norm(addScaled(a, b, -1));

export const zeros = (length: number): number[] => new Array<number>(length).fill(0);
