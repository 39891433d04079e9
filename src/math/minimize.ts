// Numerical routines, which know nothing of agents. This file is the general minimizer, whose parts are in `descent/`.
// It descends by BFGS, and checks that it has reached a smooth minimum. If not, a slower method for kinks goes on.
// `constraints.ts` adds the simplex, and `quadratic.ts` solves box-constrained quadratics by the active-set method.
// Least squares rests on `moments.ts` (a streaming Gram matrix) and `semidefinite.ts` (Cholesky, or a pseudo-inverse).
// `statistics.ts` has Student's t intervals. Read `vectors.ts` next: the rest is written in its terms.

import { type Bounds, clamp, isDiverged, project } from './bounds.ts';
import { type Curvature, descend, isHeld, type SlopedPoint, type Terrain } from './descent/bfgs.ts';
import { forwardGradient, limitsOf, oblique, type Point, sizeOf, stepInside, unitsAt } from './descent/derivatives.ts';
import { descendByDilation } from './descent/dilation.ts';
import { addScaled, dot, partWay, type Vector, withPart, zeros } from './vectors.ts';

export interface Objective {
  value(model: Vector): number;
  /** Default: finite differences. */
  gradient?(model: Vector): Vector;
  /** A cheap likeness of `value`, such as the risk on a few of the samples. It shows scales, and where it is convex. */
  preview?(model: Vector): number;
  /** A cheap stand-in for `forwardGradient`. It may be wrong, which costs time but does not change the minimum. */
  shortcut?(model: Vector, ahead: Vector): Vector;
}

/** What a search has learnt, for the next search of a similar objective. */
export interface SearchMemory extends Curvature {
  units?: Vector;
  /** How many searches in a row have ended where the objective looked convex. */
  convexEnds?: number;
  /** How many steps the last search took. */
  steps?: number;
}

export interface MinimizeOptions {
  /** Keeps the search to the nearest valley, and ends it after the work of about so many gradients. */
  mostSteps?: number;
  memory?: SearchMemory;
}

interface Search extends Objective, Pick<Terrain, 'bounds' | 'mayStep'> {
  unitsAt(point: Point, likenesses: Objective['value'][]): Vector;
}

/** Balances a forward difference's truncation error against the rounding in a long sum. */
const FORWARD_STEP = 1e-7;
/** A shorter step sees one side of a kink from closer by. */
const KINK_STEP = 1e-9;
/** The first strides of a long and a short descent past kinks, in units. */
const REACHES = [1e-2, 1e-5];
const [MOST_RESTARTS, MOST_RESIZINGS] = [50, 3];
/** A smaller relative change in the objective may be rounding error. */
const NOISE = 1e-12;
/** A step that promises a smaller relative gain is the last. */
const LAST_GAIN = 1e-11;
/** A smaller relative gain is not worth another restart. */
const SLIGHT = 1e-8;
/** A slope is level if it changes the objective by a smaller share, over its parameter's unit. */
const LEVEL = 1e-6;
/** A change to a parameter by a smaller share is of no account. */
const LAST_DIGITS = 1e-11;
/** Steps that may reach another valley, as shares of a parameter's size. */
const WIDE_STEPS = [1, 0.3, 0.1];
const ACROSS = [...WIDE_STEPS.map((step) => -step), 0, ...WIDE_STEPS.toReversed()];
const OTHER_STEPS = [1e-2, 1e-4, 1e-6, 1e6, 1e12];
/** With more parameters, a numerical gradient and a search beyond the nearest valley are dear. */
export const FEW_PARAMETERS = 3;

/**
 * A local minimum within `bounds`, searched from `start`; where many models tie, `start` stays. An objective with no
 * minimum gives a model so large that it counts as diverged. With few parameters `mostSteps` saves little, and is ignored.
 */
