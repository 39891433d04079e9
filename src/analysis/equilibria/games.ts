import type { Model } from '../../learning/model.ts';
import { type Estimate, estimate, indexOfLargest } from '../../math/statistics.ts';
import { scale } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, glanceAtRisks } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { partOf } from '../probe/joint-models.ts';
import { gridOf } from '../stable/on-line.ts';
import { Descent } from './descent.ts';
import type { Failure } from './newton.ts';
import { aimsOf } from './optimum.ts';
import { type Point, toPoint } from './points.ts';

/** What one platform could gain by changing its own model, while the others keep theirs. */
export interface Deviation {
  platform: string;
  to: Model;
  /** Measured on seeds that the search has not seen. */
  gain: Estimate;
}

/** A smaller share of a platform's risk may be the search's own error. */
const NEGLIGIBLE_GAIN = 1e-3;

export function findDeviations(probe: DistributionProbe, profile: Model): Promise<Deviation[]> {
  return Promise.all(
    probe.players.map(async (player, position) => {
      const aims = aimsOf(probe, position);
      const { offset, name: platform } = player;
      const candidates =
        aims.length > 1 ? [profile] : gridOf(probe, offset, profile).map((to) => profile.with(offset, to));
      const gains = scale(await glanceAtRisks(probe, aims[0].risk)(candidates), -1);
      // A best reply gets no interval, so it takes the fewest seeds.
      const best = await new Descent(probe, aims).from(candidates[indexOfLargest(gains)], Infinity);
      if ('reason' in best)
        return { platform, to: partOf(profile, player).fill(Number.NaN), gain: estimate([Number.NaN]) };
      const { rises } = await compareRisks(probe, best.profile, profile, probe.freshSeeds, aims[0]);
      const [readings] = await probe.read(best.profile, AS_LEARNT, probe.freshSeeds);
      return { platform, to: readings[position].deployed, gain: estimate(rises) };
    }),
  );
}

/** A profile from which no platform gains by deviating, searched from `start`. */
export async function findNash(
  probe: DistributionProbe,
  start: Model,
): Promise<(Point & { deviations: Deviation[] }) | Failure> {
  const found = await new Descent(
    probe,
    probe.players.flatMap((_, player) => aimsOf(probe, player)),
  ).from(start);
  if ('reason' in found) return found;
  const [point, deviations] = await Promise.all([toPoint(probe, found), findDeviations(probe, found.profile)]);
  const tempted = deviations.find(
    ({ gain }, player) => !(gain.low <= NEGLIGIBLE_GAIN * Math.abs(point.risks?.[player].value ?? 0)),
  );
  return tempted
    ? { reason: `The search ended at [${point.model}], where ${tempted.platform} still gains by deviating.` }
    : { ...point, deviations };
}
