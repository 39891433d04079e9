// What one platform does best to deploy, while the others keep their models.

import { namedRandom } from '../../../kernel/random/keys.ts';
import type { Model } from '../../../learning/model.ts';
import { type Bounds, clamp } from '../../../math/bounds.ts';
import { byValue, type Found, measureAll, runSearch } from '../../../math/search.ts';
import { searchAround } from '../../../math/search-around.ts';
import { type Estimate, estimate, indexOfLargest, meanEach } from '../../../math/statistics.ts';
import { addScaled, scale, zeros } from '../../../math/vectors.ts';
import { AS_LEARNT, compareRisks, glanceAtRisks, isRise } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { gridOf } from '../../stable/on-line.ts';
import { budgetOf } from '../../stable/stable.ts';
import { Descent } from '../descent.ts';
import type { Aim } from '../finite-differences.ts';
import type { Failure } from '../newton.ts';
import { aimsOf } from '../optimum.ts';
import type { Located } from '../points.ts';
import { enclose } from '../sublevel.ts';

/** What one platform could gain by changing its own model, while the others keep theirs. */
export interface Deviation {
  platform: string;
  to: Model;
  /** Measured on seeds that the search has not seen. */
  gain: Estimate;
}

const MOST_VALLEYS = 4;
const [FEWEST_GLANCES, MOST_GLANCES] = [24, 100];

/** The valleys that one seed shows among all of a platform's models, best first. */
async function valleysOf(probe: DistributionProbe, profile: Model, aims: readonly Aim[]): Promise<Found[]> {
  const [{ index, risk }] = aims;
  const glance = glanceAtRisks(probe, risk);
  if (aims.length === 1) {
    const line = await runSearch(
      measureAll(gridOf(probe, index, profile).map((to) => profile.with(index, to))),
      glance,
    );
    return line.filter(({ value }, at) => !(line[at - 1]?.value < value || line[at + 1]?.value < value)).sort(byValue);
  }
  const bounds: Bounds = profile.map((value, axis) =>
    aims.some((aim) => aim.index === axis) ? probe.bounds[axis] : [value, value],
  );
  const budget = clamp(await budgetOf(probe, {}), FEWEST_GLANCES, MOST_GLANCES);
  const random = namedRandom(probe.seeds[0], 'valleys');
  return runSearch(searchAround({ centre: profile, bounds, random, budget }), glance);
}

/** On the mean of several seeds, since one may favour the wrong valley. The first of equals wins. */
async function safest(probe: DistributionProbe, candidates: readonly Model[], { risk }: Aim): Promise<Model> {
  if (candidates.length === 1) return candidates[0];
  const risks = await Promise.all(probe.seeds.map((seed) => glanceAtRisks(probe, risk, seed)(candidates)));
  return candidates[indexOfLargest(scale(meanEach(risks), -1))];
}

/** The profile in which one platform has changed to its best reply. It takes the fewest seeds. */
export async function bestReply(probe: DistributionProbe, profile: Model, player: number): Promise<Located | Failure> {
  const aims = aimsOf(probe, player);
  const heads = (await valleysOf(probe, profile, aims)).slice(0, MOST_VALLEYS).map(({ point }) => probe.allowed(point));
  const start = await safest(probe, heads.length > 0 ? heads : [profile], aims[0]);
  const end = await new Descent(probe, aims).from(start, Infinity);
  if ('reason' in end) return end;
  const placed = await enclose(probe, aims, end, await budgetOf(probe, {}), namedRandom(probe.seeds[0], 'best reply'));
  // Slopes can lead over a cliff, as onto a rival's place.
  const hasFallen = isRise(
    await compareRisks(probe, start, placed.profile, probe.firstSeeds(placed.deviations.length), aims[0]),
  );
  if (!hasFallen) return placed;
  const way = addScaled(placed.profile, start, -1).map(Math.abs);
  return { ...placed, profile: start, slack: addScaled(way, placed.slack ?? zeros(way.length), 1) };
}

export function findDeviations(
  probe: DistributionProbe,
  profile: Model,
  seeds = probe.freshSeeds,
): Promise<Deviation[]> {
  return Promise.all(
    probe.players.map(async ({ name: platform, start }, player) => {
      const best = await bestReply(probe, profile, player);
      if ('reason' in best) return { platform, to: start.map(() => Number.NaN), gain: estimate([Number.NaN]) };
      const { rises } = await compareRisks(probe, best.profile, profile, seeds, aimsOf(probe, player)[0]);
      const [readings] = await probe.read(best.profile, AS_LEARNT, seeds);
      return { platform, to: readings[player].deployed, gain: estimate(rises) };
    }),
  );
}
