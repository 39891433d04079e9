// Causal effects of a change, from paired runs. A fork replays the baseline with one more intervention, on common
// random numbers, so both potential outcomes of each agent are observed. Intervals come from the paired differences
// over seeds.
// Read `fork.ts` next: it builds the changed run, and checks that the two share their past. `final-values.ts`
// compares series, `outcomes.ts` agents and `effects.ts` subgroups.
// `rollout.ts` sets an A/B test's estimate beside the effect of treating everyone.

import { checkOptions, InputError } from '../../kernel/errors.ts';
import { type Estimate, indexOfLargest, predictionInterval, transpose } from '../../math/statistics.ts';
import { addScaled, mean, sum } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import { untilParam } from '../../scenario/resolve.ts';
import { type Result, type ResultData, toResult } from '../../scenario/result.ts';
import { runJob } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type Calibrated, drawnParams } from '../calibration/draws.ts';
import { summarize } from '../fields.ts';
import { meanEffect, meanOverSeeds } from '../series/intervals.ts';
import { checkStudy, replicatesParam, runnerOf, type StudyOptions, seedsAffordable, seedsOf } from '../study.ts';
import { type Focus, grouping, type PopulationTally, populationsIn, type Tally, tally } from './effects.ts';
import { type Endings, endingsOf, type FinalEffects, finalEffects, type Interval } from './final-values.ts';
import { assertSamePast, type Branch, branchJob, type Change, changedInputs } from './fork.ts';
import { isUnder, type Outcomes, SENT } from './outcomes.ts';

export interface ForkOptions<P extends Params = Params> extends StudyOptions<P>, Focus {
  /** The time of the fork. Default 0. */
  at?: number;
  /** Each pair then draws its parameters from this fit, and intervals hold 95% of the pairs. */
  calibration?: Calibrated;
}

export interface GroupEffects {
  /** How many pairs of runs had anyone in this group. */
  pairs: number;
  /** How many agents end in either run, on average over those pairs. */
  size: number;
  /** How many of them end only in the baseline, and only in the changed run. */
  left: number;
  joined: number;
  /** The share whose outcome differs by more than rounding, or who end in only one run. */
  affected: Estimate;
  /** How far an agent's outcome moves, on average. */
  distance: Estimate;
  /** For each number or flag in the outcome, changed minus baseline, on average over those who have it in both runs. */
  effects: Record<string, Estimate>;
  /** How many pairs each of the effects rests on, and how many agents in each, on average. */
  counts: Record<string, { pairs: number; agents: number }>;
}

export interface PopulationEffects extends GroupEffects {
  /** Those who left and those who joined, together. */
  unmatched: number;
  groups: Record<string, GroupEffects>;
  /** In the first pair of runs: changed minus baseline for each agent that was affected, by its identity. */
  individual: PopulationTally['individual'];
}

export interface Comparison extends FinalEffects {
  /** How many pairs of runs. */
  pairs: number;
  /** Whether their parameters were drawn from a calibration. */
  calibrated: boolean;
  change: Change;
  at: number;
  /** When the runs end, unless the scenario stops them sooner. */
  until: number;
  /** The first pair of runs. */
  baseline: Result;
  changed: Result;
  populations: Record<string, PopulationEffects>;
}

/** On each side, the series of every pair. */
export type Courses = Record<'baseline' | 'changed', ResultData['series'][]>;

/** The most that any action moves an agent's outcome, on average, and the action that does. */
export interface Reach {
  power: Estimate;
  action: Change;
  /** The other actions that are not weaker beyond chance. */
  ties: Change[];
  /** How many seeds it rests on. */
  pairs: number;
}

export interface Power extends Reach {
  population: string;
  groups: Record<string, Reach>;
  comparisons: Comparison[];
}

/** One action under one seed. */
interface Pair {
  endings: Endings;
  populations: Record<string, PopulationTally>;
}

/** Agents' states are bulky, so only this many seeds are under way at once. */
const SEEDS_AT_ONCE = 8;
const [FEWEST_USUAL_PAIRS, MOST_USUAL_PAIRS] = [8, 64];
/** In reactions: the cost of comparing one agent's final states. */
const AGENT_COST = 100;

const costOf = ({ result, agents }: Branch) =>
  result.stats.reactions + AGENT_COST * sum(Object.values(agents).map((one) => Object.keys(one).length));

const CHANGE_OPTIONS = ['set', 'send', 'deploy', 'hold', 'platform'] as const;
const FORK_OPTIONS = ['at', 'population', 'outcome', 'by', 'calibration'];