export function minimize(objective: Objective, start: Vector, bounds?: Bounds, options: MinimizeOptions = {}): Vector {
  const { memory = {} } = options;
  const mostSteps = (start.length > FEW_PARAMETERS && options.mostSteps) || Infinity;
  const isThorough = mostSteps === Infinity;
  let steps = 0;
  const search: Search = {
    ...objective,
    bounds,
    mayStep() {
      memory.steps = ++steps;
      return steps <= mostSteps;
    },
    unitsAt(point, likenesses) {
      const isTooDear = objective.gradient && !isThorough;
      memory.units = isTooDear ? point.model.map(sizeOf) : unitsAt(likenesses, point, bounds, memory.units);
      return memory.units;
    },
  };
  const first = evaluate(start, search);
  // A warm start may be so confidently wrong that an exponential overflows.
  let best = first.value < Infinity ? first : evaluate(zeros(start.length), search);
  if (!Number.isFinite(best.value)) {
    throw new RangeError(`The loss is ${first.value} at the model [${first.model}]. Check the loss and the samples.`);
  }
  for (let restart = 0; restart < MOST_RESTARTS; restart++) {
    const { end, isSmooth, isExact } = descendQuickly(best, search, memory);
    const hasResized = Math.abs(Math.log10(Math.abs(end.value / best.value))) > 2;
    best = end;
    if (isDiverged(best.model) || steps > mostSteps) break;
    // Steps and tolerances were sized for the objective as it was.
    if (hasResized && !isExact && restart < MOST_RESIZINGS) continue;
    if (!isSmooth && !isExact) best = descendPastKinks(best, search);
    const better = isSmooth
      ? isThorough && probe(best, search, WIDE_STEPS, doubtfulAxes(best.model, search, memory))
      : probe(best, search, [...WIDE_STEPS, ...OTHER_STEPS]);
    if (better || !isSmooth) memory.inverseHessian = undefined;
    if (!better) break;
    if (!gains(better, best, SLIGHT)) return better.model;
    best = better;
  }
  return best.model;
}

function evaluate(candidate: Vector, { value, bounds }: Search): Point {
  const model = project(candidate, bounds);
  return { model, value: value(model) };
}

/** Steps of so many units, and longer for a parameter that is so large that its own rounding would blur them. */
const stepsAt = (model: Vector, units: Vector, share: number) =>
  units.map((unit, axis) => share * Math.sqrt(unit * Math.max(unit, Math.abs(model[axis]) / 100)));

function cheapGradient(
  { value, gradient, shortcut, bounds }: Search,
  units: Vector,
  point: Point,
  step = FORWARD_STEP,
): Vector {
  if (gradient) return gradient(point.model);
  const ahead = stepInside(point.model, stepsAt(point.model, units, step), bounds);
  return shortcut?.(point.model, ahead) ?? forwardGradient(value, point.model, ahead, point.value);
}

/** Starts from the remembered curvature, and stops one step after the slope is level. */
function descendQuickly(start: Point, search: Search, memory: SearchMemory) {
  const { value, preview, bounds, mayStep } = search;
  const units = search.unitsAt(start, preview ? [preview, value] : [value]);
  const sizeAt = (point: Point) => Math.max(Math.abs(start.value), Math.abs(point.value));
  const isLevel = (point: SlopedPoint, gain: number, leastGain = LAST_GAIN) =>
    gain <= leastGain * sizeAt(point) &&
    point.gradient.every(
      (slope, axis) =>
        Math.abs(slope) * units[axis] <= LEVEL * sizeAt(point) || isHeld(point.model, axis, slope, bounds),
    );
  // A long, nearly level valley shows only once all steeper slopes are gone. Remembered curvature already knows of it.
  const leastGain = memory.inverseHessian ? LAST_GAIN : LAST_GAIN / 1000;
  const terrain = { value, units, bounds, mayStep, gradientAt: (point: Point) => cheapGradient(search, units, point) };
  const { end, last, gain } = descend(start, terrain, memory, (point, gain) => isLevel(point, gain, leastGain));
  // A perfect fit has no level slope, beside a value that falls to 0. It is done once the value is lost in the last digits.
  const isExact =
    end.value >= 0 && start.value > 0 && units.every((unit, axis) => unit < LAST_DIGITS * Math.abs(end.model[axis]));
  return { end, isExact, isSmooth: isLevel(last, gain) && isSmoothAt(last, search, units, sizeAt(last)) };
}

/**
 * Whether the objective curves upward along an oblique line, from the slope that the gradient gives. It does not at a
 * kink, on a plateau, with steps of the wrong size, or if a shortcut was wrong.
 */
