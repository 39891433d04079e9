import type { Model } from '../../learning/model.ts';
import { isDiverged, project } from '../../math/bounds.ts';
import { leastSingularValue, multiply, pseudoInverse, spectralRadius } from '../../math/matrices.ts';
import { meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, distance, mean, norm, scale, type Vector } from '../../math/vectors.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitsOf } from '../probe/measures.ts';
import type { Located } from './points.ts';

export interface Fixed extends Located {
  /**
   * The spectral radius of retraining's Jacobian: the factor by which it multiplies a small departure in the long run.
   */
  contraction: number;
}

export interface StableSearch {
  found: Fixed[];
  /** Models at which the refit leaps over the deployed model without meeting it. */
  jumps: number[];
}

/** How far retraining moves a profile: for each seed, their mean, and that mean's standard error. */
interface Drift {
  profile: Model;
  bySeed: Vector[];
  pooled: Vector;
  noise: number;
}

/** Finite-difference steps, as shares of the scale: wide enough for many agents' discrete choices to change. */
const DIFFERENCE_STEPS = [0.02, 0.05, 0.12];
/** A noisier slope could call a point repelling that attracts. */
const MOST_SLOPE_NOISE = 0.05;
/** The least singular value of the drift's Jacobian. Below it, the bias left after burn-in could fake a root. */
const LEAST_RESTORING = 1e-3;
const ROUNDING = 1e-7;
const MOST_STEPS = 40;
const FEW_SEEDS = 2;

/** The mean refit to the data that a profile brings about, or the profile itself if there is none. */
export async function refitAfter(probe: DistributionProbe, profile: Model): Promise<Model> {
  const next = meanEach(refitsOf(await probe.read(profile, { refit: true })));
  return next.every(Number.isFinite) && !isDiverged(next) ? next : profile;
}

async function driftAt(probe: DistributionProbe, profile: Model, seeds = probe.seeds): Promise<Drift> {
  const bySeed = refitsOf(await probe.read(probe.allowed(profile), { refit: true }, seeds)).map((next) =>
    addScaled(next, profile, -1),
  );
  return { profile, bySeed, pooled: meanEach(bySeed), noise: norm(transpose(bySeed).map(standardError)) };
}

const isWithinNoise = (probe: DistributionProbe, { profile, pooled, noise }: Drift, share: number) =>
  norm(pooled) <= share * noise + ROUNDING * norm(probe.scaleAt(profile));

/**
 * The Jacobian of the drift by central differences, or undefined if a nearby refit is not finite. Each column takes the
 * first of `steps` at which its noise is small enough.
 */
async function slopesAt(
  probe: DistributionProbe,
  profile: Model,
  steps = DIFFERENCE_STEPS,
): Promise<Vector[] | undefined> {
  const seeds = profile.length > 2 ? probe.seeds.slice(0, FEW_SEEDS) : probe.seeds;
  const columnAt = async (size: number, index: number, [step, ...wider]: number[]): Promise<Vector> => {
    if (size === 0) return profile.map((_, row) => -Number(row === index));
    const moved = (sign: number) => project(profile.with(index, profile[index] + sign * step * size), probe.bounds);
    const [above, below] = await Promise.all([1, -1].map((sign) => driftAt(probe, moved(sign), seeds)));
    const width = above.profile[index] - below.profile[index];
    const bySeed = above.bySeed.map((drift, seed) => scale(addScaled(drift, below.bySeed[seed], -1), 1 / width));
    const isNoisy = norm(transpose(bySeed).map(standardError)) > MOST_SLOPE_NOISE * Math.max(1, norm(meanEach(bySeed)));
    return isNoisy && wider.length > 0 ? columnAt(size, index, wider) : meanEach(bySeed);
  };
  const columns = await Promise.all(probe.scaleAt(profile).map((size, index) => columnAt(size, index, steps)));
  return columns.flat().every(Number.isFinite) ? transpose(columns) : undefined;
}

async function toFixed(probe: DistributionProbe, { profile, bySeed, pooled }: Drift): Promise<Fixed[]> {
  const slopes = await slopesAt(probe, profile);
  if (!slopes || leastSingularValue(slopes) < LEAST_RESTORING) return [];
  const inverse = pseudoInverse(slopes);
  return [
    {
      profile,
      deviations: bySeed.map((drift) => multiply(inverse, addScaled(pooled, drift, -1))),
      slack: multiply(inverse, pooled).map(Math.abs),
      contraction: spectralRadius(slopes.map((row, index) => row.with(index, row[index] + 1))),
    },
  ];
}

