// Whether a path's steps shrink. No one fit can tell: a bound ends a run of growing steps, chaos has the correlations
// of noise, and a small direction may grow under a large one that fades. So each has its own test, and the worst counts.

import { isDiverged } from '../../math/bounds.ts';
import { indexOfLargest, transpose } from '../../math/statistics.ts';
import { distance, mean, norm, type Vector } from '../../math/vectors.ts';
import { autoregression, modesOf, type Path, stepsOf, typicalLength } from './linear-fits.ts';

/** Steps that shrink by less than a thousandth count as constant, since no noisy sample can confirm a factor of just 1. */
export const SHRINKING = 0.999;
/** Greater factors say no more, and would only add to the scatter between runs. */
const GREATEST = 2;
const ROUNDING = 1e-13;
/** A difference of so many times the noise is no accident. */
const BEYOND_NOISE = 5;
/** Modes are trusted if predicted to within this share: roughly for a whole path, closely for the worst of its parts. */
const [ROUGHLY, CLOSELY] = [0.3, 0.02];
const STRETCHES = [4, 6, 8, 12, 16, 24, 48];
/** A step is compared with the longest of so many before it, as a damped oscillation's steps do not shrink evenly. */
const LOOK_BACK = 4;
const MOST_ANALOGUES = 100;
/** Noise may grow with the model, but hardly by this factor. */
const NOISE_GROWTH = 12;

const roundingOf = (path: Path) => ROUNDING * norm(path[path.length - 1]) + Number.MIN_VALUE;

const componentsOf = (path: Path): Path[] => transpose(path).map((values) => values.map((value) => [value]));

const tailOf = (path: Path) => path.slice(-Math.max(5, Math.ceil(path.length / 2)));

/** The error of foretelling each point by what followed the nearest other one (Lorenz's method of analogues). */
function analogueError(path: Path): number {
  const recent = path.slice(-MOST_ANALOGUES);
  const earlier = recent.slice(0, -1);
  const errors = earlier.map((point, at) => {
    const nearest = indexOfLargest(earlier.map((other, index) => (index === at ? -Infinity : -distance(point, other))));
    return distance(recent[at + 1], recent[nearest + 1]);
  });
  return mean(errors.slice(-Math.ceil(errors.length / 2)));
}

/** How far paths of other seeds lie from this one in their first steps, before chaos could drive them apart. */
const earlyScatter = (path: Path, others: readonly Path[]) =>
  typicalLength(
    others.flatMap((other) =>
      stepsOf(other.slice(0, 4)).map((step, at) => [distance(step, stepsOf(path.slice(0, 4))[at] ?? step)]),
    ),
  );

/** Noise is the part of the last steps that nothing foretells. Cycles and chaos defeat a linear law, but no more. */
function noiseOf(path: Path, otherSeeds?: () => readonly Path[]): { noise: number; isPatterned: boolean } {
  const [tail, rounding] = [tailOf(path), roundingOf(path)];
  const linear = Math.min(autoregression(tail).noise, modesOf(stepsOf(tail), ROUGHLY, rounding)?.residual ?? Infinity);
  if (linear <= rounding) return { noise: rounding, isPatterned: false };
  const byComponent = norm(componentsOf(path).map(analogueError));
  const analogue = Math.min(analogueError(path), byComponent);
  const scatter = otherSeeds ? earlyScatter(path, otherSeeds()) : Infinity;
  const isPatterned = 3 * analogue < linear || NOISE_GROWTH * scatter < linear;
  return { noise: rounding + (isPatterned ? Math.min(analogue, scatter) : linear), isPatterned };
}

/** The greatest factor by which a step surely outgrew those just before it. */
function worstGrowth(lengths: Vector, slack: number): number {
  const growth = (length: number, at: number) =>
    (length - slack) / (Math.max(...lengths.slice(Math.max(0, at + 1 - LOOK_BACK), at + 1)) + slack);
  return lengths.slice(1).reduce((worst, length, at) => Math.max(worst, growth(length, at)), 0);
}

/** The first points, for as long as their steps keep to one factor, and stand well clear of the noise. */
function openingOf(path: Path, noise: number): { factor: number; length: number } {
  let opening = { factor: 0, length: 0 };
  for (let length = 4; length <= Math.min(path.length, MOST_ANALOGUES); length++) {
    const fit = autoregression(path.slice(0, length));
    const isClear = distance(path[length - 1], path[length - 2]) > BEYOND_NOISE * noise;
    if (!isClear || fit.noise > BEYOND_NOISE * noise) break;
    opening = { factor: fit.factor, length };
  }
  return opening;
}

