import type { Result } from 'performative';
import { estimate } from 'performative/analysis';
import { atLeast, type Bench, between, claim, control, converges, cycles, near } from 'performative/claims';
import rivalForecasters from './scenario.ts';

interface Crowd {
  truth: number;
  influence: number;
}

const balance = ({ truth, influence }: Crowd) => 0.5 + (2 * truth - 1) / (2 * (1 + influence));

/** The gain is 2 × step × (1 + influence). With no noise, a few people give the same path as many. */
const withGain = (gain: number, influence = 1) => ({
  people: 4,
  noise: 0,
  'learner.step': gain / (2 * (1 + influence)),
});
const criticalGain = (crowd: Crowd) => 2 / (balance(crowd) * (1 - balance(crowd)));

// No balance here equals the start, 0.2: forecasters who begin exactly there stay, even if it repels.
const crowds = { truth: between(0.3, 0.9), influence: between(0, 3), forecasters: between(1, 3, { whole: true }) };
const logOdds = (weight: number) => Math.log(weight / (1 - weight));

const SETTLING_ROUNDS = 40;
const STRETCH = 20;
const NUDGE = 1e-9;

/**
 * The Lyapunov exponent: how fast, per round, two worlds drift apart that differ by a nudge to the forecasters' weight.
 * The pair is started afresh from the path every few rounds, while the gap is still small.
 */
async function lyapunovExponent({ run }: Bench): Promise<number> {
  const path = (await run()).trace('weight');
  const starts = path.filter((_, round) => round >= SETTLING_ROUNDS && round % STRETCH === 0);
  const rates = starts.map(async (start) => {
    const from = (weight: number) => run({ params: { start: weight }, until: STRETCH + 0.5 });
    const [one, other] = await Promise.all([from(start), from(start + NUDGE)]);
    const gapAt = (time: number) => Math.abs(logOdds(one.at(time, 'weight')) - logOdds(other.at(time, 'weight')));
    return Math.log(Math.max(gapAt(STRETCH + 0.5), Number.EPSILON) / gapAt(0.5)) / STRETCH;
  });
  return estimate(await Promise.all(rates)).value;
}

/** A seed changes only rounding errors, which die out on a path that attracts. Where there may be chaos, they do not. */
const attracting = { exact: true, replicates: 2 };

const hasPeriod = (period: number, gain: number, until: number) =>
  cycles({
    name: `at a balance of 0.7 and a gain of ${gain}, the weight has period ${period}`,
    scenario: rivalForecasters,
    given: { forecasters: between(1, 3, { whole: true }) },
    params: withGain(gain),
    series: 'weight',
    until,
    ...attracting,
    period,
    within: 1e-4,
  });

const periodTwo = hasPeriod(2, 10, 100);

const chaos = claim({
  name: 'at a gain of 16 it is chaotic, with a Lyapunov exponent of 0.34',
  scenario: rivalForecasters,
  params: withGain(16),
  until: 300,
  // Each seed takes 27 runs.
  rarest: 0.05,
  experiment: (_params, bench) => lyapunovExponent(bench),
  expect: near(0.34, { within: 0.04 }),
});

function largestLateStep(result: Result): number {
  const late = result.trace('weight').slice(-STRETCH);
  return Math.max(...late.slice(1).map((weight, round) => Math.abs(weight - late[round])));
}

export default [
  converges({
    name: 'below a gain of 2 / (b (1 - b)), the weight settles at the balance b = ½ + (2 truth - 1) / (2 (1 + influence))',
    scenario: rivalForecasters,
    given: { ...crowds, share: between(0.3, 0.8) },
    params: (crowd) => withGain(crowd.share * criticalGain(crowd), crowd.influence),
    series: 'weight',
    until: 100,
    ...attracting,
    to: balance,
    within: 1e-6,
  }),
  claim({
    name: 'above that gain it never settles',
    scenario: rivalForecasters,
    given: { ...crowds, share: between(1.05, 1.5) },
    params: (crowd) => withGain(crowd.share * criticalGain(crowd), crowd.influence),
    exact: true,
    measure: largestLateStep,
    expect: atLeast(0.05),
  }),
  converges({
    name: 'at a balance of 0.7 and a gain of 8, the weight settles',
    scenario: rivalForecasters,
    params: withGain(8),
    series: 'weight',
    ...attracting,
    to: 0.7,
    within: 1e-6,
  }),
  periodTwo,
  control(periodTwo, 'even if nobody heeds the forecasts', { params: { influence: 0 } }),
  hasPeriod(8, 14, 400),
  chaos,
  control(chaos, 'even if nobody heeds the forecasts', { params: { influence: 0 } }),
  hasPeriod(3, 20, 400),
  claim({
    name: 'whatever the gain, the weight averages out at the balance',
    scenario: rivalForecasters,
    given: { ...crowds, gain: between(8, 24) },
    params: ({ gain, influence }) => withGain(gain, influence),
    until: 200,
    exact: true,
    measure: (result) => estimate(result.trace('weight')).value,
    // The log-odds move by gain × (balance - weight) a round, and stay within about the gain of 0.
    expect: (crowd) => near(balance(crowd), { within: 2 / 200 }),
  }),
];
