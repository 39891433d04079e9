import type { Result } from 'performative';
import { between, claim, control, near, oneOf } from 'performative/claims';
import labelFeedback from './scenario.ts';

const ROUNDS = 15;
const share = (result: Result) => result.last('model');

// At these sizes the founders' majority is positive by five standard deviations or more.
const smallCrowds = {
  positive: between(0.65, 0.8),
  careful: between(10, 40, { whole: true }),
  assisted: between(20, 80, { whole: true }),
};
const small = { scenario: labelFeedback, until: ROUNDS, measure: share, predicts: 'model' };
const founders = 300;

const amplifies = claim({
  name: 'top labels drive a share of 0.6 to 0.908 in 50 rounds',
  scenario: labelFeedback,
  measure: share,
  expect: near(0.908, { within: 0.005 }),
});

export default [
  amplifies,
  control(amplifies, 'even if no worker uses the model', { params: { careful: 500, assisted: 0 } }),
  claim({
    ...small,
    name: 'top labels all count as positive',
    params: { founders },
    given: smallCrowds,
    expect({ positive, careful, assisted }) {
      const [own, copied] = [founders + ROUNDS * careful, ROUNDS * assisted];
      return near((positive * own + copied) / (own + copied), { within: 0.02 });
    },
  }),
  claim({
    ...small,
    name: 'a calibrated model leaves the share alone, if its labels are sampled or soft',
    params: { founders },
    given: { ...smallCrowds, labelling: oneOf('sampled', 'soft') },
    blindBecause: 'it says that nothing changes, which is also so if nobody labels or the model never learns',
    expect: ({ positive }) => near(positive, { within: 0.02 }),
  }),
  claim({
    ...small,
    name: 'a calibrated model leaves the share alone, however it labels',
    expected: 'refuted',
    params: { founders },
    given: { ...smallCrowds, labelling: oneOf('top', 'sampled', 'soft') },
    expect: ({ positive }) => near(positive, { within: 0.02 }),
  }),
  claim({
    ...small,
    name: 'a bias in sampled labels builds up in the data, towards bias × assisted / careful',
    params: { founders, labelling: 'sampled' },
    given: { ...smallCrowds, positive: between(0.4, 0.6), bias: between(-0.1, 0.1) },
    expect({ positive, careful, assisted, bias }) {
      let remaining = 1;
      for (let round = 1; round <= ROUNDS; round++)
        remaining *= 1 - careful / (founders + round * (careful + assisted));
      return near(positive + ((bias * assisted) / careful) * (1 - remaining), { within: 0.02 });
    },
  }),
  claim({
    name: 'sampled labels leave a share of 0.600, or 0.637 with a bias of 0.02',
    scenario: labelFeedback,
    params: { labelling: 'sampled' },
    given: { bias: oneOf(0, 0.02) },
    measure: share,
    expect: ({ bias }) => near(bias === 0 ? 0.6 : 0.637, { within: 0.012 }),
  }),
  claim({
    name: "the bias of the model's output grows by the factor (careful + assisted) / careful",
    scenario: labelFeedback,
    until: 40,
    params: { founders: 10, careful: 40, labelling: 'soft', positive: 0.5 },
    given: { assisted: between(5, 20, { whole: true }), bias: between(0.1, 0.2) },
    measure: (result) => result.last('output'),
    // After 40 rounds up to 0.008 of it is still to come.
    expect: ({ bias, assisted }) => near(0.5 + (bias * (40 + assisted)) / 40, { within: 0.02 }),
  }),
];
