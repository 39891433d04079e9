import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { estimate, indexOfLargest } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm, scale, type Vector } from '../../math/vectors.ts';
import type { Located } from '../equilibria/points.ts';
import { spanOf } from '../equilibria/reach.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { totals } from '../probe/measures.ts';
import { type Drift, DriftField, isUsable } from './drift.ts';
import { Linearization } from './linearization.ts';

/** A stable point, or with `span` a stretch of them. */
export interface Fixed extends Located {
  /** The spectral radius of retraining's Jacobian: by how much it multiplies a small departure in the long run. */
  contraction: number;
  /** How far `contraction` may be off. */
  contractionMargin: number;
  /** A stretch that does not fill its span, such as a curve in a plane. */
  isThin?: boolean;
  /** The fixed-point index: −1 if departures grow, without changing side, in an odd number of directions. */
  index: number;
}

/** Finite-difference steps, as shares of a unit: wide enough for many agents' discrete choices to change. */
export const STEP = 0.02;
const WIDEST_STEP = 0.12;
/** The burn-in leaves a bias, and so do differences across a curve. Below this slope of the drift, that could fake a root. */
const LEAST_RESTORING = 1e-3;
const STEEP = 5;
const [WEAK, WIDELY] = [0.1, 1];
/** Noisier slopes from three seeds are measured again on all. */
const PRECISE = 0.01;
const MOST_STEPS = 8;
const MOST_FLAT_DIRECTIONS = 4;

interface Surroundings {
  /** The distance to the nearest other root. */
  room?: number;
  /** On a line, the scan, which shows where a stretch must end. */
  seen?: readonly Drift[];
  /** Found already, and so not to be followed again. */
  stretches?: readonly Fixed[];
}

/**
 * Takes a rough root to the precision of all seeds, and says what kind it is. Nothing, if there is none there.
 * `units` are the lengths over which the drift is known to bend.
 */
export async function locate(
  field: DriftField,
  rough: Model,
  units: Vector,
  { room = Infinity, seen = [], stretches = [] }: Surroundings = {},
): Promise<Fixed | undefined> {
  const { probe } = field;
  let drift = await field.at(rough);
  if (!isUsable(drift.pooled)) return undefined;
  const ignored = field.rate === undefined && !drift.isRough && (await whereIgnored(field, drift));
  if (ignored) return ignored;

  const widest = Math.min(WIDEST_STEP * mean(inUnits(probe.scaleAt(rough), units)), room / 2 / norm(units));
  const linearize = (at: Model) => linearizationAt(field, at, units, widest);
  let local = await linearize(rough);
  const size = ({ pooled }: Drift) => norm(inUnits(pooled, units));
  for (let step = 0, centre = rough; step < MOST_STEPS && field.inErrors(drift) > 0.2; step++) {
    // Where the drift is level, its noise would send Newton's method far away.
    if (flatDirections(probe, local) > 0 && field.isStill(drift)) break;
    const move = await local.solve(scale(drift.pooled, -1), 0.02);
    let next = await field.at(probe.allowed(addScaled(drift.profile, move, 1)));
    if (!(size(next) < size(drift))) next = await field.at(probe.allowed(addScaled(drift.profile, move, 0.3)));
    if (!(size(next) < size(drift))) break;
    drift = next;
    if (norm(inUnits(addScaled(drift.profile, centre, -1), units)) < 2 * STEP) continue;
    centre = drift.profile;
    local = await linearize(centre);
  }
  if (!local.isMeasurable || !field.isStill(drift)) return undefined;
  const flat = flatDirections(probe, local);
  if (flat > 0 && stretches.some((stretch) => isPartOf(probe, stretch, drift.profile))) return undefined;
  const isDoubtful = drift.isRough || field.rate !== undefined;
  if (isDoubtful && (await gainsByRefit(probe, drift.profile))) return undefined;

  const { profile, bySeed, pooled } = drift;
  const factors = local.spectrum.map(({ real, imaginary }) => Math.hypot(real + 1, imaginary));
  const contraction = field.rate === undefined ? Math.max(0, ...factors) : await stretchingAt(probe, profile);
  if (flat > 0) return stretchThrough(field, drift, local, flat, seen);
  // A jump whose place varies with the seed averages into a steep ramp, on which no single seed comes near zero.
  const sizes = bySeed.map(norm);
  const isSplit =
    !drift.isRough && field.rate === undefined && Math.min(...sizes) > Math.max(mean(sizes) / 2, STEP * norm(units));
  if (contraction > STEEP && isSplit) return undefined;
  // One at a time, since each solve adds to what the next knows.
  const deviations: Vector[] = [];
  for (const own of bySeed) deviations.push(await local.solve(addScaled(pooled, own, -1), 0.05));
  // Each seed's noise can pick a point of its own on a stretch, and then the seeds disagree widely.
  const scatter = mean(deviations.map((own) => norm(inUnits(own, probe.scaleAt(profile))))) / Math.sqrt(profile.length);
  const isWeak = local.spectrum.some(({ real, imaginary }) => Math.hypot(real, imaginary) < WEAK);
  if (profile.length > 1 && isWeak && scatter > WIDELY) return stretchThrough(field, drift, local, 1, seen);
  const growing = local.spectrum.filter(({ real, imaginary }) => imaginary === 0 && real > 0);
  const slack = (await local.solve(pooled, 0.05)).map(Math.abs);
  return {
    profile,
    deviations,
    slack,
    contraction,
    contractionMargin: field.rate === undefined ? local.doubt : 0,
    index: (-1) ** growing.length,
  };
}

