// Ranks learners on one scenario. Each runs on the same seeds (common random numbers), and the performative risk of its
// final model is then measured on held-out seeds, after a burn-in. Regret is counted against the final models of the
// learner with the least such risk, not against the true optimum.
// Read `learner-run.ts` next, for what is measured in one run.

import { InputError } from '../../kernel/errors.ts';
import type { Learner } from '../../learning/learner.ts';
import { type LearnerName, learnerNames } from '../../learning/learners/index.ts';
import type { Model } from '../../learning/model.ts';
import { type Estimate, estimate, estimateEach } from '../../math/statistics.ts';
import { addScaled, mean, sum } from '../../math/vectors.ts';
import { choice, type Params } from '../../scenario/param.ts';
import { resolveParams, toStored } from '../../scenario/resolve.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { DistributionProbe, type LabOptions } from '../probe/distribution-probe.ts';
import { checkStudy, runnerOf } from '../study.ts';
import { learnerRunJob, type Performance } from './learner-run.ts';

export const rankings = ['regret', 'risk', 'samples', 'deployments'] as const;

export interface TournamentOptions<P extends Params = Params> extends LabOptions<P> {
  /** Default: every built-in learner. One chosen in `params` always enters, with the settings given there. */
  learners?: readonly (LearnerName | Learner)[];
  /** Such as `{ lazy: { growth: 2 } }`. */
  settings?: Record<string, Record<string, unknown>>;
  /** Default: regret. */
  by?: (typeof rankings)[number];
}

export interface Standing {
  learner: string;
  /** Its risk in each round less the benchmark's, summed over rounds. */
  regret: Estimate;
  /** The performative risk of the model that it recommends at the end, measured on fresh, settled agents. */
  risk: Estimate;
  /** That less the benchmark's, seed by seed. */
  excessRisk: Estimate;
  samples: Estimate;
  deployments: Estimate;
  /** Empty unless models are lists of numbers. */
  model: Estimate[];
}

export interface Tournament {
  /** The learner with the least final risk, against whose final models regret is counted. Null if none finished. */
  benchmark: string | null;
  /** Best first. */
  standings: Standing[];
  /** Ranked learners whose final risk is above that of the starting model, beyond chance, and by how much. */
  worsened: { learner: string; rise: Estimate }[];
  /** Learners whose model diverged on at least one seed. */
  diverged: string[];
  /** Learners whose final model has no risk on at least one seed, as when it brings back no samples. */
  unmeasured: string[];
  unsuitable: { learner: string; reason: string }[];
}

/** Runs learners on the same seeds of one scenario, and ranks them. */
export async function tournament<P extends Params>(
  scenario: Scenario<P>,
  options: TournamentOptions<NoInfer<P>> = {},
): Promise<Tournament> {
  checkStudy('tournament', options, ['learners', 'settings', 'by', 'samples', 'wait']);
  const by = choice('regret', rankings).parse(options.by ?? 'regret', 'ranking');
  const { entrants, neutral } = entrantsOf(scenario, options);
  const runner = runnerOf(options);
  const probe = await DistributionProbe.open(scenario, { ...options, params: neutral, runner, onProgress: undefined });
  const { until, interventions } = options;
  const outcomes = await Promise.all(
    entrants.map(({ params }) =>
      Promise.all(probe.seeds.map((seed) => runner(learnerRunJob, scenario, { params, seed, until, interventions }))),
    ),
  );

  const result: Tournament = {
    benchmark: null,
    standings: [],
    worsened: [],
    diverged: [],
    unmeasured: [],
    unsuitable: [],
  };
  const finishers: { learner: string; runs: Performance[] }[] = [];
  for (const [index, { learner }] of entrants.entries()) {
    const refusal = outcomes[index].find((outcome) => 'unsuitable' in outcome);
    const runs = outcomes[index].filter((outcome) => 'best' in outcome);
    if (refusal) result.unsuitable.push({ learner, reason: refusal.unsuitable });
    else if (runs.some(({ hasDiverged }) => hasDiverged)) result.diverged.push(learner);
    else finishers.push({ learner, runs });
  }
  if (finishers.length === 0) return result;

  await probe.settle(finishers.map(({ runs }) => runs[0].best));
  const finals = await Promise.all(finishers.map(({ runs }) => risksUnder(probe, runs, 'best', probe.freshSeeds)));
  const meanRisks = finals.map((risks) => mean(risks.map(sum)));
  const leader = meanRisks.indexOf(Math.min(...meanRisks.filter((risk) => !Number.isNaN(risk))));
  if (leader < 0) throw new InputError('No samples came back under the final models, so their risks are unknown.');
  // For regret, the benchmark is measured on the learners' own seeds, so that the differences are paired.
  const benchmark = await risksUnder(probe, finishers[leader].runs, 'best', probe.seeds);
  const atStart = (await risksUnder(probe, finishers[leader].runs, 'first', probe.freshSeeds)).map(sum);

  const standings = finishers.flatMap(({ learner, runs }, index): Standing | [] => {
    if (Number.isNaN(meanRisks[index])) {
      result.unmeasured.push(learner);
      return [];
    }
    const rise = riseBeyondChance(atStart, finals[index].map(sum));
    if (rise) result.worsened.push({ learner, rise });
    const over = (measure: (run: Performance, at: number) => number) => estimate(runs.map(measure));
    return {
      learner,
      regret: over(({ incurred }, at) =>
        sum(incurred.map(({ total, rounds }, player) => total - rounds * benchmark[at][player])),
      ),
      risk: over((_, at) => sum(finals[index][at])),
      excessRisk: over((_, at) => sum(finals[index][at]) - sum(finals[leader][at])),
      samples: over(({ samples }) => samples),
      deployments: over(({ deployments }) => deployments),
      model: probe.hasVectors ? estimateEach(runs.map(({ best }) => best as Model)) : [],
    };
  });
  standings.sort((a, b) => a[by].value - b[by].value || a.risk.value - b.risk.value);
  return { ...result, benchmark: finishers[leader].learner, standings };
}

