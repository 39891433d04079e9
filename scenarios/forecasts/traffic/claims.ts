import type { Result } from 'performative';
import { estimate } from 'performative/analysis';
import {
  atLeast,
  between,
  claim,
  control,
  converges,
  cycles,
  isNashAmongPlatforms,
  near,
  oneOf,
} from 'performative/claims';
import traffic from './scenario.ts';

const selfConfirming = (taste: number) => (20 * taste + 250) / (taste + 10);
const largestStep = (taste: number) => 2 / (1 + 10 / taste);
const forecastFor = (share: number, taste: number) => 25 + taste - 2 * taste * share;
/** Each app weighs the delay that one more car on A causes, but only to its own users. */
const nashShare = (apps: number) => (0.75 * apps) / (apps + 1);

const lateMean = (result: Result, series: string) => estimate(result.trace(series).slice(-20)).value;
const damped = (step: number, drivers = 400) => ({ drivers, learner: 'gradient' as const, 'learner.step': step });

const negates = claim({
  name: 'a forecast of a clear road jams it, and a forecast of a jam clears it',
  scenario: traffic,
  given: { taste: between(5, 15), start: between(21, 29) },
  params: { drivers: 250 },
  until: 1,
  measure: (result) => result.last('model'),
  expect: ({ taste, start }) => near(10 + (10 * (25 + taste - start)) / taste, { within: 0.4 }),
});

const alternates = cycles({
  name: 'republishing the last travel time alternates between 10 and 30 minutes',
  scenario: traffic,
  given: { taste: between(1, 5), start: between(0, 20) },
  params: { drivers: 50 },
  until: 8,
  exact: true,
  through: [10, 30],
  within: 1e-3,
});

// Among 400 drivers the share on A is off by about 0.025, which moves the true forecast by up to 0.25 minutes.
const settles = converges({
  name: 'steps below 2 / (1 + 10 / taste) settle at (20 taste + 250) / (taste + 10)',
  scenario: traffic,
  given: { taste: between(5, 15), shareOfLimit: between(0.3, 0.75) },
  params: ({ taste, shareOfLimit }) => damped(shareOfLimit * largestStep(taste)),
  until: 15,
  to: ({ taste }) => selfConfirming(taste),
  within: 0.45,
});

const sharesOut = claim({
  name: 'apps that seek speed send 0.75 apps / (apps + 1) along A: the best split for one app, too many for rivals',
  scenario: traffic,
  given: { apps: between(1, 3, { whole: true }) },
  params: { drivers: 150, goal: 'speed', learner: 'performative-gradient' },
  until: 50,
  measure: (result) => lateMean(result, 'shareOnA'),
  // Under half of the gap between one app and two.
  expect: ({ apps }) => near(nashShare(apps), { within: 0.05 }),
});

const nash = isNashAmongPlatforms({
  name: 'at that split no app can speed up its users by another forecast',
  scenario: traffic,
  given: { taste: oneOf(5, 7, 10) },
  params: { drivers: 400, apps: 2, goal: 'speed' },
  model: ({ apps, taste }) => Array(apps).fill(forecastFor(nashShare(apps), taste)),
  wait: 0,
  samples: 1,
  within: 0.15,
});

export default [
  negates,
  alternates,
  control(alternates, 'even if nobody checks the app', { params: { attention: 0 } }),
  settles,
  claim({
    name: 'steps above that limit never settle',
    scenario: traffic,
    given: { taste: between(5, 15), shareOfLimit: between(1.2, 1.5) },
    params: ({ taste, shareOfLimit }) => damped(shareOfLimit * largestStep(taste), 200),
    until: 20,
    // The cap can only lower the mean, and gives the measure a range.
    measure: (result) => Math.min(6, Math.abs(result.last('model') - result.at(result.until - 1, 'model'))),
    range: [0, 6],
    expect: atLeast(3),
  }),
  claim({
    name: 'the accurate forecast, 23.33, sends two thirds along A, and the mean trip takes 23.89 minutes',
    scenario: traffic,
    params: damped(0.5, 1_000),
    until: 12,
    measure: (result) => [result.last('model'), result.last('shareOnA'), result.last('minutes')],
    expect: [near(23.33, { within: 0.15 }), near(2 / 3, { within: 0.01 }), near(23.89, { within: 0.1 })],
  }),
  claim({
    name: 'a forecast that sends three eighths along A is wrong, and cuts the mean trip to 22.19 minutes',
    scenario: traffic,
    given: { taste: oneOf(2, 5, 15) },
    params: ({ taste }) => ({ drivers: 300, start: forecastFor(3 / 8, taste) }),
    until: 1,
    measure: (result, { start }) => [result.last('minutes'), start - result.last('model')],
    expect: [near(22.19, { within: 0.1 }), atLeast(7)],
  }),
  sharesOut,
  control(sharesOut, 'even if they seek accuracy', { params: { goal: 'accuracy', learner: 'gradient' } }),
  nash,
];
