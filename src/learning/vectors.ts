export type Vector = readonly number[];

/** Over the length of `a`. */
export function dot(a: Vector, b: Vector): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index] * b[index];
  return total;
}

export const norm = (vector: Vector): number => Math.sqrt(dot(vector, vector));

export const scale = (vector: Vector, factor: number): number[] => vector.map((value) => value * factor);

/** a + factor × b */
export function addScaled(a: Vector, b: Vector, factor: number): number[] {
  const result = new Array<number>(a.length);
  for (let index = 0; index < a.length; index++) result[index] = a[index] + factor * b[index];
  return result;
}

export const distance = (a: Vector, b: Vector): number => norm(addScaled(a, b, -1));

export const zeros = (length: number): number[] => new Array<number>(length).fill(0);

export const sum = (vector: Vector): number => vector.reduce((total, value) => total + value, 0);

export const mean = (vector: Vector): number => sum(vector) / vector.length;

export const isSameVector = (a: Vector, b: Vector): boolean => a === b || a.every((value, index) => value === b[index]);

/** A copy that V8 stores as doubles. A first model of whole numbers would otherwise have every reaction compiled twice. */
export function asFractions(vector: Vector): number[] {
  const copied = [0.5];
  copied.pop();
  for (const value of vector) copied.push(value);
  return copied;
}
