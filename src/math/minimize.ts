// Numerical routines, which know nothing of agents. This file is the general minimizer: BFGS with a line search,
// projected onto a box, and restarted after a coordinate search or a nonsmooth descent step where it stalls.
// With many parameters it first tries a cheaper descent, which is enough wherever the minimum is smooth.
// `constraints.ts` adds the simplex, and `quadratic.ts` solves box-constrained quadratics by the active-set method.
// Least squares rests on `moments.ts` (a streaming Gram matrix) and `semidefinite.ts` (Cholesky, or a pseudo-inverse).
// `statistics.ts` has Student's t intervals. Read `vectors.ts` next: the rest is written in its terms.

import { type Bounds, clamp, isDiverged, project } from './bounds.ts';
import { multiply } from './matrices.ts';
import { differences } from './statistics.ts';
import { addScaled, distance, dot, inUnits, norm, scale, sum, type Vector } from './vectors.ts';

export interface Objective {
  value(model: Vector): number;
  /** Default: central differences. */
  gradient?(model: Vector): Vector;
  /** A cheap likeness of `value`, such as the risk on a few of the samples. It shows where the objective is convex. */
  preview?(model: Vector): number;
}

/** The curvature that a search has learnt, for the next search of a similar objective. */
export interface SearchMemory {
  inverseHessian?: number[][];
  /** Which parameters were on their bounds. */
  held?: readonly boolean[];
}

