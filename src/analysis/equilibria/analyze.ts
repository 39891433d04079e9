// Finds the equilibria of a learning problem from simulated samples alone: the stable points (`../stable/`), the
// optimum (`optimum.ts`) and, among several platforms, a Nash equilibrium (`games/`). The last two rest on Newton's
// method (`descent.ts`, `newton.ts`). Read `findings.ts` next, for what is reported.
// `points.ts` gives each point its confidence interval, `learner-end.ts` says where ordinary runs end, and
// `landscape.ts` measures the risk curve and the sensitivity.

import { namedRandom } from '../../kernel/random/keys.ts';
import type { Model } from '../../learning/model.ts';
import { estimate } from '../../math/statistics.ts';
import { distance, norm } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { DistributionProbe, type LabOptions, UnsettledError } from '../probe/distribution-probe.ts';
import type { Profile } from '../probe/joint-models.ts';
import { moveOf } from '../probe/measures.ts';
import { retrainFrom } from '../stable/any-model.ts';
import { refitAfter } from '../stable/drift.ts';
import { hasLength } from '../stable/fixed-points.ts';
import { findStable, withOrbits } from '../stable/stable.ts';
import { checkStudy } from '../study.ts';
import { inOwnUnits } from '../units/own-units.ts';
import { standardized } from '../units/standardized.ts';
import type { Analysis, Equilibria, Equilibrium } from './findings.ts';
import { findDeviations } from './games/best-reply.ts';
import { findNash } from './games/nash.ts';
import { surveyLandscape } from './landscape.ts';
import { findLearnerEnd } from './learner-end.ts';
import { findOptima, MOST_PARAMETERS } from './optimum.ts';
import { type Located, toPoint } from './points.ts';

export interface AnalysisOptions<P extends Params = Params> extends LabOptions<P> {
  /** Called as the points are found. If the agents then prove slower to settle, they are found and given again. */
  onFinding?(found: Pick<Equilibria, 'names' | 'platforms'> & Partial<Pick<Equilibria, 'stable' | 'optimal'>>): void;
}

type Found = Omit<Equilibria, 'platforms' | 'names' | 'settling' | 'horizon' | 'failure'>;

const OPTIONS = ['samples', 'wait', 'onFinding'];
const NOTHING: Found = {
  region: [],
  isPartial: false,
  stable: [],
  jumps: [],
  cycles: [],
  course: 'wanders',
  optimal: null,
  ties: [],
};
/** The burn-in is checked at so many of the stable points, and at the optimum. */
const MOST_CHECKED = 2;

/** The stable points and the optimum of a scenario's learning problem, found from its agents alone. */
export async function equilibria<P extends Params>(
  scenario: Scenario<P>,
  options: AnalysisOptions<NoInfer<P>> = {},
): Promise<Equilibria> {
  checkStudy('equilibria', options, OPTIONS);
  const { probe, found } = await findEquilibria(scenario, options);
  return inOwnUnits(probe, found);
}

/** The equilibria, and the landscape around them. */
export async function analyze<P extends Params>(
  scenario: Scenario<P>,
  options: AnalysisOptions<NoInfer<P>> = {},
): Promise<Analysis> {
  checkStudy('analyze', options, OPTIONS);
  const { probe, found } = await findEquilibria(scenario, options);
  if (found.region.length === 0)
    return { ...found, sensitivity: estimate([Number.NaN]), curve: null, map: [], moves: {} };

  const { stable, optimal, ties, nash } = found;
  const reached = stable.find(({ attracting }) => attracting) ?? stable.at(0);
  const next = await refitAfter(probe, probe.start);
  const points = [reached, optimal, nash, ...stable].flatMap((point) => (point ? [point.model] : []));
  const seeds = await probe.fewSeeds();
  const readAt: Parameters<typeof moveOf>[0] = (deployed, questions) => probe.read(deployed, questions, seeds);
  const [learner, landscape, first, last] = await Promise.all([
    findLearnerEnd(probe, { stable, optimal: optimal ? [optimal, ...ties] : [], nash: nash ? [nash] : [] }),
    surveyLandscape(probe, [...points, probe.start, next]),
    moveOf(readAt, probe.start, next),
    reached && optimal ? moveOf(readAt, reached.model, optimal.model) : undefined,
  ]);
  const moves = { firstRefit: first, ...(last && { stableToOptimal: last }) };
  return inOwnUnits(probe, { ...found, learner, ...landscape, moves });
}

