import { createLearner, InputError, run } from 'performative';
import * as scenarios from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { smallPopulations, swappable } from '../with-learners.ts';

/** The defaults, and each other value of each flag and choice, except a firm's response of learning nothing. */
const settingsOf = ({ params }) => [
  {},
  ...Object.entries(params).flatMap(([name, param]) => {
    const values = { flag: [true, false], choice: param.options }[param.kind] ?? [];
    return values.filter((value) => value !== param.default && value !== 'stop').map((value) => ({ [name]: value }));
  }),
];

describe.each(swappable)('$name', (scenario) => {
  test.each(settingsOf(scenario))('with %j, a chosen learner is used, or refused', (setting) => {
    let updates = 0;
    const learner = (problem, random) => {
      const learning = createLearner('retrain')(problem, random);
      return {
        observe: learning.observe,
        update() {
          updates++;
          return learning.update();
        },
      };
    };
    const params = { ...smallPopulations(scenario), ...setting, learner };
    try {
      run(scenario, { params, until: Math.min(scenario.until, 12) });
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/learner/);
      return;
    }
    expect(updates).toBeGreaterThan(0);
  });
});

describe.each([
  [scenarios.pricingGame, { play: 'nash' }, /--set play=retrain/],
  [scenarios.pricingGame, { play: 'cartel' }, /--set play=retrain/],
  [scenarios.modelCollapse, { accumulate: true }, /Leave out either accumulate/],
])('a setting with a learner of its own (%#)', (scenario, setting, remedy) => {
  const digest = (params) => run(scenario, { params: { ...setting, ...params }, until: 3 }).digest;

  test.each([{ learner: 'gradient' }, { 'learner.data': 'window' }])('refuses %j, with the remedy', (params) => {
    expect(() => digest(params)).toThrow(remedy);
  });

  test('accepts the default, spelt out', () => {
    expect(digest({ learner: 'retrain', 'learner.data': 'newest' })).toBe(digest({}));
  });
});
