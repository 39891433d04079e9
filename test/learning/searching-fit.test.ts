import { addScaled, dot, fitOf, logisticLoss, score, squaredLoss, zeros } from 'performative';
import { describe, expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { riskGradient, riskOf } from '../../src/learning/losses/loss.ts';
import { solveSemidefinite } from '../../src/math/semidefinite.ts';
import { norm, sum } from '../../src/math/vectors.ts';

const random = namedRandom(1);

/** The fit, and how often it called the loss for each sample. */
function fit(loss, samples, dimension) {
  let calls = 0;
  const fitting = fitOf((model, sample) => {
    calls++;
    return loss(model, sample);
  }, dimension);
  for (const sample of samples) fitting.add(sample);
  return { model: fitting.solve(zeros(dimension)), calls: calls / samples.length };
}

function examples(count, width) {
  const truth = random.normals(width, 0, width ** -0.5);
  return Array.from({ length: count }, () => random.normals(width)).map((features) => ({
    features,
    label: random.normal(dot(truth, features)),
  }));
}

const errorOf = (model, { features, label }) => score(model, features) - label;
const squared = (model, sample) => errorOf(model, sample) ** 2 / 2;

describe('a loss of a score', () => {
  const samples = examples(600, 30);
  const asList = ({ features, label }) => [...features, label];

  test.each([
    ['with a penalty', 30, samples, (model, sample) => squared(model, sample) + dot(model, model) / 10],
    ['with an intercept last', 31, samples, (model, sample) => Math.hypot(1, errorOf(model, sample))],
    ['with an intercept first', 31, samples, ([first, ...weights], sample) => (first + errorOf(weights, sample)) ** 2],
    ['of lists that end with the label', 30, samples.map(asList), (model, row) => (dot(model, row) - row[30]) ** 2],
  ])('%s is fitted with the calls of three plain gradients', (_name, dimension, data, loss) => {
    const { model, calls } = fit(loss, data, dimension);
    expect(norm(riskGradient({ loss }, model, data))).toBeLessThan(1e-5);
    expect(calls).toBeLessThan(3 * dimension);
  });

  test.each([
    ['one sample is of another kind', (model, sample) => squared(model, sample) + (sample.isOdd ? model[5] : 0)],
    [
      'it changes kind away from the start',
      (model, sample) => squared(model, sample) + (norm(model) * sample.label) ** 4 / 99,
    ],
    [
      'it refuses features of 0',
      (model, sample) => (norm(sample.features) > 0 ? squared(model, sample) : expect.unreachable()),
    ],
  ])('has the same minimum if %s', (_name, loss) => {
    const data = examples(200, 8).map((sample, at) => ({ ...sample, isOdd: at === 7 }));
    expect(norm(riskGradient({ loss }, fit(loss, data, 8).model, data))).toBeLessThan(1e-4);
  });
});

describe.each([
  ['like units', [1, 1, 1, 1]],
  ['units from 1e-6 to 1e6', [1e6, 1, 1e-6, 1e3]],
])('in %s', (_name, units) => {
  const inUnits = (samples) =>
    samples.map(({ features, label }) => ({ features: features.map((value, at) => value * units[at]), label }));
  const subsets = (items, size) =>
    size === 0
      ? [[]]
      : items.flatMap((item, at) => subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));

  /** A linear program has a best vertex, here the model that fits some four of the rows exactly. */
  function leastAtVertices(loss, samples, rows) {
    const through = (four) => {
      const column = (at) => four.map(({ features }) => features[at]);
      const columns = units.map((_, at) => column(at));
      const labels = four.map(({ label }) => label);
      return solveSemidefinite(
        columns.map((a) => columns.map((b) => dot(a, b))),
        columns.map((a) => dot(a, labels)),
      );
    };
    return Math.min(...subsets(rows, 4).map((four) => riskOf(loss, through(four), samples)));
  }

  const axes = inUnits(units.map((_, at) => ({ features: zeros(4).with(at, 1), label: 0 })));
  const l1 = (model) => 0.1 * sum(axes.map((axis) => Math.abs(errorOf(model, axis))));
  const quantile = (model, sample) => Math.max(0.1 * errorOf(model, sample), -0.9 * errorOf(model, sample));
  const hinge = (model, { features, label }) => Math.max(0, 1 - label * dot(model, features));

  test.each([
    ['absolute error', (model, sample) => Math.abs(errorOf(model, sample)), Number],
    ['a quantile loss', quantile, Number],
    ['hinge loss with an L1 penalty', (model, sample) => hinge(model, sample) + l1(model), Math.sign],
  ])('%s is fitted as well as by trying every vertex', (_loss, loss, labelOf) => {
    for (let trial = 0; trial < 3; trial++) {
      const samples = inUnits(examples(11, 4)).map(({ features, label }) => ({ features, label: labelOf(label) }));
      const least = leastAtVertices(loss, samples, [...samples, ...axes]);
      expect(riskOf(loss, fit(loss, samples, 4).model, samples)).toBeCloseTo(least, 7);
    }
  });

  test('the lasso on orthogonal features shrinks each weight by the penalty, or to 0', () => {
    const samples = axes.map(({ features }, at) => ({ features, label: [2, -0.3, 0.1, -1][at] }));
    const { model } = fit((weights, sample) => squared(weights, sample) + l1(weights), samples, 4);
    const found = axes.map((axis) => errorOf(model, axis));
    expect(norm(addScaled(found, [1.6, 0, 0, -0.6], -1))).toBeLessThan(1e-4);
  });
});

