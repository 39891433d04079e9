// Finds the equilibria of a learning problem from simulated samples alone. A performatively stable point is a fixed
// point of retraining, found as a root of refit(θ) − θ: by secant steps and bisection for one parameter, and by
// Newton's method for more. Read `stable.ts` next, for that search.
// `optimum.ts` finds the performative optimum and Nash equilibria by Newton's method (`descent.ts`) on finite
// differences (`finite-differences.ts`). These searches are local. `points.ts` gives each point its confidence
// interval, and `landscape.ts` measures the risk curve and the sensitivity.

import { InputError } from '../../kernel/errors.ts';
import { type Estimate, estimate } from '../../math/statistics.ts';
import { scale } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { DistributionProbe, type LabOptions, UnsettledError } from '../probe/distribution-probe.ts';
import type { Stability } from '../probe/measures.ts';
import { type Move, moveOf, stabilityOf } from '../probe/measures.ts';
import type { Window } from '../probe/readings.ts';
import { checkStudy } from '../study.ts';
import { type Curve, type MapEntry, surveyLandscape } from './landscape.ts';
import { type Deviation, findDeviations, findNash, findOptimum, gridOf } from './optimum.ts';
import { type Located, type Point, toPoint } from './points.ts';
import { refitAfter, stableFrom, stableOnLine } from './stable.ts';

/** The number of runs in one step of a search is quadratic in the number of parameters. */
const MOST_PARAMETERS = 24;

/** Where there are several platforms, a point says what each would gain by leaving it. */
export type Equilibrium = Point & { deviations?: Deviation[] };

export interface StablePoint extends Equilibrium {
  /** The factor by which retraining on settled agents multiplies a small departure from here. */
  contraction: number;
  attracting: boolean;
}

export interface Equilibria {
  /** In the order that their models have in a profile. */
  platforms: string[];
  /** Null if the agents never settle. Nothing else is then measured. */
  settling: Window | null;
  stable: StablePoint[];
  /** Models at which the refit leaps over the deployed model: they look stable to a bisection, and are not. */
  jumps: number[];
  /** With several platforms, the joint optimum. */
  optimal: Equilibrium | null;
  /** Why `optimal` is null. */
  reason?: string;
  /** Only with several platforms. */
  nash?: Equilibrium | null;
  nashReason?: string;
}

export interface Analysis extends Equilibria {
  /** The most that the distribution was seen to move, in Wasserstein distance, per unit that the model moved. */
  sensitivity: Estimate;
  curve: Curve | null;
  map: MapEntry[];
  moves: { firstRefit?: Move; stableToOptimal?: Move };
  /** In place of the search, for models that are not lists of numbers: how those on which runs end fare. */
  reached?: Stability;
}

/** The stable points and the optimum of a scenario's learning problem, found from its agents alone. */
export async function equilibria<P extends Params>(
  scenario: Scenario<P>,
  options: LabOptions<NoInfer<P>> = {},
): Promise<Equilibria> {
  checkStudy('equilibria', options, ['samples', 'wait']);
  return findEquilibria(await DistributionProbe.open(scenario, options));
}

/** The equilibria, and the landscape around them. */
export async function analyze<P extends Params>(
  scenario: Scenario<P>,
  options: LabOptions<NoInfer<P>> = {},
): Promise<Analysis> {
  checkStudy('analyze', options, ['samples', 'wait']);
  const probe = await DistributionProbe.open(scenario, options);
  const noLandscape = { sensitivity: estimate([Number.NaN]), curve: null, map: [], moves: {} };
  if (!probe.hasVectors) return { ...(await judgeFinalModels(probe)), ...noLandscape };
  const found = await findEquilibria(probe);
  if (!found.settling) return { ...found, ...noLandscape };

  const { stable, optimal, nash } = found;
  const reached = stable.find(({ attracting }) => attracting) ?? stable.at(0);
  const next = await refitAfter(probe, probe.start);
  const points = [reached, optimal, nash, ...stable].flatMap((point) => (point ? [point.model] : []));
  const readAt = probe.read.bind(probe);
  const [landscape, first, last] = await Promise.all([
    surveyLandscape(probe, [...points, probe.start, next]),
    moveOf(readAt, probe.start, next),
    reached && optimal ? moveOf(readAt, reached.model, optimal.model) : undefined,
  ]);
  return { ...found, ...landscape, moves: { firstRefit: first, ...(last && { stableToOptimal: last }) } };
}

