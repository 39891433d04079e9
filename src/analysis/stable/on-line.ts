// The stable points of a model of one number. A scan is refined wherever an interval meets its own image under the
// refit, until the refit is straight there. Sign changes of the drift then bracket the roots.

import { clamp } from '../../math/bounds.ts';
import { standardDeviation } from '../../math/statistics.ts';
import { evenlySpaced, mean, norm } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { type Drift, DriftField, gradientField, isUsable, ROUNDING } from './drift.ts';
import { type Fixed, isPartOf, joinBlurred, type Roots } from './fixed-points.ts';
import { locate } from './locate.ts';

/** Without bounds, a scan looks this many scales to each side. */
const REACHES = [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, 64, 256, 1024];
const [FEWEST_INTERVALS, MOST_INTERVALS] = [12, 64];
/** An interval is cut here, since a symmetric curve passes through the middle of its chord. */
const GOLDEN_CUT = 0.382;
/** A bend of this share of an interval's rise, or an interval of this share of the image, is too small to follow. */
const [STRAIGHT, FINEST] = [2e-3, 2e-4];
const MOST_NARROWINGS = 12;
/** Where most refits stay put, the few that move must be enough for a t interval. */
const SEEDS_IF_SPARSE = 32;

/** Values of one parameter to scan, in order: across its bounds, or else ever further from `centre`. */
export function gridOf(
  probe: DistributionProbe,
  index: number,
  centre: readonly number[],
  others: readonly number[] = [],
  intervals = FEWEST_INTERVALS,
): number[] {
  const [low, high] = probe.bounds[index];
  const size = Math.max(1, probe.scaleAt(centre)[index], ...others.map((value) => Math.abs(value - centre[index])));
  // Slightly uneven, so that a periodic response cannot hide between the points.
  const uneven = (share: number, at: number) => share + (at % intervals && Math.sin(2.4 * at) / (5 * intervals));
  const ladder = (from: number, unit: number) => REACHES.flatMap((reach) => [from - reach * unit, from + reach * unit]);
  const values = Number.isFinite(high - low)
    ? evenlySpaced(0, 1, intervals).map((share, at) => low + (high - low) * uneven(share, at))
    : ladder(centre[index], size);
  const tiny = probe.tinyScale ? ladder(0, probe.tinyScale) : [];
  const allowed = [...values, ...tiny, centre[index], ...others].map((value) => clamp(value, low, high));
  return [...new Set(allowed)].sort((a, b) => a - b);
}

const placeOf = ({ profile }: Drift) => profile[0];
const pullOf = (drift?: Drift) => drift?.pooled[0] ?? Number.NaN;
const nearerZero = (a: Drift, b: Drift) => (Math.abs(pullOf(a)) <= Math.abs(pullOf(b)) ? a : b);

