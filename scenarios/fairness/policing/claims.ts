import { type Result, sum, zeros } from 'performative';
import { atLeast, between, claim, control, near, oneOf } from 'performative/claims';
import policing from './scenario.ts';

const share = (result: Result) => result.last('share');
const small = { residents: 2, officers: 1 };
const twoDistricts = ({ high, low }: { high: number; low: number }) => ({ ...small, rates: [high, low] });

/** With no reports, by following the chance of every pair of counts. */
function expectedShare(high: number, low: number, days: number): number {
  const side = days + 2;
  const shareAt = (state: number) => (Math.floor(state / side) + 1) / (Math.floor(state / side) + (state % side) + 2);
  const chances = zeros(side ** 2).with(0, 1);
  for (let day = 0; day < days; day++) {
    for (let state = day * side; state >= 0; state--) {
      const [first, second] = [high * shareAt(state), low * (1 - shareAt(state))];
      chances[state + side] += chances[state] * first;
      chances[state + 1] += chances[state] * second;
      chances[state] *= 1 - first - second;
    }
  }
  return sum(chances.map((chance, state) => chance * shareAt(state)));
}

/** The root between 0 and 1 of (high - low) x (1 - x) + weight (high (1 - x) - low x). */
function limitWithReports(high: number, low: number, weight: number): number {
  const linear = high - low - weight * (high + low);
  return (linear + Math.sqrt(linear ** 2 + 4 * (high - low) * weight * high)) / (2 * (high - low));
}

const farApart = { given: { high: between(0.6, 0.8), low: between(0.2, 0.3) }, params: twoDistricts, until: 400 };

const runsAway = claim({
  ...farApart,
  name: 'with no reports, the worse district takes nearly all the records',
  scenario: policing,
  range: [0, 1],
  measure: share,
  expect: atLeast(0.8),
});

const looksAccurate = claim({
  ...farApart,
  name: "the records make the hot spot's forecast look far more accurate than it is",
  scenario: policing,
  range: [0, 1],
  measure: (result) => result.last('accuracy'),
  expect: ({ high, low }) => atLeast(high / (high + low) + 0.04),
});

export default [
  runsAway,
  control(runsAway, 'even if new records hardly move the patrols', { params: { history: [1e6, 1e6] } }),
  claim({
    name: 'the runaway is as slow as the urn says',
    scenario: policing,
    until: 40,
    given: { high: between(0.6, 1), low: between(0.1, 0.5) },
    params: twoDistricts,
    range: [0, 1],
    measure: share,
    expect: ({ high, low }) => near(expectedShare(high, low, 40), { within: 0.06 }),
  }),
  claim({
    name: 'equal districts end at a random share, with the mean and variance of Beta(history)',
    scenario: policing,
    until: 60,
    given: { first: between(1, 3, { whole: true }), second: oneOf(1, 2) },
    params: ({ first, second }) => ({ ...small, rates: [1, 1], history: [first, second] }),
    range: [0, 1],
    measure: (result, { first, second }) => [share(result), (share(result) - first / (first + second)) ** 2],
    expect({ first, second }) {
      const [all, mean] = [first + second, first / (first + second)];
      const variance = ((mean * (1 - mean)) / (all + 1)) * (60 / (60 + all));
      return [near(mean, { within: 0.08 }), near(variance, { within: 0.025 })];
    },
  }),
  claim({
    scenario: policing,
    name: 'reports halt the runaway, at a share that is still too high',
    until: 700,
    given: { high: between(0.6, 0.9), low: between(0.2, 0.4), reportWeight: between(0.7, 2) },
    params: twoDistricts,
    measure: share,
    expect: ({ high, low, reportWeight }) => near(limitWithReports(high, low, reportWeight), { within: 0.025 }),
  }),
  claim({
    scenario: policing,
    name: 'at rates 0.6 and 0.4, reports leave a share of 0.646 and the correction one of 0.600',
    until: 4_000,
    // The third digit takes years of patrols, which are dear.
    rarest: 0.05,
    given: { corrected: oneOf(false, true) },
    params: ({ corrected }) => ({ ...small, reportWeight: corrected ? 0 : 1 }),
    measure: share,
    expect: ({ corrected }) => near(corrected ? 0.6 : 0.646, { within: 0.01 }),
  }),
  claim({
    scenario: policing,
    name: 'the correction finds the true shares of three districts, with or without reports',
    until: 600,
    given: { high: oneOf(0.7, 1), low: oneOf(0.3, 0.5), reportWeight: oneOf(0, 1) },
    params: ({ high, low }) => ({ ...small, rates: [high, low, 0.6], corrected: true }),
    measure: (result) => [0, 1, 2].map((district) => result.last('shares', district)),
    expect: ({ rates }) =>
      near(
        rates.map((rate) => rate / sum(rates)),
        { within: 0.04 },
      ),
  }),
  looksAccurate,
  control(looksAccurate, 'even after the correction', { params: { corrected: true } }),
];
