// Signs that the end of a path does not show what becomes of it. They assume no law of motion, so they catch what the
// fits of `shrinkage.ts` miss. They prove nothing either, so most leave a claim undecided rather than refute it.

import { autoregression, type Path, stepsOf, typicalLength } from '../../analysis/paths/linear-fits.ts';
import { SHRINKING } from '../../analysis/paths/shrinkage.ts';
import { isDiverged } from '../../math/bounds.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { distance, dot, mean, norm, type Vector } from '../../math/vectors.ts';

const ROUNDING = 1e-11;
/** A difference of so many times the noise is no accident. */
const BEYOND_NOISE = 5;
/** In tolerances. Noise that meets a tolerance on average hardly ever strays so far. */
const FAR = 4;

const secondHalf = <T>(list: readonly T[]) => list.slice(list.length >> 1);
const longest = (vectors: Path) => vectors.reduce((most, vector) => Math.max(most, norm(vector)), 0);

/** It came near the point and went far again, late in the run and about as far as the time before. */
function keepsStraying(path: Path, point: Vector, within: number): boolean {
  const trips = [{ reach: 0, at: 0 }];
  for (const [at, own] of path.entries()) {
    const [gap, trip] = [distance(own, point), trips[trips.length - 1]];
    if (gap <= within) trips.push({ reach: 0, at });
    else if (gap > trip.reach) Object.assign(trip, { reach: gap, at });
  }
  const [last, before] = trips.filter(({ reach }) => reach > FAR * within).reverse();
  return before !== undefined && last.at >= path.length / 2 && last.reach >= 0.9 * before.reach;
}

/** It ends by covering more than the tolerance, and is not slowing down. */
function isUnderWay(path: Path, within: number): boolean {
  const tail = secondHalf(path);
  if (tail.length < 5) return false;
  const { factor, noise } = autoregression(tail);
  const covered = distance(tail[0], tail[tail.length - 1]);
  const end = secondHalf(stepsOf(secondHalf(tail)));
  const keepsPace = typicalLength(end) > covered / tail.length / 2;
  return factor > SHRINKING && keepsPace && covered > within + BEYOND_NOISE * noise * Math.sqrt(tail.length);
}

/** A path that ends near a point may only be passing it. */
export const isPassing = (path: Path, point: Vector, within: number): boolean =>
  keepsStraying(path, point, within) || isUnderWay(path, within);

/** The steps shrink, but by Aitken's extrapolation keep most of their length, as on the way to a cycle. */
function levelsOff(path: Path, noise: number): boolean {
  const steps = stepsOf(path);
  // An even number, since the steps of an alternation may be long and short by turns.
  const block = 2 * Math.floor(steps.length / 8);
  const [first, second, third] = [3, 2, 1].map((back) => typicalLength(steps.slice(-back * block).slice(0, block)));
  const [fall, slowing] = [second - third, first - 2 * second + third];
  // Noise adds up over a block where the path forgets it slowly.
  const isClear = third > 2 * BEYOND_NOISE * noise && slowing > BEYOND_NOISE * noise * Math.sqrt(block);
  return isClear && fall > 0 && fall ** 2 / slowing < third / 4;
}

/** The last steps are no shorter than those before, or soon will not be, and are too regular or too long for noise. */
export function isUnabated(path: Path): boolean {
  if (path.some(isDiverged)) return true;
  const tail = secondHalf(path);
  const steps = stepsOf(tail);
  if (steps.length < 6) return false;
  const half = steps.length >> 1;
  const [later, size] = [longest(steps.slice(-half)), typicalLength(steps)];
  if (later <= ROUNDING * longest(tail)) return false;
  const { noise } = autoregression(tail);
  if (levelsOff(path, noise)) return true;
  if (later < SHRINKING ** half * longest(steps.slice(0, -half))) return false;
  const persistence = mean(steps.slice(1).map((step, at) => dot(step, steps[at]))) / size ** 2;
  // Independent steps give a correlation of 0, give or take one over the root of their number.
  const isSmooth = persistence > Math.max(0.5, 2.2 / Math.sqrt(steps.length));
  const isPatterned = size > BEYOND_NOISE * noise;
  return isSmooth || isPatterned || size > 10 * longest(stepsOf(path.slice(0, -tail.length)));
}

/** Over several seeds, the typical step shrinks until it is no more than they differed by from the start. */
export function fadeIntoScatter(paths: readonly Path[]): boolean {
  const all = paths.map(stepsOf);
  const across = all[0].map((_, at) => all.flatMap((steps) => steps.slice(at, at + 1)));
  const differences = across.slice(0, 3).flatMap((steps) => stepsOf(steps));
  const floor = 2 * typicalLength(differences);
  const sizes = across.map(typicalLength);
  // Steps may lengthen at first and then fade by degrees, as when agents lag. At a bound they would stop dead.
  const peak = indexOfLargest(sizes);
  const isGradual = [1, 2, 3].every((after) => sizes[peak + after] > 0.3 * sizes[peak + after - 1]);
  const from = isGradual && peak < sizes.length / 4 ? peak : 0;
  const shrink = sizes.every(
    (size, at) => at <= from || size <= floor || size < 0.98 * Math.max(sizes[at - 1], sizes[at - 2] ?? 0),
  );
  return shrink && sizes[sizes.length - 1] <= floor;
}

/**
 * How much further a path got from its start in the last of so many parts, as a share of that in the part before. At
 * most 2.
 */
export function paceOf(path: Path, parts = 3): number {
  const part = Math.max(1, Math.floor((path.length - 1) / parts));
  const reachBefore = (back: number) =>
    path.slice(0, Math.max(0, path.length - back)).reduce((most, point) => Math.max(most, distance(point, path[0])), 0);
  const [early, middle, late] = [2 * part, part, 0].map(reachBefore);
  return late === middle ? 0 : Math.min(2, (late - middle) / (middle - early));
}
