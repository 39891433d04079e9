// Numerical routines, which know nothing of agents. This file is the general minimizer: BFGS with a line search,
// projected onto a box, and restarted after a coordinate search or a nonsmooth descent step where it stalls.
// `constraints.ts` adds the simplex, and `quadratic.ts` solves box-constrained quadratics by the active-set method.
// Least squares rests on `moments.ts` (a streaming Gram matrix) and `semidefinite.ts` (Cholesky, or a pseudo-inverse).
// `statistics.ts` has Student's t intervals. Read `vectors.ts` next: the rest is written in its terms.

import { type Bounds, clamp, isDiverged, project } from './bounds.ts';
import { addScaled, distance, dot, norm, scale, type Vector } from './vectors.ts';

export interface Objective {
  value(model: Vector): number;
  /** Default: central differences. */
  gradient?(model: Vector): Vector;
}

interface Point {
  model: Vector;
  value: number;
}

interface SlopedPoint extends Point {
  gradient: Vector;
}

/** Balances a central difference's truncation error against its rounding error. */
const DIFFERENCE_STEP = Math.cbrt(Number.EPSILON);
const MOST_STEPS = 2000;
const MOST_RESTARTS = 50;
/** A smaller relative change in the objective may be rounding error. */
const NOISE = 1e-12;
/** Far enough from a kink for a central difference to see only one side of it. */
const CREASE_REACH = 20 * DIFFERENCE_STEP;
/** Two curvatures that differ by a smaller share have no kink between them. */
const SMOOTH = 1e-4;
/** A slope is level if it changes the objective by a smaller share, over the size of its parameter. */
const LEVEL = 1e-6;
/** Steps that may reach another valley, as shares of a parameter's size. */
const WIDE_STEPS = [1, 0.3, 0.1];
const OTHER_STEPS = [1e-2, 1e-4, 1e-6, 1e6, 1e12];
/** With more parameters, a search beyond the nearest valley is dear. */
export const FEW_PARAMETERS = 3;

const sizeOf = (parameter: number) => Math.max(1, Math.abs(parameter));

/** Central differences, which become one-sided at a bound, since the function may not exist beyond it. */
export function numericalGradient(value: (model: Vector) => number, model: Vector, bounds?: Bounds): number[] {
  let here: number | undefined;
  const at = (point: Vector, index: number) => {
    if (point[index] !== model[index]) return value(point);
    here ??= value(point);
    return here;
  };
  return model.map((centre, index) => {
    const step = DIFFERENCE_STEP * sizeOf(centre);
    const above = project(model.with(index, centre + step), bounds);
    const below = project(model.with(index, centre - step), bounds);
    return above[index] === below[index] ? 0 : (at(above, index) - at(below, index)) / (above[index] - below[index]);
  });
}

/**
 * A local minimum within `bounds`, searched from `start`; where many models tie, `start` stays. An objective with no
 * minimum gives a model so large that it counts as diverged. Unless there are few parameters, `mostSteps`
 * keeps the search to the nearest valley, and ends it after the work of about so many gradients.
 */
export function minimize(objective: Objective, start: Vector, bounds?: Bounds, mostSteps = Infinity): Vector {
  const isThorough = mostSteps === Infinity || start.length <= FEW_PARAMETERS;
  const search = searchOf(objective, bounds, isThorough ? Infinity : mostSteps);
  let best = search.evaluate(start);
  if (!Number.isFinite(best.value)) {
    throw new RangeError(`The loss is ${best.value} at the model [${best.model}]. Check the loss and the samples.`);
  }
  for (let restart = 0; restart < MOST_RESTARTS; restart++) {
    const end = descend(best, search);
    best = end;
    if (isDiverged(best.model)) break;
    const better = isSmoothMinimum(end, search)
      ? probe(best, search, isThorough ? WIDE_STEPS : [])
      : (probe(best, search, [...WIDE_STEPS, ...OTHER_STEPS]) ?? followCrease(best, search));
    if (!better) break;
    best = better;
  }
  return best.model;
}

type Search = ReturnType<typeof searchOf>;

function searchOf(objective: Objective, bounds: Bounds | undefined, mostSteps: number) {
  let steps = 0;
  return {
    bounds,
    evaluate(candidate: Vector): Point {
      const model = project(candidate, bounds);
      return { model, value: objective.value(model) };
    },
    gradientAt: (model: Vector) => objective.gradient?.(model) ?? numericalGradient(objective.value, model, bounds),
    /** Counts a step, and tells whether it is allowed. */
    mayStep: () => steps++ < mostSteps,
  };
}

/** The parameter is on a bound, and downhill lies beyond it. */
const isHeld = (model: Vector, index: number, slope: number, bounds?: Bounds) =>
  bounds?.[index][slope > 0 ? 0 : 1] === model[index];

