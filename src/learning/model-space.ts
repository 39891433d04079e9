import { copy, isPlainObject } from '../kernel/copy.ts';
import { counted } from '../kernel/errors.ts';
import { isDiverged } from '../math/bounds.ts';
import { type Constraints, nearestAllowed } from '../math/constraints.ts';
import { isSameVector } from '../math/vectors.ts';
import { isVector, type Model } from './model.ts';

/** What a platform needs to know of its models. Only lists of numbers have constraints, or can diverge. */
export interface ModelSpace<M> {
  /** The platform's own copy of `model`, or a TypeError that begins with `what`. */
  checked(model: unknown, what: string): M;
  /** The nearest allowed model. */
  nearest(model: M): M;
  isDiverged(model: M): boolean;
  isSame(a: M, b: M): boolean;
}

/** Infinite parameters pass: a model that diverges is a result, but one that is NaN is a mistake. */
export const isModel = (value: unknown, dimension: number): value is Model =>
  isVector(value) && value.length === dimension && !value.some(Number.isNaN);

function vectors(dimension: number, constraints: Constraints): ModelSpace<Model> {
  return {
    checked(model, what) {
      if (isModel(model, dimension)) return [...model];
      const found = Array.isArray(model) ? `[${model.join(', ')}]` : isPlainObject(model) ? 'an object' : String(model);
      throw new TypeError(`${what} must be a list of ${counted(dimension, 'number')}, but is ${found}.`);
    },
    nearest: (model) => nearestAllowed(model, constraints),
    isDiverged,
    isSame: isSameVector,
  };
}

const isMissing = (model: unknown) => model === undefined || Number.isNaN(model);

const anyValues: ModelSpace<unknown> = {
  checked(model, what) {
    if (isMissing(model)) throw new TypeError(`${what} must be a model, but is ${model}.`);
    return copy(model);
  },
  nearest: (model) => model,
  isDiverged: (model) => typeof model === 'number' && isDiverged([model]),
  isSame: isSameData,
};

/** Equal data, or the very same instance. */
function isSameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  const [first, second] = [a, b].map((value) => {
    if (isPlainObject(value)) return Object.entries(value).flat();
    const isList = Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set;
    return isList ? [...(value as Iterable<unknown>)] : undefined;
  });
  return !!first && first.length === second?.length && first.every((part, index) => isSameData(part, second[index]));
}

/** The first model decides: a list of numbers fixes the length of all, and any other value leaves them free. */
export const modelSpaceOf = <M>(problem: Constraints & { start: M }): ModelSpace<M> =>
  (isVector(problem.start) ? vectors(problem.start.length, problem) : anyValues) as ModelSpace<M>;
