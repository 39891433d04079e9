// Finds the performatively stable points: the roots of the drift, refit(θ) − θ. A cheap search on one seed looks
// everywhere (`on-line.ts` for one parameter, `in-space.ts` for more), and `locate.ts` spends all seeds on what it finds.
// `stretch.ts` traces roots that are not isolated, and `level-risk.ts` finds stable models that a refit does not return.
// Read `drift.ts` next. `orbits/` follows retraining itself, and `any-model.ts` does so for models that are no vectors.

import type { Model } from '../../learning/model.ts';
import type { Draws } from '../../math/search.ts';
import { isSignificant, transpose } from '../../math/statistics.ts';
import { addScaled, inUnits, norm } from '../../math/vectors.ts';
import type { Asked, DistributionProbe } from '../probe/distribution-probe.ts';
import { DriftField } from './drift.ts';
import { distinct, isPartOf, type Roots } from './fixed-points.ts';
import { stableInSpace } from './in-space.ts';
import { withLevelStretches } from './level-risk.ts';
import { locate, STEP } from './locate.ts';
import { stableOnLine } from './on-line.ts';
import type { Orbits } from './orbits/cycles.ts';
import { followOrbits } from './orbits/cycles.ts';

/** What one global search may spend on glances, in simple reactions. */
const SEARCH_WORK = 1.2e6;
const MOST_GLANCES = 2000;

/** How many glances one global search may take. */
export const budgetOf = async (probe: DistributionProbe, asked: Asked = { refit: true }): Promise<number> =>
  Math.min(MOST_GLANCES, await probe.glancesWorth(SEARCH_WORK, asked));

export async function findStable(probe: DistributionProbe, random: Draws): Promise<Roots> {
  const budget = await budgetOf(probe);
  const isLine = probe.start.length === 1;
  const all = await (isLine ? stableOnLine(probe, budget) : stableInSpace(probe, budget, random));
  for (const { profile } of all.found) {
    const refit = await tinyRefitAt(probe, profile);
    if (refit && probe.learnScale([profile, refit], STEP)) return findStable(probe, random);
  }
  return withLevelStretches(probe, { ...all, found: distinct(probe, all.found) }, budget, random);
}

/** The refit at a root, if the root is near 0 because its units are small, and not by chance or rounding. */
async function tinyRefitAt(probe: DistributionProbe, profile: Model): Promise<Model | undefined> {
  if (norm(inUnits(profile, probe.scaleAt(profile))) >= STEP) return undefined;
  const { next, bySeed } = await new DriftField(probe).at(profile);
  const refits = bySeed.map((own) => addScaled(profile, own, 1));
  if (!transpose(refits).some((own) => isSignificant(own, 0.999))) return undefined;
  // In small units, a hundredth of the scale is a large move, which more than doubles the loss.
  const readings = await probe.glance(profile, { models: probe.scattered(profile, 2, STEP / 2) });
  return readings?.some(({ risk, risks }) => Math.max(...risks) - risk > Math.abs(risk)) ? next : undefined;
}

/** Adds what retraining does among the roots. It may come to rest at one that the search has missed. */
export async function withOrbits(probe: DistributionProbe, roots: Roots): Promise<Roots & Omit<Orbits, 'rests'>> {
  const field = new DriftField(probe);
  const { rests, ...orbits } = await followOrbits(field, roots.found, roots.seen, await budgetOf(probe));
  let { found, isPartial } = roots;
  for (const rest of rests) {
    const units = probe.scaleAt(rest);
    if (found.some((point) => isPartOf(probe, point, rest, (axis) => STEP * units[axis]))) continue;
    const point = await locate(field, rest, units);
    if (point) found = distinct(probe, [...found, point]);
    else isPartial = true;
  }
  return { ...roots, ...orbits, found, isPartial: isPartial || found.some((point) => point.isPartial) };
}
