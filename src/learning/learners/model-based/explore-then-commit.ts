// Learners that estimate the distribution map, and minimize the performative risk under that estimate. This file is
// explore-then-commit, which `plug-in.ts` runs with the scenario's own response model and `two-stage.ts` with a
// location family fitted by ridge regression (`location-family.ts`). Read `two-stage.ts` next.
// `optimistic.ts` keeps exploring a location family, by optimism in the face of uncertainty. `from-predictions.ts`
// regresses outcomes on the predictions shown (`prediction-effect.ts`), and needs no random deployments.
// `perfgd.ts` descends on a location family fitted to its own past, by default with `dithered-descent.ts`.

import type { Random } from '../../../kernel/random/random.ts';
import { isDiverged } from '../../../math/bounds.ts';
import { boxAround } from '../../../math/constraints.ts';
import { addScaled, partWay, sum } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import type { Learning } from '../../learner.ts';
import type { Problem, ResponseModel } from '../../problem.ts';
import { findTrialLength, LEAST_SAMPLES, riseBetween, tryModel } from '../trial-length.ts';
import { carryOut, type Plan, settleSetting } from '../trials.ts';
import { optimumUnder } from './optimum-under.ts';

/** The share of the way from the start that is kept, each time that a model proves worse than the start. */
const RETREAT = 1 / 3;
const MOST_RETREATS = 6;
/** In standard errors. It is below 1, since a single enormous loss gives a rise of just one. */
const TOLERATED_RISE = 0.9;

export const explorationSettings = {
  deployments: count(0, { about: 'The least number of random models to try. 0: enough for the size of the model' }),
  samples: count(1_000, { about: 'The least number of samples from those models, and again from the starting one' }),
  spread: real(0, {
    min: 0,
    about: 'Their standard deviation about the start. 0: found by trial',
  }),
  settle: settleSetting,
};

/**
 * Tries the start and random models, fits `response` to what came back, and deploys its optimum for good. If that proves
 * worse than the start, as it may when `response` is wrong, it retreats towards the start.
 */
export function exploreThenCommit(
  problem: Problem,
  random: Random,
  { deployments, samples, spread, settle }: Record<keyof typeof explorationSettings, number>,
  response: ResponseModel<unknown>,
): Learning {
  const { start } = problem;
  const leastDeployments = deployments || Math.max(10, 2 * start.length + 2);

  let best = start;

  function* plan(): Plan {
    const sized = spread ? undefined : yield* findTrialLength(problem, random, samples);
    const length = sized?.length ?? spread;
    const seen = sized?.pair ?? [];
    // Pairs of the wrong size are left out of the fit. They count as tried, while enough others remain.
    const discarded = sized ? 2 * (sized.pairs - 1) : 0;
    const wanted = Math.max(leastDeployments - discarded, Math.min(leastDeployments, start.length + 3));
    while (seen.length < wanted || sum(seen.map((trial) => trial.samples.length)) < samples) {
      seen.push(yield* tryModel(problem, addScaled(start, random.normals(start.length), length)));
    }
    const base = sized?.base ?? (yield* tryModel(problem, start, samples));
    const map = response([...seen, base], random);
    best = optimumUnder(map, problem);
    // A fitted risk may fall without limit, far from anything tried.
    const nearby = () => optimumUnder(map, { ...problem, bounds: boxAround(start, 3 * length, problem.bounds) });
    if (isDiverged(best)) best = nearby();

    if (base.samples.length < LEAST_SAMPLES) return best;
    for (let retreats = 0; retreats < MOST_RETREATS; retreats++) {
      const { rise, error } = riseBetween(problem, base, yield* tryModel(problem, best, base.samples.length));
      if (rise <= TOLERATED_RISE * error) return best;
      // A loss that overflows there is too far out for retreats by thirds.
      best = Number.isFinite(error) || retreats > 0 ? partWay(start, best, RETREAT) : nearby();
    }
    return start;
  }
  return carryOut(plan(), settle, () => best);
}
