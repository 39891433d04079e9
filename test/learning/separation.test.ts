import { dot, logistic, logisticLoss, sum, zeros } from 'performative';
import { describe, expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { refitsFor } from '../../src/learning/refit.ts';
import { isDiverged } from '../../src/math/bounds.ts';
import { learn } from './learners/problems.ts';

const ofMargin =
  (link) =>
  (model, { features, label }) =>
    link(label * dot(model, features));
const exponential = ofMargin((margin) => Math.exp(-margin));

function refit(problem, rows, previous = zeros(rows[0].length - 1)) {
  const fit = refitsFor({ start: previous, ...problem }, namedRandom(1))();
  for (const row of rows) fit.add({ features: row.slice(0, -1), label: row.at(-1) });
  return fit.solve(previous);
}

describe.each([1, 3])('on separable samples with %i features', (width) => {
  const respond = (_model, random) => {
    const features = random.normals(width);
    return { features, label: Math.sign(sum(features)) };
  };
  const retrained = (loss, bounds?) =>
    learn('retrain', {}, { people: 20, until: 5, start: zeros(width), respond, loss, bounds });

  test.each([
    ['exponential', (margin) => Math.exp(-margin)],
    ['logistic', (margin) => Math.log(1 + Math.exp(-margin))],
    ['overflowing logistic', (margin) => Math.log(1 + Math.exp(margin)) - margin],
    ['Brier', (margin) => logistic(-margin) ** 2],
    ['slowly falling', (margin) => 1 + Math.hypot(1, margin) - margin],
  ])('a bare %s loss diverges', (_name, link) => {
    expect(retrained(ofMargin(link)).diverged).toEqual({ series: 'model', time: 1 });
  });

  test.each([
    ['hinge', ofMargin((margin) => Math.max(0, 1 - margin))],
    ['squared hinge', ofMargin((margin) => Math.max(0, 1 - margin) ** 2)],
    ['0-1', ofMargin((margin) => Number(margin <= 0))],
    ['penalized exponential', (model, sample) => exponential(model, sample) + 1e-9 * dot(model, model)],
  ])('a %s loss has a minimum', (_name, loss) => {
    expect(retrained(loss).diverged).toBeUndefined();
  });

  test('only bounds that leave the way open let a model diverge', () => {
    expect(retrained(exponential, Array(width).fill([-Infinity, 3])).diverged).toBeUndefined();
    expect(retrained(exponential, Array(width).fill([-3, Infinity])).diverged).toBeDefined();
  });
});

/** With a constant feature alone, the exponential loss is least at half the log odds. */
const threeToOne = [1, 1, 1, -1];

test('the weight of a rare group with one label diverges, and the other is fitted', () => {
  const [shared, rare] = refit({ loss: exponential }, [...threeToOne.map((label) => [1, 0, label]), [1, 1, -1]]);
  expect(shared).toBeCloseTo(Math.log(3) / 2, 4);
  expect(isDiverged([rare]) && rare < 0).toBe(true);
});

const stableLogistic = ofMargin((margin) => Math.max(0, -margin) + Math.log1p(Math.exp(-Math.abs(margin))));

function rowsOf(row, seed) {
  const random = namedRandom(seed);
  const labelAt = (score) => (random.bernoulli(logistic(score)) ? 1 : -1);
  return Array.from({ length: 200 }, (_, id) => row(id, random.normal(), labelAt));
}

describe.each([
  ['exponential', exponential],
  ['logistic', stableLogistic],
  ['Brier', ofMargin((margin) => logistic(-margin) ** 2)],
])('under a bare %s loss', (_name, loss) => {
  test.each([
    ['a reference category with one label', (id, x, labelAt) => (id % 10 ? [1, x, 1, labelAt(x)] : [1, x, 0, -1])],
    ['the same with incomes', (id, x, labelAt) => [1, 5e4 + 1e4 * x, ...(id % 10 ? [1, labelAt(x)] : [0, 1])]],
    ['a cut with both labels on it', (id, x, labelAt) => [1, id % 7, x, Math.sign((id % 7) - 3) || labelAt(0)]],
  ])('%s makes the weights diverge together', (_design, row) => {
    for (const seed of [1, 2, 3]) expect(isDiverged(refit({ loss }, rowsOf(row, seed)))).toBe(true);
  });

  test('a reference category that is saturated both ways has a minimum, also with a redundant feature', () => {
    const row = (id, x, labelAt) => (id % 10 ? [1, x, 1, 0, labelAt(x)] : [1, 8 * Math.sign(x), 0, 1, Math.sign(x)]);
    for (const seed of [1, 2, 3]) expect(isDiverged(refit({ loss }, rowsOf(row, seed)))).toBe(false);
  });
});

describe('where some samples are predicted with near certainty', () => {
  const rows = rowsOf((id, x, labelAt) => (id % 2 ? [1, x / 20, labelAt(x)] : [1, 3 * x, labelAt(60 * x)]), 1);
  function crossEntropy(model, { features, label }) {
    const [p, y] = [logistic(dot(model, features)), Number(label > 0)];
    return -(y * Math.log(p) + (1 - y) * Math.log(1 - p));
  }

  test('a formula that overflows short of the minimum is refused, and the one that the message gives reaches it', () => {
    expect(() => refit({ loss: crossEntropy }, rows)).toThrow(/overflows to NaN.*logisticLoss/);
    const classes = rows.map(([one, x, label]) => [one, x, Number(label > 0)]);
    expect(refit({ loss: stableLogistic }, rows)[1]).toBeCloseTo(refit({ loss: logisticLoss() }, classes)[1], 3);
  });

  test('bounds or a barrier that come before the overflow end the search', () => {
    expect(refit({ loss: crossEntropy, bounds: Array(2).fill([-3, 3]) }, rows)[1]).toBe(3);
    const walled = (model, sample) => (model[1] > 5 ? Infinity : stableLogistic(model, sample));
    expect(refit({ loss: walled }, rows)[1]).toBeCloseTo(5, 3);
  });
});

test('a formula that overflows on an outlier with the other label is refused', () => {
  const rows = [[100, -1], ...Array.from({ length: 2_000 }, (_, id) => [1, threeToOne[id % 4]])];
  const loss = (model, { features, label }) => {
    const p = logistic(dot(model, features));
    return -Math.log(label > 0 ? p : 1 - p);
  };
  expect(() => refit({ loss }, rows)).toThrow('overflows to Infinity');
  // The outlier's slope of 100 balances that of the others where 2,000 p = 1,500 − 100.
  expect(logistic(refit({ loss: stableLogistic }, rows)[0])).toBeCloseTo(0.7, 5);
});

test.each([700, 1e4])('a refit recovers from the confidently wrong model [%d]', (weight) => {
  const rows = threeToOne.map((label) => [1, label]);
  expect(refit({ loss: exponential }, rows, [weight])[0]).toBeCloseTo(Math.log(3) / 2, 5);
});
