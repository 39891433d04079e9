import { nearestAllowed } from '../../../math/constraints.ts';
import { addScaled } from '../../../math/vectors.ts';
import { real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Problem } from '../../problem.ts';
import { eachRound } from '../rounds.ts';
import { batchCurvature, curvatureGauge } from './curvature.ts';

export const stepSetting = real(0, { min: 0, about: 'The step size. 0: choose it from the curvature of the loss' });

export const descend = (problem: Problem, model: Model, samples: readonly unknown[], step: number): Model =>
  nearestAllowed(addScaled(model, riskGradient(problem, model, samples), -step), problem);

export const gradient = builtInLearner({
  about: "Takes one projected gradient step on each round's samples",
  settings: { step: stepSetting },
  start(problem, _random, { step }) {
    const gauge = curvatureGauge(problem);
    return eachRound(problem.start, (model, samples) =>
      descend(problem, model, samples, step || 1 / batchCurvature(gauge(model, samples), samples.length)),
    );
  },
});
