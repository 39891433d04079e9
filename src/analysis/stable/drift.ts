import type { Model } from '../../learning/model.ts';
import { isDiverged } from '../../math/bounds.ts';
import { isSignificant, meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, dot, inUnits, mean, norm, type Vector } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitsOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';

/** How far one step of learning moves a profile. The numbers are NaN where no samples come, or the run fails. */
export interface Drift {
  profile: Model;
  /** Where the step ends, on average. */
  next: Model;
  bySeed: Vector[];
  pooled: Vector;
  /** The standard error of each part of `pooled`. */
  errors: Vector;
  isRough: boolean;
  /** A rough fit to so few samples that it often stays put by chance, in the space between two of them. */
  isSparse: boolean;
  /** The share of seeds that are at a cliff. */
  cliffs: number;
}

/** As shares of a parameter's scale. */
export const ROUNDING = 1e-6;
const PUSH_OF_A_CLIFF = 0.1;
const SURE = 0.995;
/** With fewer, a t test could tell hardly any drift from none. */
const FEWEST_SEEDS = 4;
const SOME_SEEDS = 0.25;
const FEW_SAMPLES = 100;

/** The mean refit to the data that a profile brings about, or the profile itself if there is none. */
export async function refitAfter(probe: DistributionProbe, profile: Model): Promise<Model> {
  const next = meanEach(refitsOf(await probe.read(profile, { refit: true, isLandmark: true }, await probe.fewSeeds())));
  return isUsable(next) ? next : profile;
}

export const isUsable = (point: Vector): boolean => point.every(Number.isFinite) && !isDiverged(point);

/**
 * The map whose roots are the stable points: refit(θ) − θ. With a `rate`, a projected gradient step replaces the refit.
 * That has the same roots under a convex loss, and is continuous where the refit leaps from bound to bound.
 */
export class DriftField {
  readonly seeds: number[];

  constructor(
    readonly probe: DistributionProbe,
    readonly rate?: number,
    count = probe.seeds.length,
    private readonly waitsTwice = false,
  ) {
    this.seeds = probe.firstSeeds(Math.max(FEWEST_SEEDS, count));
  }

  /** The same field after twice the burn-in, which leaves next to nothing over. */
  get later(): DriftField {
    return new DriftField(this.probe, this.rate, this.seeds.length, true);
  }

  /** So many times as many seeds again, which no refit of this field has seen. */
  heldOutSeeds(times = 1): number[] {
    return this.probe.seedsAfter(this.seeds.length, times * this.seeds.length);
  }

  async at(profile: Model, seeds = this.seeds): Promise<Drift> {
    return this.driftOf(profile, await this.probe.tryReading(this.probe.allowed(profile), this.asked, seeds));
  }

  /** Cheap and noisy. With three seeds or more it also shows how noisy. */
  async glance(profile: Model, seedCount = 1): Promise<Drift> {
    const { probe, asked } = this;
    const seeds = probe.firstSeeds(seedCount);
    const readings = await Promise.all(seeds.map((seed) => probe.glance(probe.allowed(profile), asked, seed)));
    return this.driftOf(profile, readings.every((one) => one !== undefined) ? readings : undefined);
  }

  /** The standard deviation of one glance at the profile, in each parameter. */
  async noiseAt(profile: Model): Promise<Vector> {
    return (await this.glance(profile, 3)).errors.map((error) => error * Math.sqrt(3));
  }

  /** The root mean square of the drift's parts, each in its standard errors. */
  inErrors({ profile, pooled, errors }: Drift): number {
    const floors = this.probe.scaleAt(profile).map((size) => ROUNDING * size);
    return norm(inUnits(pooled, addScaled(errors, floors, 1))) / Math.sqrt(pooled.length);
  }

  /** No test tells the drift from none. `allowance` is a drift that does not count. */
  isStill({ profile, bySeed, pooled, isRough, isSparse, cliffs }: Drift, allowance = 0): boolean {
    if (!isUsable(pooled)) return false;
    // Near the end of a stretch, a sample or two can send a rough fit far away, so a few seeds that stay are enough.
    if (isRough && !isSparse && mean(bySeed.map((own) => Number(norm(own) === 0))) >= SOME_SEEDS) return true;
    if (cliffs >= SOME_SEEDS) return false;
    // Its steps are far from normal, so their signs are a better test.
    if (isRough && bySeed.length > 6 && bySeed.every((own) => dot(own, pooled) > 0)) return false;
    const scales = this.probe.scaleAt(profile);
    const confidence = 1 - (1 - SURE) / profile.length;
    return !transpose(bySeed).some((own, axis) => isSignificant(own, confidence, allowance + ROUNDING * scales[axis]));
  }

  private get asked() {
    return { ...(this.rate === undefined ? { refit: true } : { gradient: true }), waitsTwice: this.waitsTwice };
  }

  private driftOf(profile: Model, replicates: Reading[][] | undefined): Drift {
    const ends = replicates ? this.endsOf(profile, replicates) : [profile.map(() => Number.NaN)];
    const cliffs = replicates?.map((readings) => Number(readings.some(({ isCliff }) => isCliff))) ?? [0];
    const bySeed = ends.map((end, seed) => {
      const step = addScaled(end, profile, -1);
      // At a cliff the step may be tiny, and yet the profile is far from stable.
      const push = cliffs[seed] ? (PUSH_OF_A_CLIFF * mean(this.probe.scaleAt(profile))) / norm(step) : 1;
      return step.map((part) => part * Math.max(1, push));
    });
    return {
      profile,
      next: meanEach(ends),
      bySeed,
      pooled: meanEach(bySeed),
      errors: transpose(bySeed).map(standardError),
      isRough: replicates?.flat().some(({ isRough }) => isRough) ?? false,
      isSparse: replicates?.flat().some(({ isRough, count }) => isRough && count <= FEW_SAMPLES) ?? false,
      cliffs: mean(cliffs),
    };
  }

  private endsOf(profile: Model, replicates: Reading[][]): Model[] {
    const { probe, rate } = this;
    if (rate === undefined) return refitsOf(replicates);
    return replicates.map((readings) => {
      const slopes = readings.flatMap(({ gradient = [] }) => gradient);
      return probe.allowed(addScaled(profile, slopes, -rate));
    });
  }
}

/** The field of gradient steps, at a rate that moves these profiles by a part of their scale. Not all losses have one. */
export async function gradientField(probe: DistributionProbe, seen: readonly Drift[]): Promise<DriftField | undefined> {
  if (seen.some(({ isRough }) => isRough) || probe.altersFits) return undefined;
  const profiles = seen.slice(0, 4).map(({ profile }) => profile);
  const readings = await Promise.all(profiles.map((profile) => probe.glance(profile, { gradient: true })));
  const slopes = readings.map((own = []) => norm(own.flatMap(({ gradient = [] }) => gradient)));
  const rate = (0.1 * norm(probe.scaleAt(profiles[0]))) / Math.max(...slopes.filter(Number.isFinite));
  return rate > 0 && rate < Infinity ? new DriftField(probe, rate) : undefined;
}
