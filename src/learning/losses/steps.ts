// A gradient does not see the jumps of a loss that moves in steps, such as 0-1. A learner or a local search that followed
// it would stand still, or heed only a smooth term beside the steps. A bare function does not say whether it has jumps,
// so they are sought by bisection, along lines that pass near the start.

import { copy } from '../../kernel/copy.ts';
import { lengthScale, nearestAllowed } from '../../math/constraints.ts';
import { transpose } from '../../math/statistics.ts';
import { addScaled, norm, partWay, sum, type Vector } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';
import { isRoughAt } from './global-minimum.ts';
import { hasExactGradient, lossesOf, tolerant } from './loss.ts';
import { lossLength } from './loss-length.ts';

const MOST_SAMPLES = 32;
/** The reach of each line, as a share of the longest. */
const REACHES = [1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7];
/** The longest reach where the loss has no length of its own, in multiples of the start's size. */
const FAR = 1e4;
const BISECTIONS = 40;
/** A jump counts from this share of the range of the samples' losses. Rounding in log(1 − p) makes smaller ones. */
const LEAST_JUMP = 0.05;
const ROUNDING = 1e-9;

/** Tests a problem's loss for steps, on its first samples. */
export class StepTest<Sample> {
  private readonly samples: Sample[] = [];
  private tested = 0;
  private found: boolean;

  constructor(private readonly problem: Problem<Sample>) {
    this.found = problem.loss.isStepwise ?? false;
  }

  observe(sample: Sample): void {
    if (this.samples.length < MOST_SAMPLES) this.samples.push(copy(sample));
  }

  add(samples: readonly Sample[]): this {
    for (const sample of samples.slice(0, MOST_SAMPLES)) this.observe(sample);
    return this;
  }

  /** Looks again whenever the samples have doubled. A loss with its own gradient is taken at its word. */
  hasSteps(): boolean {
    const { problem, samples } = this;
    if (!this.found && samples.length >= 2 * this.tested && !hasExactGradient(problem.loss)) {
      this.found = samples.length > 0 && movesInSteps({ ...problem, loss: tolerant(problem.loss) }, samples);
      this.tested = samples.length;
    }
    return this.found;
  }
}

function movesInSteps<Sample>(problem: Problem<Sample>, samples: readonly Sample[]): boolean {
  const { start, loss } = problem;
  const lossesAt = (model: Model) => lossesOf(loss, model, samples);
  const isOnPlateau = isRoughAt({ value: (model) => sum(lossesAt(model)) }, start, problem);
  // Beyond the loss's own length its smooth part prevails, and a jump is more likely a guard against impossible models.
  const longest = (!isOnPlateau && lossLength(problem, start, samples)) || FAR * lengthScale(start, problem);
  // Two unlike directions, since a line through a model of zeros would never turn a classifier's boundary.
  const ahead = start.map((_, index) => 1 / (index + 1));
  const behind = start.map((_, index) => -1 / (start.length - index));
  const endAt = (direction: Vector, reach: number) =>
    nearestAllowed(addScaled(start, direction, (reach * longest) / norm(direction)), problem);
  return REACHES.some((reach) => {
    const signs = jumpBetween(endAt(ahead, reach), endAt(behind, reach), lossesAt);
    // A jump that all samples share is a barrier, and the gradient is right on either side of it.
    return signs !== undefined && (isOnPlateau || new Set(signs).size > 1);
  });
}

/**
 * The sign of each sample's change at a jump between two models, if there is one. Bisection follows the largest third
 * difference, which soon vanishes where a loss is continuous, but keeps the size of a jump.
 */
function jumpBetween(from: Model, to: Model, lossesAt: (model: Model) => Vector): Vector | undefined {
  const rounding = ROUNDING * Math.max(0, ...[from, to].flatMap(lossesAt).map(Math.abs).filter(Number.isFinite));
  function measure(low: number, high: number) {
    const losses = [0, 1, 2, 3].map((third) => lossesAt(partWay(from, to, low + (third * (high - low)) / 3)));
    const bySample = transpose(losses);
    const least = rounding + LEAST_JUMP * Math.min(...losses.map((all) => Math.max(...all) - Math.min(...all)));
    const largest = Math.max(...bySample.map(([a, b, c, d]) => Math.abs(d - a - 3 * (c - b))));
    return { low, high, bySample, least, jump: Number.isFinite(largest) && largest > least ? largest : 0 };
  }
  let part = measure(0, 1);
  for (let bisection = 0; bisection < BISECTIONS && part.jump > 0; bisection++) {
    const middle = (part.low + part.high) / 2;
    const [first, second] = [measure(part.low, middle), measure(middle, part.high)];
    part = first.jump >= second.jump ? first : second;
  }
  const { jump, bySample, least } = part;
  return jump > 0 ? bySample.map(([a, , , d]) => (Math.abs(d - a) > least / 2 ? Math.sign(d - a) : 0)) : undefined;
}
