import { distance, dot, logistic, scale, squaredLoss, sumOfLosses, thresholdLoss, zeros } from 'performative';
import { describe, expect, test } from 'vitest';
import { median } from '../../../src/math/statistics.ts';
import { convexProblem, gapLeft, study } from '../../bench/convex-problems.js';
import { learn, overSeeds, reports, shrunkReports } from './problems.ts';

// A few that are quick. `npm run bench -- learners` has the wide study.
const generated = Array.from({ length: 60 }, (_, index) => convexProblem(index, [1, 2, 4]))
  .filter(({ people }) => people === 5)
  .slice(0, 8);

test.each([
  ['gradient', 0.1],
  ['proximal', 0.1],
  ['greedy', 0.1],
  ['lazy', 0.1],
  ['perfgd', 0.1],
  ['two-stage', 0.1],
  ['derivative-free', 1],
  ['performative-gradient', 1],
])('%s never ends worse than it began on generated convex problems', (learner, usual) => {
  const outcomes = study(learner, generated);
  expect(outcomes).toHaveLength(8);
  expect(outcomes.filter(({ left }) => !(left <= 1))).toEqual([]);
  expect(median(outcomes.map(({ left }) => left))).toBeLessThanOrEqual(usual);
});

describe.each([1e-3, 1e3])('in units of %f', (unit) => {
  test.each(['derivative-free', 'performative-gradient', 'two-stage', 'optimistic', 'perfgd'])(
    '%s finds the optimum',
    (learner) => {
      const problem = { ...reports(unit, 0.5, 0.2 * unit), loss: shrunkReports.loss, people: 50, until: 120 };
      expect(learn(learner, {}, problem).platform.best[0] / unit).toBeCloseTo(0.4, 1);
    },
  );
});

test.each(['derivative-free', 'performative-gradient'])('%s lowers the risk of a regression on 20 features', (name) => {
  const truth = zeros(20).map((_, at) => Math.cos(at) * Math.sqrt(0.4));
  const shift = zeros(20).map((_, at) => (Math.cos(at) + Math.sin(3 * at)) / Math.sqrt(5));
  const risk = (model) => distance(model, truth) ** 2 + dot(shift, model) ** 2;
  const least = dot(shift, truth) ** 2 / (1 + dot(shift, shift));
  const respond = (model, random) => {
    const features = random.normals(20);
    return { features, label: dot(truth, features) + dot(shift, model) + random.normal() };
  };
  const { best } = learn(
    name,
    {},
    { respond, loss: squaredLoss(), start: zeros(20), people: 100, until: 600 },
  ).platform;
  expect(risk(best) - least).toBeLessThan((risk(zeros(20)) - least) / 2);
});

test('optimistic does not fit the noise of its first samples for good', () => {
  expect(gapLeft('optimistic', { ...convexProblem(1009), rounds: 100 })).toBeLessThan(0.2);
});

test.each([
  [0.9, 3],
  [0.97, 1],
])('perfgd does not stall on a flat, noisy risk: sensitivity %f, noise %f', (sensitivity, noise) => {
  const risk = ([model]) => (1 - (1 - sensitivity) * model) ** 2;
  const flat = { ...reports(1, sensitivity, noise), people: 20, start: [0], target: [1 / (1 - sensitivity)], risk };
  expect(Math.max(...overSeeds(20, (seed) => gapLeft('perfgd', flat, seed)))).toBeLessThan(0.05);
});

test.each([2188, 2248])(
  'perfgd keeps its dither small where a loss is straight and the units tiny: problem %i',
  (index) => {
    expect(gapLeft('perfgd', convexProblem(index, [1, 2, 3, 5, 10]))).toBeLessThan(0.3);
  },
);

test.each([2246, 2371])('perfgd does not end worse by taking a kinked loss for a flat risk: problem %i', (index) => {
  expect(gapLeft('perfgd', convexProblem(index, [1, 2, 3, 5, 10]))).toBeLessThan(1);
});

test.each([454, 3349, 3984])('perfgd does not run off along the flat tail of a logistic loss: problem %i', (index) => {
  expect(gapLeft('perfgd', convexProblem(index, [1, 2, 3]))).toBeLessThan(1);
});

