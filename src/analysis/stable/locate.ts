import type { Model } from '../../learning/model.ts';
import { clamp } from '../../math/bounds.ts';
import { estimate, estimateEach, isSignificant, median, standardError, transpose } from '../../math/statistics.ts';
import { tQuantile } from '../../math/t-quantile.ts';
import { addScaled, distance, inUnits, mean, norm, scale, type Vector } from '../../math/vectors.ts';
import { FAR } from '../probe/continuation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { gapsOf, risksOf } from '../probe/measures.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { exactly, measureContraction } from './contraction.ts';
import { type Drift, DriftField, isUsable, ROUNDING } from './drift.ts';
import { type Fixed, isPartOf } from './fixed-points.ts';
import { type Linearization, linearizationOn } from './linearization.ts';
import { LEAST_RESTORING, traceStill } from './stretch.ts';

/** Finite-difference steps, as shares of a unit: wide enough for many agents' discrete choices to change. */
export const STEP = 0.02;
const WIDEST_STEP = 0.12;
/** The refit of a rough loss is noisy at every scale, so a step is so many of its standard deviations, up to a limit. */
const [ROUGH_STEP, WIDEST_ROUGH_STEP] = [4, 0.5];
const STEEP = 5;
const WEAK = 0.1;
/** A smaller slope of the drift may be rounding. */
const LEAST_SLOPE = 10 * ROUNDING;
/** Noisier slopes from three seeds are measured again on all. */
const PRECISE = 0.01;
const MOST_STEPS = 8;
/** As shares of the scale: a move that changes hardly anyone's choice, and those at which choices are looked for. */
const [SLIGHT_REACH, CHOICE_REACHES] = [1e-3, [0.02, 0.06, 0.15, 0.3]];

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

  const steps = stepsAt(probe, drift, units, room);
  const linearize = (at: Model) => linearizationAt(field, at, units, steps);
  const isCoarse = steps.least > STEP;
  let local = await linearize(rough);
  let bias = await biasOfSlopes(field, rough, local, units);
  const size = ({ pooled }: Drift) => norm(inUnits(pooled, units));
  const after = (move: Vector, share = 1) => field.at(probe.allowed(addScaled(drift.profile, move, share)));
  for (let step = 0, centre = rough; step < MOST_STEPS && field.inErrors(drift) > (isCoarse ? 0.7 : 0.2); step++) {
    // Where the drift is level, its noise would send Newton's method far away.
    if (flatDirections(local, bias, isCoarse) > 0 && field.isStill(drift)) break;
    const change = scale(drift.pooled, -1);
    const move = await local.solve(change, 0.02);
    let next = await after(move);
    if (!(size(next) < size(drift)) && rough.length > 1 && local.weakest.size < WEAK)
      next = await after(local.solveAcross(change, 1));
    if (!(size(next) < size(drift))) next = await after(move, 0.3);
    if (!(size(next) < size(drift))) break;
    drift = next;
    if (distanceIn(units, drift.profile, centre) < 2 * Math.max(STEP, steps.least)) continue;
    centre = drift.profile;
    local = await linearize(centre);
    bias = await biasOfSlopes(field, centre, local, units);
  }
  if (!local.isMeasurable || !field.isStill(drift)) return undefined;
  // A steady drift has no slope, so Newton's method leaps to where it passes for rounding.
  if (distance(drift.profile, rough) > FAR * norm(probe.scaleAt(rough))) return undefined;
  const isOnStretch = stretches.some((stretch) => isPartOf(probe, stretch, drift.profile));
  if (isOnStretch && local.weakest.size < Math.max(WEAK, 3.5 * local.noise)) return undefined;
  const isDoubtful = drift.isRough || field.rate !== undefined;
  if (isDoubtful && (await gainsByRefit(field, drift.profile))) return undefined;
  const count = flatDirections(local, bias, isCoarse) || (await flatOnOwnSeeds(field, drift, local, units, bias));
  if (count > 0) return traceStill(field, { drift, local, count, steps: { units, ...steps }, linearize }, seen);

  const { profile, bySeed, pooled } = drift;
  const contraction = field.rate === undefined ? local.contraction : await stretchingAt(probe, profile);
  // A jump whose place varies with the seed averages into a steep ramp, on which no single seed comes near zero.
  const sizes = bySeed.map(norm);
  const isSplit =
    !drift.isRough && field.rate === undefined && Math.min(...sizes) > Math.max(mean(sizes) / 2, STEP * norm(units));
  if (contraction > STEEP && isSplit) return undefined;
  // One at a time, since each solve adds to what the next knows.
  const deviations: Vector[] = [];
  for (const own of bySeed) deviations.push(await local.solve(addScaled(pooled, own, -1), 0.05));
  const growing = local.spectrum.filter(({ real, imaginary }) => imaginary === 0 && real > 0);
  const unmet = (await local.solve(pooled, 0.05)).map(Math.abs);
  const unseen = await unseenChoices(field, drift);
  const missed = unseen ? addScaled(unmet, (await local.solve(unseen, 0.05)).map(Math.abs), 1) : unmet;
  const reach = estimateEach(deviations).map(({ value, high }) => high - value);
  // The interval divides by a slope, so noise in that widens it (Fieller's theorem).
  const doubt = (tQuantile(0.975, bySeed.length - 1) * local.noise) / local.weakest.size;
  const slack = addScaled(missed, reach, 1 / Math.sqrt(1 - doubt ** 2) - 1);
  const site = { profile, units, ...steps, reach };
  const measured = field.rate === undefined ? await measureContraction(field, local, site) : exactly(contraction);
  return { profile, deviations, slack, ...measured, index: (-1) ** growing.length };
}

