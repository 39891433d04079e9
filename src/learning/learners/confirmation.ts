import { distance, partWay } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';
import { LEAST_SAMPLES, riseBetween, tryModel } from './trial-length.ts';
import type { Plan } from './trials.ts';

/** Standard errors by which a model must beat the start. Above the usual 2, since the test is repeated. */
const SIGNIFICANT = 2.5;
/** More are needed, by this over the number of samples, since a few skewed losses understate their own error. */
const FEW_SAMPLES = 24;
/** Models this near to a confirmed one, as a share of its distance from the start, need no test of their own. */
const TRUSTED_SHARE = 0.5;

const NO_EVIDENCE = { tests: 0, gain: 0, variance: 0 };

/** Keeps a recommendation near a model that trials have shown to beat the start, since noise alone moves a descent. */
export class Confirmation {
  private confirmed: Model;
  /** Since the last confirmation. Later tests weigh more, because the candidate moves on. */
  private evidence = NO_EVIDENCE;

  constructor(private readonly problem: Problem) {
    this.confirmed = problem.start;
  }

  /** The nearest trusted model. */
  nearest(candidate: Model): Model {
    const share = (TRUSTED_SHARE * distance(this.confirmed, this.problem.start)) / distance(candidate, this.confirmed);
    return share < 1 ? partWay(this.confirmed, candidate, share) : candidate;
  }

  /** Unless `candidate` is trusted, tries it and then the start, for at least so many samples each. */
  *test(candidate: Model, samples: number): Plan<void> {
    if (this.nearest(candidate) === candidate) return;
    const { problem } = this;
    const trial = yield* tryModel(problem, candidate, Math.max(LEAST_SAMPLES, samples));
    const { rise, error } = riseBetween(
      problem,
      trial,
      yield* tryModel(problem, problem.start, Math.max(LEAST_SAMPLES, samples)),
    );
    const tests = this.evidence.tests + 1;
    const gain = this.evidence.gain + tests * rise;
    const variance = this.evidence.variance + (tests * error) ** 2;
    const isBetter = gain > (SIGNIFICANT + FEW_SAMPLES / (tests * trial.samples.length)) * Math.sqrt(variance);
    if (isBetter) this.confirmed = candidate;
    this.evidence = isBetter ? NO_EVIDENCE : { tests, gain, variance };
  }
}
