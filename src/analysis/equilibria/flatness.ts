// Where the performative risk does not change: everywhere, or along a ridge or plateau through the optimum.

import type { Model } from '../../learning/model.ts';
import type { Found } from '../../math/search.ts';
import { isSignificant, variance } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, type Comparison, compareRisks } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { risksOf } from '../probe/measures.ts';
import { isUsable } from '../stable/drift.ts';
import { spanOf } from './reach.ts';

/** With more parameters, the Hessian's flattest direction stands in for the axes. */
const MOST_AXES = 10;

/** Whether none of the `ranked` profiles is measurably worse than the first. */
export async function isFlat(probe: DistributionProbe, ranked: readonly Found[]): Promise<boolean> {
  const [best] = ranked;
  const pairs = [
    ...[0.5, 1, 0.25].map((share) => [best.point, ranked[Math.ceil(share * (ranked.length - 1))].point]),
    // Far models may be so noisy that no difference among them shows.
    ...probe.scattered(probe.start, 2, 1).map((near) => [probe.start, near]),
  ];
  for (const [from, to] of pairs) {
    // Fresh seeds, since the first has picked both. Three usually show a slope.
    const riseOn = (count?: number, waitsTwice = false) =>
      compareRisks(probe, from, to, probe.freshSeeds.slice(0, count), { waitsTwice });
    const differs = ({ rises, rounding }: Comparison) => isSignificant(rises, 0.99, rounding);
    if (!differs(await riseOn(3)) && !differs(await riseOn())) continue;
    // What the burn-in leaves over slopes a flat risk, and all but vanishes when the burn-in is doubled.
    const [[rise], [later]] = [await riseOn(1), await riseOn(1, true)].map(({ rises }) => rises);
    if (!(Math.abs(later) < Math.abs(rise) / 20)) return false;
  }
  return probe.bounds.some(([low, high]) => low < high);
}

/** The box of profiles whose risk is just that of the optimum, if there are any: a ridge or a plateau. */
export async function levelSpan(
  probe: DistributionProbe,
  { profile, flattest }: { profile: Model; flattest?: Vector },
) {
  const scales = probe.scaleAt(profile);
  const axes = profile.length > MOST_AXES ? [] : profile.map((_, axis) => zeros(profile.length).with(axis, 1));
  const noise = Math.sqrt(variance(risksOf(await probe.read(profile, AS_LEARNT, probe.seeds.slice(0, 4)))));
  const holds = async (at: Model, count = 3) => {
    // Far below what a run can show, and shrinking near the optimum as a smooth risk's rise does.
    const trifle = noise * Math.min(0.01, 0.02 * norm(inUnits(addScaled(at, profile, -1), scales)) ** 2);
    const { rises, rounding, apart } = await compareRisks(probe, profile, at, probe.seeds.slice(0, count));
    // `release` may deploy the two alike.
    return apart > distance(profile, at) / 10 && rises.every((rise) => Math.abs(rise) <= rounding / 1e4 + trifle)
      ? at
      : undefined;
  };
  const isLevelAt = async (at: Model) => (await holds(at, 1)) && holds(at);
  const isLevel = async (direction: Vector) =>
    (
      await Promise.all(
        [-0.3, -0.03, 0.03, 0.3].map((share) => isLevelAt(probe.allowed(addScaled(profile, direction, share)))),
      )
    ).some(Boolean);
  const levelAmong = async (some: readonly Vector[]) => {
    const directions = some.map((one) => scale(one, 1 / norm(inUnits(one, scales)))).filter(isUsable);
    const levels = await Promise.all(directions.map(isLevel));
    return directions.filter((_, at) => levels[at]);
  };
  let directions = await levelAmong(axes);
  if (directions.length === 0 && flattest) directions = await levelAmong([flattest]);
  return directions.length > 0 ? spanOf(probe, profile, directions, holds) : undefined;
}
