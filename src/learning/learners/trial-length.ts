import type { Random } from '../../kernel/random/random.ts';
import { lengthScale, nearestAllowed } from '../../math/constraints.ts';
import { addScaled, norm, scale, type Vector } from '../../math/vectors.ts';
import { riskOf } from '../losses/loss.ts';
import type { Model } from '../model.ts';
import type { Deployment, Problem } from '../problem.ts';
import { lossLength, spreadOf } from './loss-length.ts';
import type { Plan } from './trials.ts';

/** Fewer say too little of the noise. */
export const LEAST_SAMPLES = 8;
const MOST_PAIRS = 8;

/** Uniform on the unit sphere. */
export function randomDirection(dimension: number, random: Random): Vector {
  const draws = random.normals(dimension);
  return scale(draws, 1 / norm(draws));
}

/** The risk that a deployment met, the spread of its losses, and the risk's standard error. */
export function outcomeOf({ loss }: Problem, { model, samples }: Deployment<unknown>) {
  const spread = spreadOf(samples.map((sample) => loss(model, sample)));
  return { risk: riskOf(loss, model, samples), spread, error: spread / Math.sqrt(Math.max(1, samples.length - 1)) };
}

export function* tryModel(problem: Problem, wanted: Model, samples?: number): Plan<Deployment<unknown>> {
  const model = nearestAllowed(wanted, problem);
  return { model, samples: yield { model, samples } };
}

/** The greatest range of any parameter. */
export const widthOf = ({ bounds, simplex }: Problem): number =>
  simplex ? 1 : Math.max(...(bounds?.map(([low, high]) => high - low) ?? [Infinity]));

/** With more parameters, a random direction catches less of the slope, so trials must stray further. */
export const radiusFor = (length: number, dimension: number): number => (length / 5) * dimension ** (1 / 4);

/**
 * Finds the length by which to size experiments, in the problem's own units. It tries the start, and then pairs of
 * models on either side: nearer while the risk bends too much to show a slope, further while noise hides any change.
 */
export function* findTrialLength(problem: Problem, random: Random, baseSamples: number) {
  const { start } = problem;
  const base = yield* tryModel(problem, start, baseSamples);
  const samples = Math.min(LEAST_SAMPLES, base.samples.length);
  const centre = outcomeOf(problem, base);
  const usual = lengthScale(start, problem);
  let longest = Math.min(2 * (lossLength(problem, start, base.samples) ?? usual / 2), widthOf(problem));
  let length = Math.min(usual, longest);
  for (let pairs = 1; ; pairs++) {
    const stray = scale(randomDirection(start.length, random), radiusFor(length, start.length));
    const pair = [
      yield* tryModel(problem, addScaled(start, stray, 1), samples),
      yield* tryModel(problem, addScaled(start, stray, -1), samples),
    ];
    const [ahead, behind] = pair.map((trial) => outcomeOf(problem, trial));
    const bend = (ahead.risk + behind.risk) / 2 - centre.risk;
    const slope = Math.abs(ahead.risk - behind.risk) / 2;
    const error = Math.hypot(ahead.error / 2, behind.error / 2, centre.error);
    const excess = bend / (((slope + centre.spread) * Math.sqrt(start.length)) / 2);
    if (pairs === MOST_PAIRS || samples < LEAST_SAMPLES) return { length, base, pair };
    if (bend > 2 * error && excess > 1) longest = length /= Math.min(16, 2 * Math.sqrt(excess));
    else if (Math.max(bend, slope) < 2 * error && 2 * length < longest) length = Math.min(8 * length, longest);
    else return { length, base, pair };
  }
}
