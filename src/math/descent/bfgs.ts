// BFGS with an inexact line search, projected onto a box: the quick way to a smooth minimum.

import { type Bounds, isDiverged, project } from '../bounds.ts';
import { multiply } from '../matrices.ts';
import { addScaled, dot, inUnits, isSameVector, norm, scale, times, type Vector, withPart } from '../vectors.ts';
import type { Point } from './derivatives.ts';

export interface SlopedPoint extends Point {
  gradient: Vector;
}

/** The curvature that a descent has learnt, for the next descent of a similar objective. */
export interface Curvature {
  inverseHessian?: number[][];
  /** Which parameters were on their bounds. */
  held?: readonly boolean[];
}

export interface Terrain {
  value(model: Vector): number;
  gradientAt(point: Point): Vector;
  /** A natural length for each parameter. */
  units: Vector;
  bounds?: Bounds;
  /** Counts a step, and tells whether it is allowed. */
  mayStep(): boolean;
}

const MOST_STEPS_PER_PARAMETER = 500;
const MOST_TRIALS = 400;
/** A step that gains more than this share of what the slope promised is too short. */
const STRAIGHT = 0.7;
/** A descent has stalled if it gains a smaller share of the objective in a step for each parameter, and ten more. */
const STALLED = 1e-6;

/** The parameter is on a bound, and downhill lies beyond it. */
export const isHeld = (model: Vector, index: number, slope: number, bounds?: Bounds) =>
  bounds?.[index][slope > 0 ? 0 : 1] === model[index];

/**
 * Moves the parameters that are not at an active bound, until it stalls or a point `isDone`. `last` is the last point
 * whose gradient it took, `gain` what the step from there promised, and `end` where that step led.
 */
export function descend(
  start: Point,
  terrain: Terrain,
  known: Curvature,
  isDone: (point: SlopedPoint, gain: number) => boolean,
): { end: Point; last: SlopedPoint; gain: number } {
  const { gradientAt, units, bounds, mayStep } = terrain;
  const sloped = (point: Point) => ({ model: point.model, value: point.value, gradient: gradientAt(point) });
  const values: number[] = [];
  let last = sloped(start);
  while (values.length < MOST_STEPS_PER_PARAMETER * units.length && mayStep() && !isDiverged(last.model)) {
    const { model, value, gradient } = last;
    if ((values.at(-10 - units.length) ?? Infinity) - value < STALLED * Math.abs(value)) break;
    values.push(value);
    const held = gradient.map((slope, index) => isHeld(model, index, slope, bounds));
    const free = (vector: Vector) => (bounds ? vector.map((part, index) => (held[index] ? 0 : part)) : vector);
    if (bounds && known.inverseHessian) known.inverseHessian = afterHolding(known.inverseHessian, known.held, held);
    known.held = held;

    const slope = free(gradient);
    const direction = known.inverseHessian ? scale(multiply(known.inverseHessian, slope), -1) : steepest(slope, units);
    const gain = known.inverseHessian ? -dot(slope, direction) : 0;
    const isLast = isDone(last, gain);
    const next = searchLine(last, direction, terrain, isLast && known.inverseHessian ? 1 : MOST_TRIALS);
    if (isLast || !next) return { end: next ?? last, last, gain };
    last = sloped(next);
    const change = free(addScaled(last.gradient, gradient, -1));
    known.inverseHessian = learnCurvature(known.inverseHessian, addScaled(next.model, model, -1), change, units);
  }
  return { end: last, last, gain: Infinity };
}

/** A step of one unit, straight downhill. */
function steepest(slope: Vector, units: Vector): Vector {
  const scaled = times(slope, units);
  return scale(times(scaled, units), -1 / norm(scaled));
}

/** Seeks a step that gains, but less than the slope promised, so that it shows curvature (Goldstein's conditions). */
function searchLine(from: SlopedPoint, direction: Vector, terrain: Terrain, trials: number): Point | undefined {
  if (!direction.every(Number.isFinite)) return undefined;
  let best: Point = from;
  let [tooShort, length, tooLong] = [0, 1, Infinity];
  for (let trial = 0; trial < trials && tooLong > 1.1 * tooShort && !isDiverged(best.model); trial++) {
    const model = project(addScaled(from.model, direction, length), terrain.bounds);
    const promised = -dot(from.gradient, addScaled(model, from.model, -1));
    const isLost = tooLong < Infinity && Math.abs(promised) <= Number.EPSILON * Math.abs(from.value);
    if (isLost || isSameVector(model, best.model)) break;
    const value = terrain.value(model);
    const share = (from.value - value) / promised;
    if (value < best.value) {
      [best, tooShort] = [{ model, value }, length];
      if (!(share > STRAIGHT)) break;
    } else if (tooShort > 0 && !(share < 0)) break;
    else tooLong = length;
    // The next length is the least of a parabola, within limits, until the lowest point is bracketed.
    const least = share < 1 ? 0.5 / (1 - share) : Infinity;
    if (tooShort === 0) length *= share <= 0 ? Math.max(0.1, least) : 0.1;
    else length = tooLong === Infinity ? Math.min(10, least) * length : (tooShort + tooLong) / 2;
  }
  return best === from ? undefined : best;
}

/** The inverse Hessian for another set of held parameters: each newly held one is eliminated (a Schur complement). */
function afterHolding(inverse: number[][], before: readonly boolean[] | undefined, now: readonly boolean[]) {
  const without = (rows: number[][], at: number) =>
    rows.map((row, i) => withPart(addScaled(row, rows[at], -row[at] / rows[at][at]), at, i === at ? row[at] : 0));
  return [...now.keys()].filter((at) => now[at] && !before?.[at]).reduce(without, inverse);
}

/** The BFGS update, in place. */
function learnCurvature(known: number[][] | undefined, move: Vector, change: Vector, units: Vector) {
  const curvature = dot(move, change);
  const steepening = norm(times(change, units));
  if (!(curvature > 1e-12 * norm(inUnits(move, units)) * steepening)) return undefined;
  const inverse =
    known ?? units.map((unit, i) => units.map((_, j) => (i === j ? curvature * (unit / steepening) ** 2 : 0)));
  const mapped = scale(multiply(inverse, change), 1 / curvature);
  const half = addScaled(scale(move, (1 / curvature + dot(change, mapped) / curvature) / 2), mapped, -1);
  inverse.forEach((row, i) => {
    const [moved, halved] = [move[i], half[i]];
    for (let j = 0; j < row.length; j++) row[j] += moved * half[j] + halved * move[j];
  });
  return inverse;
}
