import { InputError } from '../../kernel/errors.ts';
import { type Bounds, isWithin, project } from '../../math/bounds.ts';
import { multiply } from '../../math/matrices.ts';
import { minimize } from '../../math/minimize.ts';
import { Moments } from '../../math/moments.ts';
import { minimizeQuadratic } from '../../math/quadratic.ts';
import { solveSemidefinite } from '../../math/semidefinite.ts';
import { addScaled, dot, type Vector, zeros } from '../../math/vectors.ts';
import { logistic, type Model } from '../model.ts';
import { Design, type Example, linearLoss, type Ridge } from './linear.ts';
import type { Fit, Loss } from './loss.ts';
import { Rows, scoreAt } from './rows.ts';

/** Newton's method needs about ten steps when there is a minimum, and never stops when there is none. */
const MOST_STEPS = 100;
/** A step this small in every score, as a log of odds, ends the search; the next would be less than its square. */
const SETTLED = 1e-4;
/** Over such a change of score the curvature grows by at most a factor e, so a Newton step needs no line search. */
const SURE_TO_GAIN = 1;
/** Safe to divide by, while its square rounds to 0. */
const LEAST_SPREAD = 1e-200;

export const logLoss = (score: number, label: number) =>
  Math.log1p(Math.exp(-Math.abs(score))) + (score > 0 ? (1 - label) * score : -label * score);

/** The chance of the less likely label. */
const tailChanceOf = (score: number) => logistic(-Math.abs(score));

/** logistic(score) − label, written so that it does not round to 0 for a confident score. */
export const logLossSlope = (score: number, label: number, tailChance = tailChanceOf(score)) =>
  score > 0 ? 1 - label - tailChance : tailChance - label;

function checkedLabel(label: number): number {
  if (label >= 0 && label <= 1) return label;
  throw new RangeError(`A label for logistic loss must be from 0 to 1, but is ${label}. Write the classes as 0 and 1.`);
}

/** Cross-entropy of a linear model, for labels from 0 to 1. Its fit runs Newton's method to convergence. */
export function logisticLoss(options: Ridge = {}): Loss<Example> {
  const loss = linearLoss(
    (score, label) => logLoss(score, checkedLabel(label)),
    (score, label) => logLossSlope(score, checkedLabel(label)),
    options,
  );
  const lastFit = { count: 0 };
  const fit = (dimension: number) => new LogisticRegression(dimension, options, lastFit);
  return Object.assign(loss, { fit, isClassifier: true });
}

class LogisticRegression implements Fit<Example> {
  private readonly design: Design;
  private readonly rows: Rows;
  private centred = 0;

  constructor(
    private readonly dimension: number,
    options: Ridge,
    /** Shared by the fits of one loss, so that each can make room at once for as many rows as the last. */
    private readonly lastFit: { count: number },
  ) {
    this.design = new Design(dimension, options);
    this.rows = new Rows(dimension, lastFit.count);
  }

  add(example: Example): void {
    const { rows } = this;
    const offset = rows.makeRoom();
    this.design.write(example, rows.numbers, offset);
    checkedLabel(example.label);
    rows.count++;
  }

  solve(start: Model, bounds?: Bounds): Model {
    const { design, rows } = this;
    if (rows.count === 0) return start;
    design.centre(rows.from(this.centred), rows.stride);
    this.centred = this.lastFit.count = rows.count;
    const free = this.newton(start);
    if (free && isWithin(free, bounds)) return free;
    const bounded = bounds && this.newton(project(free ?? start, bounds), bounds);
    if (!free && !bounded && !bounds?.flat().every(Number.isFinite)) {
      throw new InputError(
        'Logistic regression has no best model here: the data are separable, or all labels are the same, so the ' +
          'weights would grow for ever. Set a positive ridge, and use data that have both labels.',
      );
    }
    // Bounds may force scores so extreme that Newton's method finds no curvature; a search then finishes the job.
    const value = (model: Model) => this.risk(design.toRows(model));
    return minimize({ value }, bounded ?? free ?? start, bounds);
  }

