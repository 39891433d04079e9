// The gradient of a step function, such as a 0-1 loss, is zero almost everywhere. A learner that followed it would stand
// still, or leap whenever a finite difference happened to straddle a step.

import { copy } from '../../kernel/copy.ts';
import { lengthScale, nearestAllowed } from '../../math/constraints.ts';
import { partWay } from '../../math/vectors.ts';
import { type Learning, UnsuitableLearner } from '../learner.ts';
import { isRoughAt } from '../losses/global-minimum.ts';
import { empiricalRisk } from '../losses/loss.ts';
import type { Problem } from '../problem.ts';

export const NEEDS_A_SLOPE =
  "It follows the loss's gradient, but this loss moves in steps, as a 0-1 loss does, and so has no slope. " +
  'Choose "retrain" or "derivative-free", or a smooth loss such as `logisticLoss()`.';

const MOST_SAMPLES = 64;
const REACHES = [1e-3, 1e-2, 0.1, 1, 10, 100, 1e3, 1e4].flatMap((reach) => [reach, -reach]);
const BISECTIONS = 40;
/** A continuous risk keeps far less of its change than this, over what is left after the bisections. */
const JUMP = 1e-6;

/** Whether the start lies on a plateau of the risk that ends in a jump, rather than in a slope as a hinge's does. */
function startsOnStep(problem: Problem, samples: readonly unknown[]): boolean {
  const { start, loss } = problem;
  const { value } = empiricalRisk(loss, samples);
  if (!isRoughAt({ value }, start, problem)) return false;
  const here = value(start);
  const size = lengthScale(start, problem);
  const moved = REACHES.map((reach) => start.map((part, index) => part + (reach * size) / (index + 1)));
  const far = moved.map((model) => nearestAllowed(model, problem)).find((model) => value(model) !== here);
  if (!far) return false;
  let [on, off] = [start, far];
  for (let bisection = 0; bisection < BISECTIONS; bisection++) {
    const middle = partWay(on, off, 0.5);
    if (value(middle) === here) on = middle;
    else off = middle;
  }
  return Math.abs(value(off) - here) > JUMP * Math.abs(value(far) - here);
}

/** A bare function does not say whether it moves in steps, so its first samples are tested. */
export function refusingSteps(name: string, problem: Problem, learning: Learning): Learning {
  if (problem.loss.gradient) return learning;
  const first: unknown[] = [];
  let tested = 0;
  return {
    ...learning,
    observe(sample, model) {
      if (first.length < MOST_SAMPLES) first.push(copy(sample));
      learning.observe(sample, model);
    },
    update() {
      if (first.length > 2 * tested) {
        tested = first.length;
        if (startsOnStep(problem, first)) throw new UnsuitableLearner(name, NEEDS_A_SLOPE);
      }
      return learning.update();
    },
  };
}
