import { election, meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { Box } from '../../src/analysis/ranges.ts';

test('the unit box maps onto numbers, counts, choices and settings, with both ends', () => {
  const vary = { 'learner.step': '0.001:0.1:log', learner: 'retrain,gradient', sensitivity: '-1:1' };
  const box = Box.of(meanEstimation, vary);
  expect(box.paramsAt([0.5, 1, 0.75])).toEqual({ 'learner.step': 0.01, learner: 'gradient', sensitivity: 0.5 });
  expect(box.paramsAt([0.5, 0, 0])).toEqual({ learner: 'retrain', sensitivity: -1 });
  const counts = Box.ofRanges(election, { voters: '1:3' }, { pull: '0.5' });
  expect([0, 0.33, 0.34, 0.66, 0.67, 1].map((share) => counts.paramsAt([share]).voters)).toEqual([1, 1, 2, 2, 3, 3]);
  expect(counts.fixed).toEqual({ pull: 0.5 });
});

test.each([
  [{}, 'as in --fit name=low:high'],
  [{ pull: '1:0' }, 'empty. Put its low end first, as in --fit pull=0:1'],
  [{ pull: '1:1' }, 'starts and ends at 1'],
  [{ pull: '0.5' }, 'only one value'],
  [{ pull: '0,1' }, '--fit takes the range of a number'],
  [{ pull: '0:1:log' }, 'lies above 0'],
  [{ pul: '0:1' }, 'Did you mean "pull"?'],
  [{ voters: '0:10' }, 'at least 1'],
  [{ pull: { low: 0, hihg: 1 } }, 'Did you mean "high"?'],
])('%j is refused', (vary, message) => expect(() => Box.ofRanges(election, vary, {}, '--fit')).toThrow(message));
