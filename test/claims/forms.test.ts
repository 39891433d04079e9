import { dot, meanLoss, param, platform, scenario, sum } from 'performative';
import {
  always,
  beats,
  between,
  check,
  contracts,
  converges,
  cycles,
  diverges,
  isConvex,
  isNash,
  isNashAmongPlatforms,
  isOptimal,
  isStable,
  near,
  quick,
  threshold,
} from 'performative/claims';
import { biasedCoin, meanEstimation } from 'performative/scenarios';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { dial } from './synthetic.ts';

const reports = (sensitivity, noise = 0.1) => ({
  name: 'reports',
  scenario: meanEstimation,
  params: { people: 50, mean: 10, noise, sensitivity },
});
const coin = { name: 'coin', scenario: biasedCoin, params: { people: 2000 }, wait: 0, samples: 10_000 };
const reading = (result) => result.last('reading');

/** Two firms' profits at given prices. Each one's best reply to the other's 2 is 2. */
const duopoly = scenario({
  name: 'duopoly',
  params: { prices: param.reals([2, 2]) },
  until: 1,
  setup(world, { prices }) {
    const demand = world.random('market').normal(3, 0.02);
    const profits = prices.map((price, firm) => price * (demand - price + prices[1 - firm] / 2));
    world.record('profits', world.at(0).pipe(map(() => profits)));
  },
});

const pricesOf = (prices) =>
  isNash({
    name: 'no firm gains',
    scenario: duopoly,
    params: { prices },
    deviations: [0, 1].flatMap((player) =>
      [-0.5, 0.5].map((step) => ({ player, params: { prices: prices.with(player, prices[player] + step) } })),
    ),
    payoff: (result, player) => result.last('profits', player),
    within: 0.01,
  });

/** Each forecaster's data follow the other's forecast: 1 + half of it. Both are right at 2. */
const rivals = scenario({
  name: 'rivals',
  until: 15,
  setup(world) {
    const forecasts = [0, 0];
    for (const [index, name] of ['first', 'second'].entries()) {
      const [models, data] = [world.channel(`${name} models`), world.channel(`${name} data`)];
      models.subscribe((model) => forecasts.splice(index, 1, model[0]));
      world
        .population(`${name} sources`, 100, () => ({}))
        .on(models, (_, __, random) => data.next(random.normal(1 + forecasts[1 - index] / 2, 0.1)), {
          after: () => 0.5,
        });
      platform(world, { name, models, data, start: [0], loss: meanLoss() });
    }
  },
});
const forecasters = { name: 'rivals', scenario: rivals, wait: 1, samples: 100, within: 0.01 };

/** Every sample is 1, whatever is deployed. */
const steady = (problem) => ({
  name: 'steady',
  scenario: scenario({
    name: 'steady',
    until: 2,
    setup(world) {
      const models = world.channel('models');
      platform(world, { models, data: models.pipe(map(() => 1)), ...problem });
    },
  }),
  wait: 0,
  samples: 1,
  within: 0.001,
  exact: true,
});
const weights = steady({
  start: [1, 0],
  simplex: true,
  loss: ([a, b], sample) => (a - sample) ** 2 + (b - sample) ** 2,
});
const shaded = (factor) => steady({ start: [0], loss: meanLoss(), release: ([model]) => [factor * model] });

const lead = {
  name: 'lead',
  scenario: dial,
  params: { level: 0.1 },
  score: reading,
  against: { params: { level: 0 } },
  exact: true,
};

