// The synthetic likelihood (Wood 2010) of the observed statistics: normal, with a mean that is quadratic in the
// parameters and the covariance of whole runs about it. Whatever the quadratic misses counts as noise.

import { multiply, orthogonalize, principalAxes } from '../../../math/matrices.ts';
import { standardDeviation, transpose } from '../../../math/statistics.ts';
import { tQuantile } from '../../../math/t-quantile.ts';
import { addScaled, mean, norm, type Vector, zeros } from '../../../math/vectors.ts';
import { atNoisiest } from './heteroscedasticity.ts';
import { byChance, Surface, scoreOfF, standardizer } from './regression.ts';
import type { Summary } from './summaries.ts';

export interface Likelihood {
  /** −2 log likelihood, less a constant, and shrunk to allow for the finite number of runs. */
  deviance(point: Vector): number;
  /** How many statistics it rests on. */
  readonly size: number;
  /** In how many directions the parameters move them. */
  readonly rank: number;
  /** Whether the data are unlike the runs, even at the point of least deviance. */
  rejects(best: Vector): boolean;
  /** How far a run is from the data, in standard errors, along each direction that the parameters move. */
  gapOf(run: Summary): Vector;
  /** Whether a history differs from the runs in a way that no parameter explains. */
  isUnlike(one: Summary): boolean;
}

/** The z-score at which a statistic counts as depending on the parameters. */
const INFORMATIVE = 2.6;
/** The z-score beyond which no parameters can give the noise that was observed, as when the data are averages. */
const BEYOND_REACH = 5;
/** The variance at the true parameters may exceed that over a wave by this factor, without the runs showing it. */
const UNEVEN_NOISE = 1.15;
/** This share of the statistics' range counts as noise, or exact data would give a ridge too thin to follow. */
const BLUR = 0.04;
/** The chance that each of the two tests rejects a scenario that is right. */
const FALSE_ALARM = 0.0005;
/** So far out, a run's unexplained part has a heavier tail than Student's t. */
const HEAVY_TAILS = 1.15;

export function likelihoodOf(observed: Summary, points: readonly Vector[], runs: readonly Summary[]): Likelihood {
  const useful = usefulNoise(observed, points, runs);
  const statisticsOf = ({ path, noise }: Summary) => [...path, ...useful.map((index) => noise[index])];
  const target = statisticsOf(observed);
  const isUnlike = residualTest(runs);
  if (target.length === 0) {
    return { size: 1, rank: 0, deviance: () => 0, rejects: () => isUnlike(observed), gapOf: () => [], isUnlike };
  }
  const statistics = runs.map(statisticsOf);
  const surface = new Surface(points, statistics, 'quadratic');
  const blurred = surface.residuals.map((residual, at) =>
    addScaled(residual, addScaled(surface.at(points[(at + 1) % points.length]), surface.mean, -1), BLUR),
  );
  // A statistic may have no noise at all, and must still count.
  const floors = target.flatMap((_, index) =>
    [-1, 1].map((sign) => zeros(target.length).with(index, sign * (index < observed.path.length ? 1 : 0.01))),
  );
  const standardize = standardizer([...atNoisiest(points, statistics, blurred), ...floors]);
  const centre = standardize(surface.mean);
  // Reduced-rank regression. A direction in which the surface moves only by chance would close a ridge that is open.
  const signals = points.map((point) => addScaled(standardize(surface.at(point)), centre, -1));
  const axes = principalAxes(signals)
    .filter(({ size }) => size > byChance(target.length, surface.slopes[0].length))
    .map(({ axis }) => axis);
  const [count, size] = [points.length, target.length];
  const freedom = surface.freedom - size + 1;
  // As in Hotelling's T², with the error of the surface itself.
  const shrinkage = freedom / (count + floors.length) / (2 - surface.freedom / count);
  const toChiSquared = ((freedom / surface.freedom) * (1.96 / tQuantile(0.975, freedom)) ** 2) / UNEVEN_NOISE;
  const gapTo = (values: Vector) => standardize(addScaled(target, values, -1));
  const movedAt = (point: Vector) => multiply(axes, gapTo(surface.at(point)));
  return {
    size,
    rank: axes.length,
    deviance: (point) => norm(movedAt(point)) ** 2 * shrinkage * toChiSquared,
    rejects(best) {
      const squares = norm(movedAt(best)) ** 2 + norm(orthogonalize(gapTo(surface.mean), axes).rest) ** 2;
      return (
        scoreOfF((shrinkage * squares) / size, size, freedom) > tQuantile(1 - FALSE_ALARM, 1e6) || isUnlike(observed)
      );
    },
    gapOf: (run) => multiply(axes, gapTo(statisticsOf(run))),
    isUnlike,
  };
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

function residualTest(runs: readonly Summary[]): (one: Summary) => boolean {
  const all = transpose(runs.map(({ unexplained }) => unexplained));
  const critical = HEAVY_TAILS * tQuantile(1 - FALSE_ALARM / all.length, runs.length - 1);
  const limits = all.map((sizes) => Math.max(1, ...sizes, mean(sizes) + critical * standardDeviation(sizes)));
  return ({ unexplained }) => unexplained.some((size, index) => size > limits[index]);
}
