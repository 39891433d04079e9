// Profiles in which every platform's model is its best reply to the others'.

import { namedRandom } from '../../../kernel/random/keys.ts';
import type { Model } from '../../../learning/model.ts';
import { multiply, pseudoInverse } from '../../../math/matrices.ts';
import { spaceFilling } from '../../../math/search.ts';
import { indexOfLargest, transpose } from '../../../math/statistics.ts';
import { addScaled, partWay, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { glanceAtRisks } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { partOf } from '../../probe/joint-models.ts';
import { noiseOf, type Stationary } from '../newton.ts';
import type { Located } from '../points.ts';
import { bestReply } from './best-reply.ts';

const MOST_STEPS = 6;
const REPLY_ROUNDS = 4;
/** As shares of the scale: the step of the best replies' differences, and the least error of a best reply. */
const [WIDTH, PRECISION] = [0.05, 1e-4];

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

/** Where some rounds of best replies lead. The last goes half of the way, which damps a swing. */
export async function afterReplies(probe: DistributionProbe, start: Model): Promise<Model> {
  let profile = start;
  for (let round = 0; round < REPLY_ROUNDS; round++) {
    const replies = await repliesTo(probe, profile);
    if (!replies) break;
    profile = partWay(profile, replies.profile, round < REPLY_ROUNDS - 1 ? 1 : 0.5);
  }
  return profile;
}

/** A fixed point of the best replies, by Newton's method. Their errors are carried through its Jacobian. */
export async function mutualReplies(probe: DistributionProbe, start: Model): Promise<Stationary | undefined> {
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
      isRough: true,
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
async function onSafeSide(probe: DistributionProbe, profile: Model, reach: Vector): Promise<Model> {
  const shares = spaceFilling(8 * profile.length, profile.length, namedRandom(probe.seeds[0], 'safe side'));
  const near = shares.map((own) => profile.map((value, axis) => value + (2 * own[axis] - 1) * reach[axis]));
  const candidates = [profile, ...near.map((one) => probe.allowed(one))];
  return candidates[indexOfLargest(scale(await glanceAtRisks(probe)(candidates), -1))];
}
