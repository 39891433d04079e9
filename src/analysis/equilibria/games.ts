// Best replies and Nash equilibria. Newton's method on the platforms' own slopes finds most equilibria. At a cliff or in
// a crease slopes say nothing, so it is applied to the best replies instead, which `sublevel.ts` can place there.

import { namedRandom } from '../../kernel/random/keys.ts';
import type { Model } from '../../learning/model.ts';
import { multiply, pseudoInverse } from '../../math/matrices.ts';
import { spaceFilling } from '../../math/search.ts';
import { type Estimate, estimate, indexOfLargest, transpose } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, glanceAtRisks, totalRisk } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { partOf } from '../probe/joint-models.ts';
import { isUsable } from '../stable/drift.ts';
import { gridOf } from '../stable/on-line.ts';
import { budgetOf } from '../stable/stable.ts';
import { Descent } from './descent.ts';
import { type Failure, noiseOf } from './newton.ts';
import { aimsOf } from './optimum.ts';
import { type Located, type Point, toPoint } from './points.ts';
import { enclose, MOST_ENCLOSED } from './sublevel.ts';

/** What one platform could gain by changing its own model, while the others keep theirs. */
export interface Deviation {
  platform: string;
  to: Model;
  /** Measured on seeds that the search has not seen. */
  gain: Estimate;
}

type Nash = Point & { deviations: Deviation[] };

/** A smaller share of a platform's risk may be the search's own error. */
const NEGLIGIBLE_GAIN = 1e-3;
/** In slacks: a misstep that costs more than the search's error can, even on the gentle side of a lopsided crease. */
const MISSTEP = 4;
const MOST_STEPS = 6;
/** As shares of the scale: the step of the best replies' differences, and the least error of a best reply. */
const [WIDTH, PRECISION] = [0.05, 1e-4];

const leastRisky = async (probe: DistributionProbe, candidates: readonly Model[], risk = totalRisk) =>
  candidates[indexOfLargest(scale(await glanceAtRisks(probe, risk)(candidates), -1))];

/** The profile in which one platform has changed to its best reply. It takes the fewest seeds. */
async function bestReply(probe: DistributionProbe, profile: Model, player: number): Promise<Located | Failure> {
  const aims = aimsOf(probe, player);
  const [{ index, risk }] = aims;
  const candidates = aims.length > 1 ? [profile] : gridOf(probe, index, profile).map((to) => profile.with(index, to));
  const end = await new Descent(probe, aims).from(await leastRisky(probe, candidates, risk), Infinity);
  if ('reason' in end) return end;
  return enclose(probe, aims, end, await budgetOf(probe, {}), namedRandom(probe.seeds[0], 'best reply'));
}

export function findDeviations(probe: DistributionProbe, profile: Model): Promise<Deviation[]> {
  return Promise.all(
    probe.players.map(async ({ name: platform, start }, player) => {
      const best = await bestReply(probe, profile, player);
      if ('reason' in best) return { platform, to: start.map(() => Number.NaN), gain: estimate([Number.NaN]) };
      const { rises } = await compareRisks(probe, best.profile, profile, probe.freshSeeds, aimsOf(probe, player)[0]);
      const [readings] = await probe.read(best.profile, AS_LEARNT, probe.freshSeeds);
      return { platform, to: readings[player].deployed, gain: estimate(rises) };
    }),
  );
}

/** A profile from which no platform gains by deviating, searched from `start`. */
export async function findNash(probe: DistributionProbe, start: Model): Promise<Nash | Failure> {
  const aims = probe.players.flatMap((_, player) => aimsOf(probe, player));
  const end = await new Descent(probe, aims).from(start);
  const bySlopes = 'reason' in end ? end : await verified(probe, end);
  const isPlaced = !('reason' in bySlopes || ('unplaced' in end && end.unplaced));
  if (isPlaced || start.length > MOST_ENCLOSED) return bySlopes;
  const mutual = await mutualReplies(probe, 'model' in bySlopes ? bySlopes.model : start);
  const byReplies = mutual && (await verified(probe, mutual, mutual.slack));
  return byReplies && 'model' in byReplies ? byReplies : bySlopes;
}