/** Brackets roots by the sign changes of the drift along `grid`, and refines each. */
export async function stableOnLine(probe: DistributionProbe, grid: readonly number[]): Promise<StableSearch> {
  let drifts = await Promise.all(grid.map((value) => driftAt(probe, [value], probe.seeds.slice(0, FEW_SEEDS))));
  const crossesAfter = (index: number) => drifts[index]?.pooled[0] * drifts[index + 1]?.pooled[0] <= 0;
  const isDoubtful = (drift: Drift, index: number) =>
    drift.bySeed.length < probe.seeds.length && (crossesAfter(index - 1) || crossesAfter(index));
  while (drifts.some(isDoubtful)) {
    drifts = await Promise.all(
      drifts.map((drift, index) => (isDoubtful(drift, index) ? driftAt(probe, drift.profile) : drift)),
    );
  }
  const crossings = await Promise.all(
    drifts.flatMap((drift, index) => (crossesAfter(index) ? [narrow(probe, drift, drifts[index + 1])] : [])),
  );
  const found = await Promise.all(crossings.map(({ drift, isJump }) => (isJump ? [] : toFixed(probe, drift))));
  return {
    found: distinct(probe, found.flat()),
    jumps: crossings.filter(({ isJump }) => isJump).map(({ drift }) => drift.profile[0]),
  };
}

/** Secant steps, with every third a bisection, so that the bracket also closes on a discontinuity. */
async function narrow(probe: DistributionProbe, left: Drift, right: Drift): Promise<{ drift: Drift; isJump: boolean }> {
  const leap = Math.abs(left.pooled[0] - right.pooled[0]);
  const usualNoise = Math.max(left.noise, right.noise);
  const ends = [left, right];
  const nearer = () => (norm(ends[0].pooled) <= norm(ends[1].pooled) ? ends[0] : ends[1]);
  for (let step = 1; step <= MOST_STEPS && !isWithinNoise(probe, nearer(), 0.1); step++) {
    const [low, high] = ends.map(({ profile }) => profile[0]);
    const share = step % 3 === 0 ? 0.5 : ends[0].pooled[0] / (ends[0].pooled[0] - ends[1].pooled[0]);
    const inner = await driftAt(probe, [low + share * (high - low)]);
    if (!Number.isFinite(inner.pooled[0])) break;
    ends[inner.pooled[0] * ends[0].pooled[0] > 0 ? 0 : 1] = inner;
  }
  const drift = nearer();
  // A jump whose place varies with the seed averages into a ramp, on which no single seed comes near zero.
  const nearestSeed = Math.min(...drift.bySeed.map(norm));
  const isSmeared = nearestSeed > 0.1 * leap && mean(drift.bySeed.map(norm)) > 20 * usualNoise;
  return { drift, isJump: isSmeared || !isWithinNoise(probe, drift, 2) };
}

/** Newton's method from each start, which unlike retraining also reaches the points that repel. */
export async function stableFrom(probe: DistributionProbe, starts: readonly Model[]): Promise<StableSearch> {
  const found = await Promise.all(
    starts.map(async (start) => {
      let drift = await driftAt(probe, start);
      for (let step = 0; step < MOST_STEPS && !isWithinNoise(probe, drift, 0.1); step++) {
        const next = await improve(probe, drift);
        if (!next) break;
        drift = next;
      }
      return isWithinNoise(probe, drift, 1) ? toFixed(probe, drift) : [];
    }),
  );
  return { found: distinct(probe, found.flat()), jumps: [] };
}

async function improve(probe: DistributionProbe, { profile, pooled }: Drift): Promise<Drift | undefined> {
  const slopes = await slopesAt(probe, profile, DIFFERENCE_STEPS.slice(0, 1));
  if (!slopes) return undefined;
  const newton = scale(multiply(pseudoInverse(slopes), pooled), -1);
  const length = Math.min(1, (100 * norm(probe.scaleAt(profile))) / norm(newton));
  for (const step of [...[1, 1 / 2, 1 / 4, 1 / 16].map((share) => scale(newton, share * length)), pooled]) {
    const next = await driftAt(probe, probe.allowed(addScaled(profile, step, 1)));
    if (norm(next.pooled) < 0.99 * norm(pooled)) return next;
  }
  return undefined;
}

/** Merges points that are closer together than the scatter of their single-seed estimates. */
function distinct(probe: DistributionProbe, points: Fixed[]): Fixed[] {
  const reach = ({ profile, deviations }: Fixed) => mean(deviations.map(norm)) + 1e-4 * norm(probe.scaleAt(profile));
  return points.filter((point, index) =>
    points.slice(0, index).every((other) => distance(point.profile, other.profile) > reach(point) + reach(other)),
  );
}
