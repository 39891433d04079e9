// Parameters may come in very different units, as the weight of an income in dollars does beside an intercept. Steps
// that suit one would then be far too long for the other. The curvature of the loss shows each one's unit, as in
// diagonal preconditioning. Searches then work on a probe whose profiles are in those units, and `own-units.ts`
// takes what they find back.

import { clamp } from '../../math/bounds.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import type { Player } from '../probe/joint-models.ts';

/** Units within this factor of each other count as the same, since searches cope with that much. */
const ALIKE = 8;
const MOST_ADJUSTMENTS = 8;
const MOST_MEASURED = 100;

/** A probe in the units that the first profile's samples show, or this one if they are all alike. */
export async function standardized(probe: DistributionProbe): Promise<DistributionProbe> {
  const units = (await Promise.all(probe.players.map((player, index) => unitsOf(probe, player, index)))).flat();
  return units.every((unit) => unit === 1) ? probe : probe.inUnits(units);
}

async function unitsOf(probe: DistributionProbe, { start, offset, simplex }: Player, player: number) {
  const same = start.map(() => 1);
  if (start.length < 2 || start.length > MOST_MEASURED || simplex) return same;
  const size = Math.max(1, ...start.map(Math.abs));
  const ranges = probe.bounds.slice(offset, offset + start.length).map(([low, high]) => high - low);
  const usual = ranges.map((range) => Math.min(size, range) / 2);

  /** The second differences of the risk along each axis, on fixed samples. */
  async function bendsAt(steps: readonly number[]) {
    const models = steps.flatMap((step, axis) => {
      const [low, high] = probe.bounds[offset + axis];
      const centre = clamp(start[axis], low + step, high - step);
      return [-1, 0, 1].map((side) => probe.start.with(offset + axis, centre + side * step));
    });
    const { risk = Number.NaN, risks = [] } = (await probe.glance(probe.start, { models }))?.[player] ?? {};
    return { risk, bends: steps.map((_, axis) => risks[3 * axis] - 2 * risks[3 * axis + 1] + risks[3 * axis + 2]) };
  }

  const first = await bendsAt(usual);
  const isCurved = first.bends.map((bend) => bend > 1e-12 * Math.abs(first.risk) && bend < Infinity);
  const curved = first.bends.filter((_, axis) => isCurved[axis]);
  // The parameter that keeps its unit is the one whose usual step changes the risk by about its own size.
  const target = curved[indexOfLargest(curved.map((bend) => -Math.abs(Math.log(bend / (Math.abs(first.risk) || 1)))))];
  const isOff = (bend: number) => bend > 0 && Math.max(bend / target, target / bend) > ALIKE ** 2;
  const isOdd = first.bends.map((bend, axis) => isCurved[axis] && isOff(bend));
  if (!isOdd.includes(true)) return same;
  // The bends of a step function are noise.
  if ((await probe.glance(probe.start, { refit: true }))?.[player].isRough) return same;

  let [steps, { bends }] = [usual, first];
  for (let round = 0; round < MOST_ADJUSTMENTS; round++) {
    const factors = bends.map((bend, axis) =>
      isOdd[axis] && bend > 0 && bend < Infinity ? Math.sqrt(target / bend) : 1,
    );
    if (factors.every((factor) => Math.abs(Math.log(factor)) < 0.25)) break;
    steps = steps.map((step, axis) => Math.min(step * factors[axis], ranges[axis] / 2));
    ({ bends } = await bendsAt(steps));
  }
  // Powers of two convert without rounding.
  return steps.map((step, axis) => (step === usual[axis] ? 1 : 2 ** Math.round(Math.log2((2 * step) / size))));
}
