// Parameters may come in very different units, as the weight of an income in dollars does beside an intercept. Steps
// that suit one would then be far too long for the other. The curvature of the loss shows each one's unit, as in
// diagonal preconditioning. A step loss has no curvature, so the place and width of its valley serve. Searches
// then work on a probe whose profiles are in those units, and `own-units.ts` takes what they find back.

import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { type Axis, Frame } from '../probe/frame.ts';
import type { Player } from '../probe/joint-models.ts';
import { isUsable } from '../stable/drift.ts';

/** Units within this factor of each other count as the same, since searches cope with that much. */
const ALIKE = 8;
const MOST_ADJUSTMENTS = 8;
const [MOST_MEASURED, MOST_MEASURED_IF_ROUGH] = [100, 10];
/** The steps at which a valley's width is looked for, from about 1e-12 to 1e12. */
const LADDER = Array.from({ length: 41 }, (_, rung) => 4 ** (rung - 20));

/** A probe in the units that the first profile's samples show, or this one if they are all alike. */
export async function standardized(probe: DistributionProbe): Promise<DistributionProbe> {
  const axes = (await Promise.all(probe.players.map((player, index) => axesOf(probe, player, index)))).flat();
  return axes.every(({ unit, origin }) => unit === 1 && !origin) ? probe : probe.inFrame(new Frame(axes));
}

async function axesOf(probe: DistributionProbe, { start, simplex }: Player, player: number): Promise<Axis[]> {
  const same = start.map(() => ({ unit: 1 }));
  if (start.length > MOST_MEASURED || simplex) return same;
  const { isRough, refit } = (await probe.glance(probe.start, { refit: true }))?.[player] ?? {};
  if (!isRough) return start.length > 1 ? (await unitsByCurvature(probe, player)).map((unit) => ({ unit })) : same;
  const isMeasured = start.length <= MOST_MEASURED_IF_ROUGH && isUsable(refit as Model);
  return isMeasured ? axesByWidth(probe, player, refit as Model) : same;
}

/** From the valley around the refit, in the risk on fixed samples. */
function axesByWidth(probe: DistributionProbe, player: number, refit: Model): Promise<Axis[]> {
  const { offset } = probe.players[player];
  const centre = probe.start.toSpliced(offset, refit.length, ...refit);
  return Promise.all(
    refit.map(async (value, axis) => {
      const moved = (step: number) => centre.with(offset + axis, clamp(value + step, ...probe.bounds[offset + axis]));
      const models = [centre, ...[-1, 1].flatMap((side) => LADDER.map((step) => moved(side * step)))];
      const [least, ...risks] = (await probe.glance(probe.start, { models }))?.[player].risks ?? [];
      const sides = [risks.slice(0, LADDER.length), risks.slice(LADDER.length)];
      const width = Math.max(...sides.map((side) => stepHalfwayUp(side, least)));
      // Without a frame, a model's scale is its size, at least 1, and at most the width of its bounds.
      const usual = probe.scaleAt(centre)[offset + axis];
      const isAlike = width === 0 || Math.max(width, 1 / width, usual / width) <= ALIKE;
      return isAlike ? { unit: 1 } : { unit: width, origin: width * Math.round(value / width) };
    }),
  );
}

/** The step of the ladder that takes the risk halfway up one side of a valley, or 0 if that side has no slope. */
function stepHalfwayUp(risks: readonly number[], least: number): number {
  // The first rise may be a cliff, where people bunch at a threshold, which says nothing about units.
  const foot = risks.find((risk) => risk > least) ?? least;
  const rises = risks.map((risk) => (Number.isFinite(risk) ? risk - foot : 0));
  // A risk that is level only in places, as a median's is, rises without limit.
  const halfway = Math.min(Math.max(...rises) / 2, Math.max(1, Math.abs(least)));
  return halfway > 0 ? LADDER[rises.findIndex((rise) => rise >= halfway)] : 0;
}

async function unitsByCurvature(probe: DistributionProbe, player: number) {
  const { start, offset } = probe.players[player];
  const same = start.map(() => 1);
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