/**
 * In a small crowd, the seeds may agree only because none of them has an agent who chooses otherwise here, or a sample
 * that moves a rough fit. Gives the drift that three such agents would add (the rule of three), from the nearest models
 * that have some.
 */
async function unseenChoices(
  field: DriftField,
  { profile, bySeed, errors, isRough }: Drift,
): Promise<Vector | undefined> {
  const { probe } = field;
  // The steps of a rounded release are not those of agents.
  if (probe.altersFits || !(await probe.isSmallCrowd())) return undefined;
  const scatterAt = async (reach: number) => {
    const sides = await Promise.all(probe.scattered(profile, 2, reach).map((side) => field.at(side)));
    const changes = sides
      .filter(({ pooled }) => isUsable(pooled))
      .map((side) => transpose(side.bySeed.map((own, seed) => addScaled(own, bySeed[seed], -1))).map(standardError));
    const scatter = profile.map((_, axis) => Math.max(0, ...changes.map((own) => own[axis])));
    return norm(inUnits(scatter, probe.scaleAt(profile))) > ROUNDING ? scatter : undefined;
  };
  // Responses that are smooth differ between seeds at any distance, or at none.
  if (!isRough && ((await scatterAt(SLIGHT_REACH)) || !(await scatterAt(Math.max(...CHOICE_REACHES)))))
    return undefined;
  for (const reach of CHOICE_REACHES) {
    const scatter = await scatterAt(reach);
    if (scatter) return scatter.map((own, axis) => Math.max(0, 3 * (own - errors[axis])));
  }
  return undefined;
}

/** The steps of differences at a root, in `units`. Noisy slopes are widened from the least to the widest. */
function stepsAt(probe: DistributionProbe, { profile, bySeed, isRough }: Drift, units: Vector, room: number) {
  const scaleInUnits = mean(inUnits(probe.scaleAt(profile), units));
  const widest = Math.min(WIDEST_STEP * scaleInUnits, room / 2 / norm(units));
  if (!isRough || profile.length === 1) return { least: Math.min(STEP, widest), widest };
  const deviation = median(bySeed.map((own) => norm(inUnits(own, units)))) / Math.sqrt(profile.length);
  const least = clamp(ROUGH_STEP * deviation, STEP, WIDEST_ROUGH_STEP * scaleInUnits);
  return { least, widest: Math.max(least, widest) };
}

async function linearizationAt(
  field: DriftField,
  profile: Model,
  units: Vector,
  { least, widest }: ReturnType<typeof stepsAt>,
): Promise<Linearization> {
  const { seeds } = field;
  const quick = profile.length > 1 ? await linearizationOn(field, profile, seeds.slice(0, 3), units, least) : undefined;
  return quick && quick.noise <= PRECISE ? quick : linearizationOn(field, profile, seeds, units, least, widest);
}

