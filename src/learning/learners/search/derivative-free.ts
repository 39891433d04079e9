// Learners that seek the performative optimum by experiment, with no model of the distribution map. This file is
// zeroth-order descent on the performative risk, with one-point or two-point gradient estimates.
// Read `paired-descent.ts` next, for the two-point loop. `performative-gradient.ts` shares it, but estimates only the
// part of the gradient that is due to the shift. `elimination.ts` is successive elimination on a grid, with Lipschitz
// confidence bounds.

import type { Random } from '../../../kernel/random/random.ts';
import type { Bounds } from '../../../math/bounds.ts';
import { lengthScale, nearestAllowed } from '../../../math/constraints.ts';
import { addScaled, partWay } from '../../../math/vectors.ts';
import { builtInLearner, type Learning } from '../../learner.ts';
import { empiricalRisk } from '../../losses/loss.ts';
import type { Problem } from '../../problem.ts';
import { randomDirection } from '../trial-length.ts';
import { carryOut, objectionToRelease, type Plan } from '../trials.ts';
import { type DescentSettings, descentSettings, pairedDescent, slopeBetween } from './paired-descent.ts';

export const derivativeFree = builtInLearner({
  about: 'Descends the performative risk knowing only the losses of randomly perturbed models',
  settings: {
    ...descentSettings,
    step: {
      ...descentSettings.step,
      about: 'A constant step, for one trial a step. 0: pairs of trials, adaptive steps',
    },
  },
  objection: objectionToRelease,
  start(problem, random, settings) {
    if (settings.step > 0) return onePointDescent(problem, random, settings);
    return pairedDescent(problem, random, settings, (_model, pair) =>
      slopeBetween(pair, ({ model, samples }) => empiricalRisk(problem.loss, samples).value(model)),
    );
  },
});

const shrunk = (bounds: Bounds, margin: number): Bounds =>
  bounds.map(([low, high]) => {
    const inset = Math.min(margin, (high - low) / 2);
    return [low + inset, high - inset];
  });

/**
 * One-point bandit gradient descent (Flaxman, Kalai and McMahan 2005). Its iterates never stop fluctuating, so the
 * estimate is their average.
 */
function onePointDescent(problem: Problem, random: Random, settings: DescentSettings): Learning {
  const { start, bounds, simplex, loss } = problem;
  const radius = settings.radius || lengthScale(start, problem) / 5;
  const interior = { simplex, bounds: bounds && shrunk(bounds, radius) };
  let average = start;

  function* plan(): Plan {
    let centre = nearestAllowed(start, interior);
    for (let steps = 1; ; steps++) {
      const direction = randomDirection(start.length, random);
      const model = nearestAllowed(addScaled(centre, direction, radius), problem);
      const risk = empiricalRisk(loss, yield { model, samples: settings.samples }).value(model);
      average = partWay(average, centre, 1 / steps);
      centre = nearestAllowed(addScaled(centre, direction, (-settings.step * start.length * risk) / radius), interior);
    }
  }
  return carryOut(plan(), settings.settle, () => average);
}