/** What is found is in the units of the probe that comes with it. */
async function findEquilibria(scenario: Scenario, options: AnalysisOptions) {
  let probe = await DistributionProbe.open(scenario, options);
  const platforms = probe.players.map(({ name }) => name);
  const names = probe.hasVectors ? probe.players.flatMap((player) => player.names) : [];
  let horizon: Equilibria['horizon'];
  /** True if earlier readings must be retaken. */
  const settle = async (profiles: readonly Profile[], isBrief = false) => {
    try {
      return await probe.settle(profiles, isBrief);
    } catch (error) {
      if (!(error instanceof UnsettledError)) throw error;
      horizon = { rounds: Math.max(1, probe.usualRounds), reason: error.reason };
      await probe.waitFor(horizon.rounds - 1, profiles[0]);
      return true;
    }
  };

  let found: Found | undefined;
  if (probe.hasVectors) {
    await settle([probe.start], true);
    probe = await standardized(probe);
    // Agents may be slower to settle at the points found than at the start.
    const checked: Model[] = [];
    const isTooSoon = async (models: readonly Model[]) => {
      const isApart = (model: Model) =>
        checked.every((other) => distance(model, other) > norm(probe.scaleAt(model)) / 4);
      const count = checked.length;
      for (const model of models) if (checked.length < count + MOST_CHECKED && isApart(model)) checked.push(model);
      return checked.length > count && settle(checked.slice(count));
    };
    const tell = (part: Partial<Found>) => options.onFinding?.({ platforms, names, ...inOwnUnits(probe, part) });
    while (!found) found = await search(probe, isTooSoon, tell);
  } else {
    const seeds = probe.seeds.slice(0, 4);
    const ends = await Promise.all(seeds.map((seed) => probe.finalProfile(seed)));
    await settle(ends.slice(0, 1));
    found = await retrainAnyModel(probe, ends);
  }
  const [failure] = [...probe.failures].sort();
  const all: Equilibria = {
    platforms,
    names,
    settling: horizon ? null : probe.window,
    ...(horizon && { horizon }),
    ...(failure && { failure }),
    ...found,
  };
  return { probe, found: all };
}

async function retrainAnyModel(probe: DistributionProbe, ends: readonly Profile[]): Promise<Found> {
  const { first, last, course } = await retrainFrom(probe, ends);
  const place = { model: [], low: [], high: [], isStretch: false, onBounds: [] };
  return {
    ...NOTHING,
    stable:
      course === 'settles'
        ? [
            {
              ...place,
              ...last,
              contraction: Number.NaN,
              contractionMargin: Number.NaN,
              isBorderline: false,
              attracting: true,
            },
          ]
        : [],
    course,
    reason: 'The optimum is searched for only among lists of numbers, and these models are not.',
    reached: first,
  };
}

/** Nothing, if the burn-in has proved too short at one of the points, and has been lengthened. */
async function search(
  probe: DistributionProbe,
  isTooSoon: (models: readonly Model[]) => Promise<boolean>,
  tell: (part: Partial<Found>) => void,
): Promise<Found | undefined> {
  const [first] = await probe.read(probe.start, {}, probe.seeds.slice(0, 1));
  if (first.every(({ count }) => count === 0))
    return { ...NOTHING, reason: 'No samples come back under the first model.' };
  const isGame = probe.players.length > 1 && probe.start.length <= MOST_PARAMETERS;
  const describe = async (located: Located): Promise<Equilibrium> => ({
    ...(await toPoint(probe, located)),
    ...(isGame && { deviations: await findDeviations(probe, located.profile) }),
  });

  const roots = await findStable(probe, namedRandom(probe.seeds[0], 'stable points'));
  const attractingFirst = roots.found.toSorted((a, b) => a.contraction - b.contraction).map(({ profile }) => profile);
  if (await isTooSoon(attractingFirst.length > 0 ? attractingFirst : [probe.start])) return undefined;
  const { found, seen, ...rest } = await withOrbits(probe, roots);
  const stable = await Promise.all(
    // A factor of exactly 1 is a cycle, which rounding must not turn into convergence.
    found.map(async (fixed) => ({
      ...(await describe(fixed)),
      contraction: fixed.contraction,
      contractionMargin: fixed.contractionMargin,
      isBorderline: fixed.isBorderline,
      attracting: fixed.contraction < 1 - 1e-6,
      ...(fixed.leaving !== undefined && { leaving: fixed.leaving }),
      ...(fixed.ends && (fixed.ends.some(hasLength) ? { ends: fixed.ends } : { isStretch: false })),
    })),
  );
  tell({ stable });

  const [optima, nash] = await Promise.all([
    findOptima(
      probe,
      found,
      seen.map(({ profile }) => profile),
      namedRandom(probe.seeds[0], 'optimum'),
    ),
    isGame ? findNash(probe, found.at(0)?.profile ?? (await refitAfter(probe, probe.start))) : undefined,
  ]);
  const [optimal = null, ...ties] = 'reason' in optima ? [] : await Promise.all(optima.lowest.map(describe));
  if (await isTooSoon([optimal, nash].flatMap((point) => (point && 'model' in point ? [point.model] : []))))
    return undefined;
  if (optimal) tell({ optimal });
  return {
    stable,
    ...rest,
    optimal,
    ties,
    ...('reason' in optima ? { reason: optima.reason } : optima.hasManyValleys && { hasManyValleys: true }),
    ...(nash && ('reason' in nash ? { nash: null, nashReason: nash.reason } : { nash })),
  };
}
