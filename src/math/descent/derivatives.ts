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
const MOST_TRIES = 12;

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
 * Each parameter's unit: how far it must move for the curvature of `value` to add as much as the point's own value. Where
 * the function is straight, it is the parameter's size.
 */
export function unitsAt(value: Value, { model, value: size }: Point, bounds?: Bounds, guesses?: Vector): number[] {
  const here = value(model);
  return model.map((centre, axis) => {
    const [low, high] = limitsOf(axis, bounds);
    const at = (place: number) => (place === centre ? here : value(withPart(model, axis, clamp(place, low, high))));
    let [tooShort, tooLong, unit] = [0, Infinity, sizeOf(centre)];
    let reach = Math.sqrt(BEND) * (guesses?.[axis] ?? unit);
    for (let tries = 0; tries < MOST_TRIES && size !== 0 && low < high; tries++) {
      reach = Math.min(reach, (high - low) / 2);
      const middle = clamp(centre, low + reach, high - reach);
      const [below, between, above] = [middle - reach, middle, middle + reach].map(at);
      const bend = Math.abs((below + above - 2 * between) / size);
      // Far out on a straight line, rounding alone would pass for a bend.
      const isSlight = bend < BEND / BEND_FACTOR + 1e-12 * Math.abs(above / size);
      if (isSlight) tooShort = reach;
      else [tooLong, unit] = [reach, reach / Math.sqrt(Math.min(1, bend || 1))];
      if (isSlight ? 2 * reach >= high - low : bend <= BEND * BEND_FACTOR) break;
      if (tooLong < 4 * tooShort) break;
      reach = tooShort === 0 ? reach / 30 : tooLong === Infinity ? reach * 30 : Math.sqrt(tooShort * tooLong);
    }
    return Math.min(unit, high - low || unit);
  });
}