async function linearizationAt(
  field: DriftField,
  profile: Model,
  units: Vector,
  widest: number,
): Promise<Linearization> {
  const { probe } = field;
  const step = Math.min(STEP, widest);
  const on = async (seeds: number[], most: number) => {
    const at = (move: Vector, sign: number) => field.at(probe.allowed(addScaled(profile, move, sign)), seeds);
    const both = (move: Vector) => Promise.all([at(move, 1), at(move, -1)]);
    return new Linearization(both, units, step, most, await field.at(profile, seeds)).explore();
  };
  const quick = profile.length > 1 ? await on(field.seeds.slice(0, 3), step) : undefined;
  return quick && quick.noise <= PRECISE ? quick : on(field.seeds, widest);
}

function flatDirections({ window, start }: DistributionProbe, { spectrum, noise }: Linearization): number {
  const least = Math.max(window.wait > 0 || start.length > 1 ? LEAST_RESTORING : 1e-5, 3.5 * noise);
  return spectrum.filter(({ real, imaginary }) => Math.hypot(real, imaginary) < least).length;
}

/** Where the agents take no notice of the model, each seed's refit is its stable point. */
async function whereIgnored(field: DriftField, { profile, next, bySeed, pooled }: Drift): Promise<Fixed | undefined> {
  const { probe } = field;
  // A refit of the platform's own may depend on the previous model as well as on the samples.
  if (probe.altersFits) return undefined;
  if (!(await probe.isIgnored(next, [profile, ...probe.scattered(next, 2, 0.25)]))) return undefined;
  // So does one among equally good models.
  const [elsewhere] = probe.scattered(next, 1, 0.25);
  const [here, there] = await Promise.all([field.glance(profile), field.glance(elsewhere)]);
  if (!(distance(here.next, there.next) <= 1e-4 * distance(next, elsewhere))) return undefined;
  return {
    profile: next,
    deviations: bySeed.map((own) => addScaled(own, pooled, -1)),
    contraction: 0,
    contractionMargin: 0,
    index: 1,
  };
}

/** The held-out check, strict enough to overrule a root. */
async function gainsByRefit(probe: DistributionProbe, profile: Model): Promise<boolean> {
  const replicates = await probe.read(profile, { gap: true }, probe.freshSeeds);
  const gaps = totals(replicates, ({ gap }) => gap);
  return estimate(gaps, 0.99).low > 1e-9 * Math.abs(mean(totals(replicates, ({ risk }) => risk)));
}

/** By how much the refit stretches one short chord through the profile: without limit, if it leaps away. */
async function stretchingAt(probe: DistributionProbe, profile: Model): Promise<number> {
  const refits = new DriftField(probe);
  if (!(norm((await refits.glance(profile)).pooled) < WIDEST_STEP * norm(probe.scaleAt(profile)))) return Infinity;
  const [above, below] = await Promise.all(probe.scattered(profile, 2, STEP).map((end) => refits.glance(end)));
  return distance(above.next, below.next) / distance(above.profile, below.profile);
}

