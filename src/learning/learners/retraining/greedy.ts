import { real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { eachRound } from '../rounds.ts';
import { StepLimiter } from '../step-limiter.ts';
import { batchCurvature, curvatureGauge } from './curvature.ts';
import { descend } from './gradient.ts';

export const smoothnessSetting = real(0, {
  min: 0,
  about: 'L, which bounds how fast gradients grow, in that schedule. 0: estimate it',
});

/** Greedy deploy (Mendler-Dünner, Perdomo, Zrnic and Hardt 2020). A round's samples make one step, however many. */
export const greedy = builtInLearner({
  about: 'Takes ever smaller stochastic gradient steps, and deploys after each',
  followsGradient: true,
  settings: {
    convexity: real(0, { min: 0, about: 'c = γ − εβ, for steps of 1 / (ck + 8L²/c). 0: bolder steps, from the data' }),
    smoothness: smoothnessSetting,
  },
  start(problem, _random, { convexity, smoothness }) {
    const gauge = curvatureGauge(problem);
    const limiter = convexity || smoothness ? undefined : new StepLimiter(problem.start, problem);
    return eachRound(problem.start, (model, samples, round) => {
      const curvature = gauge(model, samples);
      const steepness = smoothness || batchCurvature(curvature, samples.length);
      // The sensitivity ε is unknown, so the default assumes εβ = 3γ/4, which leaves c = γ/4.
      const resistance = convexity
        ? convexity * round + (8 * steepness ** 2) / convexity
        : (curvature.least / 4) * round + steepness;
      return descend(problem, model, samples, 1 / resistance, limiter);
    });
  },
});
