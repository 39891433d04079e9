import { always, beats, between, claim, control, near } from 'performative/claims';
import housePrices from './scenario.ts';

// About 60 sales a month. A refit is then off by about 0.03 × (1 − anchoring), and one set of homes by 0.02.
const params = { homes: 120, listing: 1 };
/** Of areas that are uniform from 50 to 150. */
const MEAN_SQUARE_AREA = 100 ** 2 + 100 ** 2 / 12;

const persists = claim({
  name: 'each month keeps the share `anchoring` of the error',
  scenario: housePrices,
  params,
  until: 6,
  given: { anchoring: between(0, 1), start: between(1, 6) },
  measure: (result) => result.last('model'),
  expect: ({ rate, start, anchoring }) => near(rate + (start - rate) * anchoring ** 6, { within: 0.04 }),
  predicts: 'model',
});

const understates = claim({
  name: 'the measured error is (1 - anchoring) times what it would be if nobody saw the estimate',
  scenario: housePrices,
  params,
  until: 1,
  given: { anchoring: between(0, 0.95), start: between(1, 6) },
  measure(result, { anchoring, rate, start, charm, taste }) {
    // A price averages two people's views, which halves the variance of taste.
    const unseen = (start - rate) ** 2 * MEAN_SQUARE_AREA + charm ** 2 + taste ** 2 / 2;
    return (result.last('measuredError') / (1 - anchoring)) ** 2 / unseen;
  },
  expect: near(1, { within: 0.1 }),
});

const unanchored = {
  scenario: housePrices,
  params,
  until: 6,
  given: { anchoring: between(0.85, 0.95) },
  against: { params: { anchoring: 0 } },
};

const looksBetter = beats({
  ...unanchored,
  name: 'after six months, anchoring makes the site look more accurate',
  score: (result) => -result.last('measuredError'),
  by: 5,
});

const isWorse = beats({
  ...unanchored,
  name: 'after six months, anchoring makes the site less accurate',
  score: (result) => result.last('trueError'),
  by: 20,
});

const selfFulfilling = always({
  name: 'an estimate that everybody believes measures no error, and never changes',
  scenario: housePrices,
  params: { homes: 100, anchoring: 1 },
  until: 6,
  given: { start: between(1, 10) },
  holds: (result, { start }) => result.last('measuredError') < 1e-6 && Math.abs(result.last('model') - start) < 1e-9,
});

const ignored = { params: { anchoring: 0 } };

export default [
  persists,
  understates,
  looksBetter,
  isWorse,
  selfFulfilling,
  control(isWorse, 'even if nobody looks at the estimate', ignored),
  control(selfFulfilling, 'even if nobody looks at it', ignored),
];
