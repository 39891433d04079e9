// A statistic may be far noisier at some parameters than at others: the mean of an autoregression has a standard error
// in proportion to 1 / (1 − ρ). An interval for the mean must hold whichever plausible ρ is true, so it rests on the
// least favourable one (compare Berger and Boos 1994). Profiling over ρ instead is too narrow, even with the exact
// likelihood, since a short series that strays far from its mean also seems less persistent than it is.

import { multiply, orthogonalize } from '../../../math/matrices.ts';
import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { transpose } from '../../../math/statistics.ts';
import { addScaled, dot, norm, scale, sum, type Vector, zeros } from '../../../math/vectors.ts';
import { quantile } from './history.ts';
import { Surface, standardizer } from './regression.ts';

const NEWTON_STEPS = 12;
/** Waves are spread wider than the estimate, so that this share of their points lies beyond an end of a 95% interval. */
const BEYOND = 0.1;

/** The residuals of the statistics, stretched so that each parameter's estimate is as noisy as it plausibly can be. */
export function atNoisiest(points: readonly Vector[], statistics: readonly Vector[], residuals: readonly Vector[]) {
  const estimator = new Surface(statistics, points, 'linear');
  const errors = residuals.map((residual, at) =>
    addScaled(estimator.at(statistics[at]), estimator.at(addScaled(statistics[at], residual, -1)), -1),
  );
  const place = standardizer(points);
  const rows = points.map((point) => [1, ...place(point)]);
  const stretched: Vector[] = [];
  let columns = transpose(residuals);
  for (const error of transpose(errors)) {
    // What two estimates have in common is stretched only once.
    const own = orthogonalize(error, stretched).rest;
    if (!(norm(own) > 1e-6 * norm(error))) continue;
    const axis = scale(own, 1 / norm(own));
    const precisions = fitPrecisions(
      rows,
      axis.map((part) => points.length * part ** 2),
    );
    // Akaike's criterion, against a constant precision.
    if (!(sum(precisions.map(Math.log)) > points[0].length)) continue;
    const growth = Math.max(0, 1 / quantile(precisions, BEYOND) - 1);
    columns = columns.map((column) => addScaled(column, axis, growth * dot(axis, column)));
    stretched.push(axis);
  }
  return transpose(columns);
}

/**
 * The reciprocal of the standard deviation at each row, as the linear function of greatest likelihood, from `squares`
 * whose mean is 1. Newton's steps are damped, which keeps every precision positive.
 */
function fitPrecisions(rows: readonly Vector[], squares: Vector): Vector {
  const columns = transpose(rows);
  let weights = zeros(columns.length).with(0, 1);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const precisions = multiply(rows, weights);
    const gradient = multiply(
      columns,
      precisions.map((precision, at) => 1 / precision - precision * squares[at]),
    );
    const curvatures = precisions.map((precision, at) => precision ** -2 + squares[at]);
    const hessian = columns.map((column) =>
      multiply(
        columns,
        column.map((value, at) => value * curvatures[at]),
      ),
    );
    const move = solveSemidefinite(hessian, gradient);
    weights = addScaled(weights, move, 1 / (1 + Math.sqrt(Math.abs(dot(move, gradient)))));
  }
  return multiply(rows, weights);
}
