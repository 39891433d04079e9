import { UnsuitableLearner } from '../../learning/learner.ts';
import { riskOf } from '../../learning/losses/loss.ts';
import { isVector } from '../../learning/model.ts';
import { requirePlatforms } from '../../learning/platform/platforms.ts';
import { isDiverged } from '../../math/bounds.ts';
import { sum } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';
import type { Profile } from '../probe/joint-models.ts';
import { joinModels, playersOf } from '../probe/joint-models.ts';

/** One learner's run. With several platforms, counts are summed. */
export interface Performance {
  /** What it would deploy if it had to stop now. */
  best: Profile;
  /** The problem's starting model. */
  first: Profile;
  hasDiverged: boolean;
  /** For each platform: the risks of its rounds, summed, and the number of rounds that had samples. */
  incurred: { total: number; rounds: number }[];
  samples: number;
  deployments: number;
}

export const learnerRunJob: Job<RunOptions, Performance | { unsuitable: string }> = {
  name: 'learner-run',
  perform(scenario, input) {
    try {
      const simulation = start(scenario, input);
      const { world } = simulation;
      const platforms = requirePlatforms(world);
      const incurred = platforms.map((platform) => {
        const { loss } = platform.problem;
        const tally = { total: 0, rounds: 0 };
        const risks = loss.risk
          ? platform.summarize((model, samples) => riskOf(loss, model, samples))
          : platform.average(loss);
        risks.subscribe((risk) => {
          tally.total += risk;
          tally.rounds++;
        });
        return tally;
      });
      simulation.advance();
      const joined = (modelOf: (platform: (typeof platforms)[number]) => unknown) =>
        joinModels(
          platforms.map((platform) => platform.exported(modelOf(platform))),
          playersOf(platforms),
        );
      const best = joined((platform) => platform.best);
      return {
        best,
        first: joined((platform) => platform.problem.start),
        hasDiverged: platforms.some(({ hasDiverged }) => hasDiverged) || (isVector(best) && isDiverged(best)),
        incurred,
        samples: sum(platforms.map(({ samples }) => samples)),
        deployments: sum(platforms.map(({ deployments }) => deployments)),
      };
    } catch (error) {
      if (error instanceof UnsuitableLearner) return { unsuitable: error.reason };
      throw error;
    }
  },
};
