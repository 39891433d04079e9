import type { Model } from '../../learning/model.ts';
import { byValue, type Draws, type Found, runSearch } from '../../math/search.ts';
import { searchAround } from '../../math/search-around.ts';
import { mean } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { totals } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';
import { refitAfter } from '../stable/drift.ts';
import { findStable } from '../stable/stable.ts';

const GAP = { gap: true, release: true };

const gapOf = (replicates: readonly Reading[][]) => mean(totals(replicates, ({ gap }) => gap));

/**
 * The allowed profiles, as learnt, that come closest to being stable, best first. A search of the stability gap finds
 * stretches of stable models, and root finding the narrow dips around points that repel. The latter is dear, and is
 * left out if the search has found a gap below `enough`.
 */
export async function findLeastGaps(probe: DistributionProbe, random: Draws, enough: number): Promise<Found[]> {
  const { start, bounds } = probe;
  const next = await refitAfter(probe, start);
  const glance = async (point: Model) => {
    const readings = await probe.glance(probe.allowed(point), GAP);
    return readings ? gapOf([readings]) : Infinity;
  };
  const search = searchAround({ centre: start, bounds, random, hints: [next] });
  const lowest = (await runSearch(search, (points) => Promise.all(points.map(glance))))
    .slice(0, 2)
    .map(({ point }) => probe.allowed(point));

  const ranked = async (points: readonly Model[]) => {
    const gaps = points.map(async (point) => ({ point, value: gapOf(await probe.read(point, GAP)) }));
    return (await Promise.all(gaps)).filter(({ value }) => value < Infinity).sort(byValue);
  };
  const searched = await ranked(lowest);
  if (searched.some(({ value }) => value < enough)) return searched;

  const { found, jumps } = await findStable(probe, random);
  const candidates = [...lowest, ...found.map(({ profile }) => profile), ...jumps.map((jump) => [jump])];
  return ranked(candidates.map((point) => probe.allowed(point)));
}