test.each([6151, 7311, 7821])('perfgd does not leap where the slopes of kinked losses cancel: problem %i', (index) => {
  expect(gapLeft('perfgd', convexProblem(index, [1, 2, 3, 5]))).toBeLessThan(1);
});

test.each([14684, 15189, 18056])('perfgd does not recommend where noise has led it: problem %i', (index) => {
  expect(gapLeft('perfgd', convexProblem(index, [1, 2, 3, 5]))).toBeLessThanOrEqual(1);
});

test("perfgd's steps do not dwindle to nothing beside the start", () => {
  expect(gapLeft('perfgd', convexProblem(3531))).toBeLessThan(0.5);
});

test.each([20154, 20224])('optimistic does not run off when it imagines labels beyond 0 and 1: problem %i', (index) => {
  expect(gapLeft('optimistic', convexProblem(index, [1, 2, 3, 5]))).toBeLessThanOrEqual(1);
});

describe.each([1, 1e5])('with features of size %d, an exponential loss', (unit) => {
  const target = [1 / unit, -0.5 / unit];
  const withLabel = (draw) => (_model, random) => {
    const features = scale(random.normals(2), unit / 2);
    return { features, label: draw(dot(target, features), random) };
  };
  const kinds = {
    poisson: {
      respond: withLabel((score, random) => random.poisson(Math.exp(score))),
      loss: (model, { features, label }) => Math.exp(dot(model, features)) - label * dot(model, features),
    },
    boosting: {
      respond: withLabel((score, random) => (random.bernoulli(logistic(2 * score)) ? 1 : -1)),
      loss: (model, { features, label }) => Math.exp(-label * dot(model, features)),
    },
  };
  const shared = { people: 20, rounds: 200, start: [0, 0], target, risk: (model) => distance(model, target) ** 2 };

  test.each(['gradient', 'greedy', 'perfgd', 'two-stage'])('neither stalls nor ruins %s', (learner) => {
    for (const kind of Object.values(kinds)) {
      expect(median(overSeeds(5, (seed) => gapLeft(learner, { ...shared, ...kind }, seed)))).toBeLessThan(0.1);
    }
  });
});

describe('a loss that moves in steps', () => {
  const respond = (_model, random) => {
    const label = Number(random.bernoulli());
    return { features: [random.normal(2 * label + 1)], label };
  };
  const problem = { respond, people: 200, until: 60 };
  const bare = ([cut], { features: [x], label }) => Number(Number(x >= cut) !== label);
  const followers = ['gradient', 'proximal', 'greedy', 'lazy', 'performative-gradient', 'perfgd'];

  const ridge = (model) => 0.01 * dot(model, model);
  const withRidge = (model, sample) => bare(model, sample) + ridge(model);

  test.each(followers)('is refused by %s', (learner) => {
    for (const loss of [
      thresholdLoss(),
      bare,
      withRidge,
      sumOfLosses(thresholdLoss(), ridge),
      sumOfLosses(bare, ridge),
    ]) {
      expect(() => learn(learner, {}, { ...problem, loss })).toThrow(/moves in steps.*Choose "retrain"/);
    }
  });

  test.each(['retrain', 'derivative-free', 'two-stage'])('is minimized by %s', (learner) => {
    const { best } = learn(learner, {}, { ...problem, loss: thresholdLoss() }).platform;
    expect(Math.abs(best[0] - 2)).toBeLessThan(0.5);
  });

  test.each([
    [
      'a linear classifier with a ridge',
      (model, { features: [x], label }) => Number(Number(model[0] * x + model[1] > 0) !== label) + ridge(model),
      [0, 0],
    ],
    [
      'revenue with a cost',
      ([price], { features: [worth] }) => Math.exp(price / 4) - price * Number(worth >= price),
      [1],
    ],
    [
      'squared error with a fine',
      (model, sample) => (model[0] - sample.features[0]) ** 2 / 9 + bare(model, sample),
      [0],
    ],
  ])('is found in %s', (_name, loss, start) => {
    expect(() => learn('gradient', {}, { ...problem, loss, start })).toThrow(/moves in steps/);
  });

  test('is minimized by retraining, also with a smooth term', () => {
    const samples = Array.from({ length: 40 }, (_, at) => ({
      features: [at < 20 ? at / 10 : 2 + at / 10],
      label: Number(at > 27),
    }));
    const fixed = { respond: (_model, _random, { id }) => samples[id], people: 40, until: 1 };
    const loss = (model, sample) => bare(model, sample) + ridge(model) / 10;
    expect(learn('retrain', {}, { ...fixed, loss }).last('model')).toBeCloseTo(4.7, 2);
  });

  const chance = (weight, x) => 1 / (1 + Math.exp(-1000 * weight * x));
  test.each([
    ['a barrier', ([model], { features: [x] }) => (model < -0.1 ? 1e6 : (model - x) ** 2)],
    ['a kink', ([model], { features: [x] }) => Math.abs(model - x) + model ** 2],
    [
      'rounding',
      ([weight], { features: [x], label }) => -Math.log(1e-16 + (label ? chance(weight, x) : 1 - chance(weight, x))),
    ],
  ])('is not confused with %s', (_name, loss) => {
    expect(learn('gradient', {}, { ...problem, loss, until: 5 }).last('model')).toBeGreaterThan(0);
  });

  test('is not confused with one that is level only where the model starts', () => {
    const loss = ([model], report) => Math.max(0, Math.abs(model - report) - 5);
    expect(learn('gradient', {}, { ...reports(1, 0, 0.1), loss, people: 10, until: 5 }).last('model')).toBe(0);
  });
});