/** Runs the scenario with and without a change, on common random numbers. */
export async function compare<P extends Params>(
  scenario: Scenario<P>,
  options: ForkOptions<NoInfer<P>> & Change,
): Promise<Comparison & { series: Courses }> {
  checkStudy('compare', options, [...CHANGE_OPTIONS, ...FORK_OPTIONS]);
  const { set, send, deploy, hold, platform } = options;
  const series: Courses = { baseline: [], changed: [] };
  const [{ comparison }] = await fork(scenario, options, [{ set, send, deploy, hold, platform }], (pair, sides) => {
    [series.baseline[pair], series.changed[pair]] = sides.map(({ result }) => result.series);
  });
  return { ...comparison, series };
}

/** Performative power (Hardt, Jagadeesan and Mendler-Dünner 2022) over a set of actions. */
export async function power<P extends Params>(
  scenario: Scenario<P>,
  options: ForkOptions<NoInfer<P>> & { actions: readonly Change[]; outcome: string },
): Promise<Power> {
  checkStudy('power', options, ['actions', ...FORK_OPTIONS]);
  const { actions } = options;
  if (!actions?.length) throw new InputError('Power is measured over `actions`. Give at least one.');
  for (const action of actions) checkOptions('an action', action, CHANGE_OPTIONS);
  const forks = await fork(scenario, options, actions);
  const comparisons = forks.map(({ comparison }) => comparison);
  const [population, ...others] = Object.keys(comparisons[0].populations);
  if (population === undefined || others.length > 0) {
    throw new InputError(
      `Power is over one population. Say which (--population): ${[population, ...others].join(', ')}.`,
    );
  }
  const reachOver = (pick: (tally: PopulationTally) => Tally | undefined): Reach => {
    const byAction = forks.map(({ pairs }) => pairs.map(({ populations }) => pick(populations[population])));
    // A small group may be empty under some seeds. If only some actions fill it, the others have moved nobody.
    const isFilled = (seed: number) => byAction.some((tallies) => tallies[seed]?.size);
    const distances = byAction.map((tallies) =>
      tallies.flatMap((one, seed) => (isFilled(seed) ? [one?.size ? one.distance : 0] : [])),
    );
    const best = indexOfLargest(distances.map(mean));
    // Any action could have come out on top, so every pair of them counts as a comparison.
    const confidence = 1 - 0.1 / (actions.length * (actions.length - 1));
    const isTied = (_: Change, at: number) =>
      at !== best && !(meanOverSeeds(addScaled(distances[best], distances[at], -1), confidence).low > 0);
    const largest = options.calibration
      ? predictionInterval(transpose(distances).map((all) => Math.max(...all)))
      : largestMean(distances);
    return {
      power: within(largest, Infinity),
      action: actions[best],
      ties: actions.filter(isTied),
      pairs: distances[0].length,
    };
  };
  const labels = comparisons.flatMap(({ populations }) => Object.keys(populations[population].groups));
  const groups = Object.fromEntries(
    [...new Set(labels)].map((label) => [label, reachOver(({ groups }) => groups[label])]),
  );
  return { population, ...reachOver((all) => all), groups, comparisons };
}

/** The interval allows for the largest having been picked, by Bonferroni's correction. */
function largestMean(candidates: readonly number[][]): Estimate {
  const estimates = candidates.map((values) => meanOverSeeds(values, 1 - 0.05 / candidates.length));
  const largest = (part: keyof Estimate) => estimates[indexOfLargest(estimates.map((one) => one[part]))][part];
  return { value: largest('value'), low: largest('low'), high: largest('high') };
}

