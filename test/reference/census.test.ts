import { run } from 'performative';
import { census } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { realTable } from './shared.ts';

const data = realTable('census-adult.csv');
const onAdult = (params, until = 0) => run(census, { params: { data, ...params }, until });

test('census takes every row of Adult, with its categories and missing values', () => {
  const result = onAdult({});
  expect(result.stats.reactions).toBe(32_561);
  expect(result.summary.model.length).toBeGreaterThan(3 * data.columns.length);
  expect(onAdult({ 'data.missing': 'drop' }).stats.reactions).toBe(30_718);
});

test('one fixed linear model identifies nothing, and one refit identifies the effect', () => {
  const result = onAdult({ fixedRounds: 1 }, 2);
  expect(result.trace('identified')).toEqual([0, 0, 1]);
  expect(Math.abs(result.last('effect') - 0.4)).toBeLessThan(4 * result.last('standardError'));
});

test.each([{ shown: 'randomized' }, { shown: 'discrete' }, { shown: 'quadratic' }, { change: 0.3 }])(
  'with %o, one round identifies the effect',
  (params) => {
    const result = onAdult({ ...params, effect: -0.3 });
    expect(result.last('standardError')).toBeLessThan(0.02);
    expect(Math.abs(result.last('effect') + 0.3)).toBeLessThan(4 * result.last('standardError'));
  },
);
