import { Matrix, QrDecomposition } from 'ml-matrix';
import {
  addScaled,
  fitOf,
  gradientOf,
  InputError,
  logistic,
  logisticLoss,
  meanLoss,
  score,
  squaredLoss,
  zeros,
} from 'performative';
import { describe, expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { condensed, riskOf } from '../../src/learning/losses/loss.ts';
import { project } from '../../src/math/bounds.ts';

function fit(loss, samples, start, bounds) {
  const fitting = fitOf(loss, start.length);
  for (const sample of samples) fitting.add(sample);
  return fitting.solve(start, bounds);
}

const near = (model, digits = 8) => model.map((value) => expect.closeTo(value, digits));
const bare = (loss) => (model, sample) => loss(model, sample);
const rows = (...table) => table.map((row) => ({ features: row.slice(0, -1), label: row.at(-1) }));
const recode = (examples, change) => examples.map(({ features, label }) => ({ features: change(features), label }));
const random = namedRandom(1);
const generate = (labelOf) =>
  Array.from({ length: 150 }, () => random.normals(2)).map((features) => ({
    features,
    label: labelOf(score([1, -2, 0.5], features)),
  }));
const amounts = generate((truth) => random.normal(truth));
const classes = generate((truth) => Number(random.bernoulli(logistic(truth))));

/** The slope of the mean loss in each parameter, from the loss's values alone. */
const slopes = (loss, samples, model) =>
  model.map((value, index) => {
    const change = (sample) =>
      loss(model.with(index, value + 1e-5), sample) - loss(model.with(index, value - 1e-5), sample);
    return samples.reduce((sum, sample) => sum + change(sample), 0) / (2e-5 * samples.length);
  });

describe.each([
  ['squared', squaredLoss, amounts],
  ['logistic', logisticLoss, classes],
])('%s loss', (_name, makeLoss, examples) => {
  const best = fit(makeLoss(), examples, zeros(3));

  describe.each([
    [3, {}],
    [2, {}],
    [3, { ridge: 0.3 }],
    [3, { ridge: 0.3, penalizeIntercept: true }],
  ])('with %d parameters and %j', (dimension, options) => {
    const loss = makeLoss(options);

    test('has the gradient of its values', () => {
      for (const sample of examples.slice(0, 10)) {
        const model = random.normals(dimension);
        expect(gradientOf(loss, model, sample)).toEqual(near(slopes(loss, [sample], model), 7));
        expect(gradientOf(bare(loss), model, sample)).toEqual(near(slopes(loss, [sample], model), 7));
      }
    });

    test('is flat at its fit, which a search from its values also finds', () => {
      const model = fit(loss, examples, zeros(dimension));
      expect(slopes(loss, examples, model)).toEqual(near(zeros(dimension)));
      expect(fit(bare(loss), examples, zeros(dimension))).toEqual(near(model, 5));
    });
  });

  test('recovers from a start that is sure and wrong', () => {
    expect(fit(makeLoss(), examples, [-500, 900, 40])).toEqual(near(best));
  });

  test('shares the weight of a repeated feature, and gives none to a constant one', () => {
    const singular = recode(examples, ([a, b]) => [a, a, b, 7]);
    expect(fit(makeLoss(), singular, zeros(5))).toEqual(near([best[0] / 2, best[0] / 2, best[1], 0, best[2]]));
  });

  test('keeps its digits under huge offsets and unequal units', () => {
    const [a, b] = fit(
      makeLoss(),
      recode(examples, ([a, b]) => [a + 1e9, b * 1e-9]),
      zeros(3),
    );
    expect([a, b * 1e-9]).toEqual(near(best.slice(0, 2), 6));
  });

  test.each([
    ['as they are', 0, 1],
    ['offset', 1e6, 1],
    ['in large units', 0, 1e6],
  ])('at a bound, refits the other parameters, with features %s', (_name, offset, unit) => {
    const bounds = [
      [-9, 0.2],
      [-9, 9],
      [-Infinity, Infinity],
    ];
    const model = fit(
      makeLoss(),
      recode(examples, ([a, b]) => [a, b * unit + offset]),
      zeros(3),
      bounds,
    );
    const [alongA, ...others] = slopes(makeLoss(), examples, [model[0], model[1] * unit, model[2] + offset * model[1]]);
    expect(model[0]).toBe(0.2);
    expect(alongA).toBeLessThan(0);
    expect(others).toEqual(near([0, 0], 5));
  });

  test('within any bounds, no parameter can move to a gain', () => {
    const loss = makeLoss();
    const correlated = recode(examples, ([a, b]) => [a + 3, a + b / 2, b - a / 3 + (a * b) / 4]);
    for (let trial = 0; trial < 25; trial++) {
      const bounds = random.normals(4).map((low) => [low, low + random.pick([0, 0.5, 2, Infinity])]);
      const model = fit(loss, correlated, project(zeros(4), bounds), bounds);
      expect(project(addScaled(model, slopes(loss, correlated, model), -1), bounds)).toEqual(near(model, 6));
    }
  });

  test('streams: it keeps no live sample, and may be solved again after more', () => {
    const fitting = fitOf(makeLoss(), 3);
    const live = { features: [0, 0], label: 0 };
    examples.forEach(({ features, label }, index) => {
      Object.assign(live.features, features);
      fitting.add(Object.assign(live, { label }));
      if (index === 99) fitting.solve(zeros(3));
    });
    expect(fitting.solve(zeros(3))).toEqual(near(best));
  });

  test.each([
    [rows([1, 2, 3, 4, 1]), 'but got 4'],
    [rows([1, 2, 1], [1, 1]), 'earlier ones had 2'],
    [rows([1, Number.NaN, 1]), 'finite numbers'],
    [rows([1, 2, undefined]), 'label must be a finite number, but is undefined'],
    [rows([1, 2, null]), 'but is null'],
    [rows([1, 2, '1']), 'but is the text "1"'],
    [[0.5], '{ features, label }'],
  ])('refuses the samples %j', (samples, message) => {
    expect(() => fit(makeLoss(), samples, zeros(3))).toThrow(message);
  });
});

describe('least squares', () => {
  test('agrees with a QR decomposition', () => {
    const design = new QrDecomposition(amounts.map(({ features }) => [...features, 1]));
    const answer = design.solve(Matrix.columnVector(amounts.map(({ label }) => label))).to1DArray();
    expect(fit(squaredLoss(), amounts, zeros(3))).toEqual(near(answer, 11));
  });

  test('passes through fewer samples than parameters', () => {
    const few = amounts.slice(0, 2);
    const model = fit(squaredLoss(), few, zeros(3));
    expect(few.map(({ features }) => score(model, features))).toEqual(near(few.map(({ label }) => label)));
  });
});

describe('logistic regression', () => {
  const separable = rows([-2, 0], [-1, 0], [1, 1], [2, 1]);

  test('gives the log odds of two groups', () => {
    const groups = rows([0, 1], [0, 0], [0, 0], [1, 1], [1, 1], [1, 1], [1, 0]);
    expect(fit(logisticLoss(), groups, zeros(2))).toEqual(near([Math.log(6), Math.log(1 / 2)], 11));
  });

  test.each([
    ['separable data', separable],
    ['one label', rows([1, 1], [2, 1])],
    ['data that overlap only at the first sample', rows([0, 0], [0, 1], [-1, 0], [1, 1])],
    ['data that overlap only at a later sample', rows([-1, 0], [0, 0], [0, 1], [1, 1])],
    ['a rare group with one label', recode(classes, ([a]) => [a, 0]).concat(rows([0, 1, 1]))],
    ['the same, listed first', rows([0, 1, 1]).concat(recode(classes, ([a]) => [a, 0]))],
  ])('has no answer for %s, and says so', (_name, samples) => {
    const attempt = () => fit(logisticLoss(), samples, zeros(samples[0].features.length + 1));
    expect(attempt).toThrow(InputError);
    expect(attempt).toThrow('Set a positive ridge');
  });

  test('fits separable data with a ridge, or within bounds', () => {
    const loss = logisticLoss({ ridge: 1e-3 });
    expect(slopes(loss, separable, fit(loss, separable, zeros(2)))).toEqual(near([0, 0]));
    expect(
      fit(logisticLoss(), separable, zeros(2), [
        [-3, 3],
        [-3, 3],
      ]),
    ).toEqual(near([3, 0], 5));
  });

  test('does not take bounds that leave the way open for an answer', () => {
    const open = [
      [0, Infinity],
      [-3, 3],
    ];
    expect(() => fit(logisticLoss(), separable, zeros(2), open)).toThrow('Set a positive ridge');
  });

  test('is finite at extreme scores, and refuses labels of -1', () => {
    expect(rows([1e4, 0], [1e4, 1]).map((sample) => logisticLoss()([1], sample))).toEqual([1e4, 0]);
    expect(() => fit(logisticLoss(), rows([1, -1]), [0])).toThrow('from 0 to 1');
  });
});

test.each([
  ['a regression', squaredLoss({ ridge: 0.1 }), amounts, 4, 3],
  ['repeated, constant and offset features', squaredLoss(), recode(amounts, ([a, b]) => [a, a, 7, b + 1e4]), 6, 4],
  ['a mean', meanLoss(), amounts.map(({ label }) => label), 2, 1],
])('a few condensed samples give every model the same risk: %s', (_name, loss, samples, count, dimension) => {
  const few = condensed(loss, samples);
  expect(few).toHaveLength(count);
  for (const model of [zeros(dimension), random.normals(dimension), random.normals(dimension)]) {
    expect(riskOf(loss, model, few) / riskOf(loss, model, samples)).toBeCloseTo(1, 10);
  }
});

test('condensing hides no invalid sample', () => {
  const samples = [...amounts, { features: [1, null], label: 1 }];
  expect(() => riskOf(squaredLoss(), [0, 0], condensed(squaredLoss(), samples))).toThrow('finite numbers');
});

test('meanLoss fits the mean, within bounds', () => {
  expect(fit(meanLoss(), [1, 2, 6], [0])).toEqual([3]);
  expect(fit(meanLoss(), [1, 2, 6], [0], [[-1, 1]])).toEqual([1]);
  expect(gradientOf(meanLoss(), [2], 5)).toEqual(near(slopes(meanLoss(), [5], [2])));
  expect(() => fit(meanLoss(), [Number.NaN], [0])).toThrow('finite number');
});

describe('a bare function as a loss', () => {
  const square = ([x], sample) => (x - sample) ** 2;

  test.each([
    ['a valley', ([x, y]) => (1 - x) ** 2 + 100 * (y - x * x) ** 2, [0], [-1.2, 1], undefined, [1, 1]],
    ['a kink', ([x], sample) => Math.abs(x - sample), [1, 2, 4, 8, 100], [0], undefined, [4]],
    ['a slanting kink', ([x, y]) => 5 * Math.abs(x - y) + Math.abs(x + y - 6), [0], [0, 0], undefined, [3, 3]],
    [
      'a slope with bounds',
      ([x, y]) => x - y / 1000,
      [0],
      [0, 0],
      [
        [-1, 1],
        [-2, 2],
      ],
      [-1, 2],
    ],
    ['a summit at the start', ([x]) => -x * x, [0], [0], [[0, 2]], [2]],
    ['a logarithm', ([rate], wait) => rate * wait - Math.log(rate), [10, 30], [5], undefined, [0.05]],
    ['a root at its bound', ([x]) => x - Math.sqrt(x), [0], [0], [[0, 1]], [0.25]],
    ['a plateau', () => 1, [0], [0.3], undefined, [0.3]],
    ['tiny values', (model, sample) => 1e-20 * square(model, sample), [1, 5], [0], undefined, [3]],
  ])('finds the minimum of %s', (_name, loss, samples, start, bounds, answer) => {
    expect(fit(loss, samples, start, bounds)).toEqual(near(answer, 5));
  });

  test.each([1e-9, 1e6, 1e12, 1e16])('finds a mean of %d from 0', (mean) => {
    expect(fit(square, [0.5 * mean, 1.5 * mean], [0])[0] / mean).toBeCloseTo(1, 5);
  });

  test('fits least absolute deviations, whose best line passes through two samples', () => {
    const points = amounts.slice(0, 25).map(({ features, label }) => [features[0], label]);
    const loss = ([slope, intercept], [x, y]) => Math.abs(slope * x + intercept - y);
    const risk = (model) => points.reduce((sum, point) => sum + loss(model, point), 0);
    const through = ([x, y], [u, v]) => [(v - y) / (u - x), y - ((v - y) / (u - x)) * x];
    const risks = points.flatMap((a, index) => points.slice(0, index).map((b) => risk(through(a, b))));
    expect(risk(fit(loss, points, [0, 0]))).toBeCloseTo(Math.min(...risks), 4);
  });

  test.each([
    ['like units', [1, 1, 1, 1, 1, 1], undefined],
    ['unlike units', [1, 1e4, 1, 1e-3, 1, 1e-2], undefined],
    ['bounds', [1, 1, 1, 1, 1, 1], zeros(6).map(() => [-0.5, 1.5])],
  ])('with six parameters in %s, fits as well as least squares', (_name, units, bounds) => {
    const samples = Array.from({ length: 60 }, () => random.normals(6)).map((draws) => ({
      features: draws.map((draw, at) => draw * units[at]),
      label: random.normal(score([1, -2, 0.5, 2, 0, 1], draws)),
    }));
    const loss = squaredLoss();
    const [exact, searched] = [loss, bare(loss)].map((one) =>
      riskOf(loss, fit(one, samples, zeros(6), bounds), samples),
    );
    expect(searched).toBeCloseTo(exact, 8);
  });

  test('with many parameters, leaves a shallow valley for a deeper one nearby', () => {
    const loss = ([x, ...rest], depth) => (x * (x - 1)) ** 2 - depth * x + score(rest, rest) + 1;
    expect(fit(loss, zeros(100).fill(0.01), zeros(6))[0]).toBeCloseTo(1, 1);
  });

  test('keeps copies of its samples, and refuses a loss that is NaN', () => {
    const fitting = fitOf((model, [sample]) => square(model, sample), 1);
    const live = [0];
    for (const value of [1, 5]) fitting.add(live.fill(value));
    expect(fitting.solve([0])).toEqual(near([3], 6));
    expect(() => fit(square, [undefined], [0])).toThrow('The loss is NaN');
  });
});
