import { real } from '../../../scenario/param.ts';
import { builtInLearner } from '../../learner.ts';
import type { Model } from '../../model.ts';
import { eachRound } from '../rounds.ts';
import { StepLimiter } from '../step-limiter.ts';
import { curvatureGauge } from './curvature.ts';
import { descend } from './gradient.ts';
import { smoothnessSetting } from './greedy.ts';

/**
 * Lazy deploy (Mendler-Dünner, Perdomo, Zrnic and Hardt 2020). A deployment ends with the round that meets its quota.
 */
export const lazy = builtInLearner({
  about: 'Takes a stochastic gradient step for every sample, and deploys ever more rarely',
  followsGradient: true,
  settings: {
    samples: real(1, { min: 0, about: 'Deployment k lasts for samples × k^growth samples' }),
    growth: real(1, { min: 0, max: 10, about: 'The power of k in that quota' }),
    convexity: real(0, { min: 0, about: 'γ, for steps of 1 / (γj + 8L²/γ). 0: estimate it' }),
    smoothness: smoothnessSetting,
  },
  objection: ({ loss }) =>
    loss.risk && 'It steps on one sample at a time, but this loss is not a mean over samples. Choose "greedy".',
  start(problem, random, { samples: firstQuota, growth, convexity, smoothness }) {
    const gauge = curvatureGauge(problem);
    const limiter = convexity || smoothness ? undefined : new StepLimiter(problem.start);
    let inner = problem.start;
    let deployment = 1;
    let steps = 0;
    const learning = eachRound(problem.start, (deployed, samples) => {
      const { least, total } = gauge(inner, samples);
      const decay = convexity || least;
      const offset = convexity || smoothness ? (8 * (smoothness || total) ** 2) / decay : 8 * total;
      const boldness = limiter ? limiter.cap(1 / offset) / (1 / offset) : 1;
      // Shuffled, since a population sends its samples in a fixed order, perhaps a sorted one.
      for (const sample of random.shuffle(samples)) {
        inner = descend(problem, inner, [sample], boldness / (decay * ++steps + offset));
      }
      if (steps < firstQuota * deployment ** growth) return deployed;
      deployment++;
      steps = 0;
      inner = limiter?.towards(inner, deployed, boldness / offset) ?? inner;
      return inner;
    });
    const adopt = (model: Model) => {
      [inner, steps] = [model, 0];
      learning.adopt?.(model);
    };
    return { ...learning, adopt };
  },
});
