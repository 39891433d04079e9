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
const SETTLED = 1e-7;

export const logLoss = (score: number, label: number) =>
  Math.log1p(Math.exp(-Math.abs(score))) + (score > 0 ? (1 - label) * score : -label * score);

/** logistic(score) − label, written so that it does not round to 0 for a confident score. */
export const logLossSlope = (score: number, label: number) =>
  score > 0 ? 1 - label - logistic(-score) : logistic(score) - label;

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
    let risk = this.risk(weights, ridges);
    // After a large shift the last model may be sure and wrong about everyone, where there is no curvature to go by.
    if (!(risk < Math.LN2)) {
      weights = design.toRows(modelOf(zeros(this.dimension)));
      risk = this.risk(weights, ridges);
    }
    for (let iteration = 0; iteration < MOST_STEPS; iteration++) {
      const { slope, curvature } = this.derivatives(weights, ridges);
      const bounded = bounds && minimizeQuadratic({ origin: modelOf(weights), slope, curvature }, bounds, design);
      const step = bounded ? addScaled(weights, design.toRows(bounded), -1) : solveSemidefinite(curvature, slope);
      if (this.largestScore(step) < SETTLED) {
        return bounded ?? (this.hasRunOff(weights, curvature) ? undefined : modelOf(addScaled(weights, step, -1)));
      }
      for (let length = 1; ; length /= 2) {
        const next = addScaled(weights, step, -length);
        const nextRisk = this.risk(next, ridges);
        if (nextRisk > risk * (1 + 1e-10)) continue;
        [weights, risk] = [next, nextRisk];
        break;
      }
    }
    return undefined;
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
    for (let row = 0; row < this.end; row += dimension + 1) {
      const score = this.scoreOf(weights, row);
      const slope = logLossSlope(score, rows[row + dimension]);
      const doubt = logistic(-Math.abs(score));
      const spread = Math.sqrt(doubt * (1 - doubt));
      for (let index = 0; index < dimension; index++) {
        slopes[index] += slope * rows[row + index];
        moments.block[moments.offset + index] = spread * rows[row + index];
      }
      moments.commit();
    }
    const hessian = moments.means(this.count).map((row, index) => row.with(index, row[index] + ridges[index]));
    const gradient = weights.map((weight, index) => slopes[index] / this.count + ridges[index] * weight);
    return { slope: gradient, curvature: hessian };
  }

  private risk(weights: Model, ridges: Vector): number {
    const { rows, dimension } = this;
    let total = 0;
    for (let row = 0; row < this.end; row += dimension + 1)
      total += logLoss(this.scoreOf(weights, row), rows[row + dimension]);
    return (
      total / this.count +
      dot(
        ridges,
        weights.map((weight) => weight ** 2 / 2),
      )
    );
  }

  private largestScore(weights: Model): number {
    let largest = 0;
    for (let row = 0; row < this.end; row += this.dimension + 1) {
      largest = Math.max(largest, Math.abs(this.scoreOf(weights, row)));
    }
    return largest;
  }

  private scoreOf(weights: Model, row: number): number {
    let score = 0;
    for (let index = 0; index < this.dimension; index++) score += weights[index] * this.rows[row + index];
    return score;
  }

  private get count(): number {
    return this.end / (this.dimension + 1);
  }
}
