// Draws settings from all along a ridge. A surface holds only near its runs, so its own draws stop where a curved ridge
// leaves them. Here each draw has a seed of its own, and descends from a random place until its run has the statistics
// of the data (the reverse sampler of Forneron and Ng 2016). Runs need not be smooth in the parameters for that.

import { namedRandom } from '../../../kernel/random/keys.ts';
import { spaceFilling } from '../../../math/search.ts';
import { LEAST_TO_PREDICT, standardDeviation, transpose } from '../../../math/statistics.ts';
import type { Vector } from '../../../math/vectors.ts';
import type { Profile } from './intervals.ts';
import { descend } from './search/descent.ts';
import type { Summary } from './summaries.ts';
import type { Context, Region } from './waves.ts';

/** The mean squared gap, in standard errors, at which a run matches the data. */
const MATCH = 0.5;
/** A finite difference spans so many standard deviations of a region, to stand out from jumps between runs. */
const [PROBE, MOST_PROBE] = [3, 0.1];
/** Statistics learnt in a region can match by accident far from it, so the misfit must be within this factor of its own. */
const STRAY = 10;
const [BATCH, MOST_BATCHES] = [20, 20];

/** `near` are the draws that the regions give in turn. Empty if too few descents end on the ridge. */
export async function alongRidges(
  context: Context,
  regions: readonly Region[],
  profiles: readonly Profile[],
  near: readonly Vector[],
): Promise<readonly Vector[]> {
  const areFree = profiles.map(({ isOnRidge }) => isOnRidge || regions.some(({ isPartial }) => isPartial));
  if (!areFree.includes(true)) return near;
  const { random } = context;
  const found: Vector[] = [];
  for (let batch = 0; batch < MOST_BATCHES && found.length < near.length; batch++) {
    const descents = spaceFilling(BATCH, profiles.length, random).map((place, step) => {
      const at = (batch * BATCH + step) % near.length;
      const origin = near[at].map((share, axis) => (areFree[axis] ? place[axis] : share));
      return matchFrom(context, regions[at % regions.length], origin, random.index(2 ** 32));
    });
    found.push(...(await Promise.all(descents)).filter((point) => point !== undefined));
    if (found.length === 0) break;
  }
  return found.length < LEAST_TO_PREDICT ? [] : found.slice(0, near.length);
}

async function matchFrom({ simulate, search, grains }: Context, region: Region, origin: Vector, seed: number) {
  const { likelihood, cloud } = region;
  const summaries = new Map<Vector, Summary>();
  const gapsAt = async (points: readonly Vector[]) =>
    (await simulate(points, seed)).map((history, at) => {
      if (!history) return undefined;
      const summary = region.summarize(history, namedRandom(seed, 'measurement'));
      if (search.misfit(history) <= STRAY * region.misfits.typical) summaries.set(points[at], summary);
      return likelihood.gapOf(summary);
    });
  const leastProbes = transpose(cloud).map((shares, axis) =>
    Math.max(grains[axis], Math.min(PROBE * standardDeviation(shares), MOST_PROBE)),
  );
  const enough = MATCH * likelihood.rank;
  const end = await descend(gapsAt, origin, { leastProbes, enough });
  const summary = end && end.value <= enough && summaries.get(end.point);
  return summary && !likelihood.isUnlike(summary) ? end.point : undefined;
}
