import { describe, expect, test } from 'vitest';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { minimizeAllowed } from '../../src/math/constraints.ts';
import { minimize } from '../../src/math/minimize.ts';
import { differences } from '../../src/math/statistics.ts';
import { addScaled, distance, dot, sum, zeros } from '../../src/math/vectors.ts';

function search(value, start, mostSteps?) {
  let calls = 0;
  const counted = (model) => {
    calls++;
    return value(model);
  };
  const model = minimize({ value: counted }, start, undefined, { mostSteps });
  return { model, gradients: calls / (2 * start.length) };
}

const target = zeros(20).map((_, at) => Math.cos(at));

test('a smooth minimum ends the search, which looks for no crease', () => {
  const bowl = (model) => 1 + sum(model.map((value, at) => (1 + at / 20) * (value - target[at]) ** 2));
  const { model, gradients } = search(bowl, zeros(20));
  expect(distance(model, target)).toBeLessThan(1e-6);
  expect(gradients).toBeLessThan(25);
});

test('an oblique crease is followed', () => {
  const { model } = search(([x, y]) => 1 + 5 * Math.abs(x - y) + (x + y - 4) ** 2 / 10, [0, 0]);
  expect(distance(model, [2, 2])).toBeLessThan(1e-3);
});

test('a descent that stalls among unlike scales is not taken for a minimum', () => {
  const units = [1e5, 1, 1e-4, 1e3, 1e-3];
  const value = (model) => 1 + sum(model.map((part, at) => (part * units[at] - 1) ** 2));
  expect(value(search(value, zeros(5)).model)).toBeCloseTo(1, 6);
});

test('a limit on steps also bounds the search past kinks', () => {
  const value = (model) => sum(model.map((part, at) => Math.abs(part - target[at])));
  const { model, gradients } = search(value, zeros(20), 40);
  expect(value(model)).toBeLessThan(value(zeros(20)) / 10);
  expect(gradients).toBeLessThan(60);
});

test('the curvature that one search has learnt shortens the next', () => {
  const memory = {};
  const costs = [0, 0.1, 0.2, 0.3].map((drift) => {
    let calls = 0;
    const centre = target.map((value, at) => value + Math.sin(10 * drift * at));
    const value = (model) => {
      calls++;
      // Oblique, since the parameters' units alone would make a bowl along the axes round.
      const errors = addScaled(model, centre, -1);
      return 1 + dot(errors, errors) + 5 * sum(differences(errors).map((gap) => gap ** 2));
    };
    expect(distance(minimize({ value }, zeros(20), undefined, { mostSteps: 100, memory }), centre)).toBeLessThan(1e-5);
    return calls;
  });
  expect(costs[3]).toBeLessThan(costs[0] / 2);
});

describe.each([
  ['a sum of kinks', (errors) => sum(errors.map(Math.abs))],
  ['the greatest of many planes', (errors) => Math.max(...errors.map(Math.abs))],
  ['a steep crease in a bowl', (errors) => 1000 * Math.abs(errors[0]) + dot(errors, errors)],
  ['a smooth valley', (errors) => sum(errors.map((error) => Math.hypot(1, error) - 1))],
])('%s has its minimum found', (_name, height) => {
  const random = namedRandom(1);
  /** A convex function that is 0 at `lowest`, and nowhere else. */
  function planted(lowest) {
    const rows = [...lowest, 0, 0].map(() => random.normals(lowest.length));
    return (model) => height(rows.map((row) => dot(row, addScaled(model, lowest, -1))));
  }

  test.each([2, 3, 10])('with %d parameters in units from 1e-6 to 1e6', (count) => {
    for (const constant of [0, 1, -5]) {
      const value = planted(random.normals(count));
      const units = zeros(count).map((_, at) => 10 ** (6 - (12 * at) / (count - 1)));
      const inUnits = (model) => value(model.map((part, at) => part * units[at]));
      expect(inUnits(minimize({ value: (model) => constant + inUnits(model) }, zeros(count)))).toBeLessThan(1e-6);
    }
  });

  test('far from the start', () => {
    const value = planted(random.normals(6, 1e5, 1));
    expect(value(minimize({ value }, zeros(6)))).toBeLessThan(1e-5);
  });

  test('on the walls of a box, which it never leaves', () => {
    const value = planted([0, 0.5, 0, 0.2, 1, 0.7]);
    const bounds = zeros(6).map(() => [0, 1] as const);
    const pulled = (model) => {
      if (model.some((part) => part < 0 || part > 1)) throw new RangeError('Outside the box');
      return value(model) + model[0] + model[2] + 1 - model[4];
    };
    expect(pulled(minimize({ value: pulled }, zeros(6).fill(0.4), bounds))).toBeLessThan(1e-6);
  });

  test('on a face of the simplex', () => {
    const value = planted([0.1, 0, 0.4, 0.3, 0, 0.2]);
    const model = minimizeAllowed({ value: (weights) => 1 + value(weights) }, zeros(6).fill(1 / 6), { simplex: true });
    expect(value(model)).toBeLessThan(1e-6);
  });
});

test('a shortcut that is wrong does not change the minimum', () => {
  const bowl = (model) => 1 + distance(model, target) ** 2;
  const shortcut = (model) => model.map((part, at) => 2 * (part - target[at]) + (at === 17 ? 0.01 : 0));
  expect(distance(minimize({ value: bowl, shortcut }, zeros(20)), target)).toBeLessThan(1e-4);
});

test.each([0, 4, 8])('a deeper valley that opens along axis %i is found after convex searches', (axis) => {
  const bowl = (model) => model.reduce((total, value) => total + value ** 2, 1);
  const withWell = (model) => bowl(model) - 5 * Math.exp(-100 * (model[axis] - 1) ** 2);
  const memory = {};
  let model: readonly number[] = new Array(9).fill(0.1);
  for (const value of [bowl, bowl, withWell, withWell, withWell]) {
    model = minimize({ value, preview: value }, model, undefined, { memory });
  }
  expect(model[axis]).toBeCloseTo(1, 2);
});
