// Finite differences, and the length in each parameter by which their steps are sized.

import { type Bounds, clamp, project } from '../bounds.ts';
import { type Vector, withPart } from '../vectors.ts';

type Value = (model: Vector) => number;

export interface Point {
  model: Vector;
  value: number;
}

/** Balances a central difference's truncation error against its rounding error. */
const CENTRAL_STEP = Math.cbrt(Number.EPSILON);
/** A second difference shows curvature well from about this share of the function's value, give or take the factor. */
const [BEND, BEND_FACTOR] = [1e-4, 100];
/** The search for such a difference changes its reach by this factor, at most so many times. */
const [STRIDE, MOST_TRIES] = [100, 9];

export const sizeOf = (parameter: number) => Math.max(1, Math.abs(parameter));

export const limitsOf = (axis: number, bounds?: Bounds) => bounds?.[axis] ?? [-Infinity, Infinity];

/** Unlike shares of each length, so that a line in this direction crosses any kink. */
export const oblique = (lengths: Vector) => lengths.map((length, axis) => length / Math.sqrt(axis + 1));

/** Central differences, which become one-sided at a bound, since the function may not exist beyond it. */
export function numericalGradient(value: Value, model: Vector, bounds?: Bounds): number[] {
  let here: number | undefined;
  const at = (point: Vector, index: number) => {
    if (point[index] !== model[index]) return value(point);
    here ??= value(point);
    return here;
  };
  return model.map((centre, index) => {
    const step = CENTRAL_STEP * sizeOf(centre);
    const above = project(withPart(model, index, centre + step), bounds);
    const below = project(withPart(model, index, centre - step), bounds);
    return above[index] === below[index] ? 0 : (at(above, index) - at(below, index)) / (above[index] - below[index]);
  });
}

/** Half the cost of central differences, with fewer digits. Each parameter in turn takes its value in `ahead`. */
export const forwardGradient = (value: Value, model: Vector, ahead: Vector, here: number): number[] =>
  ahead.map((moved, axis) =>
    moved === model[axis] ? 0 : (value(withPart(model, axis, moved)) - here) / (moved - model[axis]),
  );

/** Moves each parameter up by its step, or down if there is more room that way and too little above. */
export const stepInside = (model: Vector, steps: Vector, bounds?: Bounds): number[] =>
  model.map((centre, axis) => {
    const [low, high] = limitsOf(axis, bounds);
    const goesUp = high - centre >= Math.min(steps[axis], centre - low);
    return clamp(centre + (goesUp ? steps[axis] : -steps[axis]), low, high);
  });

/**
 * Each parameter's unit: how far it must move for curvature to add as much as the point's own value. It is measured on
 * the first of the `likenesses` of a function to bend that way, and is the parameter's size if none does.
 */
export function unitsAt(likenesses: readonly Value[], point: Point, bounds?: Bounds, guesses?: Vector): number[] {
  const { model, value: size } = point;
  const units: (number | undefined)[] = model.map(() => undefined);
  for (const value of likenesses) {
    if (size === 0 || !units.includes(undefined)) break;
    const here = value(model);
    model.forEach((centre, axis) => {
      const at = (place: number) => (place === centre ? here : value(withPart(model, axis, place))) / size;
      units[axis] ??= unitOf(at, centre, limitsOf(axis, bounds), guesses?.[axis] ?? sizeOf(centre));
    });
  }
  return units.map((unit, axis) => {
    const [low, high] = limitsOf(axis, bounds);
    return Math.min(unit ?? sizeOf(model[axis]), high - low || 1);
  });
}

/** One over the root of the second derivative, from a difference that is neither lost in rounding nor too wide. */
function unitOf(at: (place: number) => number, centre: number, [low, high]: Bounds[number], guess: number) {
  let unit: number | undefined;
  let [tooShort, reach, tooLong] = [0, Math.sqrt(BEND) * guess, Infinity];
  for (let tries = 0; tries < MOST_TRIES && tooLong > 4 * tooShort && 2 * tooShort < high - low; tries++) {
    reach = Math.min(reach, (high - low) / 2);
    const middle = clamp(centre, low + reach, high - reach);
    const above = at(Math.min(high, middle + reach));
    const bend = Math.abs(at(Math.max(low, middle - reach)) + above - 2 * at(middle));
    // Far out on a straight line, rounding alone would pass for a bend.
    if (bend < BEND / BEND_FACTOR + 1e-12 * Math.abs(above)) tooShort = reach;
    else {
      tooLong = reach;
      unit = reach / Math.sqrt(Math.min(1, bend || 1));
      if (bend <= BEND * BEND_FACTOR) break;
    }
    reach = tooShort === 0 ? reach / STRIDE : tooLong === Infinity ? reach * STRIDE : Math.sqrt(tooShort * tooLong);
  }
  return unit;
}
