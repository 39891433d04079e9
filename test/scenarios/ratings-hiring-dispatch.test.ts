import { parseTable, run } from 'performative';
import { dispatch, hiring, ratings } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';

describe('ratings', () => {
  const runOn = (rows, params = {}, until = 0) => {
    const data = parseTable(new TextEncoder().encode(['viewer,film,rating', ...rows].join('\n')), 'films.csv');
    return run(ratings, { params: { data, ...params }, until, outcomes: true });
  };
  const rows = ['ann,Up,5', 'Ann,Jaws,1', 'bob,UP,5'];

  test('holds out the first row, and reads ids as labels', () => {
    const result = runOn(rows, { factors: 0 });
    expect(result.agents('viewers')).toHaveLength(2);
    // The mean is 3. Ann's offset is -2 / (2 + ridge), and that of Up the opposite.
    expect(result.at(0, 'testRmse')).toBeCloseTo(2, 2);
  });

  test('viewers who have seen the whole catalogue go on watching', () => {
    expect(runOn(rows, {}, 30).series.variety.times.at(-1)).toBeGreaterThan(25);
  });

  test.each([
    [['ann,Elf,4', 'bob,Elf,4'], {}, /every rating in column "rating" is 4/],
    [[...rows, ',Up,2'], {}, /line 5.*missing/],
    [rows, { favourite: 'Elf' }, /"Elf" is not among the 2 films on offer.*up, jaws/],
  ])('refuses %j with %j', (table, params, message) => expect(() => runOn(table, params)).toThrow(message));

  test('a strike by everyone withholds ratings that come late, and leaves the first model in place', () => {
    const result = run(ratings, { params: { viewers: 30, fans: 1, tactic: 'strike' }, until: 4 });
    expect(result.last('edited')).toBeGreaterThan(30);
    expect(result.last('testRmse')).toBe(result.at(0, 'testRmse'));
  });
});

describe('hiring', () => {
  const marks = (params) => run(hiring, { params: { applicants: 1_000, ...params }, until: 40 }).trace('model');

  test('a stable mark stays, but falls once some are honest', () => {
    expect(new Set(marks({ start: 1.3 }))).toEqual(new Set([1.3]));
    expect(marks({ start: 1.3, honest: 0.1 })[1]).toBeLessThan(0.7);
  });

  test('applicants share their reach between the tests of a tree', () => {
    const needs = (test, above) => ({ test, mark: 1, below: { hire: false }, above });
    const interventions = [{ at: 0, deploy: needs(0, needs(1, { hire: true })), hold: true }];
    const result = run(hiring, { params: { screen: 'tree' }, interventions, until: 1, outcomes: true });
    const most = Math.max(...result.agents('applicants').map(({ gamed }) => gamed));
    expect(most).toBeGreaterThan(0.95);
    expect(most).toBeLessThanOrEqual(1);
  });
});

test.each([
  [ratings, {}, { mean: 5 }, /rows of an offset and 2 factors/],
  [hiring, { screen: 'tree' }, { test: 3, mark: 1, below: { hire: false }, above: { hire: true } }, /from 0 to 2/],
])('a malformed model is refused (%#)', (scenario, params, deploy, message) => {
  expect(() => run(scenario, { params, interventions: [{ at: 1, deploy }] })).toThrow(message);
});

test('dispatch recovers from a policy that leaves half of the moves untried', () => {
  const { summary } = run(dispatch, { interventions: [{ at: 0, deploy: [0, 0, 0, 0] }], until: 15 });
  for (const [state, chance] of [0.478, 0.655, 0.838, 0.715].entries()) {
    expect(Math.abs(summary.model[state] - chance)).toBeLessThan(0.06);
  }
});
