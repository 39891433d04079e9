import { createLearner, meanLoss, platform } from 'performative';
import { crowd, runWorld } from '../../kernel/worlds.ts';

/** People who each answer every model with `respond(model, random, person)`. Returns the result and the platform. */
export function learn(name, settings, { people = 1, until, seed, respond, after, ...problem }) {
  const made = {};
  const result = runWorld(
    (world) => {
      const [models, data] = [world.channel('models'), world.channel('data')];
      crowd(world, people).on(models, (person, model, random) => data.next(respond(model, random, person)), { after });
      made.platform = platform(world, { models, data, start: [0], learner: createLearner(name, settings), ...problem });
    },
    { until, seed },
  );
  return Object.assign(result, made);
}

/** Stable and optimal at mean / (1 - sensitivity). */
export const reports = (mean, sensitivity, noise) => ({
  respond: ([model], random) => random.normal(mean + sensitivity * model, noise),
  loss: meanLoss(),
});

/** Stable at 2/3, and optimal at 0.4, where its risk has curvature 5/4. */
export const shrunkReports = {
  ...reports(1, 0.5, 1),
  loss: ([model], report) => ((report - model) ** 2 + model ** 2) / 2,
};

/** Stable at 2/15 and optimal at 0.2. */
export const coin = {
  respond([model], random, { id }) {
    const x = id % 2 ? 1 : -1;
    return { x, y: Number(random.bernoulli(0.5 + (0.1 + 0.25 * model) * x)) };
  },
  loss: ([model], { x, y }) => (0.5 + model * x - y) ** 2,
  bounds: [[-0.5, 0.5]],
};

/** Demand falls by 1 for each unit of price, and the best price is 1/3. */
export const sales = {
  ...reports(1, -1, 1),
  loss: ([price], demand) => price ** 2 / 2 - price * demand,
  bounds: [[-1, 1]],
};

export const salesRegret = (prices) => prices.reduce((total, price) => total + 1.5 * (price - 1 / 3) ** 2, 0);

export const overSeeds = (count, measure) => Array.from({ length: count }, (_, index) => measure(index + 1));

export const mean = (values) => values.reduce((total, value) => total + value) / values.length;
