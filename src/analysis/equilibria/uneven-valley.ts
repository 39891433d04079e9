// Newton's interval takes the valley to be round. Where it is lopsided or has a level floor, wide differences show the
// steep walls and say little of the floor, so the interval must hold every model that is not significantly worse.

import { mean } from '../../math/vectors.ts';
import { AS_LEARNT, compareRisks, isRise } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { deployedOf } from '../probe/measures.ts';
import { noiseOf, type Stationary } from './newton.ts';

/** In scales: where the valley's shape is judged, and the shortest and longest reach of its floor. */
const [LOOKS, SHORTEST, LONGEST] = [[-0.25, -0.125, 0.125, 0.25], 1e-4, 16];
/** A valley is uneven if its curvatures differ by this factor. Those of a symmetric crease differ by 2. */
const UNEVEN = 3;
const BISECTIONS = 3;

/** The optimum of a rough risk in one parameter, with its `floor` if the valley is uneven. */
export async function withFloor(probe: DistributionProbe, point: Stationary): Promise<Stationary> {
  const { profile, deviations, slack = [0], span, isRough } = point;
  if (profile.length > 1 || !isRough || span) return point;
  // The floor is found among models as learnt, which `release` may deploy elsewhere.
  const [readings] = await probe.read(profile, AS_LEARNT, probe.firstSeeds(1));
  if (deployedOf(readings)[0] !== profile[0]) return point;
  const [[centre], [size]] = [profile, probe.scaleAt(profile)];
  const allowed = (way: number) => probe.allowed([centre + way]);
  const compareAt = (way: number, seeds: number[]) => compareRisks(probe, profile, allowed(way), seeds);

  const ways = LOOKS.map((share) => allowed(share * size)[0] - centre).filter((way) => Math.abs(way) > size / 16);
  const curvatures = await Promise.all(
    ways.map(async (way) => mean((await compareAt(way, probe.seeds)).rises) / way ** 2),
  );
  if (UNEVEN * Math.min(...curvatures) > Math.max(...curvatures)) return point;

  // Fresh seeds, since the others chose the point for being low.
  const isWorseAt = async (way: number) =>
    isRise(await compareAt(way, probe.freshSeedsFor(probe.firstSeeds(deviations.length))));
  const endOn = async (side: number) => {
    let [near, far] = [0, side * Math.max(slack[0] + 2 * noiseOf(deviations), SHORTEST * size)];
    while (Math.abs(far) < LONGEST * size && !(await isWorseAt(far))) [near, far] = [far, 2 * far];
    for (let count = 0; near !== 0 && count < BISECTIONS; count++) {
      const middle = (near + far) / 2;
      [near, far] = (await isWorseAt(middle)) ? [near, middle] : [middle, far];
    }
    return allowed(far)[0];
  };
  return { ...point, floor: [await Promise.all([endOn(-1), endOn(1)])] };
}
