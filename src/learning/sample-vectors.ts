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
  if (value instanceof Float64Array || value instanceof Float32Array) return Float64Array.from(value, replace);
  if (!isPlainObject(value)) return value;
  const fields = { ...value };
  for (const name of namesOf(fields)) fields[name] = mapNumbers(fields[name], replace);
  return fields;
}

export const everyNumber: Coding<unknown> = {
  toVector(sample) {
    const numbers: number[] = [];
    mapNumbers(sample, (value) => numbers.push(value));
    return numbers;
  },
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