/** The point, unless a platform gains more by deviating than the search's own error explains. */
async function verified(probe: DistributionProbe, found: Located, slack?: Vector): Promise<Nash | Failure> {
  const [point, deviations] = await Promise.all([toPoint(probe, found), findDeviations(probe, found.profile)]);
  for (const [player, { platform, to, gain }] of deviations.entries()) {
    if (gain.low <= 0) continue;
    const { offset } = probe.players[player];
    const reply = point.model.toSpliced(offset, to.length, ...to);
    const move = addScaled(point.model, reply, -1);
    const isSlight = gain.low <= NEGLIGIBLE_GAIN * Math.abs(point.risks?.[player].value ?? 0);
    const isNear = slack && move.every((part, axis) => Math.abs(part) <= 2 * slack[axis]);
    // Neither is enough: a fixed cost makes any gain look slight, and undercutting a rival gains much by a short move.
    if (isSlight || isNear) {
      const scales = probe.scaleAt(reply);
      const length = Math.min(WIDTH, slack && !isSlight ? MISSTEP * norm(inUnits(slack, scales)) : Infinity);
      const misstep = scale(move, length / (norm(inUnits(move, scales)) || 1));
      if (gain.low <= (await costOfMisstep(probe, player, reply, misstep))) continue;
    }
    const place = point.model.map((value) => Number(value.toPrecision(4))).join(', ');
    return { reason: `The search ended at [${place}], where ${platform} still gains by deviating.` };
  }
  return { ...point, deviations };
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

/** Every platform's best reply to the profile, end to end. */
async function repliesTo(probe: DistributionProbe, profile: Model) {
  const { players } = probe;
  const all = await Promise.all(players.map((_, player) => bestReply(probe, profile, player)));
  const replies = all.filter((reply) => 'profile' in reply);
  if (replies.length < players.length) return undefined;
  const joined = (pick: (reply: Located) => Vector) => replies.flatMap((one, at) => partOf(pick(one), players[at]));
  const seeds = Math.min(...replies.map(({ deviations }) => deviations.length));
  const slack = joined((reply) => reply.slack ?? zeros(profile.length));
  return {
    profile: joined((reply) => reply.profile),
    deviations: zeros(seeds).map((_, seed) => joined(({ deviations }) => deviations[seed])),
    slack: addScaled(slack, probe.scaleAt(profile), PRECISION),
  };
}

/** A fixed point of the best replies, by Newton's method. Their errors are carried through its Jacobian. */
async function mutualReplies(probe: DistributionProbe, start: Model): Promise<Located | undefined> {
  let profile: Model | undefined = (await repliesTo(probe, start))?.profile;
  for (let step = 0; profile && step < MOST_STEPS; step++) {
    const replies = await repliesTo(probe, profile);
    const inverse = replies && (await inverseJacobianAt(probe, profile, replies.profile));
    if (!replies || !inverse) break;
    const miss = addScaled(replies.profile, profile, -1);
    profile = probe.allowed(addScaled(profile, multiply(inverse, miss), 1));
    const errors = replies.slack.map((own, axis) => own + noiseOf(replies.deviations.map((one) => [one[axis]])));
    if (miss.some((part, axis) => Math.abs(part) > 2 * errors[axis])) continue;

    const reach = multiply(
      inverse.map((row) => row.map(Math.abs)),
      replies.slack,
    );
    return {
      profile: await onSafeSide(probe, profile, reach),
      deviations: replies.deviations.map((own) => multiply(inverse, own)),
      slack: scale(reach, 2),
      release: true,
    };
  }
  return undefined;
}

/** The inverse of the Jacobian of a profile less the replies to it. */
async function inverseJacobianAt(probe: DistributionProbe, profile: Model, replies: Model) {
  const scales = probe.scaleAt(profile);
  const columns = await Promise.all(
    probe.otherValues(profile).map(async (other, axis) => {
      const width = (other < profile[axis] ? -WIDTH : WIDTH) * scales[axis];
      const moved = await repliesTo(probe, profile.with(axis, profile[axis] + width));
      const unit = zeros(profile.length).with(axis, 1);
      return moved && addScaled(unit, addScaled(moved.profile, replies, -1), width && -1 / width);
    }),
  );
  return columns.every((column) => column !== undefined) ? pseudoInverse(transpose(columns)) : undefined;
}

/** A profile within `reach` that is not over the edge of any platform's cliff. */
function onSafeSide(probe: DistributionProbe, profile: Model, reach: Vector): Promise<Model> {
  const shares = spaceFilling(8 * profile.length, profile.length, namedRandom(probe.seeds[0], 'safe side'));
  const near = shares.map((own) => profile.map((value, axis) => value + (2 * own[axis] - 1) * reach[axis]));
  return leastRisky(probe, [profile, ...near.map((one) => probe.allowed(one))]);
}