/**
 * The largest slope of the drift that may be an artefact. The burn-in and differences across a curve both leave one. A
 * slighter slope is real if it stays the same after twice the burn-in and over wider steps.
 */
async function biasOfSlopes(field: DriftField, profile: Model, local: Linearization, units: Vector): Promise<number> {
  if (field.probe.window.wait === 0 && profile.length === 1) return LEAST_SLOPE;
  const slopesOf = ({ spectrum }: Linearization) => spectrum.toSorted((a, b) => sizeOf(a) - sizeOf(b));
  const slopes = slopesOf(local);
  const slight = slopes.findIndex((slope) => sizeOf(slope) > Math.max(LEAST_SLOPE, 3.5 * local.noise));
  // One that is hardly larger must not fall under the limit when it is measured again.
  if (slight < 0 || sizeOf(slopes[slight]) > 2 * LEAST_RESTORING) return LEAST_RESTORING;
  const seeds = field.seeds.slice(0, local.seedCount);
  const wide = await linearizationOn(field.later, profile, seeds, units, 4 * local.widestStep);
  const [own, other] = [slopes[slight], slopesOf(wide).at(slight)];
  const isSame = other && Math.hypot(own.real - other.real, own.imaginary - other.imaginary) < sizeOf(own) / 4;
  return isSame ? sizeOf(own) / 2 : LEAST_RESTORING;
}

const sizeOf = ({ real, imaginary }: Linearization['spectrum'][number]) => Math.hypot(real, imaginary);

/** Coarse differences can span the end of a stretch, which shows as slopes that differ on the two sides. */
function flatDirections(local: Linearization, bias: number, isCoarse: boolean): number {
  const least = Math.max(bias, 3.5 * local.noise, isCoarse ? local.doubt : 0);
  return local.spectrum.filter((slope) => sizeOf(slope) < least).length;
}

/**
 * Noise moves a root off a curved stretch, to where the drift has a slight slope on all seeds alike. So the weak slopes
 * are measured again where each seed alone puts the stretch. Gives the number of them, if the seeds then disagree.
 */
async function flatOnOwnSeeds(
  field: DriftField,
  drift: Drift,
  local: Linearization,
  units: Vector,
  bias: number,
): Promise<number> {
  const { profile, bySeed, pooled, errors } = drift;
  // What noise and the differences' own error come to on a curve whose radius is a twentieth of a unit.
  const explicable = Math.min(WEAK, 80 * norm(inUnits(errors, units)) + 100 * STEP ** 2);
  const weak = local.spectrum.filter((slope) => sizeOf(slope) < explicable).length;
  if (weak === 0 || weak === local.spectrum.length) return 0;
  const step = local.noise < LEAST_RESTORING / 10 ? STEP / 8 : local.widestStep;
  const slopeOn = async (own: Vector, at: number) => {
    const place = field.probe.allowed(addScaled(profile, local.solveAcross(addScaled(pooled, own, -1), weak), 1));
    return (await linearizationOn(field, place, [field.seeds[at]], units, step)).weakest.real;
  };
  return isSignificant(await Promise.all(bySeed.map(slopeOn)), 0.998, bias) ? 0 : weak;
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
    ...exactly(0),
    index: 1,
  };
}

/** The held-out check, strict enough to overrule a root. */
async function gainsByRefit({ probe, seeds }: DriftField, profile: Model): Promise<boolean> {
  const replicates = await probe.read(profile, { gap: true }, probe.freshSeedsFor(seeds));
  return estimate(gapsOf(replicates), 0.99).low > 1e-9 * Math.abs(mean(risksOf(replicates)));
}

/** By how much the refit stretches one short chord through the profile: without limit, if it leaps away. */
async function stretchingAt(probe: DistributionProbe, profile: Model): Promise<number> {
  const refits = new DriftField(probe);
  if (!(norm((await refits.glance(profile)).pooled) < WIDEST_STEP * norm(probe.scaleAt(profile)))) return Infinity;
  const [above, below] = await Promise.all(probe.scattered(profile, 2, STEP).map((end) => refits.glance(end)));
  return distance(above.next, below.next) / distance(above.profile, below.profile);
}
