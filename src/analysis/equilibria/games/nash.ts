// Nash equilibria. Newton's method on the platforms' own slopes finds most. At a cliff or in a crease slopes say
// nothing, so it is applied to the best replies instead, which `../sublevel.ts` can place there.

import type { Model } from '../../../learning/model.ts';
import { estimate } from '../../../math/statistics.ts';
import { addScaled, distance, inUnits, norm, scale, type Vector } from '../../../math/vectors.ts';
import { compareRisks } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { isUsable } from '../../stable/drift.ts';
import { Descent } from '../descent.ts';
import type { Aim } from '../finite-differences.ts';
import { type Failure, placeOf, type Stationary } from '../newton.ts';
import { aimsOf } from '../optimum.ts';
import { type Point, toPoint } from '../points.ts';
import { MOST_ENCLOSED } from '../sublevel.ts';
import { type Deviation, findDeviations } from './best-reply.ts';
import { afterReplies, mutualReplies } from './mutual-replies.ts';
import { withConfirmedEnds } from './nash-interval.ts';

type Nash = Point & { deviations: Deviation[] };

/** A smaller share of a platform's risk may be the search's own error. */
const NEGLIGIBLE_GAIN = 1e-3;
/** In slacks: a misstep that costs more than the search's error can, even on the gentle side of a lopsided crease. */
const MISSTEP = 4;
/** In scales. */
const [LONGEST_MISSTEP, LONGEST_MISS] = [0.05, 0.2];

/** A profile from which no platform gains by deviating, searched from `start`. */
export async function findNash(probe: DistributionProbe, start: Model): Promise<Nash | Failure> {
  const aims = probe.players.flatMap((_, player) => aimsOf(probe, player));
  const judged = async (end: Stationary | Failure) => {
    const found = 'reason' in end ? end : await verified(probe, aims, end);
    return { bySlopes: found, isPlaced: !('reason' in found || ('unplaced' in end && end.unplaced)) };
  };
  let { bySlopes, isPlaced } = await judged(await new Descent(probe, aims).from(start));
  if ('reason' in bySlopes) {
    // A game has no one risk to keep Newton's steps downhill, so on one seed's noise they can stray. Replies lead nearer.
    const profile = await afterReplies(probe, start);
    ({ bySlopes, isPlaced } = await judged(await new Descent(probe, aims).finish({ profile, deviations: [] })));
  }
  if (isPlaced || start.length > MOST_ENCLOSED) return bySlopes;
  const mutual = await mutualReplies(probe, 'model' in bySlopes ? bySlopes.model : start);
  const byReplies = mutual && (await verified(probe, aims, mutual, mutual.slack));
  return byReplies && 'model' in byReplies ? byReplies : bySlopes;
}

/** The point, unless a platform gains more by deviating than the search's own error explains. */
async function verified(
  probe: DistributionProbe,
  aims: readonly Aim[],
  found: Stationary,
  slack?: Vector,
): Promise<Nash | Failure> {
  // A point passes by showing no gain, so it gets as many seeds as can be spared.
  const seeds = await probe.checkingSeedsFor(probe.seeds);
  const [point, deviations] = await Promise.all([toPoint(probe, found), findDeviations(probe, found.profile, seeds)]);
  const ended = `The search ended at ${placeOf(probe, point.model)}`;
  for (const [player, { platform, to, gain }] of deviations.entries()) {
    if (gain.low <= 0) continue;
    const { offset } = probe.players[player];
    const reply = point.model.toSpliced(offset, to.length, ...to);
    const move = addScaled(point.model, reply, -1);
    const isSlight = gain.low <= NEGLIGIBLE_GAIN * Math.abs(point.risks?.[player].value ?? 0);
    const isNear = slack && move.every((part, axis) => Math.abs(part) <= 2 * slack[axis]);
    // The point is itself an estimate, so a nearby reply within its interval may gain what any such miss would cost.
    const isInside = reply.every((value, axis) => point.low[axis] <= value && value <= point.high[axis]);
    const isShort = norm(inUnits(move, probe.scaleAt(reply))) <= LONGEST_MISS;
    if (isInside && isShort && gain.low <= (await costOfMisstep(probe, player, reply, move))) continue;
    // Neither is enough: a fixed cost makes any gain look slight, and undercutting a rival gains much by a short move.
    if (isSlight || isNear) {
      const scales = probe.scaleAt(reply);
      const length = Math.min(LONGEST_MISSTEP, slack && !isSlight ? MISSTEP * norm(inUnits(slack, scales)) : Infinity);
      const misstep = scale(move, length / (norm(inUnits(move, scales)) || 1));
      if (gain.low <= (await costOfMisstep(probe, player, reply, misstep))) continue;
    }
    return { reason: `${ended}, where ${platform} still gains by deviating.` };
  }
  if (!found.isRough && aims.length > MOST_ENCLOSED) return { ...point, deviations };
  const confirmed = await withConfirmedEnds(probe, aims, found);
  if (!confirmed)
    return { reason: `${ended}, but the noise is too great to place one. More samples or agents lower it.` };
  return { ...(await toPoint(probe, confirmed)), deviations };
}

/** The most that a platform may lose by missing its best reply by `misstep`, on the gentler side, where no cliff is. */
async function costOfMisstep(probe: DistributionProbe, player: number, reply: Model, misstep: Vector): Promise<number> {
  const costs = [1, -1].map(async (sign) => {
    const missed = probe.allowed(addScaled(reply, misstep, sign));
    if (!(distance(missed, reply) > norm(misstep) / 2)) return Infinity;
    const { rises, rounding } = await compareRisks(probe, reply, missed, probe.freshSeeds, aimsOf(probe, player)[0]);
    return isUsable(rises) ? Math.max(0, estimate(rises).high) + rounding : Infinity;
  });
  return Math.min(...(await Promise.all(costs)));
}
