import { check, claim, converges, near, oneOf, quick } from 'performative/claims';
import { meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { claimChart } from '../../src/charts/claim.ts';

const setting = {
  name: 'settles',
  scenario: meanEstimation,
  params: { people: 5, sensitivity: 0, noise: 0 },
  given: { mean: oneOf(1, 2) },
  until: 3,
};
const measuring = { measure: (result) => result.last('model'), expect: ({ mean }) => near(mean, { within: 0.1 }) };

test.each([
  ['measured value', claim({ ...setting, ...measuring })],
  ['final model', claim({ ...setting, ...measuring, predicts: 'model' })],
  ['the distance of model', converges({ ...setting, to: ({ mean }) => mean, within: 0.1 })],
])("a claim's chart is labelled %s", async (label, stated) => {
  expect(claimChart(await check(stated, quick))[0].y.label).toBe(label);
});
