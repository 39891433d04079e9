import { thinned } from '../../../math/statistics.ts';
import { distance, mean } from '../../../math/vectors.ts';
import { builtInLearner } from '../../learner.ts';
import { objectionToRelease } from '../trials.ts';
import { explorationSettings, exploreThenCommit } from './explore-then-commit.ts';
import { LocationFamily } from './location-family.ts';

/** Only enough to keep the regression solvable where the allowed set leaves a direction untried. */
const RIDGE = 1e-6;
const MOST_STAND_INS = 2_000;

/** Miller, Perdomo and Zrnic 2021. */
export const twoStage = builtInLearner({
  about: 'Explores, regresses samples on models, and deploys the optimum of that location family',
  settings: explorationSettings,
  objection: objectionToRelease,
  start: (problem, random, settings) =>
    exploreThenCommit(problem, random, settings, (deployments) => {
      const base = deployments[deployments.length - 1];
      const explored = mean(deployments.map(({ model }) => distance(model, base.model) ** 2)) || 1;
      const family = new LocationFamily('two-stage', problem, base, RIDGE * explored);
      for (const deployment of deployments.slice(0, -1)) family.add(deployment);
      const { meanAt, samplesAround } = family.fit([{ ...base, samples: thinned(base.samples, MOST_STAND_INS) }]);
      return (model) => samplesAround(meanAt(model));
    }),
});
