import { addScaled } from '../../../math/vectors.ts';
import { builtInLearner } from '../../learner.ts';
import { empiricalRisk, riskGradient } from '../../losses/loss.ts';
import { objectionToRelease } from '../trials.ts';
import { descentSettings, pairedDescent, slopeBetween } from './paired-descent.ts';

/**
 * The loss's own gradient is computed; only the part that comes from the shift is estimated, by scoring one model on
 * the data of two. Rivals' moves are independent of the perturbation, so several such learners seek a Nash equilibrium.
 */
export const performativeGradient = builtInLearner({
  about: "Descends the loss's gradient plus the effect of the shift, which it estimates by perturbing its models",
  followsGradient: true,
  settings: descentSettings,
  objection: objectionToRelease,
  start: (problem, random, settings) =>
    pairedDescent(problem, random, settings, (model, pair) => {
      const learning = riskGradient(problem, model, pair[0].samples.concat(pair[1].samples));
      const steering = slopeBetween(pair, ({ samples }) => empiricalRisk(problem.loss, samples).value(model));
      return addScaled(learning, steering, 1);
    }),
});
