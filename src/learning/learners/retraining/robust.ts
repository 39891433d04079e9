// Retraining on the middle of each round's samples, which a minority cannot move far, whatever it sends.

import type { Random } from '../../../kernel/random/random.ts';
import { real } from '../../../scenario/param.ts';
import { builtInLearner, type Learning, UnsuitableLearner } from '../../learner.ts';
import type { Problem } from '../../problem.ts';
import { refitsFor } from '../../refit.ts';
import { eachRound } from '../rounds.ts';

const NEEDS_NUMBERS =
  'It needs samples that are single numbers, to put them in order. To drop other outliers, use `countermeasures`.';

/** 0.29 × 100 is a little under 29. */
const ROUNDING = 1e-9;

/** Drops `share` of the samples at each end, but never the middle one or two, and refits to the rest. */
function trimming(name: string, share: number, problem: Problem, random: Random): Learning {
  const newRefit = refitsFor(problem, random);
  const learning = eachRound<number>(problem.start, (model, samples) => {
    const count = samples.length;
    const dropped = Math.min(Math.floor(share * count + ROUNDING), (count - 1) >> 1);
    const fit = newRefit();
    const sorted = Float64Array.from(samples).sort();
    for (const sample of sorted.subarray(dropped, count - dropped)) fit.add(sample);
    return fit.solve(model);
  });
  return {
    ...learning,
    observe(sample, model) {
      if (typeof sample !== 'number') throw new UnsuitableLearner(name, NEEDS_NUMBERS);
      // Sorting would put it last, where it would be dropped as if it were large.
      if (Number.isNaN(sample)) throw new RangeError('A sample is NaN. Leave that sample out, or fill the value in.');
      learning.observe(sample, model);
    },
  };
}

export const median = builtInLearner({
  about: "Refits on the median of each round's samples",
  settings: {},
  start: (problem, random) => trimming('median', 0.5, problem, random),
});

export const trimmed = builtInLearner({
  about: "Refits on each round's samples without the least and the greatest",
  settings: { share: real(0.1, { min: 0, max: 0.5, about: 'The share of samples dropped at each end' }) },
  start: (problem, random, { share }) => trimming('trimmed', share, problem, random),
});
