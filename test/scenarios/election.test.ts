import { run } from 'performative';
import { election } from 'performative/scenarios';
import { expect, test } from 'vitest';

test.each([1, 2, 3, 6, 7])('%i voters can have neighbours, abstain and be polled', (voters) => {
  const params = { voters, peerPull: 5, turnout: 0.5, pollSize: 10, forecaster: 'fixed-point' };
  const result = run(election, { params, until: 10 });
  const figures = [...result.trace('share'), ...result.trace('forecast')];
  expect(figures).toHaveLength(20);
  expect(figures.every((figure) => figure >= 0 && figure <= 1)).toBe(true);
});