describe('a feature far from 0', () => {
  const near = examples(100, 2);
  const moved = (offset, ...more) =>
    near.map(({ features: [a, b], label }) => ({ features: [a + offset, b, ...more], label }));
  function leastRisk(loss, samples, bounds?) {
    const fitting = fitOf(loss, 3);
    for (const sample of samples) fitting.add(sample);
    return riskOf(loss, fitting.solve(zeros(3), bounds), samples);
  }
  const absolute = (model, sample) => Math.abs(errorOf(model, sample));
  const logistic = (model, { features, label }) => Math.log1p(Math.exp(-Math.sign(label) * score(model, features)));

  // The intercept can absorb the offset, so the least risk is the same.
  describe.each([1e4, 1e7, 1e9])('by %d spreads', (offset) => {
    test.each([squared, absolute, logistic])('is fitted as well as a centred one: %o', (loss) => {
      expect(leastRisk(loss, moved(offset))).toBeCloseTo(leastRisk(loss, near), 5);
    });

    test.each([
      [-5, -4],
      [0, 9],
      [-9, 0],
    ])('is fitted as well as by least squares, with its weight from %d to %d', (low, high) => {
      const bounds = [
        [low, high],
        [-9, 9],
        [-Infinity, Infinity],
      ];
      expect(leastRisk(squared, moved(offset), bounds)).toBeCloseTo(leastRisk(squaredLoss(), near, bounds), 4);
    });
  });

  test('is refused where too few digits are left', () => {
    expect(() => leastRisk(squared, moved(1e13))).toThrow(/varies too little/);
    expect(() => leastRisk(squaredLoss(), moved(1e8, 1))).toThrow(/varies too little/);
    const classes = moved(1e8, 1).map(({ features, label }) => ({ features, label: Number(label > 0) }));
    expect(() => leastRisk(logisticLoss(), classes)).toThrow(/varies too little/);
  });

  test('is fitted by a library loss that can centre it, or that has enough digits', () => {
    const least = leastRisk(squaredLoss(), near);
    expect(leastRisk(squaredLoss(), moved(1e9))).toBeCloseTo(least, 6);
    expect(leastRisk(squaredLoss(), moved(1e5, 1))).toBeCloseTo(least, 6);
  });
});

test.each([1e-9, 1e-6, 1e6])('a feature of size %d that only one sample has is fitted to that sample', (size) => {
  const samples = examples(200, 3).map(({ features, label }, at) => ({
    features: [...features, at === 7 ? size : 0],
    label,
  }));
  expect(errorOf(fit(squared, samples, 4).model, samples[7])).toBeCloseTo(0, 3);
});
