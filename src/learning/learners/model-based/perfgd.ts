import { nearestAllowed } from '../../../math/constraints.ts';
import { combine, multiply } from '../../../math/matrices.ts';
import { covarianceOf } from '../../../math/moments.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { meanEach, thinned } from '../../../math/statistics.ts';
import { addScaled, dot, isSameVector, partWay, sum, type Vector, zeros } from '../../../math/vectors.ts';
import { count } from '../../../scenario/param.ts';
import { builtInLearner, UnsuitableLearner } from '../../learner.ts';
import { lossesOf, riskGradient, tolerant } from '../../losses/loss.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';
import { stepSetting } from '../retraining/gradient.ts';
import { carryOut, objectionToRelease, type Plan, settleSetting } from '../trials.ts';
import { DitheredDescent } from './dithered-descent.ts';
import { LocationFamily } from './location-family.ts';

/** Two standard errors, squared. */
const BEYOND_CHANCE = 4;

/** So many samples, and two more for each number in one, are enough to mirror. */
const MOST_MIRRORED = 500;

const NEEDS_NOISE =
  'It learns from how losses vary among samples, but the first ones hold the same numbers. Choose "performative-gradient".';

/** PerfGD (Izzo, Ying and Zou 2021), for Gaussian samples whose mean depends on the model. `step` gives their method. */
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
    const descent = settings.step ? undefined : new DitheredDescent(problem, random);

    function* plan(): Plan {
      const { toVector } = codingOf(problem);
      let model = problem.start;
      let samples = yield { model, samples: settings.samples };
      const wanted = settings.samples || 2 * toVector(samples[0]).length + 10;
      if (samples.length < wanted) samples = samples.concat(yield { model, samples: wanted - samples.length });
      const base = { model, samples };
      const family = new LocationFamily('perfgd', problem, base, 0);
      let vectors = samples.map((sample) => toVector(sample));
      if (vectors.every((vector) => isSameVector(vector, vectors[0])))
        throw new UnsuitableLearner('perfgd', NEEDS_NOISE);
      for (let steps = 0; ; steps++) {
        const { weights, variance } =
          (descent && antitheticSlope(problem, { model, samples }, meanEach(vectors))) ??
          slopeInMean(vectors, lossesOf(problem.loss, model, samples));
        const { gram, products } = family.normalEquations();
        const target = multiply(products, weights);
        // The paper takes a plain step for each parameter, and then uses least squares.
        const paperRidge = steps < model.length ? Infinity : 0;
        const solve = ridgeSolver(gram, descent ? ridgeFor(gram, target, variance) : paperRidge);
        const slope = addScaled(riskGradient(problem, model, samples), solve(target), 1);
        const shiftOf = (move: Vector) => combine(products, solve(move));
        model = descent
          ? descent.step({ model, samples }, slope, variance, shiftOf)
          : nearestAllowed(addScaled(model, slope, -settings.step), problem);
        samples = yield { model, samples: wanted };
        vectors = family.add({ model, samples });
        descent?.updateEstimate(base, { model, samples }, shiftOf);
      }
    }
    const learning = carryOut(plan(), settings.settle, () => descent?.estimate ?? problem.start);
    return descent ? learning : { ...learning, best: undefined };
  },
});

/** Σ⁻¹ E[loss × (z − mean)], the gradient of the risk in the mean of Gaussian samples z: a regression of loss on z. */
function slopeInMean(vectors: readonly Vector[], losses: Vector) {
  const covariances = covarianceOf(vectors, losses).covariance.map((row) => row.slice(0, -1));
  const withLoss = covariances[covariances.length - 1];
  const weights = solveSemidefinite(covariances.slice(0, -1), withLoss);
  return { weights, variance: dot(weights, withLoss) };
}

/**
 * The same slope from antithetic variates: half of each sample's loss less that of its mirror image about `centre`. That
 * removes the noise of chance skewness, which would drown a flat risk's gradient. Undefined if an image is impossible.
 */
function antitheticSlope(problem: Problem, { model, samples }: Deployment<unknown>, centre: Vector) {
  const [coding, loss] = [codingOf(problem), tolerant(problem.loss)];
  const some = thinned(samples, MOST_MIRRORED + 2 * centre.length);
  const vectors = some.map((sample) => coding.toVector(sample));
  const mirrored = some.map((sample, at) => coding.fromVector(partWay(vectors[at], centre, 2), sample));
  const halves = some.map((sample, at) => (loss(model, sample) - loss(model, mirrored[at])) / 2);
  return halves.every(Number.isFinite) ? slopeInMean(vectors, halves) : undefined;
}

function ridgeSolver(gram: readonly Vector[], ridge: number): (target: Vector) => Vector {
  const penalized = gram.map((row, index) => row.with(index, row[index] + ridge));
  return (target) => (ridge < Infinity ? solveSemidefinite(penalized, target) : zeros(target.length));
}

/**
 * Past models may barely differ in some direction, where least squares would give only noise. This ridge is the noise's
 * variance over a moment estimate of the coefficients' (empirical Bayes), or infinite until they stand out from it.
 */
function ridgeFor(gram: readonly Vector[], target: Vector, variance: number): number {
  const signal = dot(target, target) - BEYOND_CHANCE * variance * sum(gram.map((row, index) => row[index]));
  return signal > 0 ? (gram.length * variance * sum(gram.map((row) => dot(row, row)))) / signal : Infinity;
}
