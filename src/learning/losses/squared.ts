import { type Bounds, isWithin, project } from '../../math/bounds.ts';
import { covarianceOf, Moments } from '../../math/moments.ts';
import { minimizeQuadratic } from '../../math/quadratic.ts';
import { sigmaPoints, solveSemidefinite } from '../../math/semidefinite.ts';
import { dot } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import { Design, type Example, linearLoss, type Ridge } from './linear.ts';
import type { Fit, Loss } from './loss.ts';

export const squaredError = (score: number, label: number) => (score - label) ** 2 / 2;

export const squaredErrorSlope = (score: number, label: number) => score - label;

/** (score − label)² / 2 for a linear model. Its fit is exact, and keeps no samples. */
export function squaredLoss(options: Ridge = {}): Loss<Example> {
  const loss = linearLoss(squaredError, squaredErrorSlope, options);
  return Object.assign(loss, { fit: (dimension: number) => new LeastSquares(dimension, options), condense });
}

function condense(samples: readonly Example[]): readonly Example[] {
  const width = samples[0]?.features?.length;
  const isValid = ({ features, label }: Example) =>
    features?.length === width && features.every(Number.isFinite) && Number.isFinite(label);
  // Invalid samples are left for the loss to report.
  if (!(samples.length > 2 * (width + 2) && samples.every(isValid))) return samples;
  const { centre, covariance } = covarianceOf(
    samples.map(({ features }) => features),
    samples.map(({ label }) => label),
  );
  return sigmaPoints(centre, covariance).map((point) => ({
    ...samples[0],
    features: point.slice(0, width),
    label: point[width],
  }));
}

class LeastSquares implements Fit<Example> {
  private readonly moments: Moments;
  private readonly design: Design;

  constructor(
    private readonly dimension: number,
    options: Ridge,
  ) {
    this.design = new Design(dimension, options);
    this.moments = new Moments(dimension + 1, this.design);
    this.moments.block.fill(1);
  }

  add(example: Example): void {
    const { moments } = this;
    this.design.write(example, moments.block, moments.offset);
    moments.commit();
  }

  solve(start: Model, bounds?: Bounds): Model {
    const { design, dimension } = this;
    if (this.moments.count === 0) return start;
    const means = this.moments.means().slice(0, dimension);
    const curvature = design.curvature(means);
    const target = means.map((row) => row[dimension]);
    const free = design.fromRows(solveSemidefinite(curvature, target));
    if (!bounds || isWithin(free, bounds)) return free;

    const origin = project(free, bounds);
    const slope = curvature.map((row, index) => dot(row, design.toRows(origin)) - target[index]);
    return minimizeQuadratic({ origin, slope, curvature }, bounds, design);
  }
}