/** `budget` is in glances. */
export async function stableOnLine(probe: DistributionProbe, budget: number): Promise<Roots> {
  let field = new DriftField(probe);
  const { next } = await field.glance(probe.start);
  const intervals = clamp(Math.round(budget / 4), FEWEST_INTERVALS, MOST_INTERVALS);
  const grid = gridOf(probe, 0, probe.start, isUsable(next) ? next : [], intervals);
  const seen = await Promise.all(grid.map((value) => field.glance([value])));
  const images = seen.flatMap((drift) => (isUsable(drift.next) ? drift.next : []));
  const width = Math.max(...images) - Math.min(...images);

  probe.learnScale([probe.start, ...images.map((image) => [image])]);
  // Stable points lie in the image. If the scan has all but missed that, it gets one of its own.
  const within = evenlySpaced(Math.min(...images), Math.max(...images), Math.ceil(intervals / 2));
  if (width > 1e-6 * probe.scaleAt([within[0]])[0] && width < 0.02 * Math.min(1, grid[grid.length - 1] - grid[0])) {
    seen.push(
      ...(await Promise.all(
        within.filter((value) => !grid.includes(value)).map((value) => field.glance(probe.allowed([value]))),
      )),
    );
    seen.sort((a, b) => placeOf(a) - placeOf(b));
  }

  let isPartial = true;
  for (const most = seen.length + Math.max(budget, 4 * FEWEST_INTERVALS); isPartial && seen.length < most; ) {
    const cuts = (await Promise.all(seen.slice(1).map((_, at) => cutOf(field, seen, at, width)))).flat();
    seen.push(...(await Promise.all(cuts.map((cut) => field.glance([cut])))));
    seen.sort((a, b) => placeOf(a) - placeOf(b));
    isPartial = cuts.length > 0;
  }

  const crossings = seen.filter((drift, at) => pullOf(drift) * pullOf(seen[at + 1]) < 0).length;
  const seeds = await probe.seedsFor((crossings - 1) / 2);
  // A glance at a large crowd may have few samples too.
  const isSparse = seen.some((drift) => drift.isSparse) && (await field.at(probe.start, seeds)).isSparse;
  field = new DriftField(probe, undefined, Math.max(seeds.length, isSparse ? SEEDS_IF_SPARSE : 0));
  const roots = { found: [] as Fixed[], jumps: [] as number[] };
  const brackets = await bracketsOf(field, seen);
  for (const [left, right] of brackets) {
    const isKnown = (at: readonly number[]) =>
      roots.found.some((point) => point.index === 0 && isPartOf(probe, point, at));
    if (isKnown(nearerZero(left, right).profile)) continue;
    if (left === right && (await isChanceDip(field, left))) continue;
    const { drift, isJump } = await narrow(field, left, right);
    const others = brackets.flatMap(([other]) => (other === left ? [] : Math.abs(placeOf(other) - placeOf(left))));
    const [scale] = probe.scaleAt(drift.profile);
    // Many changes of sign close together are one root, seen through noise.
    const blur = Math.max(2 * (placeOf(right) - placeOf(left)), 3 * standardDeviation(drift.bySeed.flat()) || 0);
    const room = Math.min(...others.filter((apart) => !drift.isRough && apart > blur));
    const unit = Math.min(scale, width > 1e-6 * scale && !drift.isRough ? width : scale, 4 * room);
    // Under a linear loss the refit leaps even at a stable point.
    const smooth = isJump ? await gradientField(probe, [drift, left, right, seen[0]]) : field;
    const point = smooth && (await locate(smooth, drift.profile, [unit], { room, seen }));
    if (point) roots.found.push(point);
    else if (pullOf(left) * pullOf(right) <= 0) roots.jumps.push(placeOf(drift));
  }
  const jumps = roots.jumps.filter((jump) => !roots.found.some((point) => isPartOf(probe, point, [jump])));
  return { found: joinBlurred(roots.found), jumps, seen, region: [[grid[0], grid[grid.length - 1]]], isPartial };
}

/** Where to look within the interval after `seen[at]`, if it could hide a root that the scan does not show. */
async function cutOf(field: DriftField, seen: readonly Drift[], at: number, imageWidth: number): Promise<number[]> {
  const [left, right] = [seen[at], seen[at + 1]];
  const [from, to] = [placeOf(left), placeOf(right)];
  const finest = FINEST * Math.min(field.probe.scaleAt(left.profile)[0], imageWidth || Infinity);
  const bends = [at, at + 1].map((middle) => {
    const [before, own, after] = [seen[middle - 1], seen[middle], seen[middle + 1]];
    if (!before || !after) return 0;
    const share = (placeOf(own) - placeOf(before)) / (placeOf(after) - placeOf(before));
    return Math.abs(pullOf(own) - (1 - share) * pullOf(before) - share * pullOf(after)) || 0;
  });
  const bend = Math.max(...bends);
  const rise = Math.abs(pullOf(right) - pullOf(left));
  if (!(to - from > finest && bend > STRAIGHT * rise + 1e-6 * finest)) return [];

  const images = [left, right].map((drift) => placeOf(drift) + pullOf(drift));
  const margin = Math.min(bend, to - from) / 2;
  const [low, high] = [Math.max(from, Math.min(...images) - margin), Math.min(to, Math.max(...images) + margin)];
  const nearer = nearerZero(left, right);
  const isCrossed = pullOf(left) * pullOf(right) <= 0;
  // Away from a crossing, only a bend about as large as the drift could take it to zero.
  if (!(low <= high) || !(isCrossed || Math.abs(pullOf(nearer)) < 4 * bend)) return [];
  const [noise] = await field.noiseAt(nearer.profile);
  const isLost = Math.max(rise, Math.abs(pullOf(nearer))) <= 3 * noise;
  if (bend <= 1.5 * noise || isLost) return [];
  // A rough fit is noisy at every scale.
  if (nearer.isRough && to - from < field.probe.scaleAt(left.profile)[0] / 20) return [];
  return [clamp(low + GOLDEN_CUT * (high - low), from + (to - from) / 20, to - (to - from) / 20)];
}

