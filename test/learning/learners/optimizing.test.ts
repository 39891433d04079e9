import { InputError, optimumUnder, PredictionRegression, squaredLoss } from 'performative';
import { describe, expect, test } from 'vitest';
import { runWorld } from '../../kernel/worlds.ts';
import { coin, learn, mean, overSeeds, reports, sales, salesRegret, shrunkReports } from './problems.ts';

const deviation = (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));

const optimizers = [
  'derivative-free',
  'performative-gradient',
  'confidence-bounds',
  'lipschitz-bandit',
  'two-stage',
  'optimistic',
];

describe.each(optimizers)('%s, untuned', (name) => {
  // No noise, so that any error is the learner's own.
  const problem = { ...shrunkReports, ...reports(1, 0.5, 0), loss: shrunkReports.loss, bounds: [[-2, 2]], people: 100 };

  test.each([
    ['at once', {}],
    ['with late labels', { labelDelay: 2.5 }],
    ['with late reactions', { after: (_person, random) => random.uniform(0, 3) }],
  ])('finds the optimum, not the stable point, %s', (_name, lateness) => {
    const result = learn(name, {}, { ...problem, ...lateness, until: 250 });
    expect(result.last('estimate')).toBeCloseTo(0.4, 1);
    expect(result.platform.best).toEqual(result.summary.estimate);
  });

  test('refuses a platform that alters its models', () => {
    expect(() => learn(name, {}, { ...problem, until: 0, release: (model) => model })).toThrow(/`release`/);
  });
});

test('waiting lets a slow population settle', () => {
  const respond = ([model], _random, person) => {
    person.noticed = ((person.noticed ?? 0) + model) / 2;
    return 1 + 0.5 * person.noticed;
  };
  const problem = { ...shrunkReports, respond, until: 250 };
  const found = (settle) => learn('two-stage', { settle, samples: 1 }, problem).last('model');
  expect(found(15)).toBeCloseTo(0.4, 3);
  expect(Math.abs(found(0) - 0.4)).toBeGreaterThan(0.02);
});

test('one-point descent on the coin averages 0.180, with standard deviation 0.015', () => {
  const respond = (model, random) => coin.respond(model, random, { id: random.index(2) });
  const settings = { radius: 0.1, step: (0.5 * 0.1) / Math.sqrt(40_000) };
  const averages = overSeeds(2, (seed) =>
    learn('derivative-free', settings, { ...coin, respond, until: 40_000, seed }).last('estimate'),
  );
  expect(Math.abs(mean(averages) - 0.18)).toBeLessThan((3 * 0.015) / Math.sqrt(2));
});

test('on the coin, confidence bounds keep the optimum and discard more than the bandit', () => {
  const problem = { ...coin, people: 1000, until: 150 };
  const bounds = learn('confidence-bounds', { lipschitz: 0.25, lossRange: 1 }, problem);
  const bandit = learn('lipschitz-bandit', { lipschitz: 0.7, lossRange: 1 }, problem);
  expect(bounds.last('survivors')).toBeLessThan(bandit.last('survivors'));
  expect(bounds.platform.deployments).toBeLessThan(bandit.platform.deployments);
  expect(Math.abs(bounds.last('estimate') - 0.2)).toBeLessThan(0.1);
});

test.each([
  ['confidence-bounds', 0.45, 0.25],
  ['confidence-bounds', -0.05, 0.25],
  ['lipschitz-bandit', 0.5, 0.7],
  ['lipschitz-bandit', -0.5, 0.7],
])('knowing the coin exactly at 0, %s keeps the models from there to %f', (name, edge, lipschitz) => {
  // People send the coin's expectation, so one round is exact. A grid's lowest model is deployed first, so each
  // side of 0 is searched apart, the negative one in a mirror.
  const problem = {
    respond: ([model]) => 0.1 * Math.sign(edge) + 0.25 * model,
    loss: ([model], tilt) => 0.25 + model ** 2 - 2 * model * tilt,
    bounds: [[0, 0.5]],
  };
  const result = learn(name, { lipschitz, lossRange: 1e-9, points: 51 }, { ...problem, people: 100, until: 1 });
  expect(result.trace('survivors')).toEqual([51, 1 + Math.round(100 * Math.abs(edge))]);
});