async function fork(
  scenario: Scenario,
  options: ForkOptions,
  actions: readonly Change[],
  onRun?: (pair: number, sides: readonly Branch[]) => void,
) {
  const { params, interventions, outcome, by, calibration } = options;
  const until = untilParam.parse(options.until ?? scenario.until, 'until');
  const at = untilParam.parse(options.at ?? 0, 'The time of the change');
  if (at > until)
    throw new InputError(`The change at time ${at} comes after the end, ${until}. Make it earlier, or run for longer.`);
  const drawn = calibration && drawnParams(scenario, calibration, params, options.replicates);
  const asked = drawn?.length ?? options.replicates;
  const seeds = seedsOf(options, drawn?.length ?? replicatesParam(1).parse(asked ?? MOST_USUAL_PAIRS, 'replicates'));
  const interval: Interval = drawn ? predictionInterval : meanEffect;
  const inputsOf = (pair: number) => ({ params: drawn?.[pair] ?? params, until, interventions, seed: seeds[pair] });
  const runner = runnerOf(options);
  const keepsSamples = isUnder(outcome ?? SENT, SENT) || isUnder(by ?? '', SENT);
  const runSides = async (pair: number) => {
    const sides = [inputsOf(pair), ...actions.map((action) => changedInputs(scenario, inputsOf(pair), action, at))];
    const branches = await Promise.all(sides.map((side) => runner(branchJob, scenario, { ...side, keepsSamples })));
    onRun?.(pair, branches);
    return branches;
  };

  const first = await runSides(0);
  if (asked === undefined) seeds.length = seedsAffordable(sum(first.map(costOf)), FEWEST_USUAL_PAIRS, MOST_USUAL_PAIRS);
  const names = populationsIn(first, options);
  const everyoneIn = (name: string) =>
    Object.values(first.reduceRight<Outcomes>((all, { agents }) => Object.assign(all, agents[name]), {}));
  const groupings = names.map((name) => (by === undefined ? undefined : grouping(everyoneIn(name), by)));
  const toPairs = ([baseline, ...changed]: Branch[]): Pair[] =>
    changed.map(({ result, agents }) => {
      assertSamePast(baseline.result, result, at);
      const tallies = names.map((name, index) => {
        const counted = tally(baseline.agents[name] ?? {}, agents[name] ?? {}, outcome, groupings[index]);
        return [name, baseline === first[0] ? counted : { ...counted, individual: {} }];
      });
      return { endings: endingsOf(baseline.result, result, until), populations: Object.fromEntries(tallies) };
    });
  const bySeed = [toPairs(first)];
  for (let from = 1; from < seeds.length; from += SEEDS_AT_ONCE) {
    const some = seeds.slice(from, from + SEEDS_AT_ONCE);
    bySeed.push(...(await Promise.all(some.map(async (_, later) => toPairs(await runSides(from + later))))));
  }
  // An early fork has little past to compare, so the whole baseline is replayed once as well.
  assertSamePast(first[0].result, await runner(runJob, scenario, inputsOf(0)), Infinity);

  return actions.map((change, action) => {
    const pairs = bySeed.map((all) => all[action]);
    const [baseline, changed] = [first[0], first[action + 1]].map(({ result }) => toResult(result));
    const effects = finalEffects(
      pairs.map(({ endings }) => endings),
      interval,
    );
    const populations = summarize(
      pairs.map((pair) => pair.populations),
      (tallies) => toPopulationEffects(tallies, interval),
    );
    const comparison: Comparison = {
      change,
      at,
      until,
      pairs: pairs.length,
      calibrated: Boolean(drawn),
      baseline,
      changed,
      ...effects,
      populations,
    };
    return { comparison, pairs };
  });
}

/** Over the pairs that had anyone in the group. */
const averageOver = (tallies: Tally[], count: (tally: Tally) => number) =>
  sum(tallies.map(count)) / Math.max(1, tallies.filter(({ size }) => size > 0).length);

function toGroupEffects(all: Tally[], interval: Interval): GroupEffects {
  const tallies = all.filter(({ size }) => size > 0);
  return {
    pairs: tallies.length,
    size: averageOver(tallies, ({ size }) => size),
    left: averageOver(tallies, ({ left }) => left),
    joined: averageOver(tallies, ({ joined }) => joined),
    affected: within(interval(tallies.map(({ affected }) => affected)), 1),
    distance: within(interval(tallies.map(({ distance }) => distance)), Infinity),
    effects: summarize(
      tallies.map(({ effects }) => effects),
      interval,
    ),
    counts: summarize(
      tallies.map(({ measured }) => measured),
      (sizes) => ({ pairs: sizes.length, agents: mean(sizes) }),
    ),
  };
}

const within = ({ value, low, high }: Estimate, most: number) => ({
  value,
  low: Math.max(0, low),
  high: Math.min(most, high),
});

const toPopulationEffects = (tallies: PopulationTally[], interval: Interval): PopulationEffects => ({
  ...toGroupEffects(tallies, interval),
  unmatched: averageOver(tallies, ({ left, joined }) => left + joined),
  groups: summarize(
    tallies.map(({ groups }) => groups),
    (group) => toGroupEffects(group, interval),
  ),
  individual: tallies[0].individual,
});