test('an estimate that is all noise is not recommended', () => {
  const respond = (_model, random) => ({ features: random.normals(10), label: random.normal() });
  const problem = { respond, loss: squaredLoss(), start: zeros(10), people: 10, until: 200 };
  expect(learn('derivative-free', {}, problem).platform.best).toEqual(zeros(10));
});

test('a response model that misleads is retreated from', () => {
  const response = () => () => [50];
  const problem = { ...reports(1, 0, 0.1), response, people: 20, until: 30 };
  expect(learn('plug-in', { samples: 20 }, problem).last('model')).toBeCloseTo(50 / 27, 4);
});

describe('pricing, whose loss has no curvature', () => {
  function market(goods, people, until) {
    const demand = zeros(goods).map((_, good) => 6 + (good + 0.5) / goods);
    return {
      respond: (prices, random) => demand.map((base, good) => base - 1.5 * prices[good] + random.normal()),
      loss: (prices, basket) => -dot(prices, basket),
      start: demand.map(() => 1),
      bounds: demand.map(() => [0, 5]),
      people,
      until,
      stable: scale(demand, 1 / 1.5),
    };
  }

  test.each([1, 15, 100])(
    'gradient settles at the stable prices of %i goods, at a small multiple of the cost',
    (goods) => {
      const { stable, loss, ...problem } = market(goods, 50, 40);
      const [own, given] = [{}, { step: 0.3 }].map((settings) => {
        let calls = 0;
        const counted = (prices, basket) => {
          calls++;
          return loss(prices, basket);
        };
        const { best } = learn('gradient', settings, { ...problem, loss: counted }).platform;
        return { best, calls };
      });
      expect(distance(own.best, stable) / Math.sqrt(goods)).toBeLessThan(0.2);
      expect(own.calls / given.calls).toBeLessThan(6);
    },
  );

  test.each([
    [{ step: 0.1 }, 0.14],
    [{}, 0.485],
  ])('perfgd with %j is within %f of the optimum after 30 rounds', (settings, usual) => {
    const { stable, ...problem } = market(5, 500, 30);
    const optimum = scale(stable, 0.5);
    const misses = overSeeds(11, (seed) =>
      distance(learn('perfgd', settings, { ...problem, seed }).platform.best, optimum),
    );
    expect(distance(stable, optimum)).toBeCloseTo(4.85, 2);
    expect(median(misses)).toBeLessThan(usual);
  });

  test('perfgd refuses samples that do not vary', () => {
    expect(() => learn('perfgd', {}, { ...reports(1, 0.5, 0), people: 20, until: 2 })).toThrow(/same numbers/);
  });
});