/** The opening factor of the whole path, or of a component that then stops dead, as at a bound. */
function worstOpening(path: Path, noise: number): number {
  const stopped = componentsOf(path).map((own) => {
    const { factor, length } = openingOf(own, noise);
    const rest = stepsOf(own.slice(length));
    return rest.length > 1 && typicalLength(rest) < 3 * noise ? factor : 0;
  });
  return Math.max(openingOf(path, 2 * noise).factor, ...stopped);
}

/** The slowest mode in the first or the last steps, where they follow a linear law closely. */
function worstMode(steps: Path, rounding: number): number {
  const stretches = STRETCHES.filter((length) => length < steps.length).flatMap((length) => [
    steps.slice(0, length),
    ...(4 * length >= Math.min(steps.length, 100) ? [steps.slice(-length)] : []),
  ]);
  return Math.max(0, ...stretches.map((stretch) => modesOf(stretch, CLOSELY, rounding)?.radius ?? 0));
}

/**
 * The factor by which steps change where they shrink least, leaving out noise: below 1 if the path contracts.
 * `otherSeeds` gives the same path on other seeds, which tell chaos from noise.
 */
export function stepFactor(path: Path, otherSeeds?: () => readonly Path[]): number {
  if (path.some((point) => isDiverged(point) || point.some(Number.isNaN))) return GREATEST;
  const [steps, rounding] = [stepsOf(path), roundingOf(path)];
  const lengths = steps.map(norm);
  if (lengths.slice(1).every((length) => length <= rounding)) return 0;
  if (path.length < 6) return Math.min(GREATEST, worstGrowth(lengths, rounding));

  const { noise, isPatterned } = noiseOf(path, otherSeeds);
  const [plain, modes] = [autoregression(path), modesOf(steps, ROUGHLY, rounding)];
  const tolerance = 3 * noise + 1e-9 * typicalLength(steps);
  const tail = tailOf(path);
  const last = stepsOf(tail);
  const [earlier, later] = [last.slice(0, last.length >> 1), last.slice(last.length >> 1)].map(typicalLength);
  const isRestless = isPatterned && later > BEYOND_NOISE * rounding && later > 0.7 * earlier && isRecurrent(tail);
  const factors = [isRestless ? GREATEST : 0];
  // Under one linear law, steps may lengthen for a while, as on an ellipse, and still be sure to shrink.
  if (modes && modes.residual < plain.noise / 2 && modes.residual <= tolerance) factors.push(modes.radius);
  else if (plain.noise <= tolerance && !isPatterned) factors.push(plain.factor);
  else {
    factors.push(
      worstGrowth(lengths, (BEYOND_NOISE / 2) * noise),
      worstMode(steps, rounding),
      worstOpening(path, noise),
    );
    if (later > BEYOND_NOISE * noise)
      factors.push(Math.min(autoregression(tail).factor, (later / earlier) ** (2 / last.length)));
  }
  return Math.min(GREATEST, Math.max(...factors));
}

/** It wanders over the same ground, with steps that a trend or an even alternation does not account for. */
function isRecurrent(tail: Path): boolean {
  return autoregression(tail).noise > typicalLength(stepsOf(tail)) / 10;
}

/** A path ends by moving away from a point, beyond its noise and without slowing down, in any direction. */
export function isLeaving(path: Path, point: Vector): boolean {
  if (path.length < 4) return false;
  const tail = tailOf(path).slice(-MOST_ANALOGUES);
  const rounding = 100 * roundingOf(path);
  const modes = modesOf(stepsOf(tail), CLOSELY, rounding);
  if (modes && modes.radius > 1 / SHRINKING) return true;

  const isReceding = (part: Path, target: Vector) => {
    const { factor, noise } = autoregression(part);
    const distances = part.map((own) => distance(own, target));
    const [first, last] = [distances.slice(0, 2), distances.slice(-2)].map(mean);
    return factor > SHRINKING && last - first > BEYOND_NOISE * noise + rounding;
  };
  if (modes && modes.radius < SHRINKING && modes.residual <= rounding) return false;
  const spiral = modesOf(stepsOf(path), ROUGHLY, rounding);
  const isSpiralling = spiral !== undefined && spiral.radius > 1.02 && spiral.residual < autoregression(path).noise / 2;
  return isSpiralling || isReceding(tail, point) || isReceding(path, point);
}
