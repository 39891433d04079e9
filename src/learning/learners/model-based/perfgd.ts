import { nearestAllowed } from '../../../math/constraints.ts';
import { Moments } from '../../../math/moments.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { meanEach } from '../../../math/statistics.ts';
import { addScaled, dot, isSameVector, sum, type Vector } from '../../../math/vectors.ts';
import { count } from '../../../scenario/param.ts';
import { builtInLearner, UnsuitableLearner } from '../../learner.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';
import { batchCurvature, curvatureGauge } from '../retraining/curvature.ts';
import { stepSetting } from '../retraining/gradient.ts';
import { StepLimiter } from '../step-limiter.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';
import { LocationFamily } from './location-family.ts';

/** Two standard errors, squared. */
const BEYOND_CHANCE = 4;

const NEEDS_NOISE =
  'It learns from how losses vary among samples, but the first ones hold the same numbers. Choose "performative-gradient".';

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
        const { weights, variance, isConstant } = slopeInMean(problem, { model, samples });
        if (steps === 0 && isConstant) throw new UnsuitableLearner('perfgd', NEEDS_NOISE);
        const { gram, target } = family.normalEquations(weights);
        // A given step runs the published method: a plain step for each parameter, and then least squares.
        const paperRidge = steps < model.length ? Infinity : 0;
        const ridge = settings.step ? paperRidge : ridgeFor(gram, target, variance);
        let slope = riskGradient(problem, model, samples);
        if (ridge < Infinity) {
          const penalised = gram.map((row, index) => row.with(index, row[index] + ridge));
          slope = addScaled(slope, solveSemidefinite(penalised, target), 1);
        }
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
function slopeInMean(problem: Problem, { model, samples }: Deployment<unknown>) {
  const coding = codingOf(problem);
  const rows = samples.map((sample) => [...coding.toVector(sample), problem.loss(model, sample)]);
  const centre = meanEach(rows);
  const moments = new Moments(centre.length);
  for (const row of rows) {
    moments.block.set(addScaled(row, centre, -1), moments.offset);
    moments.commit();
  }
  const covariances = moments.means().map((row) => row.slice(0, -1));
  const withLoss = covariances[centre.length - 1];
  const weights = solveSemidefinite(covariances.slice(0, -1), withLoss);
  return { weights, variance: dot(weights, withLoss), isConstant: rows.every((row) => isSameVector(row, rows[0])) };
}

/**
 * Past models may barely differ in some direction, where least squares would give only noise. This ridge is the noise's
 * variance over a moment estimate of the coefficients' (empirical Bayes), or infinite until they stand out from it.
 */
function ridgeFor(gram: readonly Vector[], target: Vector, variance: number): number {
  const signal = dot(target, target) - BEYOND_CHANCE * variance * sum(gram.map((row, index) => row[index]));
  return signal > 0 ? (gram.length * variance * sum(gram.map((row) => dot(row, row)))) / signal : Infinity;
}
