// Descends into each valley on one seed, and into the lowest on all. A descent stops short of the floor, most of all at
// a cliff or a crease, so a valley is given up only if it is higher by more than that could explain.

import type { Model } from '../../../learning/model.ts';
import { byValue, type Draws, type Found } from '../../../math/search.ts';
import { estimate, standardError } from '../../../math/statistics.ts';
import { addScaled, distance, mean, norm } from '../../../math/vectors.ts';
import { AS_LEARNT, glanceAtRisks } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { risksOf } from '../../probe/measures.ts';
import { Descent } from '../descent.ts';
import type { Aim } from '../finite-differences.ts';
import type { Failure, Stationary } from '../newton.ts';
import { enclose } from '../sublevel.ts';
import type { Valleys } from './valleys.ts';

export const MOST_VALLEYS = 8;
/** Two descents have met if they end within this share of their first distance, and of the scale. */
const SAME_VALLEY = 0.02;
/** How far above a valley's floor a descent may stop, as shares of the risk or of the ridges around it. */
const [STALLED, APPROACHED, CREASED, FINISHED] = [0.5, 0.02, 1e-3, 1e-6];
/** A crease's walls are taken to climb the ridge within this share of the way to the next valley. */
const WALL = 0.25;

interface Attempt {
  head: Found;
  descent: Descent;
  end: Stationary | Failure;
  /** Where the valley's risk is read. */
  profile: Model;
  /** How far that risk may be above the floor. */
  shortfall: number;
}

const placeOf = (end: Stationary | Failure, start: Model) => ('profile' in end ? end.profile : (end.reached ?? start));

/** The best end, and then those that tie with it. `budget` is in glances, for each end at a cliff. */
export async function lowestEnds(
  probe: DistributionProbe,
  aims: readonly Aim[],
  valleys: Valleys,
  budget: number,
  random: Draws,
): Promise<Stationary[] | Failure> {
  const hopefuls = (await leaders(probe, await approachAll(probe, aims, valleys), true)).slice(0, MOST_VALLEYS);
  const finished = await Promise.all(
    hopefuls.map(({ descent, end }) => ('profile' in end ? descent.finish(end, hopefuls.length) : end)),
  );
  const finals: Attempt[] = [];
  // One at a time, since they share random draws.
  for (const [at, hopeful] of hopefuls.entries()) {
    const end = 'profile' in finished[at] ? await enclose(probe, aims, finished[at], budget, random) : finished[at];
    const share =
      'profile' in end && (end.isRough || end.unplaced)
        ? CREASED + norm(end.slack ?? []) / (WALL * valleys.roomAt(hopeful.head))
        : FINISHED;
    const shortfall = Math.min(share, STALLED) * valleys.highestRidge;
    finals.push({ ...hopeful, end, profile: placeOf(end, hopeful.profile), shortfall });
  }
  // In a corner, a descent can end higher than it began, and the valley is as low as either.
  const begun = finals.length > 1 ? finals.map(({ end }, at) => ({ ...hopefuls[at], end, shortfall: 0 })) : [];
  const [best, ...others] = new Set((await leaders(probe, [...finals, ...begun], false)).map(({ end }) => end));
  return 'reason' in best ? best : [best, ...others.flatMap((end) => ('profile' in end ? [end] : []))];
}

/** On one seed, leaving out the descents that meet an earlier one. */
async function approachAll(probe: DistributionProbe, aims: readonly Aim[], valleys: Valleys): Promise<Attempt[]> {
  const attempts = await Promise.all(
    valleys.heads.toSorted(byValue).map(async (head) => {
      // Longer steps would leap into the next valley.
      const scalesAt = (profile: Model) => probe.scaleAt(profile).map((size) => Math.min(size, valleys.roomAt(head)));
      const descent = new Descent(probe, aims, scalesAt);
      const end = await descent.approach(head.point);
      const shortfall = ('profile' in end && end.refused ? STALLED : APPROACHED) * valleys.highestRidge;
      const reached = placeOf(end, head.point);
      const isUphill = valleys.highestRidge > 0 && (await glanceAtRisks(probe)([reached]))[0] > head.value;
      return { head, descent, end, profile: isUphill ? head.point : reached, shortfall };
    }),
  );
  const hasMet = (one: Attempt, other: Attempt) =>
    distance(one.profile, other.profile) <=
    SAME_VALLEY * Math.min(norm(probe.scaleAt(one.profile)), distance(one.head.point, other.head.point));
  return attempts.filter((attempt, at) => !attempts.slice(0, at).some((other) => hasMet(attempt, other)));
}

/** The attempt of least risk, and those that are not clearly worse. Ends found on one seed get the benefit of the doubt. */
async function leaders(probe: DistributionProbe, attempts: readonly Attempt[], isRough: boolean): Promise<Attempt[]> {
  if (attempts.length === 1) return [...attempts];
  const risks = await Promise.all(
    attempts.map(async ({ profile }) => risksOf((await probe.tryReading(profile, AS_LEARNT)) ?? [])),
  );
  const [best, ...others] = attempts
    .map((attempt, at) => ({
      attempt,
      risks: risks[at],
      point: attempt.profile,
      // A wild risk far away may come out lowest by chance, so ends are ranked with their standard errors added.
      value: Number.isFinite(mean(risks[at])) ? mean(risks[at]) + 2 * standardError(risks[at]) : Infinity,
    }))
    .sort(byValue);
  const isClose = (other: typeof best) => {
    const allowance = Math.max((isRough ? APPROACHED : FINISHED) * Math.abs(best.value), other.attempt.shortfall);
    return (
      other.value < Infinity &&
      standardError(other.risks) <= 100 * standardError(best.risks) + allowance &&
      estimate(addScaled(other.risks, best.risks, -1), isRough ? 0.999 : 0.99).low <= allowance
    );
  };
  return [best, ...others.filter(isClose)].map(({ attempt }) => attempt);
}
