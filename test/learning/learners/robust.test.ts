import { createLearner, InputError, meanLoss } from 'performative';
import { expect, test } from 'vitest';

function fit(name, settings, samples, constraints = {}) {
  const learning = createLearner(name, settings)({ start: [0], loss: meanLoss(), ...constraints }, undefined);
  for (const sample of samples) learning.observe(sample, [0]);
  return learning.update();
}

test.each([
  [[7], 7],
  [[100, 9, -1], 9],
  [[10, 1e9, 2, -5], 6],
  [[1, Infinity, 2], 2],
])('the median of %j is %d', (samples, middle) => expect(fit('median', {}, samples)).toEqual([middle]));

test.each([
  [0, 22],
  [0.19, 22],
  [0.2, 4],
  [0.5, 3],
])('trimming %d at each end of five samples gives %d', (share, mean) => {
  expect(fit('trimmed', { share }, [99, 2, -1, 7, 3])).toEqual([mean]);
});

test('rounding drops no fewer than the share', () => {
  const samples = Array.from({ length: 100 }, (_, index) => (index < 29 ? 1e6 : 1));
  expect(fit('trimmed', { share: 0.29 }, samples)).toEqual([1]);
});

test('they keep to the bounds, and to the model if nothing comes', () => {
  expect(fit('median', {}, [4, 5, 6], { bounds: [[0, 2]] })).toEqual([2]);
  expect(fit('median', {}, [])).toBeUndefined();
});

test('they refuse samples that have no order', () => {
  expect(() => fit('median', {}, [{ label: 1 }])).toThrow(InputError);
  expect(() => fit('trimmed', {}, [1, Number.NaN, 2])).toThrow('A sample is NaN');
});
