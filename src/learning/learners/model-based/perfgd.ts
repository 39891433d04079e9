import { nearestAllowed } from '../../../math/constraints.ts';
import { Moments } from '../../../math/moments.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { meanEach } from '../../../math/statistics.ts';
import { addScaled, dot, isSameVector, mean, partWay, scale, sum, type Vector } from '../../../math/vectors.ts';
import { count } from '../../../scenario/param.ts';
import { builtInLearner, UnsuitableLearner } from '../../learner.ts';
import { lossesOf, riskGradient } from '../../losses/loss.ts';
import { codingOf } from '../../sample-vectors.ts';
import { batchCurvature, curvatureGauge } from '../retraining/curvature.ts';
import { stepSetting } from '../retraining/gradient.ts';
import { StepLimiter } from '../step-limiter.ts';
import { riseBetween } from '../trial-length.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';
import { LocationFamily } from './location-family.ts';

/** Two standard errors, squared. */
const BEYOND_CHANCE = 4;

/** On generated problems, less leaves the shift unknown for longer, and more adds too much noise to the steps. */
const DITHER = 1.4;
/** The estimate weighs step k's centre by about k to this power. */
const RECENCY = 8;

const NEEDS_NOISE =
  'It learns from how losses vary among samples, but the first ones hold the same numbers. Choose "performative-gradient".';

/**
 * PerfGD (Izzo, Ying and Zou 2021), for Gaussian samples whose mean depends on the model. A model that stands still
 * reveals nothing more of the shift, so an early error could hold it for good. Unless `step` is given, deployments are
 * therefore dithered on either side of a centre, and the estimate is an average of the centres.
 */
export const perfgd = builtInLearner({
  about: "Descends the loss's gradient plus the effect of the shift, which it estimates from its past deployments",
  followsGradient: true,
  settings: {
    step: stepSetting,
    samples: count(0, { about: 'The least number of samples in a step. 0: enough to estimate their covariance' }),
    settle: settleSetting,
  },
  objection: (problem) =>
    problem.loss.risk
      ? 'It needs a loss that is a mean over samples. Choose "performative-gradient".'
      : objectionToRelease(problem),
  start(problem, random, settings) {
    const gauge = curvatureGauge(problem);
    const limiter = new StepLimiter(problem.start, problem);
    let average = problem.start;

    function* plan(): Plan {
      const coding = codingOf(problem);
      let [centre, model] = [problem.start, problem.start];
      let [direction, seen]: [Vector, number] = [[], 0];
      let samples = yield { model, samples: settings.samples };
      const wanted = settings.samples || 2 * coding.toVector(samples[0]).length + 10;
      if (samples.length < wanted) samples = samples.concat(yield { model, samples: wanted - samples.length });
      const base = { model, samples };
      const family = new LocationFamily('perfgd', coding, base, 0);
      let averaged = 0;
      let vectors = samples.map((sample) => coding.toVector(sample));
      if (vectors.every((vector) => isSameVector(vector, vectors[0])))
        throw new UnsuitableLearner('perfgd', NEEDS_NOISE);
      for (let steps = 0; ; steps++) {
        const { weights, variance } = slopeInMean(vectors, lossesOf(problem.loss, model, samples));
        const { gram, target } = family.normalEquations(weights);
        // A given step runs the published method: a plain step for each parameter, and then least squares.
        const paperRidge = steps < model.length ? Infinity : 0;
        const ridge = settings.step ? paperRidge : ridgeFor(gram, target, variance);
        let slope = riskGradient(problem, model, samples);
        if (ridge < Infinity) {
          const penalized = gram.map((row, index) => row.with(index, row[index] + ridge));
          slope = addScaled(slope, solveSemidefinite(penalized, target), 1);
        }
        if (settings.step) model = nearestAllowed(addScaled(model, slope, -settings.step), problem);
        else {
          const curvature = batchCurvature(gauge(centre, samples), samples.length);
          centre = nearestAllowed(addScaled(centre, slope, -limiter.stepOn(slope, centre, 1 / curvature)), problem);
          seen += samples.length;
          direction = steps % 2 ? scale(direction, -1) : random.normals(centre.length);
          model = nearestAllowed(
            addScaled(centre, direction, ditherFor(variance / seen, curvature, centre.length)),
            problem,
          );
        }
        samples = yield { model, samples: wanted };
        vectors = family.add({ model, samples });
        // The first steps may overshoot far, so the average begins with a model that is no worse than the start.
        const change = averaged === 0 && riseBetween(problem, base, { model, samples });
        if (change && change.rise > change.error) continue;
        average = partWay(average, centre, (RECENCY + 1) / (RECENCY + ++averaged));
      }
    }
    const learning = carryOut(plan(), settings.settle, () => average);
    return settings.step ? { ...learning, best: undefined } : learning;
  },
});

/** The size at which the risk that dither adds about equals that of the error which it leaves in the shift. */
const ditherFor = (squaredError: number, curvature: number, parameters: number): number =>
  DITHER * (Math.max(0, squaredError) / (parameters * curvature ** 2)) ** (1 / 4);

/** Σ⁻¹ E[loss × (z − mean)], the gradient of the risk in the mean of Gaussian samples z: a regression of loss on z. */
function slopeInMean(vectors: readonly Vector[], losses: Vector) {
  const centre = [...meanEach(vectors), mean(losses)];
  const moments = new Moments(centre.length);
  for (const [row, vector] of vectors.entries()) {
    const { block, offset } = moments;
    for (let at = 0; at < vector.length; at++) block[offset + at] = vector[at] - centre[at];
    block[offset + vector.length] = losses[row] - centre[vector.length];
    moments.commit();
  }
  const covariances = moments.means().map((row) => row.slice(0, -1));
  const withLoss = covariances[centre.length - 1];
  const weights = solveSemidefinite(covariances.slice(0, -1), withLoss);
  return { weights, variance: dot(weights, withLoss) };
}

/**
 * Past models may barely differ in some direction, where least squares would give only noise. This ridge is the noise's
 * variance over a moment estimate of the coefficients' (empirical Bayes), or infinite until they stand out from it.
 */
function ridgeFor(gram: readonly Vector[], target: Vector, variance: number): number {
  const signal = dot(target, target) - BEYOND_CHANCE * variance * sum(gram.map((row, index) => row[index]));
  return signal > 0 ? (gram.length * variance * sum(gram.map((row) => dot(row, row)))) / signal : Infinity;
}
