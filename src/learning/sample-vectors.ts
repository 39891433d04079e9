import { isPlainObject } from '../kernel/copy.ts';
import type { Example } from './losses/linear.ts';
import type { Coding, Problem } from './problem.ts';

/** Rebuilds numbers, lists and plain objects with each number replaced, in a fixed order. */
function mapNumbers(value: unknown, replace: (value: number) => number): unknown {
  if (typeof value === 'number') return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapNumbers(item, replace));
  if (value instanceof Float64Array || value instanceof Float32Array) return Float64Array.from(value, replace);
  if (!isPlainObject(value)) return value;
  const fields = { ...value };
  for (const name of Object.keys(fields).sort()) fields[name] = mapNumbers(fields[name], replace);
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
