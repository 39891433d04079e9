import { InputError } from '../../kernel/errors.ts';
import type { Fit, Loss } from '../loss.ts';
import { minimize } from '../minimize.ts';
import { type Bounds, isWithin, logistic, type Model, project } from '../model.ts';
import { Moments, solveSemidefinite } from '../moments.ts';
import { minimizeQuadratic } from '../quadratic.ts';
import { addScaled, dot, type Vector, zeros } from '../vectors.ts';
import { Design, type Example, linearLoss, type Ridge } from './linear.ts';

/** Newton's method needs about ten steps when there is a minimum, and never stops when there is none. */
const MOST_STEPS = 100;
/** A step this small in every score, as a log of odds, ends the search; the next would be its square. */
const SETTLED = 1e-5;
/** Over such a change of score the curvature grows by at most e, so Newton's step gains and need not be tried. */
const SURE_TO_GAIN = 1;

export const logLoss = (score: number, label: number) =>
  Math.log1p(Math.exp(-Math.abs(score))) + (score > 0 ? (1 - label) * score : -label * score);

/** The chance of the less likely label. */
const doubtOf = (score: number) => logistic(-Math.abs(score));

/** logistic(score) − label, written so that it does not round to 0 for a confident score. */
export const logLossSlope = (score: number, label: number, doubt = doubtOf(score)) =>
  score > 0 ? 1 - label - doubt : doubt - label;

/** Cross-entropy of a linear model, for labels from 0 to 1. Its fit runs Newton's method to convergence. */
export function logisticLoss(options: Ridge = {}): Loss<Example> {
  const fit = (dimension: number) => new LogisticRegression(dimension, options);
  return Object.assign(linearLoss(logLoss, logLossSlope, options), { fit, isClassifier: true });
}

class LogisticRegression implements Fit<Example> {
  private design: Design | undefined = undefined;
  /** Each row's `dimension` entries, then its label. */
  private rows = new Float64Array(0);
  private end = 0;
  private scores = new Float64Array(0);

  constructor(
    private readonly dimension: number,
    private readonly options: Ridge,
  ) {}

  add(example: Example): void {
    this.design ??= new Design(this.dimension, example, this.options);
    if (!(example.label >= 0 && example.label <= 1)) {
      throw new RangeError(`A label for logistic loss must be from 0 to 1, but is ${example.label}.`);
    }
    if (this.end === this.rows.length) {
      const larger = new Float64Array(2 * this.end + this.dimension + 1);
      larger.set(this.rows);
      this.rows = larger;
    }
    this.design.write(example, this.rows, this.end);
    this.end += this.dimension + 1;
  }

  solve(start: Model, bounds?: Bounds): Model {
    const { design } = this;
    if (!design) return start;
    const free = this.newton(start, design);
    if (free && isWithin(free, bounds)) return free;
    const bounded = bounds && this.newton(project(free ?? start, bounds), design, bounds);
    if (!free && !bounded && !bounds?.flat().every(Number.isFinite)) {
      throw new InputError(
        'Logistic regression has no best model here: the data are separable, or all labels are the same, so the ' +
          'weights would grow for ever. Set a positive ridge, and use data that have both labels.',
      );
    }
    // Bounds may force scores so extreme that Newton's method finds no curvature; a search then finishes the job.
    const value = (model: Model) => this.risk(design.toRows(model), design.ridges);
    return minimize({ value }, bounded ?? free ?? start, bounds);
  }

  /** Undefined if there is no minimum. */
  private newton(start: Model, design: Design, bounds?: Bounds): Model | undefined {
    const { ridges } = design;
    const modelOf = (weights: Model) => project(design.fromRows(weights), bounds);
    let weights = design.toRows(start);
    // After a large shift the last model may be sure and wrong about everyone, where there is no curvature to go by.
    if (!(this.risk(weights, ridges) < Math.LN2)) weights = design.toRows(modelOf(zeros(this.dimension)));
    for (let iteration = 0; iteration < MOST_STEPS; iteration++) {
      const { slope, curvature } = this.derivatives(weights, ridges);
      const bounded = bounds && minimizeQuadratic({ origin: modelOf(weights), slope, curvature }, bounds, design);
      const step = bounded ? addScaled(weights, design.toRows(bounded), -1) : solveSemidefinite(curvature, slope);
      const size = this.largestScore(step);
      if (size < SETTLED) {
        return bounded ?? (this.hasRunOff(weights, curvature) ? undefined : modelOf(addScaled(weights, step, -1)));
      }
      weights = addScaled(weights, step, -this.gainfulLength(weights, step, size, ridges));
    }
    return undefined;
  }

  /** Halves a step, which moves no score by more than `size`, until it gains. */
  private gainfulLength(weights: Model, step: Vector, size: number, ridges: Vector): number {
    if (size <= SURE_TO_GAIN) return 1;
    const risk = this.risk(weights, ridges) * (1 + 1e-10);
    let length = 1;
    while (length * size > SURE_TO_GAIN && this.risk(addScaled(weights, step, -length), ridges) > risk) length /= 2;
    return length;
  }

  /** If only some of the data are separable, weights grow along one direction until its curvature rounds away. */
  private hasRunOff(weights: Model, curvature: Vector[]): boolean {
    const curved = curvature.map((row) => dot(row, weights));
    return this.largestScore(addScaled(weights, solveSemidefinite(curvature, curved), -1)) > 1;
  }

  private derivatives(weights: Model, ridges: Vector): { slope: Vector; curvature: Vector[] } {
    const { rows, dimension } = this;
    const slopes = new Float64Array(dimension);
    const moments = new Moments(dimension);
    const scores = this.scoresOf(weights);
    for (let sample = 0, row = 0; sample < scores.length; sample++, row += dimension + 1) {
      const { block, offset } = moments;
      const score = scores[sample];
      const doubt = doubtOf(score);
      const slope = logLossSlope(score, rows[row + dimension], doubt);
      const spread = Math.sqrt(doubt * (1 - doubt));
      for (let index = 0; index < dimension; index++) {
        const entry = rows[row + index];
        slopes[index] += slope * entry;
        block[offset + index] = spread * entry;
      }
      moments.commit();
    }
    const hessian = moments.means(this.count).map((row, index) => row.with(index, row[index] + ridges[index]));
    const gradient = weights.map((weight, index) => slopes[index] / this.count + ridges[index] * weight);
    return { slope: gradient, curvature: hessian };
  }

  private risk(weights: Model, ridges: Vector): number {
    const { rows, dimension } = this;
    const scores = this.scoresOf(weights);
    let total = 0;
    for (let row = 0; row < scores.length; row++)
      total += logLoss(scores[row], rows[row * (dimension + 1) + dimension]);
    const penalties = weights.map((weight) => weight ** 2 / 2);
    return total / this.count + dot(ridges, penalties);
  }

  private largestScore(weights: Model): number {
    const scores = this.scoresOf(weights);
    let largest = 0;
    for (let row = 0; row < scores.length; row++) largest = Math.max(largest, Math.abs(scores[row]));
    return largest;
  }

  /** Valid until the next call. */
  private scoresOf(model: Model): Float64Array {
    if (this.scores.length !== this.count) this.scores = new Float64Array(this.count);
    const { rows, dimension, scores } = this;
    const weights = Float64Array.from(model);
    for (let row = 0, at = 0; row < scores.length; row++, at += dimension + 1) {
      let score = 0;
      for (let index = 0; index < dimension; index++) score += weights[index] * rows[at + index];
      scores[row] = score;
    }
    return scores;
  }

  private get count(): number {
    return this.end / (this.dimension + 1);
  }
}
