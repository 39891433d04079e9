import { isPlainObject } from '../kernel/copy.ts';
import type { Example } from './losses/linear.ts';
import type { Coding, Problem } from './problem.ts';

let lastNames = { given: [] as string[], sorted: [] as string[] };

/** An object's fields in a fixed order. Samples mostly have the same ones, which are then sorted only once. */
function namesOf(fields: object): readonly string[] {
  const given = Object.keys(fields);
  const isKnown = given.length === lastNames.given.length && given.every((name, at) => name === lastNames.given[at]);
  if (!isKnown) lastNames = { given, sorted: given.toSorted() };
  return lastNames.sorted;
}

const isFloatArray = (value: unknown) => value instanceof Float64Array || value instanceof Float32Array;

/** Rebuilds numbers, lists and plain objects with each number replaced, in a fixed order. */
function mapNumbers(value: unknown, replace: (value: number) => number): unknown {
  if (typeof value === 'number') return replace(value);
  if (Array.isArray(value)) {
    const items = value.slice();
    for (let at = 0; at < items.length; at++) {
      if (typeof items[at] === 'number') items[at] = replace(items[at]);
      else items[at] = mapNumbers(items[at], replace);
    }
    return items;
  }
  if (isFloatArray(value)) return Float64Array.from(value, replace);
  if (!isPlainObject(value)) return value;
  const fields = { ...value };
  for (const name of namesOf(fields)) fields[name] = mapNumbers(fields[name], replace);
  return fields;
}

/** Reads the numbers in the order of `mapNumbers`, without the cost of rebuilding. */
function collectNumbers(value: unknown, numbers: number[]): number[] {
  if (typeof value === 'number') numbers.push(value);
  else if (Array.isArray(value) || isFloatArray(value)) {
    for (let at = 0; at < value.length; at++) {
      if (typeof value[at] === 'number') numbers.push(value[at]);
      else collectNumbers(value[at], numbers);
    }
  } else if (isPlainObject(value)) for (const name of namesOf(value)) collectNumbers(value[name], numbers);
  return numbers;
}

export const everyNumber: Coding<unknown> = {
  toVector: (sample) => collectNumbers(sample, []),
  fromVector(vector, original) {
    let next = 0;
    return mapNumbers(original, () => vector[next++]);
  },
};

const featuresOnly: Coding<Example> = {
  toVector: ({ features }) => features,
  fromVector: (features, original) => ({ ...original, features }),
};

export const codingOf = ({ coding, loss }: Problem): Coding<unknown> =>
  coding ?? (loss.isClassifier ? featuresOnly : everyNumber);
