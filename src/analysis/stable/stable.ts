// Finds the performatively stable points: the roots of the drift, refit(θ) − θ. A cheap search on one seed looks
// everywhere (`on-line.ts` for one parameter, `in-space.ts` for more), and `locate.ts` spends all seeds on what it finds.
// `stretch.ts` traces roots that are not isolated, and `level-risk.ts` finds stable models that a refit does not return.
// Read `drift.ts` next. `cycles.ts` follows retraining itself, and `any-model.ts` does so for models that are no vectors.

import type { Draws } from '../../math/search.ts';
import type { Asked, DistributionProbe } from '../probe/distribution-probe.ts';
import type { Orbits } from './cycles.ts';
import { followOrbits } from './cycles.ts';
import { DriftField } from './drift.ts';
import { distinct, isPartOf, type Roots } from './fixed-points.ts';
import { stableInSpace } from './in-space.ts';
import { withLevelStretches } from './level-risk.ts';
import { locate, STEP } from './locate.ts';
import { stableOnLine } from './on-line.ts';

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
  return withLevelStretches(probe, { ...all, found: distinct(probe, all.found) }, budget, random);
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