/** A smaller relative change in risk may be rounding error. */
const ROUNDING = 1e-9;
/** A rise on every one of so many seeds is significant by the sign test. */
const SIGN_TEST_SEEDS = 6;

/** The paired rise, if significant. The sign test catches a learner so erratic that its interval includes 0. */
function riseBeyondChance(before: readonly number[], after: readonly number[]): Estimate | undefined {
  const rises = addScaled(after, before, -1);
  const rise = estimate(rises);
  const least = ROUNDING * Math.abs(mean(before));
  return rise.low > least || (rises.length >= SIGN_TEST_SEEDS && Math.min(...rises) > least) ? rise : undefined;
}

/** For each run, each platform's risk under its first or final model, on the matching seed. */
const risksUnder = (
  probe: DistributionProbe,
  runs: readonly Performance[],
  which: 'first' | 'best',
  seeds: readonly number[],
): Promise<number[][]> =>
  Promise.all(
    runs.map(async (run, at) => {
      const [readings] = await probe.read(run[which], {}, [seeds[at]]);
      return readings.map(({ risk }) => risk);
    }),
  );

function entrantsOf(scenario: Scenario, { params = {}, learners = learnerNames, settings = {} }: TournamentOptions) {
  const name = Object.keys(scenario.params).find((candidate) => scenario.params[candidate].kind === 'learner');
  if (name === undefined) {
    throw new InputError(`Scenario "${scenario.name}" has no learner to swap. Declare one with param.learner.`);
  }
  const given: Record<string, unknown> = params;
  const isOfLearner = (key: string) => key === name || key.startsWith(`${name}.`);
  const shared = Object.fromEntries(Object.entries(given).filter(([key]) => !isOfLearner(key)));
  const chosen = resolveParams(scenario.params, given).get(name)?.value;
  const isChosen = Object.keys(given).some(isOfLearner) || typeof chosen === 'function';
  const named = learners.map((learner) => scenario.params[name].parse(learner, 'learner'));

  const entrants = [...new Set(isChosen ? [...named, chosen] : named)].map((value) => {
    const learner = String(toStored(value));
    const tuned = Object.entries(settings[learner] ?? {}).map(([setting, input]) => [`${name}.${setting}`, input]);
    const own = { ...(value === chosen ? given : shared), [name]: value, ...Object.fromEntries(tuned) };
    resolveParams(scenario.params, own);
    return { learner, params: own };
  });
  const stray = Object.keys(settings).find((learner) => !entrants.some((entrant) => entrant.learner === learner));
  if (stray !== undefined) throw new InputError(`There are settings for "${stray}", which is not among the learners.`);
  // Risks are measured with learning stopped, under a learner that refuses no problem.
  return { entrants, neutral: { ...shared, [name]: 'retrain' } };
}
