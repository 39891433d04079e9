// A sample is saturated once it is predicted with such certainty that its loss has stopped changing. Separation leaves such
// samples, and so does a formula that overflows: y log(p) + (1 - y) log(1 - p) is NaN once p rounds to 1. A search cannot
// pass that wall, and the point where it stops would pass for a fit.

import { InputError } from '../../../kernel/errors.ts';
import { type Bounds, project } from '../../../math/bounds.ts';
import { limitsOf } from '../../../math/descent/derivatives.ts';
import { partWay, scale, zeros } from '../../../math/vectors.ts';
import type { Model } from '../../model.ts';
import { type Loss, tolerant } from '../loss.ts';

/** Weights are changed by this share, to see a slope or a wall. */
const NEAR = 1e-2;
/** A loss is level if it then changes by a smaller share of its whole change. */
const LEVEL = 1e-6;

/** `stop`, with 0 for each weight that no bound keeps from growing. */
export const originOf = (stop: Model, bounds?: Bounds): Model =>
  project(
    stop.map((weight, axis) => (Number.isFinite(limitsOf(axis, bounds)[Number(weight > 0)]) ? weight : 0)),
    bounds,
  );

/** Tells whether a sample's loss has changed from `origin` to `stop`, and is level there. */
export function saturationTest<Sample>(loss: Loss<Sample>, origin: Model, stop: Model): (sample: Sample) => boolean {
  const [lossAt, near] = [tolerant(loss), partWay(origin, stop, 1 - NEAR)];
  return (sample) => {
    const here = lossAt(stop, sample);
    return Math.abs(lossAt(near, sample) - here) < LEVEL * Math.abs(lossAt(origin, sample) - here);
  };
}

/** Refuses a `stop` just beyond which the loss of a saturated sample overflows. */
export function assertNoOverflow<Sample>(
  loss: Loss<Sample>,
  samples: readonly Sample[],
  stop: Model,
  bounds?: Bounds,
): void {
  const [lossAt, beyond] = [tolerant(loss), project(scale(stop, 1 + NEAR), bounds)];
  const lost = samples.filter((sample) => !Number.isFinite(lossAt(beyond, sample)));
  // A barrier that the user has put around the models makes every sample's loss infinite.
  if (lost.length === samples.length || !lost.some(saturationTest(loss, zeros(stop.length), stop))) return;
  throw new InputError(
    `The loss overflows to ${lossAt(beyond, lost[0])} on a sample that is predicted with near certainty, which stops the fit at the ` +
      `model [${stop}]. Use \`logisticLoss\`, or write the loss so that it cannot overflow, as in ` +
      '`Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin)))`.',
  );
}
