import type { Random } from '../../../kernel/random/random.ts';
import { standardError } from '../../../math/statistics.ts';
import { addScaled, mean, type Vector } from '../../../math/vectors.ts';
import { tolerant } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Deployment, Problem } from '../../problem.ts';
import { codingOf } from '../../sample-vectors.ts';
import { Reservoir } from '../reservoir.ts';

const MOST_KEPT = 500;
/** A check is dear, so the next waits until the samples have grown by this factor. */
const GROWTH = 1.1;
/** In standard errors. */
const BEYOND_CHANCE = 3;

/**
 * Whether a model beats the start, judged on past samples moved to each by the estimated shift. A descent heeds one batch
 * at a time, so noise can lead it astray where all batches together would not. This needs no trials of its own.
 */
export class GainCheck {
  private readonly past: Reservoir<{ model: Model; sample: unknown }>;
  private due = 0;
  private verdict = true;

  constructor(
    private readonly problem: Problem,
    random: Random,
  ) {
    this.past = new Reservoir(MOST_KEPT, random);
  }

  add({ model, samples }: Deployment<unknown>): void {
    for (const sample of samples) this.past.offer(() => ({ model, sample }));
  }

  /** `shiftOf` gives the change in the mean sample for a move of the model. */
  passes(candidate: Model, shiftOf: (move: Vector) => Vector): boolean {
    const { problem, past } = this;
    if (past.seen < this.due) return this.verdict;
    this.due = GROWTH * past.seen;
    const [coding, loss] = [codingOf(problem), tolerant(problem.loss)];
    const gains = [...new Set(past.items.map(({ model }) => model))].flatMap((model) => {
      const items = past.items.filter((item) => item.model === model);
      const [before, after] = [problem.start, candidate].map((end) => {
        const shift = shiftOf(addScaled(end, model, -1));
        return items.map(({ sample }) =>
          loss(end, coding.fromVector(addScaled(coding.toVector(sample), shift, 1), sample)),
        );
      });
      return addScaled(before, after, -1);
    });
    // By how much the gain on the kept samples may differ from that on all: the finite population correction.
    const error = standardError(gains) * Math.sqrt(1 - gains.length / past.seen);
    // A loss that refuses the moved samples gives NaN, which is no evidence.
    this.verdict = !(mean(gains) < -BEYOND_CHANCE * error);
    return this.verdict;
  }
}
