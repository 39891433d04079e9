import { type Result, sum } from 'performative';
import { atLeast, between, claim, control, near, oneOf } from 'performative/claims';
import modelCollapse from './scenario.ts';

const GENERATIONS = Array.from({ length: 20 }, (_, index) => index + 1);
const twenty = { scenario: modelCollapse, until: GENERATIONS.length };
const writers = { samples: between(10, 25, { whole: true }) };

// A normal model's last variance is too heavy-tailed to average, but a categorical one's is bounded.
const TRUE_DIVERSITY = 1 - 0.5 ** 2 - 0.3 ** 2 - 0.2 ** 2;
const diversityLeft = {
  ...twenty,
  range: [0, 1.08] as const,
  measure: (result: Result) => result.last('variance') / TRUE_DIVERSITY,
};

/** The factors of successive generations are independent, so the last variance's mean is a power of theirs. */
const meanFactor = (result: Result) =>
  sum(GENERATIONS.map((time) => result.at(time, 'variance') / result.at(time - 1, 'variance'))) / GENERATIONS.length;

const collapses = claim({
  ...diversityLeft,
  name: 'twenty generations of ten writers leave 0.122 of the diversity',
  params: { truth: 'categorical', samples: 10 },
  expect: near(0.122, { within: 0.05 }),
});

const unbiased = { ...twenty, params: { estimator: 'unbiased', samples: 10 } as const, range: [0, 1] as const };

export default [
  collapses,
  control(collapses, 'even if nobody uses the model', { params: { real: 1 } }),
  claim({
    ...diversityLeft,
    name: 'they leave 0.848 of it if data accumulate',
    params: { truth: 'categorical', samples: 10, accumulate: true },
    expect: near(0.848, { within: 0.05 }),
  }),
  claim({
    ...diversityLeft,
    name: 'a full categorical model keeps (1 - 1/samples) ^ generations of its diversity',
    params: { truth: 'categorical' },
    given: writers,
    expect: ({ samples }) => near((1 - 1 / samples) ** GENERATIONS.length, { within: 0.1 }),
  }),
  claim({
    ...diversityLeft,
    name: 'a model that can express the truth exactly does not collapse',
    expected: 'refuted',
    params: { truth: 'categorical' },
    given: writers,
    expect: atLeast(0.5),
  }),
  claim({
    ...twenty,
    name: "each generation multiplies a normal model's variance by 1 - 1/samples, or by 1 if the estimate is unbiased",
    given: { samples: between(5, 10, { whole: true }), estimator: oneOf('likelihood', 'unbiased') },
    measure: meanFactor,
    expect: ({ samples, estimator }) => near(estimator === 'unbiased' ? 1 : 1 - 1 / samples, { within: 0.05 }),
  }),
  claim({
    ...unbiased,
    name: 'with an unbiased estimate, the median variance still falls to 0.10',
    measure: (result) => Number(result.last('variance') < 0.1),
    expect: near(0.5, { within: 0.1 }),
  }),
  claim({
    ...unbiased,
    name: 'an unbiased estimate prevents collapse: most runs keep half of the variance',
    expected: 'refuted',
    measure: (result) => Number(result.last('variance') > 0.5),
    expect: atLeast(0.5),
  }),
  claim({
    ...twenty,
    name: 'if data accumulate, the variance levels off at sin(x) / x, where x is π / √samples',
    params: { accumulate: true },
    given: writers,
    measure: (result) => result.last('variance'),
    expect: ({ samples }) =>
      near(Math.sin(Math.PI / Math.sqrt(samples)) / (Math.PI / Math.sqrt(samples)), { within: 0.12 }),
    predicts: 'variance',
  }),
  claim({
    ...twenty,
    name: 'the mean wanders with a variance of Σ 1/samples, or of Σ 1/(samples × generation²) if data accumulate',
    params: { estimator: 'mean-only' },
    given: { samples: between(2, 10, { whole: true }), accumulate: oneOf(false, true) },
    measure(result, { samples, accumulate }) {
      const variance = sum(GENERATIONS.map((time) => (accumulate ? 1 / time ** 2 : 1))) / samples;
      return Math.abs(result.last('model')) / Math.sqrt(variance);
    },
    // The mean size of a standard normal.
    expect: near(Math.sqrt(2 / Math.PI), { within: 0.16 }),
  }),
  claim({
    scenario: modelCollapse,
    name: 'a category takes over with the chance that it started with',
    // Two writers agree with a chance of a half or more, so hardly any run is still undecided.
    until: 12,
    given: { first: between(0.1, 0.9) },
    params: ({ first }) => ({ truth: 'categorical', samples: 2, categories: [first, 1 - first] }) as const,
    range: [0, 1],
    measure: (result) => Number(result.last('model') === 1),
    expect: ({ first }) => near(first, { within: 0.12 }),
  }),
  claim({
    ...diversityLeft,
    name: 'a share of real data holds the loss of diversity at 1 / (samples - (samples - 1)(1 - real)²)',
    params: { truth: 'categorical', samples: 10 },
    given: { real: between(0.1, 0.8) },
    expect: ({ real }) => near(1 - 1 / (10 - 9 * (1 - real) ** 2), { within: 0.1 }),
  }),
];
