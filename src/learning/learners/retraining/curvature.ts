import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { project } from '../../../math/bounds.ts';
import { lengthScale } from '../../../math/constraints.ts';
import { thinned } from '../../../math/statistics.ts';
import { addScaled, distance, norm, scale, sum, zeros } from '../../../math/vectors.ts';
import { riskGradient } from '../../losses/loss.ts';
import type { Model } from '../../model.ts';
import type { Problem } from '../../problem.ts';

/** Eigenvalues of the risk's Hessian, by which step sizes are chosen. All are positive. */
export interface Curvature {
  readonly least: number;
  readonly greatest: number;
  /** Their sum, which is about the curvature of a single sample's loss. */
  readonly total: number;
}

const SAMPLES_KEPT = 500;
const DIFFERENCE_STEP = 1e-3;
/** A loss that is not strongly convex is given this share of its greatest curvature. */
const LEAST_SHARE = 0.01;

/**
 * Call the result once a round. It measures afresh, on recent samples, in rounds 1, 2, 4, 8, … and after a long move,
 * since people who respond may make the loss steeper.
 */
export function curvatureGauge<Sample>(problem: Problem<Sample>) {
  let recent: Sample[] = [];
  let round = 0;
  let last: { model: Model; curvature: Curvature } | undefined;
  return (model: Model, samples: readonly Sample[]): Curvature => {
    recent.push(...thinned(samples, SAMPLES_KEPT));
    if (recent.length > 2 * SAMPLES_KEPT) recent = recent.slice(-SAMPLES_KEPT);
    const isDue = Number.isInteger(Math.log2(++round));
    if (!last || isDue || distance(model, last.model) > lengthScale(model, problem) / 2) {
      last = { model, curvature: measureCautiously(problem, model, recent) };
    }
    return last.curvature;
  };
}

/** A confident classifier's loss is almost flat, but a step may take it to where it is steepest: a model of zeros. */
function measureCautiously<Sample>(problem: Problem<Sample>, model: Model, samples: readonly Sample[]): Curvature {
  const here = measure(problem, model, samples);
  if (!problem.loss.isClassifier) return here;
  const { greatest, total } = measure(problem, project(zeros(model.length), problem.bounds), samples);
  return { ...here, greatest: Math.max(greatest, here.greatest), total: Math.max(total, here.total) };
}

function measure<Sample>(problem: Problem<Sample>, model: Model, samples: readonly Sample[]): Curvature {
  const length = lengthScale(model, problem);
  const slopeAt = (nearby: Model) => riskGradient(problem, nearby, samples);
  const slope = slopeAt(model);
  const hessian = new Matrix(
    model.map((value, index) => {
      const [above, below] = [1, -1].map((sign) =>
        project(model.with(index, value + sign * DIFFERENCE_STEP * length), problem.bounds),
      );
      const gap = above[index] - below[index];
      return gap === 0 ? zeros(model.length) : scale(addScaled(slopeAt(above), slopeAt(below), -1), 1 / gap);
    }),
  );
  const symmetric = Matrix.add(hessian, hessian.transpose()).div(2);
  const values = new EigenvalueDecomposition(symmetric, { assumeSymmetric: true }).realEigenvalues;
  const sizes = values.map(Math.abs);
  // A linear or constant loss has no curvature, so choose one that makes the first step half of `lengthScale`.
  const isStraight = Math.max(...sizes) * length <= 1e-6 * norm(slope);
  const greatest = isStraight ? (2 * norm(slope)) / length || 1 : Math.max(...sizes);
  return {
    least: Math.max(Math.min(...values), LEAST_SHARE * greatest),
    greatest,
    total: Math.max(sum(sizes), greatest),
  };
}

/** The curvature that a step on the mean of `count` samples must allow for. */
export const batchCurvature = ({ greatest, total }: Curvature, count: number): number =>
  greatest + (total - greatest) / count;
