// The synthetic likelihood (Wood 2010) of the observed statistics: normal, with a mean that is quadratic in the
// parameters and the covariance of whole runs about it. Whatever the quadratic misses counts as noise.

import { multiply, principalAxes } from '../../../math/matrices.ts';
import { transpose, variance } from '../../../math/statistics.ts';
import { tQuantile } from '../../../math/t-quantile.ts';
import { addScaled, dot, mean, type Vector, zeros } from '../../../math/vectors.ts';
import { byChance, outside, Surface, scoreOfF, standardiser } from './regression.ts';
import type { Summary } from './summaries.ts';

export interface Likelihood {
  /** −2 log likelihood, less a constant, and shrunk to allow for the finite number of runs. */
  deviance(point: Vector): number;
  /** How many statistics it rests on. */
  readonly size: number;
  /** Whether the data are unlike the runs, even at the point of least deviance. */
  rejects(best: Vector): boolean;
}

/** The z-score at which a statistic counts as depending on the parameters. */
const INFORMATIVE = 2.6;
/** The z-score beyond which no parameters can give the noise that was observed, as when the data are averages. */
const BEYOND_REACH = 5;
/** The z-score at which the size of a statistic's noise counts as depending on the parameters. */
const UNEVEN = 1.5;
/** The noise is measured over a whole wave, and at the true parameters its variance may be this much greater. */
const UNEVEN_NOISE = 1.15;
/** This share of the statistics' range counts as noise, or exact data would give a ridge too thin to follow. */
const BLUR = 0.04;
/** The chance that each of the two tests rejects a scenario that is right. */
const FALSE_ALARM = 0.0005;
/** So far out, a run's strain has a heavier tail than Student's t. */
const HEAVY_TAILS = 1.15;

export function likelihoodOf(observed: Summary, points: readonly Vector[], runs: readonly Summary[]): Likelihood {
  const useful = usefulNoise(observed, points, runs);
  const statisticsOf = ({ path, noise }: Summary) => [...path, ...useful.map((index) => noise[index])];
  const target = statisticsOf(observed);
  if (target.length === 0) return { size: 1, deviance: () => 0, rejects: () => isStrained(observed, runs) };
  const surface = new Surface(points, runs.map(statisticsOf), 'quadratic');
  // A statistic may have no noise at all, and must still count.
  const floors = target.flatMap((_, index) =>
    [-1, 1].map((sign) => zeros(target.length).with(index, sign * (index < observed.path.length ? 1 : 0.01))),
  );
  const blurred = surface.residuals.map((residual, at) =>
    addScaled(residual, addScaled(surface.at(points[(at + 1) % points.length]), surface.mean, -1), BLUR),
  );
  const atUsualNoise = noiseLeveller(points, blurred);
  const standardise = standardiser([...blurred.map((residual, at) => atUsualNoise(residual, points[at])), ...floors]);
  const gapAt = (point: Vector) => standardise(atUsualNoise(addScaled(target, surface.at(point), -1), point));
  const centre = standardise(surface.mean);
  // Reduced-rank regression. A direction in which the surface moves only by chance would close a ridge that is open.
  const signals = points.map((point) => addScaled(standardise(surface.at(point)), centre, -1));
  const axes = principalAxes(signals)
    .filter(({ size }) => size > byChance(target.length, surface.slopes[0].length))
    .map(({ axis }) => axis);
  const [count, size] = [points.length, target.length];
  const freedom = surface.freedom - size + 1;
  // As in Hotelling's T², with the error of the surface itself.
  const shrinkage = freedom / (count + floors.length) / (2 - surface.freedom / count);
  const toChiSquared = ((freedom / surface.freedom) * (1.96 / tQuantile(0.975, freedom)) ** 2) / UNEVEN_NOISE;
  return {
    size,
    deviance(point) {
      const gap = multiply(axes, gapAt(point));
      return dot(gap, gap) * shrinkage * toChiSquared;
    },
    rejects(best) {
      const moved = multiply(axes, gapAt(best));
      const unmoved = outside(axes, standardise(atUsualNoise(addScaled(target, surface.mean, -1), best)));
      const ratio = (shrinkage * (dot(moved, moved) + dot(unmoved, unmoved))) / size;
      return scoreOfF(ratio, size, freedom) > tQuantile(1 - FALSE_ALARM, 1e6) || isStrained(observed, runs);
    },
  };
}

/**
 * Scales each statistic's gap down at points where its noise is greater than the wave's. The mean of a
 * series, for one, is far less sure where the series is more persistent.
 */
function noiseLeveller(points: readonly Vector[], residuals: readonly Vector[]) {
  const sizes = new Surface(
    points,
    residuals.map((residual) => residual.map(Math.abs)),
    'linear',
  );
  const areUneven = sizes.mean.map((_, index) => sizes.dependence(index) > UNEVEN);
  if (!areUneven.includes(true)) return (gap: Vector) => gap;
  return (gap: Vector, point: Vector): Vector =>
    sizes.at(point).map((size, index) => gap[index] / (areUneven[index] ? Math.max(1, size / sizes.mean[index]) : 1));
}

/** The moments of the noise that tell most about the parameters. */
function usefulNoise(observed: Summary, points: readonly Vector[], runs: readonly Summary[]): number[] {
  if (observed.noise.length === 0) return [];
  const dimension = points[0].length;
  const surface = new Surface(
    points,
    runs.map(({ noise }) => noise),
    'linear',
  );
  const isInReach = (index: number) => {
    const [least, most] = surface.reach(index, dimension);
    const margin = BEYOND_REACH * surface.noise(index);
    return observed.noise[index] > least - margin && observed.noise[index] < most + margin;
  };
  return observed.noise
    .map((_, index) => ({ index, score: surface.dependence(index) }))
    .filter(({ index, score }) => score > INFORMATIVE && isInReach(index - (index % 2)))
    .sort((a, b) => b.score - a.score)
    .slice(0, 2 * dimension)
    .map(({ index }) => index);
}

function isStrained(observed: Summary, runs: readonly Summary[]): boolean {
  const critical = HEAVY_TAILS * tQuantile(1 - FALSE_ALARM / observed.strain.length, runs.length - 1);
  return transpose(runs.map(({ strain }) => strain)).some((strains, index) => {
    const strain = observed.strain[index];
    return strain > Math.max(1, ...strains) && strain > mean(strains) + critical * Math.sqrt(variance(strains));
  });
}
