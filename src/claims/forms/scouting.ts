// What is dear, such as finding the burn-in or the best rival, is done once for each case, on seeds of its own. The
// seeds that are judged then measure only the finalists, and are not flattered by having chosen them.

import { DistributionProbe, type LabOptions } from '../../analysis/probe/distribution-probe.ts';
import type { Profile } from '../../analysis/probe/joint-models.ts';
import { seedsOf } from '../../analysis/study.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import type { Params } from '../../scenario/param.ts';
import { type Result, toResult } from '../../scenario/result.ts';
import { runJob } from '../../scenario/runner.ts';
import { type Simulation, start } from '../../scenario/simulation.ts';
import { caseOf, type Named } from '../cases/cases.ts';
import type { Bench, Claim, Given, Statement } from '../claim.ts';

/** Fixed, so that what is found does not depend on which of a case's seeds asks first. */
const SCOUTING_SEED = 0;
/** The fewest that an analysis takes. It is the check that adds seeds. */
const REPLICATES = 2;
const SAMPLES = 10_000;

export const scoutingSeeds = (count: number): number[] => seedsOf({ seed: SCOUTING_SEED }, count);

export const scoutingRandom = () => namedRandom(SCOUTING_SEED, 'scouting');

/** The seeds of a case are all given the same object of values. */
export function oncePerCase<Values extends object, Rest extends unknown[], Answer>(
  find: (params: Values, ...rest: Rest) => Answer,
): (params: Values, ...rest: Rest) => Answer {
  const answers = new WeakMap<Values, Answer>();
  return (params, ...rest) => {
    const answer = answers.get(params) ?? find(params, ...rest);
    answers.set(params, answer);
    return answer;
  };
}

/** The case's bench on scouting seeds. Their runs leave no digest with the seed that happened to ask first. */
export const scoutsOf = <P extends Params>(bench: Bench<P>, count: number): Bench<P>[] =>
  scoutingSeeds(count).map((seed) => {
    const inputs = { ...bench.inputs, seed };
    const run: Bench<P>['run'] = async (changes = {}) => {
      const params = { ...inputs.params, ...changes.params };
      return toResult(await bench.runner(runJob, bench.scenario, { ...inputs, ...changes, params }));
    };
    return { ...bench, seed, inputs, run };
  });

/** A case's whole run in this thread, for a measure that must see more than one result holds. */
export function rerun(claim: Claim, params: Named, seed: number, changes?: { until: number }): Simulation {
  const drawn = Object.fromEntries(Object.entries(params).filter(([name]) => name in (claim.given ?? {})));
  return start(claim.scenario, { ...caseOf(claim, drawn).options, seed, ...changes }).advance();
}

/** The run again, for so many times as long. A scenario may not be written to go on, and then this is the run itself. */
export function runOn(claim: Claim, params: Named, result: Result, times: number): Result {
  try {
    return rerun(claim, params, result.seed, { until: times * result.until }).result();
  } catch {
    return result;
  }
}

type Sampling = Pick<LabOptions, 'wait' | 'samples'>;

/** `wait` and `samples` are as for any analysis. */
export interface AboutRisk<P extends Params, G extends Given> extends Statement<P, G>, Sampling {}

const openProbe = ({ scenario, inputs, runner }: Bench, { wait, samples }: Sampling) =>
  DistributionProbe.open(scenario, { ...inputs, wait, samples, runner, replicates: REPLICATES }, SAMPLES);

/** The fewest samples that a platform gets in one of the probe's runs. */
export async function samplesAt(probe: DistributionProbe, model: Profile): Promise<number> {
  return Math.min(...(await probe.read(model)).flat().map(({ count }) => count));
}

interface Probing<Values, Finalists> extends Sampling {
  /** Settles the probe, and finds what is worth measuring. */
  scout(probe: DistributionProbe, params: Values): Promise<Finalists>;
  /** On the probe's first seed, which is the one being judged. */
  measure(probe: DistributionProbe, finalists: Finalists, params: Values, bench: Bench): Promise<number[]>;
}

/** An experiment on settled agents. */
export function probing<Values extends object, Finalists>(plan: Probing<Values, Finalists>) {
  const scouted = oncePerCase(async (params: Values, bench: Bench) => {
    const probe = await openProbe(scoutsOf(bench, 1)[0], plan);
    const finalists = await plan.scout(probe, params);
    return { finalists, window: probe.window };
  });
  return async <P extends Params>(params: Values, bench: Bench<P>): Promise<number[]> => {
    const [probe, { finalists, window }] = await Promise.all([
      openProbe(bench as Bench, plan),
      scouted(params, bench as Bench),
    ]);
    probe.window = window;
    return plan.measure(probe, finalists, params, bench as Bench);
  };
}

/** A form that searches for a rival spends hundreds of runs on each case, and so can afford to look at few. */
export const SEARCHING = { searchEffort: 0.1 };
