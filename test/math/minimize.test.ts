import { expect, test } from 'vitest';
import { minimize } from '../../src/math/minimize.ts';
import { distance, sum, zeros } from '../../src/math/vectors.ts';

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
      return 1 + sum(model.map((part, at) => (1 + at) * (part - centre[at]) ** 2));
    };
    expect(distance(minimize({ value }, zeros(20), undefined, { mostSteps: 100, memory }), centre)).toBeLessThan(1e-5);
    return calls;
  });
  expect(costs[3]).toBeLessThan(costs[0] / 2);
});
