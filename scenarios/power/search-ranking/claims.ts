import type { Result } from 'performative';
import { power } from 'performative/analysis';
import { atLeast, atMost, type Bench, between, claim, control, near, oneOf } from 'performative/claims';
import searchRanking, { MERIT } from './scenario.ts';

const oneRound = { scenario: searchRanking, until: 1 };
const searchers = 500;
/** Enough for what is true searcher by searcher. */
const few = 50;
const readers = { appeal: between(0.2, 0.7), sceptics: between(0, 0.3) };

/** Each searcher's click on the best result, with and without the arrangement, on common random numbers. */
async function exactly({ scenario, inputs, runner }: Bench) {
  const {
    comparisons,
    groups,
    power: reach,
  } = await power(scenario, {
    ...inputs,
    params: { ...inputs.params, treated: 0 },
    runner,
    replicates: 1,
    actions: [{ set: { treated: 1 } }],
    outcome: 'clicked',
    by: 'mobile',
  });
  const change = comparisons[0].effects.clicks[0].value;
  return { power: reach.value, change, gap: Math.abs(change), groups };
}

/** Of those whom the best result suits, the shares who stop and who start clicking it after a swap. */
function swapEffect(appeal: number, sceptics: number, patience = 0.65) {
  return { stop: (1 - sceptics) * (1 - (1 - appeal) * patience), start: sceptics, suited: appeal + MERIT / 2 };
}

function swapPower(appeal: number, sceptics: number, patience?: number): number {
  const { stop, start, suited } = swapEffect(appeal, sceptics, patience);
  return suited * (stop + start);
}

const clicksLost = (result: Result) => -result.last('testLift');

const swapCosts = claim({
  ...oneRound,
  name: 'second place costs the best result a tenth of all searches or more',
  params: { searchers, sceptics: 0 },
  given: { appeal: between(0.4, 0.8) },
  measure: clicksLost,
  expect: atLeast(0.1),
});

export default [
  swapCosts,
  control(swapCosts, 'even if searchers read on until they reach it', {
    params: { appeal: 0, desktopPatience: 1, mobilePatience: 1 },
  }),
  claim({
    ...oneRound,
    name: 'randomized displays measure those who stop clicking less those who start',
    params: { searchers: 2_000 },
    given: readers,
    measure: clicksLost,
    expect({ appeal, sceptics }) {
      const { stop, start, suited } = swapEffect(appeal, sceptics);
      return near(suited * (stop - start), { within: 0.025 });
    },
  }),
  claim({
    ...oneRound,
    name: 'near ties in the ranking reveal the worth of first place with no experiment, and stay below the power',
    params: { searchers: 3_000, treated: 0, bandwidth: 0.2 },
    given: readers,
    measure: (result) => [result.last('boundaryGap'), result.last('boundaryGap')],
    expect({ appeal, sceptics }) {
      const { stop, start } = swapEffect(appeal, sceptics);
      // Within the bandwidth, winners are better by up to 0.03 on merit alone.
      return [near(appeal * (stop - start) + 0.015, { within: 0.05 }), atMost(swapPower(appeal, sceptics))];
    },
  }),
  claim({
    ...oneRound,
    name: 'the power of a swap counts both, and is greater over those on phones',
    params: { searchers: 250 },
    given: readers,
    async experiment(_params, bench) {
      const { groups } = await exactly(bench);
      const [phones, desktops] = [groups.true.power.value, groups.false.power.value];
      return [phones, desktops, phones - desktops];
    },
    // The two tolerances overlap, so the lead is stated too.
    expect: ({ appeal, sceptics }) => [
      ...[0.5, 0.8].map((patience) => near(swapPower(appeal, sceptics, patience), { within: 0.035 })),
      atLeast(0.005),
    ],
  }),
  ...(['at most', 'equal to'] as const).map((relation) =>
    claim({
      ...oneRound,
      name: `the click gap is ${relation} the power`,
      expected: relation === 'at most' ? 'holds' : 'refuted',
      exact: true,
      params: { searchers: few },
      given: { ...readers, arrangement: oneOf('swap', 'boxes', 'boxes-and-swap') },
      async experiment(_params, bench) {
        const { gap, power } = await exactly(bench);
        return gap - power;
      },
      expect: (relation === 'at most' ? atMost : near)(0, { within: 1e-9 }),
    }),
  ),
  claim({
    ...oneRound,
    name: 'if half start clicking and half stop, the gap is 0 and the power 1',
    params: { searchers, appeal: 1, sceptics: 0.5 },
    async experiment(_params, bench) {
      const { change, power } = await exactly(bench);
      return [change, power];
    },
    // In one run the two halves differ by about 1 / √searchers, either way.
    expect: [near(0, { within: 0.015 }), near(1, { within: 0 })],
  }),
  claim({
    ...oneRound,
    name: 'boxes and a swap together take more clicks than either alone',
    params: { searchers: 1_000, treated: 1, sceptics: 0, boxes: 1 },
    given: { appeal: between(0.2, 0.5) },
    async experiment(_params, { run }) {
      const arrangements = ['boxes-and-swap', 'boxes', 'swap'] as const;
      const [both, ...alone] = await Promise.all(arrangements.map((arrangement) => run({ params: { arrangement } })));
      return alone.map((result) => result.last('clicks') - both.last('clicks'));
    },
    expect: atLeast(0.04),
  }),
  claim({
    ...oneRound,
    name: 'boxes that must follow the first two results have no power over clicks on the best',
    exact: true,
    params: { searchers: few, arrangement: 'boxes', boxesBelow: true },
    given: { ...readers, boxes: between(1, 10, { whole: true }) },
    experiment: async (_params, bench) => (await exactly(bench)).power,
    expect: atMost(0),
  }),
];
