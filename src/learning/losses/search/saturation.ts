// A sample is saturated once it is predicted with such certainty that its loss has stopped falling. Separation leaves such
// samples, and so does a formula that overflows: y log(p) + (1 - y) log(1 - p) is NaN once p rounds to 1. A search cannot
// pass that wall, and the point where it stops would pass for a fit.

import { InputError } from '../../../kernel/errors.ts';
import { type Bounds, project } from '../../../math/bounds.ts';
import { scale } from '../../../math/vectors.ts';
import type { Model } from '../../model.ts';
import { type Loss, tolerant } from '../loss.ts';

/** Weights are changed by this share, to see a slope or a wall. */
const NEAR = 1e-2;
/** A loss is level if it then changes by a smaller share of its whole fall. */
const LEVEL = 1e-6;

export function saturatedSamples<Sample>(loss: Loss<Sample>, samples: readonly Sample[], stop: Model): Sample[] {
  const lossAt = tolerant(loss);
  const [origin, near] = [0, 1 - NEAR].map((multiple) => scale(stop, multiple));
  return samples.filter((sample) => {
    const here = lossAt(stop, sample);
    return Math.abs(lossAt(near, sample) - here) < LEVEL * (lossAt(origin, sample) - here);
  });
}

/** Refuses a `stop` just beyond which the loss of a saturated sample overflows. */
export function assertNoOverflow<Sample>(
  loss: Loss<Sample>,
  samples: readonly Sample[],
  saturated: readonly Sample[],
  stop: Model,
  bounds?: Bounds,
): void {
  const beyond = project(scale(stop, 1 + NEAR), bounds);
  const lossBeyond = (sample: Sample) => tolerant(loss)(beyond, sample);
  const overflow = saturated.map(lossBeyond).find((value) => !Number.isFinite(value));
  // A barrier that the user has put around the models makes every sample's loss infinite.
  if (overflow === undefined || !samples.some((sample) => Number.isFinite(lossBeyond(sample)))) return;
  throw new InputError(
    `The loss overflows to ${overflow} on a sample that is predicted with near certainty, which stops the fit at the ` +
      `model [${stop}]. Use \`logisticLoss\`, or write the loss so that it cannot overflow, as in ` +
      '`Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin)))`.',
  );
}