/** Neighbours between which the drift of all seeds changes sign, and then, each with itself, those where it vanishes. */
async function bracketsOf(field: DriftField, seen: readonly Drift[]): Promise<[Drift, Drift][]> {
  const isDip = async (drift: Drift, at: number) => {
    const own = Math.abs(pullOf(drift));
    const isLeast = !(Math.abs(pullOf(seen[at - 1])) <= own || Math.abs(pullOf(seen[at + 1])) < own);
    const isAside = !(pullOf(seen[at - 1]) * pullOf(drift) <= 0 || pullOf(seen[at + 1]) * pullOf(drift) <= 0);
    const rounding = 1e-7 * field.probe.scaleAt(drift.profile)[0];
    return isLeast && isAside && own <= 8 * (await field.noiseAt(drift.profile))[0] + rounding;
  };
  const dips = await Promise.all(seen.map(isDip));
  let drifts = seen;
  const isSure = (at: number) => drifts[at] !== seen[at];
  const crossesAfter = (at: number) => pullOf(drifts[at]) * pullOf(drifts[at + 1]) <= 0;
  const isInside = (at: number) => [at - 1, at, at + 1].every((near) => pullOf(seen[near]) === 0);
  const isDoubtful = (_: Drift, at: number) =>
    !isInside(at) && !isSure(at) && (dips[at] || crossesAfter(at - 1) || crossesAfter(at));
  while (drifts.some(isDoubtful)) {
    drifts = await Promise.all(drifts.map((drift, at) => (isDoubtful(drift, at) ? field.at(drift.profile) : drift)));
  }
  const isLevel = (drift: Drift, at: number) =>
    dips[at] && !crossesAfter(at - 1) && !crossesAfter(at) && field.isStill(drift);
  return [
    ...drifts.flatMap((drift, at): [Drift, Drift][] => (crossesAfter(at) ? [[drift, drifts[at + 1]]] : [])),
    ...drifts.filter(isLevel).map((drift): [Drift, Drift] => [drift, drift]),
  ];
}

/** Of many models with a slight drift, some are still by chance. Fresh seeds tell. */
async function isChanceDip(field: DriftField, { profile, isRough, errors }: Drift): Promise<boolean> {
  const isNoisy = !isRough && errors[0] > ROUNDING * field.probe.scaleAt(profile)[0];
  return isNoisy && !field.isStill(await field.at(profile, field.heldOutSeeds(2)));
}

/** Secant steps, with every third a bisection, so that the bracket also closes on a discontinuity. */
async function narrow(field: DriftField, left: Drift, right: Drift): Promise<{ drift: Drift; isJump: boolean }> {
  const ends = [left, right];
  const nearer = () => nearerZero(ends[0], ends[1]);
  const usualNoise = Math.min(...left.errors, ...right.errors);
  // A jump whose place varies with the seed averages into a ramp, on which no single seed comes near zero.
  const isSmeared = ({ bySeed, isRough }: Drift) => {
    const sizes = bySeed.map(norm);
    const isSplit = bySeed.some(([own]) => own * bySeed[0][0] < 0);
    return (
      !isRough &&
      isSplit &&
      Math.min(...sizes) > mean(sizes) / 4 &&
      Math.min(...sizes) > 0.1 * Math.abs(pullOf(left) - pullOf(right)) &&
      mean(sizes) > 20 * usualNoise
    );
  };
  for (let step = 1; step <= MOST_NARROWINGS && left !== right; step++) {
    if (field.inErrors(nearer()) <= 0.2 || isSmeared(nearer())) break;
    const [low, high] = ends.map(placeOf);
    const share = step % 3 === 0 ? 0.5 : pullOf(ends[0]) / (pullOf(ends[0]) - pullOf(ends[1]));
    const inner = await field.at([low + clamp(share, 1e-9, 1 - 1e-9) * (high - low)]);
    if (!Number.isFinite(pullOf(inner))) break;
    ends[pullOf(inner) * pullOf(ends[0]) > 0 ? 0 : 1] = inner;
  }
  const drift = nearer();
  const hasClosedIn = Math.abs(pullOf(drift)) < 1e-3 * Math.abs(pullOf(left) - pullOf(right));
  return { drift, isJump: isSmeared(drift) || !(field.isStill(drift) || hasClosedIn) };
}
