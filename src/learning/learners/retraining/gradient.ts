import { nearestAllowed } from '../../../math/constraints.ts';
import { addScaled } from '../../../math/vectors.ts';
import { real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Problem } from '../../problem.ts';
import { eachRound } from '../rounds.ts';
import { StepLimiter } from '../step-limiter.ts';
import { batchCurvature, curvatureGauge } from './curvature.ts';

export const stepSetting = real(0, {
  min: 0,
  about: "The step size. 0: from the loss's curvature, less once moves cancel",
});

/** One projected gradient step. With `limiter`, it may be shorter than `step`. */
export function descend(
  problem: Problem,
  model: Model,
  samples: readonly unknown[],
  step: number,
  limiter?: StepLimiter,
): Model {
  const slope = riskGradient(problem, model, samples);
  return nearestAllowed(addScaled(model, slope, -(limiter?.stepOn(slope, model, step) ?? step)), problem);
}

export const gradient = builtInLearner({
  about: "Takes one projected gradient step on each round's samples",
  followsGradient: true,
  settings: { step: stepSetting },
  start(problem, _random, { step }) {
    const gauge = curvatureGauge(problem);
    const limiter = step ? undefined : new StepLimiter(problem.start, problem);
    return eachRound(problem.start, (model, samples) =>
      descend(problem, model, samples, step || 1 / batchCurvature(gauge(model, samples), samples.length), limiter),
    );
  },
});
