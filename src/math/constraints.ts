import { type Bounds, project } from './bounds.ts';
import { type MinimizeOptions, minimize, type Objective } from './minimize.ts';
import { addScaled, dot, isSameVector, norm, scale, sum, type Vector } from './vectors.ts';

/** The models that may be deployed. Default: all. */
export interface Constraints {
  readonly bounds?: Bounds;
  /** In place of bounds: models are weights, none negative, that sum to 1. */
  readonly simplex?: boolean;
}

const ROUNDING = 1e-9;

export const isOnSimplex = (model: Vector): boolean =>
  model.every((weight) => weight >= 0) && Math.abs(sum(model) - 1) < ROUNDING;

export function nearestAllowed(model: Vector, { bounds, simplex }: Constraints): Vector {
  if (!simplex) return project(model, bounds);
  if (isOnSimplex(model)) return model;
  // Euclidean projection onto the simplex: subtract one threshold from every weight, and clip at 0.
  let total = 0;
  let threshold = Number.NEGATIVE_INFINITY;
  for (const [index, weight] of model.toSorted((a, b) => b - a).entries()) {
    total += weight;
    threshold = Math.max(threshold, (total - 1) / (index + 1));
  }
  return model.map((weight) => Math.max(0, weight - threshold));
}

/** Enough for an objective that is itself only an estimate, where following every kink would cost far more. */
export const FEW_STEPS = { mostSteps: 40 };

/** A local minimum among the allowed models. On a simplex the options do not apply. */
export function minimizeAllowed(
  objective: Objective,
  start: Vector,
  allowed: Constraints,
  options?: MinimizeOptions,
): Vector {
  if (!allowed.simplex) return minimize(objective, start, allowed.bounds, options);
  // Weights are shares of amounts, so that the faces are bounds. A penalty keeps the amounts' total near 1.
  const first = nearestAllowed(start, allowed);
  const penalty = Math.abs(objective.value(first)) || 1;
  const sharesOf = (amounts: Vector) => scale(amounts, 1 / sum(amounts));
  const value = (amounts: Vector) =>
    sum(amounts) > 0 ? objective.value(sharesOf(amounts)) + penalty * (sum(amounts) - 1) ** 2 : Infinity;
  const amounts = minimize(
    { value },
    first,
    first.map(() => [0, Infinity]),
  );
  return isSameVector(amounts, first) ? first : sharesOf(amounts);
}

const MOST_GRADIENT_STEPS = 5000;

/** The minimum of a smooth convex objective, by projected gradient descent with Barzilai and Borwein's steps. */
export function minimizeConvex(
  { value, gradient }: Required<Pick<Objective, 'value' | 'gradient'>>,
  start: Vector,
  allowed: Constraints,
): Vector {
  let model = nearestAllowed(start, allowed);
  let [height, slope] = [value(model), gradient(model)];
  for (let count = 0, step = 1 / norm(slope); count < MOST_GRADIENT_STEPS && step < Infinity; count++) {
    const next = nearestAllowed(addScaled(model, slope, -step), allowed);
    const move = addScaled(next, model, -1);
    if (!(norm(move) > ROUNDING)) break;
    const nextHeight = value(next);
    if (nextHeight >= height) {
      step /= 4;
      continue;
    }
    const nextSlope = gradient(next);
    const curvature = dot(move, addScaled(nextSlope, slope, -1));
    step = curvature > 0 ? dot(move, move) / curvature : 4 * step;
    [model, height, slope] = [next, nextHeight, nextSlope];
  }
  return model;
}

/** A length by which to size experiments near `model`: its own size, at least 1, at most the allowed set's width. */
export function lengthScale(model: Vector, { bounds, simplex }: Constraints): number {
  const size = Math.max(1, ...model.map(Math.abs));
  return bounds && !simplex ? Math.min(size, Math.max(...bounds.map(([low, high]) => high - low))) : size;
}

/** The part of `bounds` within `radius` of `centre` in every parameter. */
export const boxAround = (centre: Vector, radius: number, bounds?: Bounds): Bounds => {
  const [lows, highs] = [-radius, radius].map((offset) =>
    project(
      centre.map((value) => value + offset),
      bounds,
    ),
  );
  return lows.map((low, index) => [low, highs[index]]);
};
