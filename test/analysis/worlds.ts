import { meanLoss, param, platform, scenario } from 'performative';
import { expect } from 'vitest';

/** A mean to estimate, from whoever `populate` makes. They send reports on `data`. */
export const estimation = (populate, problem = {}) =>
  scenario({
    name: 'estimation',
    until: 10,
    setup(world) {
      const models = world.channel('models');
      const data = world.channel('reports');
      populate(world, models, data);
      platform(world, { models, data, start: [0], loss: meanLoss(), ...problem });
    },
  });

/** People who report `respond(model)` and noise, at once. */
export const responding = (respond, problem = {}, size = 300) =>
  estimation((world, models, data) => {
    const people = world.population('people', size, () => ({}));
    people.on(models, (_, [model], random) => data.next(respond(model) + random.normal(0, 0.3)));
  }, problem);

/** Two firms set prices. A customer's demand falls with a firm's own price, and rises with its rival's. */
export const duopoly = scenario({
  name: 'duopoly',
  params: { customers: param.count(300) },
  until: 10,
  setup(world, { customers: size }) {
    const prices = [0, 0];
    const customers = world.population('customers', size, (random) => ({ appetite: random.normal(12, 1) }));
    const rounds = world.channel('shopping');
    for (const firm of [0, 1]) {
      const models = world.channel(`prices ${firm}`);
      const data = world.channel(`sales ${firm}`);
      models.subscribe(([price]) => {
        prices[firm] = price;
        if (firm === 1) rounds.next();
      });
      customers.on(rounds, ({ appetite }) => data.next(appetite - prices[firm] + 0.5 * prices[1 - firm]), {
        name: `buying from ${firm}`,
      });
      const loss = ([price], demand) => price ** 2 - price * demand;
      platform(world, { name: `firm${firm}`, models, data, loss, start: [1], bounds: [[0, 10]] });
    }
  },
});

/** The truth must lie within twice the interval's reach, which a sound interval all but never misses. */
export function expectNear({ value, low, high }, truth, widest) {
  expect(Math.abs(value - truth), `${value} against ${truth}`).toBeLessThanOrEqual(high - low + 1e-6);
  expect(high - low).toBeLessThan(widest);
}
