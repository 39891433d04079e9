// An optimum at a cliff or in a crease, where slopes say nothing of its place. It lies among the models whose risk is
// below any given level, so a cloud of those is drawn and the level is lowered (nested sampling in an ellipsoid), for as
// long as all seeds agree on which models are left out.

import type { Model } from '../../learning/model.ts';
import { boxOf } from '../../math/bounds.ts';
import { combine, multiply, principalAxes } from '../../math/matrices.ts';
import { byValue, type Draws, type Found, measureAll, runSearch, spaceFilling } from '../../math/search.ts';
import { meanEach } from '../../math/statistics.ts';
import { addScaled, distance, dot, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { compareRisks, glanceAtRisks, isRise, type RiskOf } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import type { Aim } from './finite-differences.ts';
import { noiseOf, type Stationary } from './newton.ts';

/** In scales: how far the first cloud reaches, and a size at which it is small enough. */
const [REACH, FINEST] = [0.5, 1e-4];
/** A cloud does not reach the edge of the set that it is drawn from, so its ellipsoid and its box are enlarged. */
const ENLARGED = 1.3;
/** Every third draw reaches further, so that a cloud that has lost the optimum finds it again. */
const SCOUTING = 3;
/** Of a cloud, one part in so many is kept. */
const THINNING = 3;
/** With more, a cloud shrinks too slowly, and the interval is simply wide. */
export const MOST_ENCLOSED = 10;

/**
 * An end that slopes have not placed, with the box around the last cloud as its interval if that says more.
 * Only the aims' parameters move. `budget` is in glances.
 */
export async function enclose(
  probe: DistributionProbe,
  aims: readonly Aim[],
  end: Stationary,
  budget: number,
  random: Draws,
): Promise<Stationary> {
  if (!end.unplaced) return end;
  const scales = probe.scaleAt(end.profile).map((size, axis) => (aims.some(({ index }) => index === axis) ? size : 0));
  if (aims.length > MOST_ENCLOSED) return { ...end, slack: scale(scales, REACH) };
  const { cloud, isNoisy } = await lowestCloud(probe, aims, end.profile, scales, budget, random);
  const isBetter = isRise(
    await compareRisks(probe, cloud[0], end.profile, probe.firstSeeds(end.deviations.length), aims[0]),
  );
  const profile = isBetter ? cloud[0] : end.profile;
  const slack = boxOf(cloud).map(
    ([low, high], axis) => ENLARGED * Math.max(high - profile[axis], profile[axis] - low) + FINEST * scales[axis],
  );
  // A cloud that has hardly shrunk may not hold the optimum.
  const hasShrunk = inUnits(slack, scales).every((share) => share < REACH);
  // Where noise stops the cloud early, Newton's interval stands, unless it is the wider.
  if (isNoisy && !isBetter && (!hasShrunk || 2 * noiseOf(end.deviations) < norm(slack))) return end;
  if (!hasShrunk) return { ...end, profile, slack };
  return { ...end, profile, slack, deviations: end.unplaced };
}

/** The best model comes first. `isNoisy`: it was the seeds' disagreement that ended the search. */
async function lowestCloud(
  probe: DistributionProbe,
  aims: readonly Aim[],
  start: Model,
  scales: Vector,
  budget: number,
  random: Draws,
) {
  const [{ risk }] = aims;
  const kept = 4 + 4 * aims.length;
  const tried: Found[] = [];
  const tryAll = async (points: Model[]) => {
    const allowed = points.map((point) => probe.allowed(point));
    tried.push(...(await runSearch(measureAll(allowed), glanceAtRisks(probe, risk))));
    tried.sort(byValue);
  };
  const place = (shares: Vector) => shares.map((share, axis) => start[axis] + (2 * share - 1) * REACH * scales[axis]);
  await tryAll([start, ...spaceFilling(THINNING * kept, start.length, random).map(place)]);
  let cloud = tried.map(({ point }) => point);
  while (tried.length < budget) {
    const ranked = tried.map(({ point }) => point);
    if (!(await doSeedsAgree(probe, risk, ranked[0], ranked.slice(kept)))) return { cloud, isNoisy: true };
    cloud = ranked.slice(0, kept);
    if (boxOf(cloud).every(([low, high], axis) => high - low <= FINEST * scales[axis])) break;
    await tryAll(drawAround(cloud, scales, THINNING * kept, random));
  }
  return { cloud, isNoisy: false };
}

/** Whether every seed prefers `best` to its closest rivals: the next in rank, and the nearest on either side. */
async function doSeedsAgree(
  probe: DistributionProbe,
  risk: RiskOf,
  best: Model,
  leftOut: readonly Model[],
): Promise<boolean> {
  const nearest = leftOut.toSorted((a, b) => distance(a, best) - distance(b, best));
  const opposite = nearest.find((other) => dot(addScaled(other, best, -1), addScaled(nearest[0], best, -1)) < 0);
  const models = [best, leftOut[0], nearest[0], opposite ?? nearest[0]];
  const seeds = probe.firstSeeds(Math.max(4, probe.seeds.length));
  const risks = await Promise.all(seeds.map((seed) => glanceAtRisks(probe, risk, seed)(models)));
  return risks.every(([own, ...others]) => others.every((other) => other > own));
}

/** Uniform draws from an ellipsoid around the cloud. */
function drawAround(cloud: readonly Model[], scales: Vector, count: number, random: Draws): Model[] {
  const centre = meanEach(cloud);
  const offsets = cloud.map((point) => inUnits(addScaled(point, centre, -1), scales));
  const principal = principalAxes(offsets).filter(({ size }, _, [largest]) => size > 1e-9 * largest.size);
  const [axes, sizes] = [principal.map(({ axis }) => axis), principal.map(({ size }) => size)];
  const radius = Math.max(...offsets.map((offset) => norm(inUnits(multiply(axes, offset), sizes))));
  return zeros(count).map((_, draw) => {
    const reach = radius * (draw % 3 === 0 ? SCOUTING : ENLARGED);
    const direction = sizes.map(() => random.normal());
    const inBall = scale(direction, (reach * random.uniform() ** (1 / sizes.length)) / norm(direction));
    const weights = inBall.map((part, at) => part * sizes[at]);
    return combine(axes, weights).map((part, axis) => centre[axis] + part * scales[axis]);
  });
}
