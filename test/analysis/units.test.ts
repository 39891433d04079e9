import { gameThreshold, logistic, squaredLoss, thresholdLoss } from 'performative';
import { analyze, equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { crowd, mapping } from './hard-worlds.ts';
import { stableOf } from './intervals.ts';
import { estimation, expectNear } from './worlds.ts';

const small = { samples: 1000, replicates: 4 };

const reporting = (report, problem) =>
  estimation((world, models, data) => {
    const people = world.population('people', 200, () => ({}));
    people.on(models, (_, model, random) => data.next(report(model, random)));
  }, problem);

/** A regression on one feature in this unit. `respond` gives the slope, the level and the noise, as for a unit of 1. */
const regression = (unit, respond, problem = {}) =>
  reporting(
    ([weight, intercept], random) => {
      const [slope, level, noise = 0.1] = respond(weight * unit, intercept);
      const feature = random.normal();
      return { features: [feature * unit], label: slope * feature + level + random.normal(0, noise) };
    },
    { start: [0, 0], loss: squaredLoss(), ...problem },
  );

const close = (values, digits = 1) => values.map((value) => expect.closeTo(value, digits));

describe.each([1e6, 1e-4])('a feature in units of %f, beside an intercept', (unit) => {
  const plain = ([weight, intercept]) => [weight * unit, intercept];

  test('has every finding in its own units', async () => {
    const found = await analyze(
      regression(unit, (weight, intercept) => [1 + 0.5 * weight, 3 + 0.25 * intercept]),
      small,
    );
    const { stable, optimal, learner, moves, curve, map, region } = found;
    const places = [stable[0], optimal, learner].flatMap(({ model, low, high }) => [model, low, high]);
    for (const model of [...places, curve.from, moves.stableToOptimal.to]) expect(plain(model)).toEqual(close([2, 4]));
    expect(stable[0].contraction).toBeCloseTo(0.5, 2);
    expect(learner.at).toBe('stable');
    expect(plain(moves.firstRefit.to)).toEqual(close([1, 3]));
    for (const { model, refit } of map) expect(refit[0].value * unit).toBeCloseTo(1 + 0.5 * model[0] * unit, 1);
    expect(curve.points[0].model).toEqual(map[0].model);
    expect(region[0].map((end) => Math.sign(end * unit - 2))).toEqual([-1, 1]);
    // The labels move by the intercept's 0.25, or by the weight's 0.5 times a feature.
    expect(found.sensitivity.value / Math.max(0.25, 0.4 * unit)).toBeCloseTo(1, 0);
  });

  test('does not hide a far valley', async () => {
    const respond = (weight) => [0.5 + 0.7 * weight, 1, 1.5 - 1.3 * Math.exp(-((weight + 1.5) ** 2))];
    const { optimal } = await equilibria(regression(unit, respond), small);
    expect(plain(optimal.model)).toEqual(close([-1.17, 1]));
  });

  test('does not make a repelling point attract, or hide the cycle around it', async () => {
    const world = regression(unit, (weight) => [1 - 1.5 * Math.tanh(weight - 1), 1]);
    const { stable, course, cycles } = await equilibria(world, small);
    expect(stable).toMatchObject([{ attracting: false, contraction: expect.closeTo(1.5, 1) }]);
    expect(course).toBe('cycles');
    expect(cycles[0].map(({ model }) => model[0] * unit).toSorted((a, b) => a - b)).toEqual(close([-0.288, 2.288]));
  });
});

test('gaming of incomes in dollars has the contraction of gaming of standard scores', async () => {
  const contractionIn = async (unit) => {
    const report = ([weight], random) => {
      const income = random.normal(1, 0.5);
      const stated = income + 0.5 * weight * unit * random.normal(1, 0.5);
      return { features: [stated * unit], label: income + random.normal(0, 0.3) };
    };
    const { stable } = await equilibria(reporting(report, { start: [0, 0], loss: squaredLoss() }), small);
    return stable[0].contraction;
  };
  expect(await contractionIn(5e4)).toBeCloseTo(await contractionIn(1), 1);
});

test.each([
  [1e-7, undefined],
  [1e-4, [[0, 1]]],
])('a model of size %f is found, though larger models bring larger refits', async (unit, bounds) => {
  const report = ([model], random) => random.normal(unit + 0.2 * model + 2 * unit * Math.tanh(model / unit), unit / 10);
  const { stable, optimal } = await equilibria(reporting(report, { bounds }), small);
  for (const { model } of [stable.at(-1), optimal]) expect(model[0] / unit).toBeCloseTo(3.747, 1.5);
});

describe.each([5e-3, 1e-3, 1e-8])('three stable points of size %f are told apart', (unit) => {
  const tipping = (model) => 0.2 * model + 0.8 * unit * (1 + 8 * logistic(1.5 * (model / unit - 5)));

  test.each([
    ['on a line', crowd(([model], trait) => tipping(model) + 0.05 * unit * trait)],
    ['within wide bounds', crowd(([model], trait) => tipping(model) + 0.05 * unit * trait, { bounds: [[0, 1]] })],
    ['in a plane', mapping(([first, second]) => [tipping(first), unit + 0.3 * second], [0, 0], {}, 0.05 * unit)],
  ])('%s', async (_name, world) => {
    const { stable, ties } = await equilibria(world, { samples: 200, wait: 0 });
    expect(stable.map(({ model }) => model[0] / unit)).toEqual(close([1.02, 5, 8.98]));
    // At each, only the noise is left of the risk.
    expect(ties).toHaveLength(2);
  });
});

describe('a threshold under a 0-1 loss', () => {
  /** `apply` works in standard scores, and the platform sees them in this `unit`, about this `origin`. */
  async function stableIn(unit, origin, apply) {
    const standard = (value) => (value - origin) / unit;
    const report = ([cut], trait, random) => {
      const [label, score] = apply(standard(cut), trait, random);
      return { label, features: [score === standard(cut) ? cut : origin + unit * score] };
    };
    const world = crowd(report, { loss: thresholdLoss() }, 1000);
    return { stable: await stableOf(world), standard };
  }

  test('has the stable points of standard scores, on scores that differ in the third digit', async () => {
    const { stable, standard } = await stableIn(1e-3, 0.5, (cut, trait, random) => {
      const label = Number(random.bernoulli());
      return [label, label - 0.5 + 0.4 * trait + 2 * Math.tanh(cut)];
    });
    // The roots of 2 tanh x = x, and its slopes there.
    expect(stable.map(({ model }) => standard(model[0]))).toEqual(close([-1.915, 0, 1.915]));
    for (const [at, slope] of [0.166, 2, 0.166].entries()) {
      expect(Math.abs(stable[at].contraction - slope)).toBeLessThan(stable[at].contractionMargin);
      expect(stable[at].attracting).toBe(slope < 1);
    }
  });

  test.each([
    ['incomes near 50,000', 1e3, 5e4],
    ['scores near 0.001', 1e-3, 0],
  ])('has the stretch that gaming leaves, on %s', async (_name, unit, origin) => {
    const { stable, standard } = await stableIn(unit, origin, (cut, _trait, random) => {
      const score = random.uniform();
      return [Number(random.bernoulli(score)), gameThreshold(score, cut, 0.25)];
    });
    expect(stable).toMatchObject([{ isStretch: true }]);
    // Those who bunch at the threshold are worth accepting from 0.625, and those left behind from 0.75.
    for (const [side, end] of [0.625, 0.75].entries()) {
      const { value, low, high } = stable[0].ends[0][side];
      expectNear({ value: standard(value), low: standard(low), high: standard(high) }, end, 0.15);
    }
  });
});