/** A table may describe the very people of its own run, so each seed's model is measured under that seed. */
async function judgeFinalModels(probe: DistributionProbe): Promise<Equilibria & Pick<Analysis, 'reached'>> {
  const nothing = { platforms: probe.players.map(({ name }) => name), stable: [], jumps: [], optimal: null };
  const profiles = await Promise.all(probe.seeds.map((seed) => probe.finalProfile(seed)));
  try {
    await probe.settle(profiles.slice(0, 1));
  } catch (error) {
    if (!(error instanceof UnsettledError)) throw error;
    return { ...nothing, settling: null, reason: error.message };
  }
  const readings = await Promise.all(probe.seeds.map((seed, at) => probe.read(profiles[at], { gap: true }, [seed])));
  const reason = 'Stable and optimal models are searched for only among lists of numbers, and these models are not.';
  return { ...nothing, settling: probe.window, reason, reached: stabilityOf(readings.flat()) };
}

async function findEquilibria(probe: DistributionProbe): Promise<Equilibria> {
  probe.requireVectors('The search for stable and optimal models');
  if (probe.start.length > MOST_PARAMETERS) {
    throw new InputError(
      `An analysis searches at most ${MOST_PARAMETERS} parameters, and this learning problem has ${probe.start.length}. ` +
        'To study it, compare runs with `compare`, or measure single models with `risk` and `stability` in a program.',
    );
  }
  const platforms = probe.players.map(({ name }) => name);
  try {
    await probe.settle([probe.start]);
    for (;;) {
      const found = await search(probe);
      // Agents may be slower to settle at the points found than at the start.
      const models = [...found.stable, found.optimal, found.nash].flatMap((point) => (point ? [point.model] : []));
      if (!(await probe.settle(models))) return { platforms, settling: probe.window, ...found };
    }
  } catch (error) {
    if (!(error instanceof UnsettledError)) throw error;
    return { platforms, settling: null, stable: [], jumps: [], optimal: null, reason: error.message };
  }
}

async function search(probe: DistributionProbe): Promise<Omit<Equilibria, 'platforms' | 'settling'>> {
  const { start } = probe;
  const isGame = probe.players.length > 1;
  const next = await refitAfter(probe, probe.start);
  const grid = start.length === 1 ? gridOf(probe, 0, start, next) : undefined;
  const starts = [next, start, probe.allowed(scale(next, -1))];
  const { found, jumps } = await (grid ? stableOnLine(probe, grid) : stableFrom(probe, starts));
  const profiles = found.map(({ profile }) => profile);
  const [best, nash] = await Promise.all([
    findOptimum(probe, [...profiles, ...(grid?.map((value) => [value]) ?? starts)]),
    isGame ? findNash(probe, profiles[0] ?? next) : undefined,
  ]);

  const describe = async (located: Located): Promise<Equilibrium> => ({
    ...(await toPoint(probe, located)),
    ...(isGame && { deviations: await findDeviations(probe, located.profile) }),
  });
  const stable = await Promise.all(
    found.map(async (fixed) => {
      const { contraction } = fixed;
      // A factor of exactly 1 is a cycle, which rounding must not turn into convergence.
      return { ...(await describe(fixed)), contraction, attracting: contraction < 1 - 1e-6 };
    }),
  );
  return {
    stable,
    jumps,
    ...('reason' in best ? { optimal: null, reason: best.reason } : { optimal: await describe(best) }),
    ...(nash && ('reason' in nash ? { nash: null, nashReason: nash.reason } : { nash })),
  };
}
