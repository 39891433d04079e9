// Learners that estimate the distribution map, and minimise the performative risk under that estimate. This file is
// explore-then-commit, which `plug-in.ts` runs with the scenario's own response model and `two-stage.ts` with a
// location family fitted by ridge regression (`location-family.ts`). Read `two-stage.ts` next.
// `optimistic.ts` keeps exploring a location family, by optimism in the face of uncertainty. `from-predictions.ts`
// regresses outcomes on the predictions shown (`prediction-effect.ts`), and needs no random deployments.

import type { Random } from '../../../kernel/random/random.ts';
import { lengthScale, nearestAllowed } from '../../../math/constraints.ts';
import { addScaled } from '../../../math/vectors.ts';
import { count, real } from '../../../scenario/param.ts';
import type { Learning } from '../../learner.ts';
import type { Deployment, Problem, ResponseModel } from '../../problem.ts';
import { carryOut, type Plan, settleSetting } from '../trials.ts';
import { optimumUnder } from './optimum-under.ts';

export const explorationSettings = {
  deployments: count(0, { about: 'The least number of random models to try. 0: enough for the size of the model' }),
  samples: count(1_000, { about: 'The least number of samples from those models, and again from the starting one' }),
  spread: real(0, {
    min: 0,
    about: "Their standard deviation about the start. 0: the start's size, to fit the bounds",
  }),
  settle: settleSetting,
};

/** Tries random models and then the start, fits `response` to what came back, and deploys its optimum for good. */
export function exploreThenCommit(
  problem: Problem,
  random: Random,
  { deployments, samples, spread, settle }: Record<keyof typeof explorationSettings, number>,
  response: ResponseModel<unknown>,
): Learning {
  const { start } = problem;
  const leastDeployments = deployments || Math.max(10, 2 * start.length + 2);

  function* plan(): Plan {
    const seen: Deployment<unknown>[] = [];
    for (let gathered = 0; gathered < samples || seen.length < leastDeployments; ) {
      const stray = addScaled(start, random.normals(start.length), spread || lengthScale(start, problem));
      const model = nearestAllowed(stray, problem);
      const batch = yield { model };
      seen.push({ model, samples: batch });
      gathered += batch.length;
    }
    seen.push({ model: start, samples: yield { model: start, samples } });
    return optimumUnder(response(seen, random), problem);
  }
  return carryOut(plan(), settle, () => start);
}