test("optimism's regret grows no faster than the root of time", () => {
  const models = learn('optimistic', {}, { ...sales, until: 16_000 }).trace('model');
  const regret = (rounds) => salesRegret(models.slice(0, rounds));
  expect(regret(16_000)).toBeLessThan(4 * regret(1000));
  expect(regret(16_000)).toBeLessThan(2 * Math.sqrt(16_000));
});

describe('optimism with a known baseline', () => {
  test('deploys, every round, the best model under the highest slope in the ridge interval', () => {
    const seen = [];
    const respond = (model, random) => {
      seen.push([model[0], sales.respond(model, random)]);
      return seen.at(-1)[1];
    };
    learn('optimistic', { patience: 0 }, { ...sales, respond, baseline: [0, 2], until: 200 });
    let [information, product] = [1, 0];
    for (const [price, demand] of seen) {
      const halfWidth = (1 + Math.sqrt(2 * Math.log(20) + Math.log(information))) / Math.sqrt(information);
      expect(price).toBeCloseTo(1 / (1 - 2 * Math.min(0, product / information + halfWidth)), 4);
      information += price ** 2;
      product += price * (demand - 1);
    }
    expect(seen.at(-1)[0]).toBeLessThan(0.7);
  });

  test.each([0.5, -0.5])('leaves a stable start for the optimum, at a sensitivity of %f', (sensitivity) => {
    const problem = { ...reports(0, sensitivity, 0), loss: ([model], z) => model ** 2 / 2 + z, baseline: [0] };
    const result = learn('optimistic', {}, { ...problem, people: 100, until: 50 });
    expect(result.last('estimate')).toBeCloseTo(-sensitivity, 2);
  });

  test.each([[[]], [1]])('refuses %j as one', (baseline) => {
    expect(() => learn('optimistic', {}, { ...sales, baseline, until: 1 })).toThrow(/`baseline` must be a list/);
  });
});

describe('plug-in', () => {
  /** Learns how far people move and how skill shows, but assumes that moving changes no outcome. */
  function response(deployments) {
    const { samples: base } = deployments.at(-1);
    const shown = ({ samples }) => mean(samples.map(({ x }) => x));
    const moved = deployments[0];
    const gaming = (shown(moved) - shown(deployments.at(-1))) / moved.model[0];
    return ([model]) => base.map(({ x, y }) => ({ x: x + gaming * model, y }));
  }
  const loss = ([model], { x, y }) => (y - model * x) ** 2;

  test.each([
    [0.1, 0.0125],
    [0.25, 0.0746],
    [0.5, 0.2656],
  ])('a response model that ignores an effect of %f loses %f', (effect, lost) => {
    const respond = ([model], _random, { id }) => {
      const skill = id ? 1 : -1;
      return { x: skill + model, y: 3 * skill + effect * model * (skill + model) };
    };
    const problem = { respond, loss, response, people: 2, until: 400 };
    const risk = (model) => mean([0, 1].map((id) => loss([model], respond([model], undefined, { id }))));
    const picked = learn('plug-in', { samples: 1 }, problem).last('model');
    expect(picked).toBeCloseTo(1, 5);
    expect(risk(picked) - risk(learn('performative-gradient', { radius: 0.01 }, problem).last('estimate'))).toBeCloseTo(
      lost,
      3,
    );
  });

  test('one fitted map serves any loss', () => {
    const maps = [];
    const respond = ([model], random) => {
      const skill = random.normal();
      return { x: skill + model, y: 3 * skill };
    };
    const keepingMap = (deployments) => {
      maps.push(response(deployments));
      return maps[0];
    };
    const problem = { respond, loss, response: keepingMap, people: 2000, until: 5 };
    const picked = learn('plug-in', { deployments: 1, spread: 10 }, problem).last('model');
    const optimumOf = (other) => optimumUnder(maps[0], { start: [0], loss: other })[0];
    expect(maps).toHaveLength(1);
    expect(picked).toBeCloseTo(1, 1);
    // Refitting to the starting model's samples would give 0 under both of these.
    expect(optimumOf(([model], { x }) => model ** 2 + (x - 2) ** 2)).toBeCloseTo(1, 1);
    expect(optimumOf(([model], { x }) => model ** 2 + x)).toBeCloseTo(-0.5, 1);
  });
});

