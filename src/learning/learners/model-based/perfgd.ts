import { nearestAllowed } from '../../../math/constraints.ts';
import { Moments } from '../../../math/moments.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { meanEach } from '../../../math/statistics.ts';
import { addScaled, type Vector } from '../../../math/vectors.ts';
import { count } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';
import { batchCurvature, curvatureGauge } from '../retraining/curvature.ts';
import { stepSetting } from '../retraining/gradient.ts';
import { StepLimiter } from '../step-limiter.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';
import { LocationFamily } from './location-family.ts';

/** PerfGD (Izzo, Ying and Zou 2021), for Gaussian samples whose mean depends on the model. */
export const perfgd = builtInLearner({
  about: "Descends the loss's gradient plus the effect of the shift, which it estimates from its past deployments",
  settings: {
    step: stepSetting,
    samples: count(0, { about: 'The least number of samples in a step. 0: enough to estimate their covariance' }),
    settle: settleSetting,
  },
  objection: (problem) =>
    problem.loss.risk
      ? 'It needs a loss that is a mean over samples. Choose "performative-gradient".'
      : objectionToRelease(problem),
  start(problem, _random, settings) {
    const gauge = curvatureGauge(problem);
    const limiter = new StepLimiter(problem.start, problem);
    let model = problem.start;

    function* plan(): Plan {
      const coding = codingOf(problem);
      let samples = yield { model, samples: settings.samples };
      const wanted = settings.samples || 2 * coding.toVector(samples[0]).length + 10;
      if (samples.length < wanted) samples = samples.concat(yield { model, samples: wanted - samples.length });
      const family = new LocationFamily('perfgd', coding, { model, samples }, 0);
      for (let steps = 0; ; steps++) {
        let slope = riskGradient(problem, model, samples);
        if (steps >= model.length)
          slope = addScaled(slope, family.pullBack(slopeInMean(problem, { model, samples })), 1);
        const step =
          settings.step || limiter.stepOn(slope, model, 1 / batchCurvature(gauge(model, samples), samples.length));
        model = nearestAllowed(addScaled(model, slope, -step), problem);
        samples = yield { model, samples: wanted };
        family.add({ model, samples });
      }
    }
    return { ...carryOut(plan(), settings.settle, () => model), best: undefined };
  },
});

/** Σ⁻¹ E[loss × (z − mean)], the gradient of the risk in the mean of Gaussian samples z: a regression of loss on z. */
function slopeInMean(problem: Problem, { model, samples }: Deployment<unknown>): Vector {
  const coding = codingOf(problem);
  const rows = samples.map((sample) => [...coding.toVector(sample), problem.loss(model, sample)]);
  const centre = meanEach(rows);
  const moments = new Moments(centre.length);
  for (const row of rows) {
    moments.block.set(addScaled(row, centre, -1), moments.offset);
    moments.commit();
  }
  const covariances = moments.means().map((row) => row.slice(0, -1));
  return solveSemidefinite(covariances.slice(0, -1), covariances[centre.length - 1]);
}
