// Shor's r-algorithm, for minima at kinks. Each step follows a gradient just past the lowest point on its line, and then
// shrinks space along the change in the gradient, which is across the kink. Later steps so run along the kinks.
// It need not gain at every step, so it does not get stuck on a kink, where a finite difference is no gradient.

import { type Bounds, clamp, isDiverged } from '../bounds.ts';
import { combine, multiply } from '../matrices.ts';
import { addScaled, dot, inUnits, norm, scale, times, type Vector, withPart, zeros } from '../vectors.ts';
import type { Terrain } from './bfgs.ts';
import { oblique, type Point } from './derivatives.ts';

/** What is left of a length across a kink. */
const SHRINKAGE = 1 / 3;
/** The stride shrinks after a step that gains nothing, and grows with each after the second. */
const [SHORTER, LONGER] = [0.85, 1.2];
/** The descent ends once so many steps in a row could each change the objective by less than this share. */
const [QUIET_STEPS, QUIET] = [3, 1e-9];
/** A difference's step is at least this share of a stride. */
const LEAST_SHARE = 1e-5;
/** A guess holds if it is right to within this share of its length. */
const AGREEMENT = 0.03;
const MOST_STEPS_PER_PARAMETER = 200;

/**
 * The lowest point found, by strides that begin at `reach` units. The walls of the box are mirrors, which makes them
 * kinks too. A `guess` at the gradient is checked each time, and used only if it holds.
 */
export function descendByDilation(
  start: Point,
  { value, units, bounds, mayStep }: Omit<Terrain, 'gradientAt'>,
  reach: number,
  guess?: (point: Point) => Vector,
): Point {
  let best = start;
  function visit(place: Vector) {
    const { model, signs } = mirrored(place, bounds);
    const point = { place, model, signs, value: value(model) };
    if (point.value < best.value) best = point;
    return point;
  }
  const axes = units.map((unit, axis) => withPart(zeros(units.length), axis, unit));
  const slant = oblique(units.map(() => 1));

  /** Differences along the shrunken axes stay short beside the distance to a kink, however small that becomes. */
  function slopeAt(point: typeof here, step: number): Vector {
    const along = (axis: Vector) => (visit(addScaled(point.place, axis, step)).value - point.value) / step;
    const guessed = guess && multiply(axes, times(guess(point), point.signs));
    const holds = guessed && Math.abs(along(combine(axes, slant)) - dot(guessed, slant)) <= AGREEMENT * norm(guessed);
    return holds ? guessed : axes.map(along);
  }

  // Short strides would be lost in the rounding of parameters that are far from 0.
  let stride = reach * Math.max(1, 1e-4 * norm(inUnits(start.model, units)));
  // A descent that began exactly on a kink might never leave it.
  let here = visit(addScaled(start.model, oblique(units), stride / 10));
  if (!Number.isFinite(here.value)) here = visit(start.model);
  let slope = slopeAt(here, stride * LEAST_SHARE * 10);
  let [steepest, quiet] = [0, 0];
  for (let step = 0; step < MOST_STEPS_PER_PARAMETER * units.length && quiet < QUIET_STEPS && mayStep(); step++) {
    const steepness = norm(slope);
    if (!(steepness > 0 && steepness < Infinity) || isDiverged(best.model)) break;
    const direction = combine(axes, scale(slope, -1 / steepness));
    const from = here;
    let [before, strides] = [here, 0];
    do {
      before = here;
      if (++strides > 2) stride *= strides > 10 ? 2 : LONGER;
      here = visit(addScaled(here.place, direction, stride));
    } while (here.value < before.value && !isDiverged(here.model));

    steepest = Math.max(steepest, steepness);
    const [change, size] = [steepness * stride, Math.abs(best.value)];
    const rounding = 10 * Number.EPSILON * (size + steepest * norm(inUnits(here.place, units)));
    // The objective's own size is no yardstick if it nears 0, or if an outlier adds a large constant.
    quiet = change <= 10 * rounding + QUIET * clamp(size, 1e-6 * steepest, 10 * steepest) ? quiet + 1 : 0;
    if (here.value - before.value < 100 * change + Math.abs(before.value)) {
      const next = slopeAt(here, stride * clamp(Math.sqrt(rounding / change), LEAST_SHARE, 0.1));
      slope = shrinkAlong(addScaled(next, slope, -1), axes, next);
      // Overshooting again and again would climb away from the minimum.
      if (here.value >= from.value) [here, stride] = [strides > 1 ? before : here, stride * SHORTER];
    } else {
      // It has run up a cliff, or left the objective's domain.
      [here, stride] = [before, stride / 4];
    }
  }
  return best;
}

/** Shrinks the axes in place, and gives `slope` in the new ones. */
function shrinkAlong(change: Vector, axes: number[][], slope: Vector): number[] {
  const across = scale(change, 1 / (norm(change) || 1));
  const shift = scale(combine(axes, across), SHRINKAGE - 1);
  axes.forEach((row, i) => {
    for (let j = 0; j < row.length; j++) row[j] += across[i] * shift[j];
  });
  return addScaled(slope, across, (SHRINKAGE - 1) * dot(slope, across));
}

/** The image of a place in the box, and -1 for each parameter that is reversed. */
function mirrored(place: Vector, bounds?: Bounds): { model: Vector; signs: number[] } {
  const signs = place.map(() => 1);
  const model = bounds?.map(([low, high], axis) => {
    const wall = clamp(place[axis], low, high);
    if (wall === place[axis] || low === high) return wall;
    const [inward, width] = [wall === low ? 1 : -1, high - low];
    const depth = Math.abs(place[axis] - wall) % (2 * width);
    if (depth <= width) signs[axis] = -1;
    return clamp(wall + inward * Math.min(depth, 2 * width - depth), low, high);
  });
  return { model: model ?? place, signs };
}
