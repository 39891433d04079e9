import { clamp, project } from '../../../math/bounds.ts';
import { lengthScale } from '../../../math/constraints.ts';
import { symmetricEigen } from '../../../math/matrices.ts';
import { thinned } from '../../../math/statistics.ts';
import {
  addScaled,
  distance,
  dot,
  mean,
  norm,
  scale,
  sum,
  type Vector,
  withPart,
  zeros,
} from '../../../math/vectors.ts';
import { empiricalRisk, riskGradient } from '../../losses/loss.ts';
import { intervalsAround, lossLength } from '../../losses/loss-length.ts';
import type { Model } from '../../model.ts';
import type { Problem } from '../../problem.ts';

/** Eigenvalues of the risk's Hessian, by which step sizes are chosen. All are positive. */
export interface Curvature {
  readonly least: number;
  readonly greatest: number;
  /** Their sum, which is about the curvature of a single sample's loss. */
  readonly total: number;
}

const DIFFERENCE_STEP = 1e-3;
const MOST_PRODUCTS = 6;
/** A smaller relative change in the gradient may be rounding error. */
const STRAIGHT = 1e-6;
/** A loss that is not strongly convex is given this share of its greatest curvature. */
const LEAST_SHARE = 0.01;

/**
 * Call the result once a round. It measures afresh, on recent samples, in rounds 1, 2, 4, 8, … and after a long move,
 * since people who respond may make the loss steeper.
 */
export function curvatureGauge<Sample>(problem: Problem<Sample>) {
  // Too few samples for each parameter would exaggerate the greatest curvature.
  const kept = clamp(3 * problem.start.length, 200, 500);
  let recent: Sample[] = [];
  let round = 0;
  let last: { model: Model; length: number; curvature: Curvature } | undefined;
  return (model: Model, samples: readonly Sample[]): Curvature => {
    recent.push(...thinned(samples, kept));
    if (recent.length > 2 * kept) recent = recent.slice(-kept);
    const isDue = Number.isInteger(Math.log2(++round));
    if (!last || isDue || distance(model, last.model) > (last.length * Math.sqrt(model.length)) / 2) {
      const length = lossLength(problem, model, recent);
      const curvature = measureCautiously(problem, model, thinned(recent, kept), length);
      last = {
        model,
        length: Math.max(length ?? lengthScale(model, problem), norm(model) / Math.sqrt(model.length)),
        curvature,
      };
    }
    return last.curvature;
  };
}

/** A confident classifier's loss is almost flat, but a step may take it to where it is steepest: a model of zeros. */
function measureCautiously<Sample>(
  problem: Problem<Sample>,
  model: Model,
  samples: readonly Sample[],
  length?: number,
): Curvature {
  const here = measure(problem, model, samples, length);
  if (!problem.loss.isClassifier) return here;
  const { greatest, total } = measure(problem, project(zeros(model.length), problem.bounds), samples, length);
  return { ...here, greatest: Math.max(greatest, here.greatest), total: Math.max(total, here.total) };
}

function measure<Sample>(
  problem: Problem<Sample>,
  model: Model,
  samples: readonly Sample[],
  length?: number,
): Curvature {
  const usual = lengthScale(model, problem);
  // Differences over a fair share of the loss's own length also see the curvature that noise gives to a kinked loss.
  const reach = Math.max((length ?? usual) / 10, DIFFERENCE_STEP * Math.min(usual, Math.max(...model.map(Math.abs))));
  const box = intervalsAround(model, reach, problem);
  const centre = box.map((side) => side.centre);
  const within = (direction: Vector, step: number) => project(addScaled(centre, direction, step), problem.bounds);
  const slopeAt = (nearby: Model) => riskGradient(problem, nearby, samples);

  const step = Math.min(reach, ...box.map(({ radius }) => radius || Infinity));
  const freePart = (vector: Vector) => vector.map((value, index) => (box[index].radius > 0 ? value : 0));
  const atCentre = slopeAt(centre);
  const times = (direction: Vector) =>
    freePart(scale(addScaled(slopeAt(within(direction, step)), atCentre, -1), 1 / step));
  const slope = norm(atCentre);
  const values = ritzValues(
    times,
    freePart(model.map((_, index) => Math.cos(1 + index ** 2))),
    (STRAIGHT * slope) / step,
  );
  const greatest = Math.max(...values.map(Math.abs));
  const { value } = empiricalRisk(problem.loss, samples);
  const bendsOver = (sides: typeof box) => {
    const middle = sides.map((side) => side.centre);
    const here = value(middle);
    return sides.map(({ radius, ends }, index) => {
      const [below, above] = ends.map((end) => value(withPart(middle, index, end)));
      return radius && Math.abs(below + above - 2 * here) / radius ** 2;
    });
  };
  // Between the kinks of a few samples their slopes may cancel, so that neither slope nor curvature shows from nearby.
  const wide = length ? mean(bendsOver(intervalsAround(model, length, problem)).filter(Number.isFinite)) || 0 : 0;
  if (!(greatest > STRAIGHT * Math.max(slope / step, wide))) {
    // A loss with no curvature here is given one that moves each parameter by about half of the length.
    const assumed = Math.max((2 * slope) / ((length ?? usual) * Math.sqrt(model.length)), wide) || 1;
    return { least: LEAST_SHARE * assumed, greatest: assumed, total: assumed };
  }

  return {
    least: Math.max(Math.min(...values), LEAST_SHARE * greatest),
    greatest,
    total: Math.max(sum(bendsOver(box)), greatest),
  };
}

/**
 * Eigenvalues of a symmetric matrix known by its products, by Lanczos's method: the extreme ones come first, so a few
 * products do at any size. It stops early once the rest of a product is `negligible`.
 */
function ritzValues(times: (direction: Vector) => Vector, first: Vector, negligible: number): number[] {
  const basis: Vector[] = [];
  const products: Vector[] = [];
  for (let rest = first, floor = 0; basis.length < Math.min(MOST_PRODUCTS, first.length) && norm(rest) > floor; ) {
    basis.push(scale(rest, 1 / norm(rest)));
    const product = times(basis[basis.length - 1]);
    if (!product.every(Number.isFinite)) return [0];
    products.push(product);
    rest = basis.reduce((left, axis) => addScaled(left, axis, -dot(left, axis)), product);
    floor = Math.max(negligible, DIFFERENCE_STEP * norm(product));
  }
  if (basis.length === 0) return [0];
  const projected = basis.map((_, i) =>
    basis.map((_, j) => (dot(basis[i], products[j]) + dot(basis[j], products[i])) / 2),
  );
  return symmetricEigen(projected).realEigenvalues;
}

/** The curvature that a step on the mean of `count` samples must allow for. */
export const batchCurvature = ({ greatest, total }: Curvature, count: number): number =>
  greatest + (total - greatest) / count;