function isSmoothAt({ model, value, gradient }: SlopedPoint, search: Search, units: Vector, size: number): boolean {
  const reach = 200 * FORWARD_STEP;
  const far = stepInside(model, oblique(stepsAt(model, units, reach)), search.bounds);
  const [half, whole] = [partWay(model, far, 0.5), far].map((point) => search.value(point) - value);
  const error = 4 * half - whole - dot(gradient, addScaled(far, model, -1));
  const isCornered = gradient.every((slope, axis) => slope !== 0 && isHeld(model, axis, slope, search.bounds));
  return (
    (isCornered || whole - 2 * half > NOISE * size) && Math.abs(error) <= LEVEL * reach * size * Math.sqrt(model.length)
  );
}

/** The slower descent. Its result stands once a short one from beside it has gained next to nothing. */
function descendPastKinks(start: Point, search: Search): Point {
  const { value, gradient, shortcut, bounds, mayStep } = search;
  let best = start;
  for (let restart = 0; restart < MOST_RESTARTS && !isDiverged(best.model); restart++) {
    const units = search.unitsAt(best, [value]);
    const guess = (gradient || shortcut) && ((point: Point) => cheapGradient(search, units, point, KINK_STEP));
    const end = descendByDilation(best, { value, units, bounds, mayStep }, REACHES[restart % 2], guess);
    const hasGained = gains(end, best, SLIGHT);
    if (gains(end, best, NOISE)) best = end;
    if (!hasGained) break;
  }
  return best;
}

const gains = (next: Point, from: Point, share: number) => from.value - next.value > share * Math.abs(from.value);

/**
 * The axes along which a wide step might find another valley. While similar objectives have been convex along all, a
 * few axes take turns to show that this still holds.
 */
function doubtfulAxes(model: Vector, { preview, bounds }: Search, memory: SearchMemory): number[] {
  const axes = [...model.keys()];
  if (!preview) return axes;
  const point = { model, value: preview(model) };
  const isDoubtful = (axis: number) => !isConvexAlong(axis, point, preview, bounds);
  const { convexEnds = 0 } = memory;
  const turns = Math.ceil(axes.length / FEW_PARAMETERS);
  const stillHolds = convexEnds > 0 && !axes.some((axis) => axis % turns === convexEnds % turns && isDoubtful(axis));
  const doubtful = stillHolds ? [] : axes.filter(isDoubtful);
  memory.convexEnds = doubtful.length === 0 ? convexEnds + 1 : 0;
  return doubtful;
}

/** Whether `value` is convex, and not straight, over the wide steps along an axis. */
function isConvexAlong(
  axis: number,
  { model, value: here }: Point,
  value: (model: Vector) => number,
  bounds?: Bounds,
): boolean {
  const [low, high] = limitsOf(axis, bounds);
  const size = sizeOf(model[axis]);
  let [place, height, slope, bend] = [Number.NaN, Number.NaN, Number.NaN, 0];
  for (const step of ACROSS) {
    const next = clamp(model[axis] + step * size, low, high);
    if (next === place) continue;
    const nextHeight = step === 0 ? here : value(withPart(model, axis, next));
    const nextSlope = ((nextHeight - height) * size) / (next - place);
    if (Number.isNaN(nextHeight) || nextSlope < slope - NOISE * Math.abs(here)) return false;
    bend += nextSlope - slope || 0;
    place = next;
    height = nextHeight;
    slope = nextSlope;
  }
  return bend > LEVEL * Math.abs(here);
}

/**
 * Coordinate search at many step sizes, since the gradient vanishes on a plateau or at a maximum. Long steps are only
 * for an objective so far from its minimum that rounding hides the effect of the others.
 */
function probe(
  from: Point,
  search: Search,
  sizes: readonly number[],
  axes = [...from.model.keys()],
): Point | undefined {
  const { mayStep, bounds } = search;
  const noise = NOISE * Math.abs(from.value);
  let best = { ...from, value: from.value - noise };
  let isFlat = true;
  for (const size of sizes) {
    if ((size > 1 && !isFlat) || !mayStep()) break;
    for (const index of axes) {
      const value = from.model[index];
      for (const sign of [1, -1]) {
        if (isHeld(from.model, index, -sign, bounds)) continue;
        const candidate = evaluate(withPart(from.model, index, value + sign * size * sizeOf(value)), search);
        if (candidate.value < best.value) best = candidate;
        isFlat &&= Math.abs(candidate.value - from.value) <= noise;
      }
    }
    if (best.model !== from.model) return best;
  }
  return undefined;
}
