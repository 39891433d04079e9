import type { Random } from '../../kernel/random/random.ts';
import { clamp } from '../../math/bounds.ts';
import { lengthScale, nearestAllowed } from '../../math/constraints.ts';
import { spreadOf, standardError } from '../../math/statistics.ts';
import { addScaled, norm, scale, type Vector } from '../../math/vectors.ts';
import { lossesOf, riskOf } from '../losses/loss.ts';
import { lossLength } from '../losses/loss-length.ts';
import type { Model } from '../model.ts';
import type { Deployment, Problem } from '../problem.ts';
import type { Plan } from './trials.ts';

/** Fewer say too little of the noise. */
export const LEAST_SAMPLES = 8;
const MOST_PAIRS = 8;

/** Uniform on the unit sphere. */
export function randomDirection(dimension: number, random: Random): Vector {
  const draws = random.normals(dimension);
  return scale(draws, 1 / norm(draws));
}

/**
 * The rise in risk from one trial to another, and its standard error. Equally many samples may be the same people in the
 * same order, so they are paired, which does no harm if they are not.
 */
export function riseBetween(problem: Problem, ...trials: [Deployment<unknown>, Deployment<unknown>]) {
  const [before, after] = trials.map(({ model, samples }) => riskOf(problem.loss, model, samples));
  const [first, second] = trials.map(({ model, samples }) => lossesOf(problem.loss, model, samples));
  const error =
    first.length === second.length
      ? standardError(addScaled(second, first, -1))
      : Math.hypot(standardError(first), standardError(second));
  return { rise: after - before, error };
}

export function* tryModel(problem: Problem, wanted: Model, samples?: number): Plan<Deployment<unknown>> {
  const model = nearestAllowed(wanted, problem);
  return { model, samples: yield { model, samples } };
}

/** The greatest range of any parameter. */
export const widthOf = ({ bounds, simplex }: Problem): number =>
  simplex ? 1 : Math.max(...(bounds?.map(([low, high]) => high - low) ?? [Infinity]));

/**
 * Finds the length by which to size experiments, in the problem's own units. It tries the start, and then pairs of
 * models on either side: nearer while the risk bends too much to show a slope, further while noise hides any change.
 * They lie `reach` lengths away: by default, as far as a model that strays by one length in each parameter.
 */
export function* findTrialLength(
  problem: Problem,
  random: Random,
  baseSamples: number,
  reach = Math.sqrt(problem.start.length),
) {
  const { start } = problem;
  const base = yield* tryModel(problem, start, baseSamples);
  const samples = Math.min(LEAST_SAMPLES, base.samples.length);
  const spread = spreadOf(lossesOf(problem.loss, base.model, base.samples));
  const usual = lengthScale(start, problem);
  let longest = Math.min(2 * (lossLength(problem, start, base.samples) ?? usual / 2), widthOf(problem));
  let length = Math.min(usual, longest);
  for (let pairs = 1; ; pairs++) {
    const stray = scale(randomDirection(start.length, random), reach * length);
    const pair = [
      yield* tryModel(problem, addScaled(start, stray, 1), samples),
      yield* tryModel(problem, addScaled(start, stray, -1), samples),
    ];
    const found = { length, base, pair, pairs };
    if (pairs === MOST_PAIRS || samples < LEAST_SAMPLES) return found;
    const [ahead, behind] = pair.map((trial) => riseBetween(problem, base, trial));
    const across = riseBetween(problem, pair[0], pair[1]);
    const bend = (ahead.rise + behind.rise) / 2;
    const isBent = bend > ahead.error + behind.error;
    const isHidden = !isBent && Math.abs(across.rise) < 2 * across.error;
    const excess = (2 * bend) / ((Math.abs(across.rise) / 2 + spread) * Math.sqrt(start.length));
    if (isBent && excess > 1) {
      length /= Math.min(16, 2 * Math.sqrt(excess));
      longest = length;
    } else if (isHidden && 2 * length < longest) length = clamp(3 * length, longest / 9, longest);
    else return found;
  }
}
