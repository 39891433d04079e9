import { mean, type Result } from 'performative';
import { atLeast, between, claim, control, near } from 'performative/claims';
import scenario from './scenario.ts';

/** Bids have long settled by the last three rounds, over which the noise of the clicks is averaged. */
const settled = (result: Result, series: string) => mean(result.trace(series).slice(-3));

const given = { v3: between(4, 7.5), v4: between(0.5, 3.5), c2: between(0.5, 0.8), c3: between(0.2, 0.4) };
const market = ({ v3, v4, c2, c3 }: Record<keyof typeof given, number>) => ({
  values: [10, 8, v3, v4],
  clicks: [1, c2, c3],
  visitors: 1_200,
  rebids: 20,
});
const rolloutEffect = ({ v3, v4, c3 }: Record<keyof typeof given, number>) => c3 * (3 * v4 - 2 * v3);
const until = 4;
// A page's revenue has a standard deviation of up to 5, so one run's lift is known to about 0.2.
const within = 0.2;

const bids = claim({
  name: 'each winner bids down to indifference with the slot above, and the loser bids its value',
  scenario,
  given: { ...given, treated: between(0, 1) },
  params: (drawn) => ({ ...market(drawn), visitors: 1 }),
  outcomes: true,
  until,
  exact: true,
  measure: (result) => result.agents<{ bid: number }>('advertisers').map(({ bid }) => bid),
  expect({ v3, v4, c2, c3, treated }) {
    const third = v3 - ((treated * c3) / c2) * (v3 - v4);
    const second = 8 - c2 * (8 - third);
    return near([(10 + second) / 2, second, third, v4], { within: 1e-6 });
  },
});

const lift = claim({
  name: "a test of any size shows a gain: the last slot's clicks times the loser's value",
  scenario,
  given: { ...given, treated: between(0.1, 0.9) },
  params: market,
  until,
  measure: (result) => settled(result, 'testLift'),
  expect: ({ c3, v4 }) => near(c3 * v4, { within }),
});

const rollout = claim({
  name: 'the rollout changes revenue by c3 (3 v4 - 2 v3), a loss if the loser is worth under two thirds of the third',
  scenario,
  given,
  // The two runs use common random numbers, so fewer visitors will do.
  params: (drawn) => ({ ...market(drawn), visitors: 60 }),
  until,
  async experiment(_params, { run }) {
    const [none, all] = [await run({ params: { treated: 0 } }), await run({ params: { treated: 1 } })];
    return settled(all, 'revenue') - settled(none, 'revenue');
  },
  expect: (drawn) => near(rolloutEffect(drawn), { within }),
});

const example = claim({
  name: 'by default revenue is 10 - 2.4 × treated, while the test shows a gain of 0.8',
  scenario,
  given: { treated: between(0.1, 0.9) },
  params: { visitors: 1_200, rebids: 20 },
  until,
  measure: (result) => [settled(result, 'revenue'), settled(result, 'testLift')],
  expect: ({ treated }) => near([10 - 2.4 * treated, 0.8], { within }),
});

const separate = claim({
  name: 'a test between two markets with separate bids shows the effect of the rollout',
  scenario,
  given: { ...given, treated: between(0.3, 0.7) },
  params: (drawn) => ({ ...market(drawn), separateBids: true }),
  until,
  measure: (result) => settled(result, 'testLift'),
  expect: (drawn) => near(rolloutEffect(drawn), { within }),
});

const misjudged = ({ guess }: { guess: number }) => ({ ranking: 'learnt' as const, guesses: [guess], visitors: 500 });

const unknown = claim({
  name: 'the best ad, if it is misjudged so far as never to be shown, stays misjudged, while one that is shown is put right',
  scenario,
  // Its score is then at most 0.5, and the last winner bids its own down to 0.8. From a guess of 0.1 it is 1 against
  // 1.2, and noise in the learnt appeals lets the ad in on one run in a hundred.
  given: { guess: between(0.01, 0.05) },
  params: (drawn) => ({ ...misjudged(drawn), guesses: [drawn.guess, 0.7], treated: 1 }),
  until,
  measure: (result) => [result.last('model', 0), result.last('model', 1)],
  expect: ({ guess }) => [near(guess, { within: 0.001 }), near(1, { within: 0.02 })],
});

const explored = claim({
  name: "exploration finds that ad's true appeal, and earns more than it gives away",
  scenario,
  given: { guess: between(0.01, 0.1), explore: between(0.03, 0.1) },
  params: misjudged,
  until: 8,
  async experiment(_params, { run }) {
    const [exploring, greedy] = [await run(), await run({ params: { explore: 0 }, until })];
    return [exploring.last('model'), exploring.last('revenue') - greedy.last('revenue')];
  },
  expect: [near(1, { within: 0.05 }), atLeast(2)],
});

export default [
  bids,
  lift,
  rollout,
  example,
  separate,
  unknown,
  explored,
  control(rollout, 'even if advertisers never rebid', { params: { rebids: 0 } }),
  control(separate, 'even if the bids are shared', { params: { separateBids: false, visitors: 100 } }),
];
