// Checks a Nash point's interval. Where few agents change their choices, Newton's method rests on a noisy Jacobian, and can
// stop on a slope that it cannot see. So fresh seeds must find that the platform's own risk rises outwards at each end.

import type { Model } from '../../../learning/model.ts';
import { estimate, estimateEach } from '../../../math/statistics.ts';
import { addScaled, mean, scale, zeros } from '../../../math/vectors.ts';
import { type Comparison, compareRisks, isRise } from '../../probe/comparison.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import type { Aim } from '../finite-differences.ts';
import type { Stationary } from '../newton.ts';
import type { Located } from '../points.ts';

const GROWTH = 1.5;
/** In scales. Ends are checked with the rivals held still, which says little once they too may be this far off. */
const WIDEST = 0.5;
/** In scales: what an interval without width grows from, and the least step that rounding does not hide. */
const [LEAST_MARGIN, LEAST_STEP] = [0.01, 3e-3];
/** In scales: a second place to look, since over a short way no agent may happen to change its choice. */
const FURTHER = 0.2;
/** Two-sided. It is a second test of ends that already hold at 95%. */
const CONFIDENCE = 0.8;

/** The point with an interval whose ends are confirmed, or undefined. All widen together, since replies carry errors across. */
export async function withConfirmedEnds(
  probe: DistributionProbe,
  aims: readonly Aim[],
  point: Stationary,
): Promise<Located | undefined> {
  const { profile, deviations, slack = zeros(profile.length) } = point;
  const seeds = await probe.checkingSeedsFor(probe.firstSeeds(Math.max(probe.seeds.length, deviations.length)));
  const scales = probe.scaleAt(profile);
  const noise = estimateEach(deviations).map(({ value, high }) => high - value);
  for (let factor = 1; ; factor *= GROWTH) {
    const wider = addScaled(scale(slack, factor), scales, (factor - 1) * LEAST_MARGIN);
    const margins = addScaled(wider, noise, factor);
    const isTrusted = factor === 1 && !point.isRough;
    if (!isTrusted && aims.some(({ index }) => !(margins[index] <= WIDEST * scales[index]))) return undefined;
    const ends = aims.flatMap((aim) => {
      const margin = margins[aim.index];
      const ways = new Set([...(isTrusted ? [] : [margin]), Math.max(margin, FURTHER * scales[aim.index])]);
      return [...ways].flatMap((way) => [-1, 1].map((side) => isEnd(probe, profile, aim, side, way, seeds)));
    });
    if (!(await Promise.all(ends)).includes(false))
      return { ...point, deviations: deviations.map((own) => scale(own, factor)), slack: wider };
  }
}

/** Whether the platform's best value of this parameter lies no further than `way` to this side of the profile. */
async function isEnd(probe: DistributionProbe, profile: Model, aim: Aim, side: number, way: number, seeds: number[]) {
  const { index } = aim;
  if (way >= side * (probe.bounds[index][side > 0 ? 1 : 0] - profile[index])) return true;
  const size = probe.scaleAt(profile)[index];
  const at = (move: number) => probe.allowed(profile.with(index, profile[index] + side * move));
  const [inner, outer] = [at(way / 2), at(way / 2 + Math.max(way, LEAST_STEP * size))];
  const isLevel = ({ rises, rounding }: Comparison) => rises.every((rise) => Math.abs(rise) <= rounding);

  if (isRise(await compareRisks(probe, inner, outer, seeds.slice(0, probe.seeds.length), aim))) return true;
  const across = await compareRisks(probe, inner, outer, seeds, aim);
  // No samples come out there, or a run fails.
  if (!Number.isFinite(mean(across.rises))) return true;
  if (estimate(across.rises, CONFIDENCE).low > across.rounding) return true;
  // Both may be over the edge of a cliff.
  if (isRise(await compareRisks(probe, profile, inner, seeds, aim))) return true;
  // The parameter may be of no effect.
  return isLevel(across) && isLevel(await compareRisks(probe, inner, at(way + FURTHER * size), seeds, aim));
}
