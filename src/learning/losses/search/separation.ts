// On separable samples an exponential or logistic loss falls for ever as the weights grow, so it has no minimum. A search
// stops all the same, wherever rounding hides the rest of the fall, and that point would pass for a fit.

import { type Bounds, DIVERGED, project } from '../../../math/bounds.ts';
import { orthogonalize, principalAxes } from '../../../math/matrices.ts';
import { Moments } from '../../../math/moments.ts';
import { addScaled, firstPassing, isSameVector, mean, partWay, times, withPart } from '../../../math/vectors.ts';
import type { Model } from '../../model.ts';
import { type Loss, tolerant } from '../loss.ts';
import { originOf, saturationTest } from './saturation.ts';

/** A ray is followed to so many times the distance at which the search stopped. */
const FURTHEST = 2 ** 20;
/** Points on it, as multiples of that distance, four to each doubling. */
const MULTIPLES = Array.from({ length: 256 }, (_, at) => FURTHEST / 2 ** ((255 - at) / 4));
/** A smaller relative change in a loss may be rounding error. */
const NOISE = 1e-12;
/** A smaller share of the losses' fall is negligible. */
const TAIL = 1e-5;
/** A direction lies in the null space if its mean squared slope is a smaller share of the greatest. */
const NULL_SHARE = 1e-13;
/** A central difference's step, as a share of each weight. */
const STEP = 1e-6;

/**
 * `stop`, or a diverged model if the losses approach an asymptote as its weights grow: all together (complete
 * separation), or only some (quasi-complete separation, as by a group with one label).
 */
export function divergedIfSeparated<Sample>(
  loss: Loss<Sample>,
  samples: readonly Sample[],
  stop: Model,
  bounds?: Bounds,
): Model {
  const origin = originOf(stop, bounds);
  if (!samples.some(saturationTest(loss, origin, stop))) return stop;
  const axes = [...stop.keys()].filter((axis) => origin[axis] !== stop[axis]);
  const bases = axes.map((axis) => withPart(stop, axis, origin[axis]));
  const tolerantLoss = tolerant(loss);
  const base =
    (axes.length > 1 ? [origin, ...bases] : bases).find((from) => hasAsymptote(tolerantLoss, samples, from, stop)) ??
    (axes.length > 1 && obliqueBase(tolerantLoss, samples, origin, stop));
  if (!base) return stop;
  const longest = Math.max(...stop.map((weight, axis) => Math.abs(weight - base[axis])));
  const far = partWay(base, stop, (2 * DIVERGED) / longest);
  return isSameVector(project(far, bounds), far) ? far : stop;
}

/**
 * Where an oblique ray to an asymptote starts, if there is one. Separated samples have lost their slope by `stop`, so
 * the ray lies in the null space of the samples' gradients.
 */
function obliqueBase<Sample>(loss: Loss<Sample>, samples: readonly Sample[], origin: Model, stop: Model) {
  const reach = addScaled(stop, origin, -1);
  const sides = reach.map((length, axis) =>
    [1, -1].map((side) => withPart(stop, axis, stop[axis] + side * STEP * length)),
  );
  const moments = new Moments(stop.length);
  for (const sample of samples) {
    const slopes = sides.map(([above, below]) => loss(above, sample) - loss(below, sample));
    if (!slopes.every(Number.isFinite)) continue;
    moments.block.set(slopes, moments.offset);
    moments.commit();
  }
  if (moments.count === 0) return undefined;
  const responsive = principalAxes(moments.means()).filter(({ size }, _, [first]) => size > NULL_SHARE * first.size);
  if (responsive.length === reach.filter(Boolean).length) return undefined;
  const { rest } = orthogonalize(
    reach.map(() => 1),
    responsive.map(({ axis }) => axis),
  );
  const base = addScaled(stop, times(rest, reach), -1);
  const losses = samples.map((sample) => loss(stop, sample));
  // Other samples change only by the error in the direction.
  const least = TAIL * mean(losses.map(Math.abs));
  const affected = samples.filter((sample, at) => !(Math.abs(loss(base, sample) - losses[at]) <= least));
  return hasAsymptote(loss, affected, base, stop) ? base : undefined;
}

/** Whether the losses fall along the ray from `base` through `stop` towards a limit that they reach only by rounding. */
function hasAsymptote<Sample>(loss: Loss<Sample>, samples: readonly Sample[], base: Model, stop: Model): boolean {
  const lossAt = (multiple: number, sample: Sample) => loss(partWay(base, stop, multiple), sample);
  const limits: number[] = [];
  for (const sample of samples) {
    // A formula such as log(1 + exp(score)) - score overflows on the way, so its limit is its last finite value.
    const overflows = (multiple: number) => multiple > 1 && !Number.isFinite(lossAt(multiple, sample));
    const last = overflows(FURTHEST) ? MULTIPLES[firstPassing(MULTIPLES, overflows) - 1] : FURTHEST;
    const [first, here, limit] = [0, 1, last].map((multiple) => lossAt(multiple, sample));
    // At a true minimum about every other sample's loss rises, so this ends after a few samples.
    if (!(limit - here <= NOISE * (Math.abs(first) + Math.abs(here)))) return false;
    limits.push(limit);
  }
  const excessAt = (multiple: number) => {
    const excesses = samples.map((sample, at) => lossAt(multiple, sample) - limits[at]);
    return excesses.filter(Number.isFinite).reduce((most, excess) => Math.max(most, excess), 0);
  };
  const fall = excessAt(0);
  if (!limits.every((limit) => TAIL * Math.abs(limit) < fall)) return false;
  // A hinge or a step ends at a true minimum, and is still far above it a little before. A tail has all but vanished.
  const end = firstPassing(MULTIPLES, (multiple) => excessAt(multiple) <= NOISE * fall);
  return end >= 2 && excessAt(MULTIPLES[end - 2]) < TAIL * fall;
}
