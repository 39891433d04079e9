// Learners that treat each round's data as a fixed distribution. Where they converge, it is to a performatively stable
// point, which need not be the optimum. This file is repeated risk minimization.
// Read `gradient.ts` next, for repeated gradient descent. `greedy.ts` and `lazy.ts` are stochastic gradient descent
// with greedy and lazy deployment, `proximal.ts` is the proximal point method, and `exponentiated.ts` is exponentiated
// gradient on the simplex. `curvature.ts` estimates the Hessian's eigenvalues for their default steps.

import { copy } from '../../../kernel/copy.ts';
import type { Random } from '../../../kernel/random/random.ts';
import { choice, count } from '../../../scenario/param.ts';
import { builtInLearner, type Learning } from '../../learner.ts';
import type { Problem } from '../../problem.ts';
import { refitsFor } from '../../refit.ts';
import { Reservoir } from '../reservoir.ts';
import { eachRound } from '../rounds.ts';
import { settleSetting } from '../trials.ts';

export const retrain = builtInLearner({
  about: 'Refits from scratch on the newest samples, a window of them, or all so far',
  takesAnyModel: true,
  settings: {
    data: choice('newest', ['newest', 'window', 'all'], { about: 'Which batches of samples each fit uses' }),
    window: count(5, { about: 'The number of batches, if data is "window"' }),
    samples: count(0, { about: 'The size of a batch, drawn at random once so many have come. 0: all of a round' }),
    settle: settleSetting,
  },
  start(problem, random, { data, window, samples, settle }) {
    const refitting =
      data === 'window' ? onWindow(problem, random, window) : retraining(problem, random, data === 'all');
    const batched = samples > 0 ? inBatches(refitting, samples, random) : refitting;
    return settle > 0 ? afterSettling(batched, settle) : batched;
  },
});

export const frozen = builtInLearner({
  about: 'Never changes its model: the baseline of not retraining',
  takesAnyModel: true,
  settings: {},
  start: () => ({ observe() {}, update: () => undefined }),
});

/** Repeated risk minimization. Samples stream into the refit as they come. */
export function retraining<Sample, M>(
  problem: Problem<Sample, M>,
  random: Random,
  keepsAll = false,
): Learning<Sample, M> {
  let model = problem.start;
  const newRefit = refitsFor(problem, random);
  let fit = newRefit();
  let hasSamples = false;
  return {
    observe(sample) {
      fit.add(sample);
      hasSamples = true;
    },
    update() {
      if (!hasSamples) return undefined;
      model = fit.solve(model);
      if (!keepsAll) fit = newRefit();
      hasSamples = false;
      return model;
    },
    adopt(deployed) {
      model = deployed;
    },
  };
}

function onWindow(problem: Problem, random: Random, size: number): Learning {
  const newRefit = refitsFor(problem, random);
  let batches: (readonly unknown[])[] = [];
  return eachRound(problem.start, (model, samples) => {
    batches = [...batches, samples].slice(-size);
    const fit = newRefit();
    for (const batch of batches) for (const sample of batch) fit.add(sample);
    return fit.solve(model);
  });
}

/** Waits for `size` samples, and passes on that many, chosen uniformly. */
function inBatches(learning: Learning, size: number, random: Random): Learning {
  const empty = () => new Reservoir<Parameters<Learning['observe']>>(size, random);
  let batch = empty();
  return {
    observe: (sample, model) => batch.offer(() => [copy(sample), model]),
    update() {
      if (batch.seen < size) return undefined;
      for (const [sample, model] of batch.items) learning.observe(sample, model);
      batch = empty();
      return learning.update();
    },
    adopt(model) {
      batch = empty();
      learning.adopt?.(model);
    },
  };
}

function afterSettling(learning: Learning, rounds: number): Learning {
  let waited = 0;
  return {
    observe(sample, model) {
      if (waited >= rounds) learning.observe(sample, model);
    },
    update() {
      if (waited++ < rounds) return undefined;
      const next = learning.update();
      if (next !== undefined) waited = 0;
      return next;
    },
    adopt(model) {
      waited = 0;
      learning.adopt?.(model);
    },
  };
}
