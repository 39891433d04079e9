import { FEW_STEPS, minimizeAllowed } from '../../../math/constraints.ts';
import { addScaled, distance } from '../../../math/vectors.ts';
import { builtInLearner } from '../../learner.ts';
import { condensed, empiricalRisk } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import { eachRound } from '../rounds.ts';
import { StepLimiter } from '../step-limiter.ts';
import { type Curvature, curvatureGauge } from './curvature.ts';
import { stepSetting } from './gradient.ts';

/** A proximal step of any size is stable on fixed data, so take the geometric mean of 1 / least and 1 / greatest. */
const middlingStep = ({ least, greatest }: Curvature) => 1 / Math.sqrt(least * greatest);

/** The proximal point method (Drusvyatskiy and Xiao 2023). */
export const proximal = builtInLearner({
  about: 'Refits each round, with a penalty on moving from the last model',
  followsGradient: true,
  settings: { step: stepSetting },
  start(problem, _random, settings) {
    const gauge = curvatureGauge(problem);
    const limiter = new StepLimiter(problem.start);
    const options = { ...FEW_STEPS, memory: {} };
    return eachRound(problem.start, (last, samples) => {
      const step = settings.step || limiter.cap(middlingStep(gauge(last, samples)));
      const { value, gradient } = empiricalRisk(problem.loss, condensed(problem.loss, samples));
      const penalized = {
        value: (model: Model) => value(model) + distance(model, last) ** 2 / (2 * step),
        gradient: gradient && ((model: Model) => addScaled(gradient(model), addScaled(model, last, -1), 1 / step)),
      };
      const refit = minimizeAllowed(penalized, last, problem, options);
      return settings.step ? refit : limiter.towards(refit, last, step);
    });
  },
});
