// Ranks learners on one scenario. Each runs on the same seeds (common random numbers), and the performative risk of its
// final model is then measured on held-out seeds, after a burn-in. Regret is counted against the final models of the
// learner with the least such risk, not against the true optimum.
// Read `learner-run.ts` next, for what is measured in one run, and `curves.ts` for its course over time.

import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { type Estimate, estimate, estimateEach } from '../../math/statistics.ts';
import { addScaled, mean, sum } from '../../math/vectors.ts';
import { choice, type Params, texts } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { DistributionProbe, type LabOptions } from '../probe/distribution-probe.ts';
import { meanOverSeeds } from '../series/intervals.ts';
import { checkStudy, runnerOf } from '../study.ts';
import { curveOf, DISTANCES, findSeries, findTargets, type LearningCurve } from './curves.ts';
import { type Entries, entrantsOf } from './entrants.ts';
import { learnerRunJob, type Performance } from './learner-run.ts';

export const rankings = ['regret', 'risk', 'samples', 'deployments'] as const;

export interface TournamentOptions<P extends Params = Params> extends LabOptions<P>, Entries {
  /** Default: regret. */
  by?: (typeof rankings)[number];
  /** What to give `curves` of: `regret`, `distance-to-stable`, `distance-to-optimum`, or series. */
  plot?: readonly string[];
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
  /** With `plot`: of the ranked learners, in the order that they entered. */
  curves?: LearningCurve[];
  /** For each distance in `plot`, the margin of error of the point that it is measured to. */
  uncertainty?: Record<string, number>;
}

/** Runs learners on the same seeds of one scenario, and ranks them. */
export async function tournament<P extends Params>(
  scenario: Scenario<P>,
  options: TournamentOptions<NoInfer<P>> = {},
): Promise<Tournament> {
  checkStudy('tournament', options, ['learners', 'settings', 'by', 'plot', 'samples', 'wait']);
  const by = choice('regret', rankings).parse(options.by ?? 'regret', 'ranking');
  const { entrants, neutral } = entrantsOf(scenario, options, options.params ?? {});
  const plot = texts([]).parse(options.plot ?? [], 'plot');
  const { until, interventions, replicates, samples, wait } = options;
  const series = plot
    .filter((name) => name !== 'regret' && !Object.hasOwn(DISTANCES, name))
    .map((name) => ({
      name,
      measure: findSeries(
        scenario,
        entrants.map(({ params }) => ({ params, until, interventions })),
        name,
      ),
    }));
  const runner = runnerOf(options);
  const probe = await DistributionProbe.open(scenario, { ...options, params: neutral, runner, onProgress: undefined });
  // On seeds of their own, or the targets would share the learners' noise, and seem nearer than they are.
  const lab = { params: neutral, seed: probe.freshSeeds[0], until, interventions, replicates, samples, wait, runner };
  const distances = await findTargets(scenario, plot, lab);
  const followed = plot.length > 0 ? { distances, series } : undefined;
  const outcomes = await Promise.all(
    entrants.map(({ params }) =>
      Promise.all(
        probe.seeds.map((seed) => runner(learnerRunJob, scenario, { params, seed, until, interventions, followed })),
      ),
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

  const regretOf = ({ incurred }: Pick<Performance, 'incurred'>, at: number) =>
    sum(incurred.map(({ total, rounds }, player) => total - rounds * benchmark[at][player]));

  const totals = finals.map((risks) => risks.map(sum));
  const excessOf = (index: number) => addScaled(totals[index], totals[leader], -1);
  // The benchmark is the luckiest of those that could have led, so intervals allow for as many comparisons (Bonferroni).
  const allowingFor = (comparisons: number) => 1 - 0.05 / Math.max(1, comparisons);
  const rivals = [...finishers.keys()]
    .map((index) => meanOverSeeds(excessOf(index), allowingFor(finishers.length - 1)))
    .filter(({ low, high }) => low <= 0 && high > ROUNDING * Math.abs(meanRisks[leader]));
  const confidence = allowingFor(rivals.length);

  const standings = finishers.flatMap(({ learner, runs }, index): Standing | [] => {
    if (Number.isNaN(meanRisks[index])) {
      result.unmeasured.push(learner);
      return [];
    }
    const rise = riseBeyondChance(atStart, totals[index], allowingFor(finishers.length));
    if (rise) result.worsened.push({ learner, rise });
    return {
      learner,
      regret: meanOverSeeds(runs.map(regretOf), confidence),
      risk: meanOverSeeds(totals[index], index === leader ? confidence : 0.95),
      excessRisk: meanOverSeeds(excessOf(index), confidence),
      samples: meanOverSeeds(runs.map(({ samples }) => samples)),
      deployments: meanOverSeeds(runs.map(({ deployments }) => deployments)),
      model: probe.hasVectors ? estimateEach(runs.map(({ best }) => best as Model)) : [],
    };
  });
  standings.sort((a, b) => a[by].value - b[by].value || a.risk.value - b.risk.value);
  if (followed) {
    const ranked = finishers.filter(({ learner }) => !result.unmeasured.includes(learner));
    result.curves = ranked.map(({ learner, runs }) => curveOf(learner, runs, plot, regretOf));
    result.uncertainty = Object.fromEntries(distances.map(({ name, margin }) => [name, margin]));
  }
  return { ...result, benchmark: finishers[leader].learner, standings };
}

/** A smaller relative change in risk may be rounding error. */
const ROUNDING = 1e-9;
/** A rise on every one of so many seeds is significant by the sign test. */
const SIGN_TEST_SEEDS = 6;

/** The paired rise, if significant. The sign test catches a learner so erratic that its interval includes 0. */
function riseBeyondChance(
  before: readonly number[],
  after: readonly number[],
  confidence: number,
): Estimate | undefined {
  const rises = addScaled(after, before, -1);
  const least = ROUNDING * Math.abs(mean(before));
  const isAlways = rises.length >= SIGN_TEST_SEEDS && Math.min(...rises) > least;
  return isAlways || estimate(rises, confidence).low > least ? meanOverSeeds(rises) : undefined;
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