export interface MinimizeOptions {
  /** Keeps the search to the nearest valley, and ends it after the work of about so many gradients. */
  mostSteps?: number;
  memory?: SearchMemory;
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
/** Does the same for a forward difference, with room for the rounding in a long sum. */
const FORWARD_STEP = 1e-7;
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
/** With more parameters, a numerical gradient and a search beyond the nearest valley are dear. */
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

/** Half the cost of central differences, with fewer digits. At an upper bound they look backward. */
const forwardGradient = ({ model, value }: Point, evaluate: (model: Vector) => Point): number[] =>
  model.map((centre, index) => {
    for (const step of [FORWARD_STEP, -FORWARD_STEP]) {
      const near = evaluate(model.with(index, centre + step * sizeOf(centre)));
      if (near.model[index] !== centre) return (near.value - value) / (near.model[index] - centre);
    }
    return 0;
  });

/**
 * A local minimum within `bounds`, searched from `start`; where many models tie, `start` stays. An objective with no
 * minimum gives a model so large that it counts as diverged. With few parameters the options save little, and are ignored.
 */
export function minimize(objective: Objective, start: Vector, bounds?: Bounds, options: MinimizeOptions = {}): Vector {
  const hasMany = start.length > FEW_PARAMETERS;
  const { mostSteps = Infinity, memory = {} } = hasMany ? options : {};
  const search = searchOf(objective, bounds, mostSteps);
  let best = search.evaluate(start);
  if (!Number.isFinite(best.value)) {
    throw new RangeError(`The loss is ${best.value} at the model [${best.model}]. Check the loss and the samples.`);
  }
  const wideSteps = mostSteps === Infinity ? WIDE_STEPS : [];
  if (hasMany) {
    const end = descendQuickly(best, objective, search, memory);
    const isDoubtful = (axis: number) =>
      !objective.preview || !isConvexAlong(axis, end.model, objective.preview, bounds);
    const unfinished = isSmoothMinimum(end, search) ? probe(end, search, wideSteps, isDoubtful) : end;
    if (!unfinished) return end.model;
    memory.inverseHessian = undefined;
    best = unfinished;
  }
  for (let restart = 0; restart < MOST_RESTARTS; restart++) {
    const end = descend(best, search);
    best = end;
    if (isDiverged(best.model)) break;
    const better = isSmoothMinimum(end, search)
      ? probe(best, search, wideSteps)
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
    gradientAt: ({ model }: Point) => objective.gradient?.(model) ?? numericalGradient(objective.value, model, bounds),
    /** Counts a step, and tells whether it is allowed. */
    mayStep: () => steps++ < mostSteps,
  };
}

/** The parameter is on a bound, and downhill lies beyond it. */
const isHeld = (model: Vector, index: number, slope: number, bounds?: Bounds) =>
  bounds?.[index][slope > 0 ? 0 : 1] === model[index];

/** No free parameter has a slope beyond `LEVEL` × `unit`. */
const isLevel = ({ model, gradient }: SlopedPoint, unit: number, bounds?: Bounds) =>
  gradient.every(
    (slope, index) => isHeld(model, index, slope, bounds) || Math.abs(slope) * sizeOf(model[index]) <= LEVEL * unit,
  );

/** Starts from the remembered curvature, uses forward differences until near the end, and stops at a level slope. */
function descendQuickly(start: Point, objective: Objective, search: Search, memory: SearchMemory): SlopedPoint {
  const isDone = (point: SlopedPoint) => isLevel(point, Math.abs(point.value), search.bounds);
  const forward = { ...search, gradientAt: (point: Point) => forwardGradient(point, search.evaluate) };
  return descend(objective.gradient ? start : descend(start, forward, memory, isDone), search, memory, isDone);
}

/** Projected BFGS, on the parameters that are not at an active bound. It ends one step after `isDone`, or with no gain. */
function descend(
  start: Point,
  { evaluate, gradientAt, mayStep, bounds }: Search,
  memory: SearchMemory = {},
  isDone?: (point: SlopedPoint) => boolean,
): SlopedPoint {
  let point = { ...start, gradient: gradientAt(start) };
  for (let step = 0; step < MOST_STEPS && mayStep() && !isDiverged(point.model); step++) {
    const { model, gradient } = point;
    const held = gradient.map((slope, index) => isHeld(model, index, slope, bounds));
    const free = (vector: Vector) => vector.map((value, index) => (held[index] ? 0 : value));
    if (memory.inverseHessian) memory.inverseHessian = afterHolding(memory.inverseHessian, memory.held ?? [], held);
    memory.held = held;

    const slope = free(gradient);
    const direction = memory.inverseHessian
      ? scale(multiply(memory.inverseHessian, slope), -1)
      : scale(slope, -Math.max(1, norm(model)) / norm(slope));
    const next = searchLine(point, direction, evaluate);
    if (!next || isDone?.(point)) return { ...point, ...next };
    point = { ...next, gradient: gradientAt(next) };
    const change = free(addScaled(point.gradient, gradient, -1));
    memory.inverseHessian = learnCurvature(memory.inverseHessian, addScaled(next.model, model, -1), change);
  }
  return point;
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

/**
 * The inverse Hessian for another set of held parameters: each newly held one is eliminated (a Schur complement). With
 * few parameters it is soon learnt afresh.
 */
function afterHolding(inverse: number[][], before: readonly boolean[], now: readonly boolean[]) {
  if (now.length <= FEW_PARAMETERS) return String(now) === String(before) ? inverse : undefined;
  const without = (rows: number[][], at: number) =>
    rows.map((row, i) => addScaled(row, rows[at], -row[at] / rows[at][at]).with(at, i === at ? row[at] : 0));
  return [...now.keys()].filter((at) => now[at] && !before[at]).reduce(without, inverse);
}

/** The BFGS update, in place. */
function learnCurvature(known: number[][] | undefined, move: Vector, change: Vector): number[][] | undefined {
  const curvature = dot(move, change);
  if (!(curvature > 1e-12 * norm(move) * norm(change))) return undefined;
  const inverse =
    known ?? move.map((_, row) => move.map((_, column) => (row === column ? curvature / dot(change, change) : 0)));
  const mapped = multiply(inverse, change);
  const weight = 1 + dot(change, mapped) / curvature;
  inverse.forEach((row, i) => {
    for (let j = 0; j < row.length; j++) {
      row[j] += (weight * move[i] * move[j] - mapped[i] * move[j] - move[i] * mapped[j]) / curvature;
    }
  });
  return inverse;
}

/**
 * Whether a descent has converged, rather than stalled at a kink, on a plateau or among parameters of unlike scales. One
 * oblique line crosses any kink through the point, and there second differences would grow as their step shrinks.
 */
function isSmoothMinimum(point: SlopedPoint, { evaluate, bounds }: Search): boolean {
  const { model, value } = point;
  const direction = model.map((parameter, index) => {
    const [low, high] = bounds?.[index] ?? [-Infinity, Infinity];
    return Math.min(sizeOf(parameter), parameter - low, high - parameter) / Math.sqrt(index + 1);
  });
  const rise = (step: number) => evaluate(addScaled(model, direction, step)).value - value;
  const [curvature, nearer] = [CREASE_REACH, CREASE_REACH / 2].map((step) => (rise(step) + rise(-step)) / step ** 2);
  return (
    Math.abs(curvature - nearer) < SMOOTH * curvature && isLevel(point, Math.min(curvature, Math.abs(value)), bounds)
  );
}

/** Whether `value` is convex, and not straight, over the wide steps along an axis. None of them then finds a valley. */
function isConvexAlong(axis: number, model: Vector, value: (model: Vector) => number, bounds?: Bounds): boolean {
  const size = sizeOf(model[axis]);
  const steps = [...WIDE_STEPS.map((step) => -step), 0, ...WIDE_STEPS.toReversed()];
  const [low, high] = bounds?.[axis] ?? [-Infinity, Infinity];
  const places = [...new Set(steps.map((step) => clamp(model[axis] + step * size, low, high)))];
  const heights = places.map((place) => value(model.with(axis, place)));
  const bends = differences(inUnits(differences(heights), scale(differences(places), 1 / size)));
  const unit = Math.abs(heights[places.indexOf(model[axis])]);
  return bends.every((bend) => bend >= -NOISE * unit) && sum(bends) > LEVEL * unit;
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
    const gradient = gradientAt(beyond).map((part, index) => (isHeld(from.model, index, part, bounds) ? 0 : part));
    const gap = addScaled(gradient, slope, -1);
    blend = blend ? addScaled(blend, gap, clamp(-dot(blend, gap) / dot(gap, gap), 0, 1)) : gradient;
  }
  return undefined;
}

/**
 * Coordinate search at many step sizes, since the gradient vanishes on a plateau or at a maximum. Long steps are only
 * for an objective so far from its minimum that rounding hides the effect of the others.
 */
function probe(
  from: Point,
  { evaluate, mayStep, bounds }: Search,
  sizes: readonly number[],
  includes = (_axis: number) => true,
): Point | undefined {
  const axes = sizes.length > 0 ? [...from.model.keys()].filter(includes) : [];
  const noise = NOISE * Math.abs(from.value);
  let best = { ...from, value: from.value - noise };
  let isFlat = true;
  for (const size of sizes) {
    if ((size > 1 && !isFlat) || !mayStep()) break;
    for (const index of axes) {
      const value = from.model[index];
      for (const sign of [1, -1]) {
        if (isHeld(from.model, index, -sign, bounds)) continue;
        const candidate = evaluate(from.model.with(index, value + sign * size * sizeOf(value)));
        if (candidate.value < best.value) best = candidate;
        isFlat &&= Math.abs(candidate.value - from.value) <= noise;
      }
    }
    if (best.model !== from.model) return best;
  }
  return undefined;
}
