import { minimize, type Objective } from './minimize.ts';
import { type Bounds, type Model, project } from './model.ts';
import { distance, sum } from './vectors.ts';

/** The models that may be deployed. Default: all. */
export interface Allowed {
  readonly bounds?: Bounds;
  /** In place of bounds: models are weights, none negative, that sum to 1. */
  readonly simplex?: boolean;
}

const ROUNDING = 1e-9;

export const isOnSimplex = (model: Model): boolean =>
  model.every((weight) => weight >= 0) && Math.abs(sum(model) - 1) < ROUNDING;

export function nearestAllowed(model: Model, { bounds, simplex }: Allowed): Model {
  if (!simplex) return project(model, bounds);
  if (isOnSimplex(model)) return model;
  // Every weight gives up the same amount, or all that it has.
  let total = 0;
  let levy = Number.NEGATIVE_INFINITY;
  for (const [index, weight] of model.toSorted((a, b) => b - a).entries()) {
    total += weight;
    levy = Math.max(levy, (total - 1) / (index + 1));
  }
  return model.map((weight) => Math.max(0, weight - levy));
}

/** A local minimum among the allowed models. */
export function minimizeAllowed(objective: Objective, start: Model, allowed: Allowed): Model {
  if (!allowed.simplex) return minimize(objective, start, allowed.bounds);
  const value = (model: Model) => {
    const nearest = nearestAllowed(model, allowed);
    return objective.value(nearest) + distance(model, nearest) ** 2;
  };
  return nearestAllowed(minimize({ value }, start), allowed);
}

/** A length by which to size experiments near `model`: its own size, at least 1, at most the allowed set's width. */
export function lengthScale(model: Model, { bounds, simplex }: Allowed): number {
  const size = Math.max(1, ...model.map(Math.abs));
  return bounds && !simplex ? Math.min(size, Math.max(...bounds.map(([low, high]) => high - low))) : size;
}

/** The part of `bounds` within `radius` of `centre` in every parameter. */
export const boxAround = (centre: Model, radius: number, bounds?: Bounds): Bounds => {
  const [lows, highs] = [-radius, radius].map((offset) =>
    project(
      centre.map((value) => value + offset),
      bounds,
    ),
  );
  return lows.map((low, index) => [low, highs[index]]);
};
