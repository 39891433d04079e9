import { nearestAllowed } from '../../math/constraints.ts';
import { addScaled, distance, isSameVector, norm } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';
import { LEAST_SAMPLES, outcomeOf, tryModel } from './trial-length.ts';
import type { Plan } from './trials.ts';

/** Standard errors by which a model must beat the start. Above the usual 2, since the test is repeated. */
const SIGNIFICANT = 2.5;
/** More are needed, by this over the number of samples, since a few skewed losses understate their own error. */
const FEW_SAMPLES = 24;
/** Models this near to a confirmed one, as a share of its distance from the start, need no test of their own. */
const TRUSTED_SHARE = 0.5;

/** Keeps a recommendation near a model that trials have shown to beat the start, since noise alone moves a descent. */
export class Confirmation {
  private confirmed: Model;
  /** Since the last confirmation. Later tests weigh more, because the candidate moves on. */
  private evidence = { tests: 0, slope: 0, variance: 0 };

  constructor(private readonly problem: Problem) {
    this.confirmed = problem.start;
  }

  /** The nearest trusted model. */
  nearest(candidate: Model): Model {
    const share = (TRUSTED_SHARE * distance(this.confirmed, this.problem.start)) / distance(candidate, this.confirmed);
    return share < 1 ? addScaled(this.confirmed, addScaled(candidate, this.confirmed, -1), share) : candidate;
  }

  /**
   * Unless `candidate` is trusted, measures the slope halfway from the start to `candidate`, which for a quadratic risk has the sign of the whole
   * change. The two trials are those models themselves, or lie `reach` from the middle if that is further and allowed.
   */
  *test(candidate: Model, reach: number, samples: number): Plan<void> {
    if (this.nearest(candidate) === candidate) return;
    const { problem } = this;
    const way = addScaled(candidate, problem.start, -1);
    const ends = (half: number) => [0.5 + half, 0.5 - half].map((share) => addScaled(problem.start, way, share));
    const isCut = (end: Model) => !isSameVector(nearestAllowed(end, problem), end);
    let half = reach / norm(way);
    while (half > 0.5 && ends(half).some(isCut)) half /= 2;
    const [far, near] = ends(Math.max(0.5, half));
    const trial = yield* tryModel(problem, far, Math.max(LEAST_SAMPLES, samples));
    const ahead = outcomeOf(problem, trial);
    const behind = outcomeOf(problem, yield* tryModel(problem, near, Math.max(LEAST_SAMPLES, samples)));
    const tests = this.evidence.tests + 1;
    const slope = this.evidence.slope + tests * (ahead.risk - behind.risk);
    const variance = this.evidence.variance + (tests * Math.hypot(ahead.error, behind.error)) ** 2;
    const isBetter = slope < -(SIGNIFICANT + FEW_SAMPLES / (tests * trial.samples.length)) * Math.sqrt(variance);
    if (isBetter) this.confirmed = candidate;
    this.evidence = isBetter ? { tests: 0, slope: 0, variance: 0 } : { tests, slope, variance };
  }
}
