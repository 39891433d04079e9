import { multiply, principalAxes } from '../../../math/matrices.ts';
import { meanEach, transpose } from '../../../math/statistics.ts';
import { addScaled, dot, scale, type Vector, zeros } from '../../../math/vectors.ts';
import type { Run } from './history.ts';

/** Directions with less than this share of the largest spread are rounding error. */
const NEGLIGIBLE = 1e-11;

/** The mean of a cloud of points, and its principal axes with the standard deviation along each, the largest first. */
export function shapeOf(cloud: readonly Vector[]) {
  const centre = meanEach(cloud);
  const axes = principalAxes(cloud.map((point) => addScaled(point, centre, -1)));
  return { centre, axes: axes.map(({ axis, size }) => ({ axis, spread: size / Math.sqrt(cloud.length) })) };
}

/** The affine map that gives a cloud of points mean 0 and covariance 1. Lengths after it are Mahalanobis distances. */
export function standardizer(cloud: readonly Vector[]): (point: Vector) => number[] {
  const { centre, axes } = shapeOf(cloud);
  const rows = axes
    .filter(({ spread }) => spread > NEGLIGIBLE * axes[0].spread)
    .map(({ axis, spread }) => scale(axis, 1 / spread));
  return (point) => multiply(rows, addScaled(point, centre, -1));
}

function monomials(point: Vector): number[] {
  const terms = [...point];
  for (let i = 0; i < point.length; i++) for (let j = 0; j <= i; j++) terms.push(point[i] * point[j]);
  return terms;
}

/** How many coefficients a quadratic has. */
export const quadraticTerms = (dimension: number): number => ((dimension + 1) * (dimension + 2)) / 2;

/** A response surface: the least-squares fit of each of several outputs to a linear or quadratic function of a point. */
export class Surface {
  readonly mean: Vector;
  /** For each output, its coefficients on features that are orthonormal over the points. */
  readonly slopes: readonly Vector[];
  /** By point, then by output. */
  readonly residuals: readonly Vector[];
  /** The residuals' degrees of freedom. */
  readonly freedom: number;
  private readonly featuresOf: (point: Vector) => Vector;

  constructor(points: readonly Vector[], outputs: readonly Vector[], shape: 'linear' | 'quadratic') {
    const place = standardizer(points);
    const curved = shape === 'quadratic' && standardizer(points.map((point) => monomials(place(point))));
    this.featuresOf = curved ? (point) => curved(monomials(place(point))) : place;
    const features = transpose(points.map(this.featuresOf));
    this.mean = meanEach(outputs);
    this.slopes = transpose(outputs.map((output) => addScaled(output, this.mean, -1))).map((column) =>
      features.map((feature) => dot(feature, column) / points.length),
    );
    this.residuals = points.map((point, at) => addScaled(outputs[at], this.at(point), -1));
    this.freedom = points.length - features.length - 1;
  }

  at(point: Vector): number[] {
    const features = this.featuresOf(point);
    return this.slopes.map((slopes, output) => this.mean[output] + dot(slopes, features));
  }

  /** The standard deviation of an output about the surface. */
  noise(output: number): number {
    return Math.sqrt(this.residuals.reduce((total, row) => total + row[output] ** 2, 0) / this.freedom);
  }

  /** The F statistic of an output's dependence on the point, as a z-score. */
  dependence(output: number): number {
    const slopes = this.slopes[output];
    const ratio = (this.residuals.length * dot(slopes, slopes)) / slopes.length / this.noise(output) ** 2;
    return Number.isNaN(ratio) ? -Infinity : scoreOfF(Math.min(ratio, 1e30), slopes.length, this.freedom);
  }

  /** The least and greatest value of an output of a linear surface, over the unit box. */
  reach(output: number, dimension: number): [number, number] {
    const origin = zeros(dimension);
    const base = this.at(origin)[output];
    const rises = origin.map((_, axis) => this.at(origin.with(axis, 1))[output] - base);
    const end = (pick: typeof Math.min) => rises.reduce((total, rise) => total + pick(rise, 0), base);
    return [end(Math.min), end(Math.max)];
  }
}

export const surfaceOf = (runs: readonly Run[]): Surface =>
  new Surface(
    runs.map(({ point }) => point),
    runs.map(({ history }) => history),
    'quadratic',
  );

/** Paulson's normal approximation to the F distribution. */
export function scoreOfF(ratio: number, above: number, below: number): number {
  const [a, b, root] = [2 / (9 * above), 2 / (9 * below), Math.cbrt(ratio)];
  return ((1 - b) * root - (1 - a)) / Math.sqrt(a + b * root ** 2);
}

/** A singular value that a matrix of standard normal noise hardly ever exceeds (Davidson and Szarek 2001). */
export const byChance = (rows: number, columns: number): number => Math.sqrt(rows) + Math.sqrt(columns) + 1.5;
