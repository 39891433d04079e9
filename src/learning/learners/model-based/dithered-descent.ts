import type { Random } from '../../../kernel/random/random.ts';
import { clamp } from '../../../math/bounds.ts';
import { nearestAllowed } from '../../../math/constraints.ts';
import { thinned } from '../../../math/statistics.ts';
import { addScaled, distance, partWay, scale, type Vector } from '../../../math/vectors.ts';
import { riskOf, tolerant } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';
import { batchCurvature, curvatureGauge } from '../retraining/curvature.ts';
import { StepLimiter } from '../step-limiter.ts';
import { riseBetween } from '../trial-length.ts';
import { GainCheck } from './gain-check.ts';

/** On generated problems, less leaves the shift unknown for longer, and more adds too much noise to the steps. */
const DITHER = 1.4;
/** The average weighs step k's centre by about k to this power. */
const RECENCY = 8;

/** So many samples show how much flatter than the loss the performative risk is. */
const SHARE_SAMPLES = 32;
const LEAST_SHARE = 1e-6;

/** Added to both curvatures, as a share of the risk, so that they count as equal where both are 0 but for rounding. */
const ROUNDING = 1e-10;

/**
 * The default steps of `perfgd`. A model that stands still reveals nothing more of the shift, so an early error could
 * hold it for good. Deployments are therefore dithered on either side of a centre. The estimate is an average of the
 * centres while that seems to beat the start, and otherwise the start.
 */
export class DitheredDescent {
  estimate: Model;
  private average: Model;
  private centre: Model;
  private direction: Vector = [];
  private dither = 0;
  /** The performative risk's curvature as a share of the loss's, if less. Steps and dither grow as it falls. */
  private curvatureShare = 1;
  /** Its curvature over the latest dither. The gauge may give far less, for a loss that is straight or kinked. */
  private steepness = 0;
  /** The loss's greatest curvature over any dither. Sized for a flat tail alone, dither would grow and drive the centre out. */
  private steepestLoss = 0;
  private steps = 0;
  private seen = 0;
  private averaged = 0;
  private readonly gauge: ReturnType<typeof curvatureGauge<unknown>>;
  private readonly limiter: StepLimiter;
  private readonly check: GainCheck;

  constructor(
    private readonly problem: Problem,
    private readonly random: Random,
  ) {
    this.estimate = this.average = this.centre = problem.start;
    this.gauge = curvatureGauge(problem);
    this.limiter = new StepLimiter(problem.start, problem);
    this.check = new GainCheck(problem, random);
  }

  /**
   * The next model to try. `variance` is that of a loss, and `shiftOf` gives the estimated change in the mean sample for
   * a move of the model.
   */
  step(trial: Deployment<unknown>, slope: Vector, variance: number, shiftOf: (move: Vector) => Vector): Model {
    const { problem, centre } = this;
    this.check.add(trial);
    const isNewPair = this.steps++ % 2 === 0;
    if (isNewPair && this.steps > 1) {
      const { performative, own } = curvaturesTowards(
        problem,
        trial,
        centre,
        shiftOf(addScaled(centre, trial.model, -1)),
      );
      // One measurement may be low by chance.
      this.curvatureShare = clamp(performative / own || 1, Math.max(this.curvatureShare / 2, LEAST_SHARE), 1);
      this.steepness = Math.max(performative, this.curvatureShare * own) || 0;
      this.steepestLoss = Math.max(this.steepestLoss, own || 0);
    }
    const curvature = this.curvatureShare * batchCurvature(this.gauge(centre, trial.samples), trial.samples.length);
    const cautious = Math.max(curvature, this.steepness);
    // The limiter remembers the steep first gradients, so on a flat risk it must not undercut Robbins and Monro's steps.
    const least = (1 - this.curvatureShare) / (this.steps * cautious);
    const stray = this.dither * Math.sqrt(centre.length);
    const step = Math.max(least, this.limiter.stepOn(slope, centre, 1 / curvature, stray));
    this.centre = nearestAllowed(addScaled(centre, slope, -step), problem);
    this.seen += trial.samples.length;
    this.direction = isNewPair ? this.random.normals(centre.length) : scale(this.direction, -1);
    const steepest = Math.max(cautious, this.curvatureShare * this.steepestLoss);
    this.dither = ditherFor(variance / this.seen, steepest, centre.length);
    return nearestAllowed(addScaled(this.centre, this.direction, this.dither), problem);
  }

  /** The first steps may overshoot far, so the average begins with a trial that is no worse than the start's. */
  updateEstimate(base: Deployment<unknown>, trial: Deployment<unknown>, shiftOf: (move: Vector) => Vector): void {
    const change = this.averaged === 0 && riseBetween(this.problem, base, trial);
    if (change && change.rise > change.error) return;
    this.average = partWay(this.average, this.centre, (RECENCY + 1) / (RECENCY + ++this.averaged));
    this.estimate = this.check.passes(this.average, shiftOf) ? this.average : this.problem.start;
  }
}

/** The risk's curvature from a trial's model to `end`, if samples move by `shift` and if they stay. */
function curvaturesTowards(problem: Problem, trial: Deployment<unknown>, end: Model, shift: Vector) {
  const [coding, loss, samples] = [codingOf(problem), tolerant(problem.loss), thinned(trial.samples, SHARE_SAMPLES)];
  const vectors = samples.map((sample) => coding.toVector(sample));
  const shifted = (share: number) =>
    samples.map((sample, at) => coding.fromVector(addScaled(vectors[at], shift, share), sample));
  const [performative, own] = [shifted, () => samples].map((samplesAt) => {
    const [near, middle, far] = [0, 0.5, 1].map((share) =>
      riskOf(loss, partWay(trial.model, end, share), samplesAt(share)),
    );
    return (Math.abs(near + far - 2 * middle) + ROUNDING * Math.abs(near)) / (distance(trial.model, end) / 2) ** 2;
  });
  return { performative, own };
}

/** The size at which the risk that dither adds about equals that of the error which it leaves in the shift. */
const ditherFor = (squaredError: number, curvature: number, parameters: number): number =>
  DITHER * (Math.max(0, squaredError) / (parameters * curvature ** 2)) ** (1 / 4);
