import { run } from 'performative';
import { lending } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable, referenceCases } from './shared.ts';

// The smaller group has some 120,000 of these. Its selection rate then has a standard error of 0.0015, and its change
// of score one of 0.25. The rates also step by up to 0.008 as the threshold passes one listed score.
const BORROWERS = 1_000_000;

test.each(referenceCases('lending'))(
  'lending matches the published solver under the policy $params.policy',
  ({ params, selection, scoreChange }) => {
    const result = run(lending, {
      params: { ...params, data: realTable(params.data), borrowers: BORROWERS },
      until: 1,
    });
    expect(result.series.selection.times).toEqual([1]);
    expect(result.summary.selection).toHaveLength(selection.length);
    selection.forEach((rate, group) => {
      expect(Math.abs(result.last('selection', group) - rate)).toBeLessThan(0.01);
      expect(Math.abs(result.last('scoreChange', group) - scoreChange[group])).toBeLessThan(1);
    });
  },
);
