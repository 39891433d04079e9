import {
  clamp,
  defineLoss,
  dot,
  InputError,
  type Model,
  type Problem,
  type Random,
  sum,
  type Vector,
  zeros,
} from 'performative';

/** A kind of generative model. Its `start` is the truth. */
export interface Family {
  problem: Pick<Problem<number>, 'start' | 'names' | 'loss' | 'bounds' | 'release'>;
  draw(model: Model, random: Random): number;
  variance(model: Model): number;
}

export const ESTIMATORS = ['likelihood', 'unbiased', 'mean-only'] as const;

/** Limits on the logarithm of the standard deviation. Any narrower, a model's draws would all round to its mean. */
const WIDEST = 25;

/** Its models are a mean and the logarithm of a standard deviation. */
export function normalFamily(estimator: (typeof ESTIMATORS)[number]): Family {
  const fit = () => {
    const seen = { count: 0, mean: 0, squares: 0 };
    return {
      // Welford's update, since sums of squares would cancel once the variance is tiny.
      add(sample: number) {
        const offset = sample - seen.mean;
        seen.mean += offset / ++seen.count;
        seen.squares += offset * (sample - seen.mean);
      },
      solve() {
        const variance = seen.squares / (estimator === 'unbiased' ? Math.max(1, seen.count - 1) : seen.count);
        return [seen.mean, estimator === 'mean-only' ? 0 : clamp(Math.log(variance) / 2, -WIDEST, WIDEST)];
      },
    };
  };
  const negativeLogLikelihood = ([mean, logSd]: Model, sample: number) =>
    logSd + ((sample - mean) / Math.exp(logSd)) ** 2 / 2;
  return {
    problem: {
      start: [0, 0],
      names: ['mean', 'log of the standard deviation'],
      loss: defineLoss({ value: negativeLogLikelihood, fit }),
      bounds: [
        [-Infinity, Infinity],
        [-WIDEST, WIDEST],
      ],
    },
    draw: ([mean, logSd], random) => random.normal(mean, Math.exp(logSd)),
    variance: ([, logSd]) => Math.exp(2 * logSd),
  };
}

/** Its models are the chances of the categories. Their frequencies minimize Brier's score, as they maximize likelihood. */
export function categoricalFamily(weights: Vector): Family {
  if (weights.length < 2 || sum(weights) === 0) {
    throw new InputError(`categories needs two weights or more, not all 0, as in 5,3,2, but is "${weights}".`);
  }
  const asShares = (amounts: Vector) =>
    amounts.map((amount) => (sum(amounts) > 0 ? amount / sum(amounts) : 1 / amounts.length));
  const fit = () => {
    const counts = zeros(weights.length);
    return { add: (category: number) => void counts[category]++, solve: () => asShares(counts) };
  };
  const brier = (model: Model, category: number) => 1 - 2 * model[category] + dot(model, model);
  return {
    problem: {
      start: asShares(weights),
      loss: defineLoss({ value: brier, fit }),
      bounds: weights.map(() => [0, 1]),
      release: asShares,
    },
    draw: (model, random) => random.categorical(model),
    variance: (model) => Math.max(0, 1 - dot(model, model)),
  };
}