async function stretchThrough(
  field: DriftField,
  { profile }: Drift,
  local: Linearization,
  flat: number,
  seen: readonly Drift[],
): Promise<Fixed | undefined> {
  const { probe } = field;
  const allowanceAt = (at: Model) => (probe.window.wait > 0 ? (LEAST_RESTORING / 5) * distance(at, probe.start) : 0);
  // So far out, what is left after the burn-in outweighs any steady drift.
  if (allowanceAt(profile) > norm(probe.scaleAt(probe.start))) return undefined;

  const level = 4 * norm(await field.noiseAt(profile)) + 1e-6 * norm(probe.scaleAt(profile));
  const holds = async (at: Model) => {
    // A stride may have leapt a gap that the scan has seen.
    const passed = seen.filter((one) => (one.profile[0] - at[0]) * (one.profile[0] - profile[0]) < 0);
    const most = passed[indexOfLargest(passed.map(({ pooled }) => norm(pooled)))];
    if (most && norm(most.pooled) > level && !field.isStill(await field.at(most.profile), allowanceAt(most.profile)))
      return undefined;
    const drift = await field.at(at);
    if (field.isStill(drift, allowanceAt(at))) return at;
    if (flat === at.length || !isUsable(drift.pooled)) return undefined;
    // The stretch may curve, so step back onto it across the flat directions.
    let back = drift;
    for (let step = 0; step < 3 && isUsable(back.pooled); step++) {
      back = await field.at(probe.allowed(addScaled(back.profile, local.solveAcross(scale(back.pooled, -1), flat), 1)));
      if (field.isStill(back, allowanceAt(at) + LEAST_RESTORING * distance(at, profile))) return back.profile;
    }
    return undefined;
  };
  const scales = probe.scaleAt(profile);
  const directions = local
    .flattest(Math.min(flat, MOST_FLAT_DIRECTIONS))
    .map((one) => scale(one, 1 / norm(inUnits(one, scales))));
  const span = await spanOf(probe, profile, directions, holds);
  // A point at the very end of a stretch would stand for it badly.
  const middle = span.map(([low, high]) => (low + high) / 2);
  const isShort = distance(middle, profile) < 4 * norm(scales);
  const centre = (isShort && flat === profile.length && (await holds(probe.allowed(middle)))) || profile;
  const deviations = field.seeds.map(() => scale(profile, 0));
  return {
    profile: centre,
    deviations,
    span,
    contraction: 1,
    contractionMargin: 0,
    isThin: flat < profile.length,
    index: 0,
  };
}

/** How far apart single seeds put the point. */
const scatterOf = (probe: DistributionProbe, { profile, deviations, slack = [] }: Located, axis: number) =>
  mean(deviations.map((own) => Math.abs(own[axis]))) + (slack[axis] ?? 0) + 1e-5 * probe.scaleAt(profile)[axis];

/** Whether `profile` is within the stretch, or closer to the point than single seeds put it, or than `margin`. */
export function isPartOf(
  probe: DistributionProbe,
  point: Located,
  profile: Model,
  margin: (axis: number) => number = () => 0,
): boolean {
  const box = point.profile.map((value, axis): [number, number] => {
    const [low, high] = point.span?.[axis] ?? [value, value];
    const reach = scatterOf(probe, point, axis) + margin(axis) + (high - low) / 50;
    return [low - reach, high + reach];
  });
  return isWithin(profile, box);
}

/** Merges what is one point, and drops points at the ends of a stretch. The rest come in order. */
export function distinct<Point extends Located & Pick<Fixed, 'isThin'>>(
  probe: DistributionProbe,
  points: readonly Point[],
): Point[] {
  const kept: Point[] = [];
  const extent = ({ span = [] }: Point) => norm(span.map(([low, high]) => high - low));
  for (const point of points.toSorted((a, b) => extent(b) - extent(a))) {
    const isKnown = kept.some(
      (other) => !other.isThin && isPartOf(probe, other, point.profile, (axis) => scatterOf(probe, point, axis)),
    );
    if (!isKnown) kept.push(point);
  }
  const order = (a: Point, b: Point) => {
    const axis = a.profile.findIndex(
      (value, at) => Math.abs(value - b.profile[at]) > scatterOf(probe, a, at) + scatterOf(probe, b, at),
    );
    return axis < 0 ? 0 : a.profile[axis] - b.profile[axis];
  };
  return kept.sort(order);
}
