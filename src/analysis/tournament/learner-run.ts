import { copy } from '../../kernel/copy.ts';
import { TICKS_PER_UNIT } from '../../kernel/time.ts';
import { World } from '../../kernel/world.ts';
import { UnsuitableLearner } from '../../learning/learner.ts';
import { riskOf } from '../../learning/losses/loss.ts';
import { isVector, type Model } from '../../learning/model.ts';
import { requirePlatforms } from '../../learning/platform/platforms.ts';
import { isDiverged } from '../../math/bounds.ts';
import { distance, sum } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import { type RunOptions, type Simulation, start } from '../../scenario/simulation.ts';
import { joinModels, type Profile, playersOf } from '../probe/joint-models.ts';
import { type Measure, numberIn } from '../series/measure.ts';
import { spreadOut } from '../series/over-seeds.ts';

/** What to follow in the course of a run, by name. A distance is to the nearest of its models. */
export interface Followed {
  distances: { name: string; models: Model[] }[];
  series: { name: string; measure: Measure }[];
}

/** How a run stands once a round's model has been deployed. */
export interface Checkpoint extends Pick<Performance, 'incurred' | 'samples' | 'deployments'> {
  time: number;
  values: Record<string, number>;
}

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
  checkpoints: Checkpoint[];
}

export const learnerRunJob: Job<RunOptions & { followed?: Followed }, Performance | { unsuitable: string }> = {
  name: 'learner-run',
  perform(scenario, { followed, ...input }) {
    try {
      const simulation = start(scenario, input);
      const { world } = simulation;
      // Regrets are sums over rounds, so they compare only between runs of one length.
      World.contentsOf(world).engine.mayStop = false;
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
      const checkpoints = followed ? follow(simulation, incurred, followed) : [];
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
        checkpoints,
        samples: sum(platforms.map(({ samples }) => samples)),
        deployments: sum(platforms.map(({ deployments }) => deployments)),
      };
    } catch (error) {
      if (error instanceof UnsuitableLearner) return { unsuitable: error.reason };
      throw error;
    }
  },
};

function follow(simulation: Simulation, incurred: Performance['incurred'], followed: Followed): Checkpoint[] {
  const platforms = requirePlatforms(simulation.world);
  const { series } = World.contentsOf(simulation.world);
  // Agents answer a deployment at once, and the model that they answer has not learnt from those samples.
  const learntFrom = platforms.map(() => 0);
  for (const [at, platform] of platforms.entries())
    platform.roundEnds.subscribe(() => (learntFrom[at] = platform.samples));

  const round = Math.min(...platforms.map(({ every }) => every));
  const rounds = Math.floor((simulation.until + 1 / TICKS_PER_UNIT) / round);
  const times = spreadOut(Array.from({ length: rounds + 1 }, (_, index) => Math.min(index * round, simulation.until)));
  return times.map((time) => {
    simulation.advance(time);
    const deployed = platforms.flatMap((platform) => platform.deployed) as Model;
    const values = Object.fromEntries([
      ...followed.distances.map(({ name, models }) => [
        name,
        Math.min(...models.map((one) => distance(one, deployed))),
      ]),
      ...followed.series.map(({ name, measure }) => [
        name,
        numberIn(series.items.get(measure.series)?.values.at(-1), measure),
      ]),
    ]);
    const deployments = sum(platforms.map((platform) => platform.deployments));
    return { time: simulation.now, samples: sum(learntFrom), deployments, incurred: copy(incurred), values };
  });
}
