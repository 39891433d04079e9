import { mean, type Result } from 'performative';
import { atMost, between, claim, control, near } from 'performative/claims';
import gatekeepers from './scenario.ts';

const people = 250;
/**
 * Talents are spread evenly, so a mean over an interval is off by two people at most. But profit is jagged, and one
 * run's search may stop on a lesser peak further off, so thresholds and profits are judged on average.
 */
const TWO_PEOPLE = 2 / people;
const anyReach = { scenario: gatekeepers, given: { reach: between(0.02, 1 / 3) } };
const powerAndThreshold = (result: Result) => [result.last('power'), result.last('threshold')];

const example = claim({
  scenario: gatekeepers,
  name: 'at a reach of 0.2, the powers are 0.02, 0.2 and 0, and the thresholds 0.867 and 0.533',
  params: { people },
  async experiment(_params, { run }) {
    const results = await Promise.all([
      run({ params: { market: 'monopoly' }, until: 15 }),
      run({ params: { market: 'personalized' }, until: 1 }),
      run({ params: { market: 'competition' } }),
    ]);
    return [
      ...results.map((result) => result.last('power')),
      results[0].last('threshold'),
      results[2].last('threshold'),
    ];
  },
  expect: [
    ...[0.02, 0.2, 0].map((power) => near(power, { within: 0.002 })),
    ...[0.867, 0.533].map((bar) => near(bar, { within: 0.01 })),
  ],
});

/** What it costs to set a threshold with a share `quantile` below it. It has a Lipschitz constant of 1 or less in `shown`. */
const pinball = (quantile: number, threshold: number, shown: number) =>
  Math.max(quantile * (shown - threshold), (1 - quantile) * (threshold - shown));

export default [
  example,
  control(example, 'even if nobody games', { params: { reach: 0 } }),
  claim({
    ...anyReach,
    name: 'a monopolist sets 2/3 + reach, and has a power of reach² / 2',
    params: { people },
    until: 15,
    measure: powerAndThreshold,
    expect: ({ reach }) => [
      near(reach ** 2 / 2, { within: reach * TWO_PEOPLE }),
      near(2 / 3 + reach, { within: TWO_PEOPLE }),
    ],
  }),
  claim({
    ...anyReach,
    name: 'the monopolist accepts the best third, and those within reach below its threshold bunch on it',
    params: { people },
    until: 15,
    outcomes: true,
    measure(result) {
      const everyone = result.agents<{ shown: number; accepted: boolean }>('people');
      const threshold = result.last('threshold');
      return [
        mean(everyone.map(({ accepted }) => Number(accepted))),
        mean(everyone.map(({ shown }) => Number(shown === threshold))),
      ];
    },
    expect: ({ reach }) => [near(1 / 3, { within: TWO_PEOPLE }), near(reach, { within: TWO_PEOPLE })],
  }),
  claim({
    ...anyReach,
    name: 'personal thresholds raise the power to the whole reach',
    params: { people, market: 'personalized' },
    until: 1,
    exact: true,
    measure: (result) => result.last('power'),
    expect: ({ reach }) => near(reach, { within: 1e-9 }),
    predicts: 'power',
  }),
  claim({
    ...anyReach,
    name: 'two firms undercut to 1/3 + reach, where profit and power are gone',
    params: { people, market: 'competition' },
    measure: (result) => [...powerAndThreshold(result), result.last('profit')],
    expect: ({ reach }) => [
      atMost(2 * reach * TWO_PEOPLE),
      near(1 / 3 + reach, { within: 2 * TWO_PEOPLE }),
      near(0, { within: TWO_PEOPLE }),
    ],
  }),
  claim({
    ...anyReach,
    name: 'a monopolist who ignores gaming gives up three times its power in profit',
    params: { people },
    until: 15,
    async experiment(_params, { run }) {
      const [wise, naive] = await Promise.all([run(), run({ params: { naive: true } })]);
      return wise.last('profit') - naive.last('profit') - 3 * wise.last('power');
    },
    expect: near(0, { within: TWO_PEOPLE }),
  }),
  claim({
    scenario: gatekeepers,
    name: 'under a 1-Lipschitz loss, the fit to ungamed data comes within twice the power of the optimum',
    params: { people: 50 },
    exact: true,
    until: 0,
    outcomes: true,
    given: { reach: between(0.1, 1 / 3), quantile: between(0.1, 0.9) },
    async experiment({ quantile }, { run }) {
      // Talents are uniform, so the fit to ungamed data is the quantile itself.
      const thresholds = [quantile, ...Array.from({ length: 11 }, (_, index) => index / 10)];
      const results = await Promise.all(thresholds.map((start) => run({ params: { start } })));
      const risks = results.map((result, index) => {
        const losses = result
          .agents<{ shown: number }>('people')
          .map(({ shown }) => pinball(quantile, thresholds[index], shown));
        return mean(losses);
      });
      return (risks[0] - Math.min(...risks)) / results[0].last('power');
    },
    expect: atMost(2),
  }),
];
