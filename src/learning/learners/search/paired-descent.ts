import type { Random } from '../../../kernel/random/random.ts';
import { nearestAllowed } from '../../../math/constraints.ts';
import { addScaled, distance, dot, partWay, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import type { Learning } from '../../learner.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { Confirmation } from '../confirmation.ts';
import { findTrialLength, LEAST_SAMPLES, randomDirection, tryModel, widthOf } from '../trial-length.ts';
import { carryOut, type Plan, settleSetting } from '../trials.ts';

/** At most a quarter of the samples go to confirming the estimate. */
const STEPS_A_TEST = 3;

export const descentSettings = {
  step: real(0, { min: 0, about: 'The step size. 0: adapt it to the slopes seen' }),
  radius: real(0, { min: 0, about: 'How far each trial strays. 0: found by trial, and shrinking slowly' }),
  samples: count(1, { about: 'The least number of samples in a trial' }),
  settle: settleSetting,
};

export type DescentSettings = Record<keyof typeof descentSettings, number>;

type Pair = readonly [Deployment<unknown>, Deployment<unknown>];

/** The two-point estimate of the gradient of `measure`, from its values at both ends of a random direction. */
export function slopeBetween([ahead, behind]: Pair, measure: (deployment: Deployment<unknown>) => number): Vector {
  const gap = addScaled(ahead.model, behind.model, -1);
  const squared = dot(gap, gap);
  return squared === 0 ? zeros(gap.length) : scale(gap, (gap.length * (measure(ahead) - measure(behind))) / squared);
}

/**
 * Descent on a gradient that `slopeAt` estimates from trials on either side of the model. The default step is the
 * distance travelled over the root of the summed squared gradients (Ivgi, Hinder and Carmon 2023), which needs no
 * constant of the problem. The estimate is an average that favours recent models, and by default it is confirmed by
 * trials against the start.
 */
export function pairedDescent(
  problem: Problem,
  random: Random,
  { step, radius, samples, settle }: DescentSettings,
  slopeAt: (model: Model, pair: Pair) => Vector,
): Learning {
  const { start } = problem;
  let average = start;
  const confirmation = step || radius ? undefined : new Confirmation(problem);
  const best = () => confirmation?.nearest(average) ?? average;

  // With more parameters, a random direction catches less of the slope, so trials stray further and steps start shorter.
  const dilution = start.length ** (1 / 4);
  const reach = dilution / 5;

  function* plan(): Plan {
    const length = radius
      ? 5 * radius
      : (yield* findTrialLength(problem, random, Math.max(LEAST_SAMPLES, samples), reach)).length;
    let model = start;
    let travelled = length / 5 / dilution;
    let squaredSlopes = 0;
    let untested = 0;
    for (let steps = 1; ; steps++) {
      const size = Math.min(widthOf(problem), length + distance(average, start) / Math.sqrt(start.length));
      const stray = radius || reach * size * Math.ceil(steps / start.length) ** (-1 / 6);
      const direction = randomDirection(start.length, random);
      const ahead = yield* tryModel(problem, addScaled(model, direction, stray), samples);
      const behind = yield* tryModel(problem, addScaled(model, direction, -stray), samples);
      const slope = slopeAt(model, [ahead, behind]);
      squaredSlopes += dot(slope, slope);
      if (squaredSlopes === 0) continue;
      model = nearestAllowed(addScaled(model, slope, -(step || travelled / Math.sqrt(squaredSlopes))), problem);
      travelled = Math.max(travelled, distance(model, start));
      average = partWay(average, model, 4 / (steps + 3));
      untested += Math.min(LEAST_SAMPLES, ahead.samples.length);
      if (confirmation && untested >= STEPS_A_TEST * LEAST_SAMPLES) {
        yield* confirmation.test(average, samples);
        untested = 0;
      }
    }
  }
  return carryOut(plan(), settle, best);
}
