import { between, claim, control, near } from 'performative/claims';
import meanEstimation from './scenario.ts';

const settles = claim({
  name: 'retraining settles at mean / (1 - sensitivity)',
  scenario: meanEstimation,
  until: 40,
  given: { mean: between(-5, 5), sensitivity: between(-0.7, 0.7) },
  measure: (result) => result.last('model'),
  expect: ({ mean, sensitivity }) => near(mean / (1 - sensitivity), { within: 0.05 }),
  predicts: 'model',
});

export default [settles, control(settles, 'even if nobody notices the model', { params: { refresh: 0 } })];
