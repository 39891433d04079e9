// A polynomial chaos expansion on the unit box: a least-squares fit of products of Legendre polynomials. They are
// orthonormal, so the fit's own variance shares are sums of its squared coefficients.

import { multiply } from '../../math/matrices.ts';
import { solveSemidefinite } from '../../math/semidefinite.ts';
import { transpose, variance } from '../../math/statistics.ts';
import { addScaled, dot, sum, type Vector } from '../../math/vectors.ts';

const MOST_DEGREE = 10;
const MOST_TERMS = 120;
const POINTS_PER_TERM = 8;
/** Scales the ridge. Noisy values would otherwise make the terms of high degree swing wildly at the corners. */
const SMOOTHING = 10;

export interface Polynomial {
  at(point: Vector): number;
  mean: number;
  meanSquare: number;
  /** For each axis, the variance of the terms in it alone, and of all terms that hold it. */
  first: number[];
  total: number[];
}

/** The degrees along each axis of every term for which the product of (degree + 1) is within `limit`. */
function hyperbolicCross(dimension: number, limit: number): number[][] {
  if (dimension === 0) return [[]];
  return Array.from({ length: Math.min(limit, MOST_DEGREE + 1) }, (_, degree) =>
    hyperbolicCross(dimension - 1, Math.floor(limit / (degree + 1))).map((rest) => [degree, ...rest]),
  ).flat();
}

/** By Bonnet's recursion, scaled to a mean square of 1. */
function legendre(share: number): number[] {
  const x = 2 * share - 1;
  const values = [1, x];
  for (let n = 1; n < MOST_DEGREE; n++) values.push(((2 * n + 1) * x * values[n] - n * values[n - 1]) / (n + 1));
  return values.map((value, degree) => value * Math.sqrt(2 * degree + 1));
}

export function fitPolynomial(points: readonly Vector[], values: Vector): Polynomial {
  const dimension = points[0].length;
  const most = Math.min(MOST_TERMS, points.length / POINTS_PER_TERM);
  let limit = 1;
  while (limit < most && hyperbolicCross(dimension, limit + 1).length <= most) limit++;
  const terms = hyperbolicCross(dimension, limit);
  function basisAt(point: Vector): number[] {
    const factors = point.map(legendre);
    return terms.map((degrees) => degrees.reduce((product, degree, axis) => product * factors[axis][degree], 1));
  }
  const rows = points.map(basisAt);
  const columns = transpose(rows);
  const gram = columns.map((column) => multiply(columns, column));
  const target = multiply(columns, values);
  const roughness = terms.map((degrees) => degrees.reduce((product, degree) => product * (degree + 1) ** 2, 1));
  const fitWith = (ridge: number) =>
    solveSemidefinite(
      gram.map((row, term) => row.with(term, row[term] + 1 + ridge * roughness[term])),
      target,
    );
  // The more that a first fit leaves unexplained, the smoother the second.
  const unexplained = variance(addScaled(values, multiply(rows, fitWith(0)), -1)) / variance(values) || 0;
  const coefficients = fitWith(SMOOTHING * unexplained);
  const squares = (isCounted: (degrees: number[]) => boolean) =>
    sum(coefficients.map((coefficient, term) => (isCounted(terms[term]) ? coefficient ** 2 : 0)));
  return {
    at: (point) => dot(coefficients, basisAt(point)),
    mean: coefficients[0],
    meanSquare: squares(() => true),
    first: points[0].map((_, axis) => squares((degrees) => degrees[axis] > 0 && degrees[axis] === sum(degrees))),
    total: points[0].map((_, axis) => squares((degrees) => degrees[axis] > 0)),
  };
}