describe('samples as vectors', () => {
  const problem = { loss: ([model], { report }) => shrunkReports.loss([model], Number(report)), until: 12 };
  const found = (more) => learn('two-stage', { samples: 1 }, { ...problem, ...more }).last('model');
  const asText = ([model]) => ({ report: String(1 + model / 2) });

  test('nested numbers are found, and text is left alone', () => {
    expect(found({ respond: ([model]) => ({ city: 'Oslo', report: [1 + model / 2] }) })).toBeCloseTo(0.4, 4);
  });

  test('other samples need a coding', () => {
    const coding = { toVector: ({ report }) => [Number(report)], fromVector: ([value]) => ({ report: String(value) }) };
    expect(() => found({ respond: asText })).toThrow(InputError);
    expect(found({ respond: asText, coding })).toBeCloseTo(0.4, 4);
  });
});

describe('predicting from predictions', () => {
  function regress(predict, seed, intercept = true) {
    const regression = new PredictionRegression({ intercept });
    const draw = (world) => {
      const random = world.random('people');
      for (const x of random.normals(1000)) {
        const shown = predict(x, random);
        regression.add({ features: [x], label: 3 * intercept + 2 * x + 0.5 * shown + random.normal() }, shown);
      }
    };
    runWorld(draw, { until: 0, seed });
    return regression.estimate();
  }

  test.each([
    ['randomized', (x, random) => x + random.normal(0, 0.5), 0.063, true],
    ['discrete', Math.sign, 0.052, true],
    ['overparameterized', (x) => x + x ** 2 / 2, 0.045, true],
    ['overparameterized, with no intercept,', (x) => x + x ** 2 / 2, 0.037, false],
  ])('%s predictions identify the effect', (_name, predict, standardError, intercept) => {
    const found = overSeeds(60, (seed) => regress(predict, seed, intercept));
    const effects = found.map(({ effect }) => effect);
    expect(Math.abs(mean(effects) - 0.5)).toBeLessThan((4 * standardError) / Math.sqrt(60));
    expect(deviation(effects) / standardError).toBeCloseTo(1, 0.2);
    expect(mean(found.map((one) => one.standardError))).toBeCloseTo(standardError, 2.5);
    expect([0, 1].map((index) => mean(found.map(({ weights }) => weights[index])))).toEqual(
      [2, 3 * intercept].map((weight) => expect.closeTo(weight, 1)),
    );
  });

  test('one linear model does not', () => {
    expect(regress((x) => 1.7 * x + 1e4, 1)).toEqual({
      identified: false,
      reason: expect.stringMatching(/linear function/),
    });
  });

  test('the learner says so, until its own changes identify the effect', () => {
    const respond = ([model], _random, { id }) => ({ features: [id - 2], label: (1 + 0.5 * model) * (id - 2) });
    const problem = { respond, people: 5, until: 3, loss: squaredLoss({ ridge: 2 }), start: [1] };
    const result = learn('from-predictions', {}, problem);
    expect(result.trace('identified')).toEqual([0, 0, 1, 1]);
    expect(result.last('effect')).toBeCloseTo(0.5, 6);
    expect(result.last('model')).toBeCloseTo(0.4, 5);
  });
});
