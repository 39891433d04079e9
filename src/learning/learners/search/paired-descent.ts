import type { Random } from '../../../kernel/random/random.ts';
import { lengthScale, nearestAllowed } from '../../../math/constraints.ts';
import { addScaled, distance, dot, norm, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import type { Learning } from '../../learner.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { carryOut, type Plan, settleSetting } from '../trials.ts';

export const descentSettings = {
  step: real(0, { min: 0, about: 'The step size. 0: adapt it to the slopes seen' }),
  radius: real(0, { min: 0, about: "How far each trial strays. 0: a fifth of the model's size, shrinking slowly" }),
  samples: count(1, { about: 'The least number of samples in a trial' }),
  settle: settleSetting,
};

export type DescentSettings = Record<keyof typeof descentSettings, number>;

type Pair = readonly [Deployment<unknown>, Deployment<unknown>];

/** Uniform on the unit sphere. */
export function randomDirection(dimension: number, random: Random): Vector {
  const draws = random.normals(dimension);
  return scale(draws, 1 / norm(draws));
}

/** The two-point estimate of the gradient of `measure`, from its values at both ends of a random direction. */
export function slopeBetween([ahead, behind]: Pair, measure: (deployment: Deployment<unknown>) => number): Vector {
  const gap = addScaled(ahead.model, behind.model, -1);
  const squared = dot(gap, gap);
  return squared === 0 ? zeros(gap.length) : scale(gap, (gap.length * (measure(ahead) - measure(behind))) / squared);
}

/**
 * Descent on a gradient that `slopeAt` estimates from trials on either side of the model. The default step is the
 * distance travelled over the root of the summed squared gradients (Ivgi, Hinder and Carmon 2023), which needs no
 * constant of the problem. The estimate is an average that favours recent models.
 */
export function pairedDescent(
  problem: Problem,
  random: Random,
  { step, radius, samples, settle }: DescentSettings,
  slopeAt: (model: Model, pair: Pair) => Vector,
): Learning {
  const { start } = problem;
  let average = start;

  function* trial(unchecked: Model): Plan<Deployment<unknown>> {
    const model = nearestAllowed(unchecked, problem);
    return { model, samples: yield { model, samples } };
  }

  function* plan(): Plan {
    let model = start;
    let travelled = lengthScale(start, problem) / 5;
    let squaredSlopes = 0;
    for (let steps = 1; ; steps++) {
      const reach = radius || (lengthScale(model, problem) / 5) * steps ** (-1 / 6);
      const direction = randomDirection(start.length, random);
      const ahead = yield* trial(addScaled(model, direction, reach));
      const behind = yield* trial(addScaled(model, direction, -reach));
      const slope = slopeAt(model, [ahead, behind]);
      squaredSlopes += dot(slope, slope);
      if (squaredSlopes === 0) continue;
      model = nearestAllowed(addScaled(model, slope, -(step || travelled / Math.sqrt(squaredSlopes))), problem);
      travelled = Math.max(travelled, distance(model, start));
      average = addScaled(average, addScaled(model, average, -1), 4 / (steps + 3));
    }
  }
  return carryOut(plan(), settle, () => average);
}
