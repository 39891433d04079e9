import type { Model } from '../../learning/model.ts';
import { isWithin } from '../../math/bounds.ts';
import { estimate } from '../../math/statistics.ts';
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
  /** The fixed-point index: −1 if departures grow, without changing side, in an odd number of directions. */
  index: number;
}

/** Finite-difference steps, as shares of a unit: wide enough for many agents' discrete choices to change. */
export const STEP = 0.02;
const WIDEST_STEP = 0.12;
/** The burn-in leaves a bias. Below this slope of the drift, that could fake a root. */
const LEAST_RESTORING = 1e-3;
const MOST_STEPS = 8;
const MOST_FLAT_DIRECTIONS = 4;

/**
 * Takes a rough root to the precision of all seeds, and says what kind it is. Nothing, if there is none there.
 * `units` are the lengths over which the drift is known to bend; `room` is the distance to the nearest other root.
 */
export async function locate(
  field: DriftField,
  rough: Model,
  units: Vector,
  room = Infinity,
): Promise<Fixed | undefined> {
  const { probe } = field;
  let drift = await field.at(rough);
  if (!isUsable(drift.pooled)) return undefined;
  const ignored = field.rate === undefined && !drift.isRough && (await whereIgnored(field, drift));
  if (ignored) return ignored;

  const widest = Math.min(WIDEST_STEP * mean(inUnits(probe.scaleAt(rough), units)), room / 2 / norm(units));
  const linearize = (at: Model) => linearizationAt(field, at, units, widest).explore();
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
  const isDoubtful = drift.isRough || field.rate !== undefined;
  if (isDoubtful && (await gainsByRefit(probe, drift.profile))) return undefined;

  const { profile, bySeed, pooled } = drift;
  const factors = local.spectrum.map(({ real, imaginary }) => Math.hypot(real + 1, imaginary));
  const contraction = field.rate === undefined ? Math.max(0, ...factors) : await stretchingAt(probe, profile);
  const flat = flatDirections(probe, local);
  if (flat > 0) return stretchThrough(field, drift, local, flat, contraction);
  // One at a time, since each solve adds to what the next knows.
  const deviations: Vector[] = [];
  for (const own of bySeed) deviations.push(await local.solve(addScaled(pooled, own, -1), 0.05));
  const growing = local.spectrum.filter(({ real, imaginary }) => imaginary === 0 && real > 0);
  const slack = (await local.solve(pooled, 0.05)).map(Math.abs);
  return { profile, deviations, slack, contraction, index: (-1) ** growing.length };
}

function linearizationAt(field: DriftField, profile: Model, units: Vector, widest: number): Linearization {
  const { probe } = field;
  const seeds = field.seeds.slice(0, profile.length > 2 ? 3 : undefined);
  const at = (step: Vector, sign: number) => field.at(probe.allowed(addScaled(profile, step, sign)), seeds);
  return new Linearization((step) => Promise.all([at(step, 1), at(step, -1)]), units, Math.min(STEP, widest), widest);
}

function flatDirections({ window }: DistributionProbe, { spectrum, noise }: Linearization): number {
  const least = Math.max(window.wait > 0 ? LEAST_RESTORING : 1e-5, 3.5 * noise);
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
  return { profile: next, deviations: bySeed.map((own) => addScaled(own, pooled, -1)), contraction: 0, index: 1 };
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
  contraction: number,
): Promise<Fixed | undefined> {
  const { probe } = field;
  const allowanceAt = (at: Model) => (probe.window.wait > 0 ? (LEAST_RESTORING / 5) * distance(at, probe.start) : 0);
  // So far out, what is left after the burn-in outweighs any steady drift.
  if (allowanceAt(profile) > norm(probe.scaleAt(probe.start))) return undefined;

  const holds = async (at: Model) => {
    const drift = await field.at(at);
    if (field.isStill(drift, allowanceAt(at))) return at;
    if (flat === at.length || !isUsable(drift.pooled)) return undefined;
    // The stretch may curve, so step back onto it across the flat directions.
    const back = await field.at(probe.allowed(addScaled(at, local.solveAcross(scale(drift.pooled, -1), flat), 1)));
    return field.isStill(back, allowanceAt(at) + norm(drift.pooled) / 20) ? back.profile : undefined;
  };
  const scales = probe.scaleAt(profile);
  const directions = local
    .flattest(Math.min(flat, MOST_FLAT_DIRECTIONS))
    .map((one) => scale(one, 1 / norm(inUnits(one, scales))));
  const span = await spanOf(probe, profile, directions, holds);
  // A point at the very end of a stretch would stand for it badly.
  const middle = span.map(([low, high]) => (low + high) / 2);
  const isShort = distance(middle, profile) < 4 * norm(scales);
  const centre = (isShort && (await holds(probe.allowed(middle)))) || profile;
  const deviations = field.seeds.map(() => scale(profile, 0));
  return {
    profile: centre,
    deviations,
    span,
    contraction: Math.max(1, flat === profile.length ? 1 : contraction),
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
export function distinct<Point extends Located>(probe: DistributionProbe, points: readonly Point[]): Point[] {
  const kept: Point[] = [];
  const extent = ({ span = [] }: Point) => norm(span.map(([low, high]) => high - low));
  for (const point of points.toSorted((a, b) => extent(b) - extent(a))) {
    const isKnown = kept.some((other) =>
      isPartOf(probe, other, point.profile, (axis) => scatterOf(probe, point, axis)),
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
