import type { Model } from '../../learning/model.ts';
import { byValue, type Draws, type Found } from '../../math/search.ts';
import { mean } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { gapsOf } from '../probe/measures.ts';
import { refitAfter } from '../stable/drift.ts';
import { GAP, searchGaps } from '../stable/level-risk.ts';
import { findStable } from '../stable/stable.ts';
import { standardized } from '../units/standardized.ts';
import type { Searched } from './rivals.ts';

/**
 * The allowed profiles, as learnt, that come closest to being stable, best first. A search of the stability gap finds
 * stretches of stable models, and root finding the narrow dips around points that repel. The latter is dear, and is
 * left out if the search has found a gap below `enough`.
 */
export async function findLeastGaps(probe: DistributionProbe, random: Draws, enough: number): Promise<Searched> {
  const standard = await standardized(probe);
  const visited: Model[] = [];
  const hints = [await refitAfter(standard, standard.start)];
  const lowest = await searchGaps(standard, random, { hints, onVisit: (point) => visited.push(standard.toOwn(point)) });
  const found = await withRoots(standard, lowest.slice(0, 2), random, enough);
  return { found: found.map(({ point, value }) => ({ point: standard.toOwn(point), value })), visited };
}

async function withRoots(probe: DistributionProbe, lowest: Model[], random: Draws, enough: number): Promise<Found[]> {
  const ranked = async (points: readonly Model[]) => {
    const gaps = points.map(async (point) => ({ point, value: mean(gapsOf(await probe.read(point, GAP))) }));
    return (await Promise.all(gaps)).filter(({ value }) => value < Infinity).sort(byValue);
  };
  const searched = await ranked(lowest);
  if (searched.some(({ value }) => value < enough)) return searched;

  const { found, jumps } = await findStable(probe, random);
  const candidates = [...lowest, ...found.map(({ profile }) => profile), ...jumps.map((jump) => [jump])];
  return ranked(candidates.map((point) => probe.allowed(point)));
}