  /** Undefined if there is no minimum. */
  private newton(start: Model, bounds?: Bounds): Model | undefined {
    const { design, rows } = this;
    const modelOf = (weights: Model) => project(design.fromRows(weights), bounds);
    let weights = design.toRows(start);
    for (let iteration = 0; iteration < MOST_STEPS; iteration++) {
      const { slope, curvature, roughRisk } = this.derivatives(weights);
      // After a large shift the warm start may be confidently wrong, where the Hessian vanishes. Restart from zero.
      if (iteration === 0 && !(roughRisk < Math.LN2) && weights.some((weight) => weight !== 0)) {
        weights = design.toRows(modelOf(zeros(this.dimension)));
        continue;
      }
      const bounded = bounds && minimizeQuadratic({ origin: modelOf(weights), slope, curvature }, bounds, design);
      const step = bounded ? addScaled(weights, design.toRows(bounded), -1) : solveSemidefinite(curvature, slope);
      const size = rows.largestScore(step);
      if (size < SETTLED) {
        return bounded ?? (this.hasRunOff(weights, curvature) ? undefined : modelOf(addScaled(weights, step, -1)));
      }
      weights = addScaled(weights, step, -this.gainfulLength(weights, step, size));
    }
    return undefined;
  }

  /** Backtracking line search: halves a step, which moves no score by more than `size`, until the risk falls. */
  private gainfulLength(weights: Model, step: Vector, size: number): number {
    if (size <= SURE_TO_GAIN) return 1;
    const risk = this.risk(weights) * (1 + 1e-10);
    let length = 1;
    while (length * size > SURE_TO_GAIN && this.risk(addScaled(weights, step, -length)) > risk) length /= 2;
    return length;
  }

  /** Detects quasi-complete separation: weights grow along one direction until its curvature rounds to zero. */
  private hasRunOff(weights: Model, curvature: Vector[]): boolean {
    const curved = multiply(curvature, weights);
    return this.rows.largestScore(addScaled(weights, solveSemidefinite(curvature, curved), -1)) > 1;
  }

  /** `roughRisk` needs no logarithms, and is at most 0.06 too high. */
  private derivatives(weights: Model): { slope: Vector; curvature: Vector[]; roughRisk: number } {
    const { rows, dimension } = this;
    const { numbers, stride, count } = rows;
    const { ridges } = this.design;
    // The Gram matrix of rows scaled by √(p(1 − p)) is the Hessian, and one more column gives the gradient as well.
    const moments = new Moments(dimension + 1);
    const { block } = moments;
    const fastWeights = Float64Array.from(weights);
    let total = 0;
    for (let row = 0; row < count * stride; row += stride) {
      const { offset } = moments;
      const score = scoreAt(numbers, row, fastWeights);
      const label = numbers[row + dimension];
      const tailChance = tailChanceOf(score);
      const spread = Math.sqrt(tailChance * (1 - tailChance)) + LEAST_SPREAD;
      total += 2 * Math.LN2 * tailChance + Math.max(score, 0) - label * score;
      for (let index = 0; index < dimension; index++) block[offset + index] = spread * numbers[row + index];
      block[offset + dimension] = logLossSlope(score, label, tailChance) / spread;
      moments.commit();
    }
    const means = moments.means().slice(0, dimension);
    return {
      slope: means.map((row, index) => row[dimension] + ridges[index] * weights[index]),
      curvature: this.design.curvature(means),
      roughRisk: total / count + this.penalty(weights),
    };
  }

  private risk(weights: Model): number {
    const { numbers, stride, count } = this.rows;
    const fastWeights = Float64Array.from(weights);
    let total = 0;
    for (let row = 0; row < count * stride; row += stride) {
      total += logLoss(scoreAt(numbers, row, fastWeights), numbers[row + this.dimension]);
    }
    return total / count + this.penalty(weights);
  }

  private penalty(weights: Model): number {
    const halfSquares = weights.map((weight) => weight ** 2 / 2);
    return dot(this.design.ridges, halfSquares);
  }
}
