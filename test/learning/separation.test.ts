import { dot, logistic, sum, zeros } from 'performative';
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

test.each([700, 1e4])('a refit recovers from the confidently wrong model [%d]', (weight) => {
  const rows = threeToOne.map((label) => [1, label]);
  expect(refit({ loss: exponential }, rows, [weight])[0]).toBeCloseTo(Math.log(3) / 2, 5);
});