/** Projected BFGS, on the parameters that are not at an active bound. */
function descend(start: Point, { evaluate, gradientAt, mayStep, bounds }: Search): SlopedPoint {
  let point = start;
  let gradient = gradientAt(point.model);
  let inverseHessian: number[][] | undefined;
  let previouslyHeld = '';
  for (let step = 0; step < MOST_STEPS && mayStep() && !isDiverged(point.model); step++) {
    const held = gradient.map((slope, index) => isHeld(point.model, index, slope, bounds));
    const free = (vector: Vector) => vector.map((value, index) => (held[index] ? 0 : value));
    if (String(held) !== previouslyHeld) inverseHessian = undefined;
    previouslyHeld = String(held);

    const slope = free(gradient);
    const direction = inverseHessian
      ? inverseHessian.map((row) => -dot(row, slope))
      : scale(slope, -Math.max(1, norm(point.model)) / norm(slope));
    const next = searchLine(point, direction, evaluate);
    if (!next) break;
    const nextGradient = gradientAt(next.model);
    const change = free(addScaled(nextGradient, gradient, -1));
    inverseHessian = learnCurvature(inverseHessian, addScaled(next.model, point.model, -1), change);
    point = next;
    gradient = nextGradient;
  }
  return { ...point, gradient };
}

/** Line search: halves the step until the objective falls, or doubles it while it keeps falling. */
function searchLine(from: Point, direction: Vector, evaluate: (model: Vector) => Point): Point | undefined {
  if (!direction.every(Number.isFinite)) return undefined;
  const at = (length: number) => evaluate(addScaled(from.model, direction, length));
  let length = 1;
  let best = at(length);
  while (!(best.value < from.value)) {
    if (distance(best.model, from.model) <= 1e-11 * (1 + norm(from.model))) return undefined;
    length /= 2;
    best = at(length);
  }
  for (let longer = length === 1 ? at(2) : best; longer.value < best.value; longer = at(2 * length)) {
    best = longer;
    length *= 2;
    if (isDiverged(best.model)) break;
  }
  return best;
}

function learnCurvature(known: number[][] | undefined, move: Vector, change: Vector): number[][] | undefined {
  const curvature = dot(move, change);
  if (!(curvature > 1e-12 * norm(move) * norm(change))) return undefined;
  const inverse =
    known ?? move.map((_, row) => move.map((_, column) => (row === column ? curvature / dot(change, change) : 0)));
  const mapped = inverse.map((row) => dot(row, change));
  const weight = 1 + dot(change, mapped) / curvature;
  return inverse.map((row, i) =>
    row.map((entry, j) => entry + (weight * move[i] * move[j] - mapped[i] * move[j] - move[i] * mapped[j]) / curvature),
  );
}

/**
 * Whether a descent has converged, rather than stalled at a kink, on a plateau or among parameters of unlike scales. One
 * oblique line crosses any kink through the point, and there second differences would grow as their step shrinks.
 */
function isSmoothMinimum({ model, value, gradient }: SlopedPoint, { evaluate, bounds }: Search): boolean {
  const direction = model.map((parameter, index) => {
    const [low, high] = bounds?.[index] ?? [-Infinity, Infinity];
    return Math.min(sizeOf(parameter), parameter - low, high - parameter) / Math.sqrt(index + 1);
  });
  const rise = (step: number) => evaluate(addScaled(model, direction, step)).value - value;
  const [curvature, nearer] = [CREASE_REACH, CREASE_REACH / 2].map((step) => (rise(step) + rise(-step)) / step ** 2);
  const isLevel = (slope: number, index: number) =>
    isHeld(model, index, slope, bounds) ||
    Math.abs(slope) * sizeOf(model[index]) <= LEVEL * Math.min(curvature, Math.abs(value));
  return Math.abs(curvature - nearer) < SMOOTH * curvature && gradient.every(isLevel);
}

/**
 * A nonsmooth descent step (Wolfe 1975). Where kinks meet in an oblique crease, the gradient on each side points across
 * it, but their convex combination of least norm points along it.
 */
function followCrease(from: Point, { evaluate, gradientAt, mayStep, bounds }: Search): Point | undefined {
  const reach = CREASE_REACH * Math.max(1, norm(from.model));
  let blend: Vector | undefined;
  for (let side = 0; side <= 2 * from.model.length + 1 && mayStep(); side++) {
    const slope = blend ?? from.model.map((_, index) => 1 / (index + 1));
    const direction = scale(slope, -reach / norm(slope));
    if (!direction.every(Number.isFinite)) break;
    const beyond = evaluate(addScaled(from.model, direction, 1));
    if (beyond.value < from.value - NOISE * Math.abs(from.value)) return searchLine(from, direction, evaluate);
    const gradient = gradientAt(beyond.model).map((part, index) =>
      isHeld(from.model, index, part, bounds) ? 0 : part,
    );
    const gap = addScaled(gradient, slope, -1);
    blend = blend ? addScaled(blend, gap, clamp(-dot(blend, gap) / dot(gap, gap), 0, 1)) : gradient;
  }
  return undefined;
}

/**
 * Coordinate search at many step sizes, since the gradient vanishes on a plateau or at a maximum. Long steps are only
 * for an objective so far from its minimum that rounding hides the effect of the others.
 */
function probe(from: Point, { evaluate, mayStep, bounds }: Search, sizes: readonly number[]): Point | undefined {
  const noise = NOISE * Math.abs(from.value);
  let best = { ...from, value: from.value - noise };
  let isFlat = true;
  for (const size of sizes) {
    if ((size > 1 && !isFlat) || !mayStep()) break;
    from.model.forEach((value, index) => {
      for (const sign of [1, -1]) {
        if (isHeld(from.model, index, -sign, bounds)) continue;
        const candidate = evaluate(from.model.with(index, value + sign * size * sizeOf(value)));
        if (candidate.value < best.value) best = candidate;
        isFlat &&= Math.abs(candidate.value - from.value) <= noise;
      }
    });
    if (best.model !== from.model) return best;
  }
  return undefined;
}
