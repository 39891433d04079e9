import { clamp } from '../../math/bounds.ts';
import { type Constraints, lengthScale } from '../../math/constraints.ts';
import { spreadOf, thinned } from '../../math/statistics.ts';
import { addScaled, distance, mean, scale, withPart } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';

const MOST_SAMPLES = 32;
/** The search goes up or down from `lengthScale` by so many factors of 4, and then bisects. */
const MOST_RUNGS = 12;
const BISECTIONS = 3;
/** A loss that rises on one side alone bends by twice its slope. It explodes if that is also so many times the noise. */
const [ONE_SIDED, EXPLOSION] = [1.9, 100];

/** For each parameter, an interval of at most `reach` either way, moved off the model as far as its limits require. */
export const intervalsAround = (model: Model, reach: number, { bounds, simplex }: Constraints) =>
  model.map((value, index) => {
    const [low, high] = bounds?.[index] ?? (simplex ? [0, 1] : [-Infinity, Infinity]);
    const radius = Math.min(reach, (high - low) / 2);
    const centre = clamp(value, low + radius, high - radius);
    return { radius, centre, ends: [Math.max(low, centre - radius), Math.min(high, centre + radius)] };
  });

/**
 * The model's natural unit: how far one parameter must move before the loss's curvature matters as much as its slope and
 * its noise. For squared error it is about the size of an error. Undefined if the loss is straight, within the bounds.
 */
export function lossLength<Sample>(problem: Problem<Sample>, model: Model, all: readonly Sample[]): number | undefined {
  const samples = thinned(all, MOST_SAMPLES);
  const lossesAt = (nearby: Model) => samples.map((sample) => problem.loss(nearby, sample));
  const here = lossesAt(model);
  const noise = spreadOf(here);

  function bendsWithin(length: number): boolean {
    let [bend, squaredBend, squaredSlope] = [0, 0, 0];
    for (const [index, { centre, ends }] of intervalsAround(model, length, problem).entries()) {
      const [middle, below, above] = [centre, ...ends].map((moved) =>
        moved === model[index] ? here : lossesAt(withPart(model, index, moved)),
      );
      bend += (mean(above) + mean(below) - 2 * mean(middle)) / model.length;
      squaredBend += distance(addScaled(above, below, 1), scale(middle, 2)) ** 2 / (samples.length * model.length);
      squaredSlope += (distance(above, below) / 2) ** 2 / (samples.length * model.length);
    }
    // If one loss explodes, as an exponential may, its slope outweighs the mean bend at any length.
    const explodes = Math.sqrt(squaredBend) > ONE_SIDED * Math.sqrt(squaredSlope) + EXPLOSION * noise;
    // A loss that is not finite there counts as bent.
    return explodes || !(Number.isFinite(bend + squaredSlope) && bend <= Math.sqrt(squaredSlope) + noise);
  }

  let length = lengthScale(model, problem);
  const startsBent = bendsWithin(length);
  let factor = startsBent ? 1 / 4 : 4;
  for (let rung = 0; bendsWithin(length * factor) === startsBent; rung++) {
    if (rung === MOST_RUNGS) return undefined;
    length *= factor;
  }
  for (let bisection = 0; bisection < BISECTIONS; bisection++) {
    factor = Math.sqrt(factor);
    if (bendsWithin(length * factor) === startsBent) length *= factor;
  }
  return length || undefined;
}