test.each([
  ['converges', (to) => converges({ ...reports(0.5), to, within: 0.1 }), 20, 21],
  [
    'at a rate',
    (rate) => converges({ ...reports(-0.5), to: 20 / 3, within: 0.1, rate: near(rate, { within: 0.02 }) }),
    -0.5,
    0.5,
  ],
  ['contracts', (sensitivity) => contracts(reports(sensitivity)), -0.9, -1.1],
  ['diverges', (sensitivity) => diverges(reports(sensitivity)), -2, 0.5],
  ['cycles', (sensitivity) => cycles({ ...reports(sensitivity), period: 2, within: 0.5 }), -1, -0.5],
  ['cycles no sooner', (period) => cycles({ ...reports(-1), period, within: 0.5 }), 2, 4],
  ['cycles through points', (through) => cycles({ ...reports(-1), through, within: 0.5 }), [10, 0], [12, 0]],
  ['isStable', (model) => isStable({ ...coin, model, within: 0.0005 }), [0.1 / 0.75], [0.2]],
  [
    'isStable where a run ends',
    (until) => isStable({ ...reports(0.5), until, wait: 0, samples: 200, within: 0.01 }),
    30,
    2,
  ],
  ['isOptimal', (model) => isOptimal({ ...coin, model, within: 0.001 }), [0.2], [0.1 / 0.75]],
  [
    'isOptimal among rivals',
    (rival) => isOptimal({ ...coin, model: [0.1], rivals: [[rival]], within: 0.001 }),
    0.4,
    0.2,
  ],
  ['isOptimal on a simplex', (model) => isOptimal({ ...weights, model }), [0.5, 0.5], [0.9, 0.1]],
  ['isOptimal of what is released', (factor) => isOptimal({ ...shaded(factor), rivals: [[1]] }), 1, 0.5],
  ['isNash', pricesOf, [2, 2], [2, 3]],
  ['isNashAmongPlatforms', (model) => isNashAmongPlatforms({ ...forecasters, model }), undefined, [2, 3]],
  ['beats, with common random numbers', (by) => beats({ ...lead, by }), 0.09, 0.11],
  ['always', (limit) => always({ name: 'low', scenario: dial, holds: (result) => reading(result) < limit }), 6, 1],
])('%s holds of a truth and is refuted of a falsehood', async (_, claimOf, truth, falsehood) => {
  const verdicts = [await check(claimOf(truth), quick), await check(claimOf(falsehood), quick)];
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(['holds', 'refuted']);
});

test('runs that scatter around a point do not converge to it', async () => {
  const scatter = converges({ ...reports(0, 20), given: { start: between(0, 1) }, until: 3, to: 10, within: 0.5 });
  expect((await check(scatter, quick)).verdict).toBe('refuted');
});

test('retraining contracts up to a sensitivity of 1', async () => {
  const { flip, holds } = await threshold(contracts(reports(0)), {
    vary: 'sensitivity',
    from: 0.3,
    to: 1.9,
    rarest: 0.1,
  });
  // Steps must shrink by a thousandth.
  expect([holds, flip.low <= 0.999, flip.high >= 0.999]).toEqual(['below', true, true]);
  expect(flip.high - flip.low).toBeLessThan(0.04);
});

test.each([
  [1, 'holds'],
  [-1, 'refuted'],
])('a risk of %d times the squared weights of a simplex: convexity %s', async (sign, verdict) => {
  const strays = [];
  const weights = scenario({
    name: 'weights',
    until: 3,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('reports')];
      world
        .population('people', 50, () => ({}))
        .on(models, (_person, model, random) => {
          if (Math.min(...model) < 0 || !(Math.abs(sum(model) - 1) < 5e-10)) strays.push(model);
          data.next(sign * dot(model, model) * random.uniform(0.9, 1.1));
        });
      platform(world, { models, data, start: [1, 0, 0], simplex: true, loss: (_model, report) => report });
    },
  });
  expect((await check(isConvex({ name: 'convex', scenario: weights, wait: 0, samples: 50 }))).verdict).toBe(verdict);
  expect(strays).toEqual([]);
});

test('a range with no flip has no threshold', async () => {
  const found = await threshold(contracts(reports(0)), { vary: 'sensitivity', from: 0.2, to: 0.4, rarest: 0.1 });
  expect(found).toMatchObject({ flip: null, reason: expect.stringContaining('"holds" at 0.2 and "holds" at 0.4') });
});
