import { centred } from '../../../math/statistics.ts';
import { addScaled, scale, sum } from '../../../math/vectors.ts';
import { builtInLearner } from '../../learner.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import { eachRound } from '../rounds.ts';
import { StepLimiter } from '../step-limiter.ts';
import { batchCurvature, curvatureGauge } from './curvature.ts';
import { stepSetting } from './gradient.ts';

export const exponentiated = builtInLearner({
  about: 'Multiplies each weight by the exponential of its negative gradient, and rescales them to sum to 1',
  followsGradient: true,
  settings: { step: stepSetting },
  objection({ simplex, start }) {
    if (!simplex) return "Its models are weights that sum to 1. Declare the platform's `simplex: true`.";
    if (start.includes(0))
      return `It can never raise a weight of 0, as in [${start}]. Start with all weights positive.`;
    return undefined;
  },
  start(problem, _random, settings) {
    const gauge = curvatureGauge(problem);
    // Kept as logarithms, so that a weight which rounds to 0 can come back.
    let logs = problem.start.map(Math.log);
    // Adding one number to every logarithm changes no weight.
    const limiter = new StepLimiter(centred(logs));
    const learning = eachRound(problem.start, (model, samples) => {
      const slope = riskGradient(problem, model, samples);
      const step =
        settings.step ||
        limiter.stepOn(centred(slope), centred(logs), 1 / batchCurvature(gauge(model, samples), samples.length));
      const moved = addScaled(logs, slope, -step);
      const largest = Math.max(...moved);
      logs = moved.map((log) => log - largest);
      const weights = logs.map(Math.exp);
      return scale(weights, 1 / sum(weights));
    });
    const adopt = (model: Model) => {
      logs = model.map(Math.log);
      learning.adopt?.(model);
    };
    return { ...learning, adopt };
  },
});
