import { InputError, unknownName } from '../../kernel/errors.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Params } from '../../scenario/param.ts';
import { toResult } from '../../scenario/result.ts';
import { runJob } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { meanOverSeeds } from '../series/intervals.ts';
import { checkStudy, replicatesParam, runnerOf, type StudyOptions, seedsOf } from '../study.ts';
import { compare } from './compare.ts';

export interface RolloutOptions<P extends Params = Params> extends StudyOptions<P> {
  /** The parameter that sets the experiment's share. The test runs at its value in `params`, or its default. */
  share: keyof P & string;
  /** The experiment's `outcome`. */
  outcome: string;
  /** The experiment's `name`. Default: `test`. */
  name?: string;
}

export interface Rollout {
  /** What the A/B test shows in its last round: treated minus control. */
  test: Estimate;
  /** The global treatment effect: the last outcome with all treated minus that with none, on paired seeds. */
  effect: Estimate;
}

/** Sets the estimate of a scenario's `experiment` beside the effect of treating everyone. */
export async function rollout<P extends Params>(
  scenario: Scenario<P>,
  options: RolloutOptions<NoInfer<P>>,
): Promise<Rollout> {
  checkStudy('rollout', options, ['share', 'outcome', 'name']);
  const { share, outcome, name = 'test', params, seed, until, interventions } = options;
  if (!Object.hasOwn(scenario.params, share)) {
    throw new InputError(unknownName('parameter', share, Object.keys(scenario.params)));
  }
  if (interventions?.some(({ set = {} }) => Object.hasOwn(set, share))) {
    throw new InputError(`An intervention sets ${share}, which would undo the rollout. Leave it out.`);
  }
  const replicates = replicatesParam(1).parse(options.replicates ?? replicatesParam(1).default, 'replicates');
  const runner = runnerOf(options);
  const inputs = { params, seed, until, interventions };

  const shown = await Promise.all(
    seedsOf(options, replicates).map(async (seed) => {
      const result = toResult(await runner(runJob, scenario, { ...inputs, seed }));
      const [outcomes, lifts] = [outcome, `${name}Lift`].map((series) => {
        if (Object.hasOwn(result.series, series)) return result.series[series];
        throw new InputError(unknownName('series', series, Object.keys(result.series)));
      });
      if (lifts.times.length > 0 && lifts.times.at(-1) === outcomes.times.at(-1)) return result.last(`${name}Lift`);
      throw new InputError(
        `The test had an empty arm in its last round. Set ${share} further from 0 and 1, or add agents or time.`,
      );
    }),
  );
  const untreated = { ...inputs, params: { ...params, [share]: 0 }, replicates, runner };
  const { effects, counts } = await compare<Params>(scenario, { ...untreated, set: { [share]: 1 } });
  const pairs = counts[outcome]?.[0] ?? 0;
  if (pairs < replicates) {
    throw new InputError(
      `With all or none treated, ${outcome} ends on no number in ${replicates - pairs} of ${replicates} pairs of runs. Add agents or time.`,
    );
  }
  return { test: meanOverSeeds(shown), effect: effects[outcome][0] };
}
