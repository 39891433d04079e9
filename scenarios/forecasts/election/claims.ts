import { logistic, mean, type Result } from 'performative';
import { atLeast, atMost, beats, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

interface Electorate {
  lean: number;
  pull: number;
}

const QUIRKS = Array.from({ length: 49 }, (_, index) => (index - 24) / 4);

/** The share that a forecast brings about in the end: the logistic, integrated over normal leanings. */
function response(forecast: number, { lean, pull }: Electorate): number {
  const density = (quirk: number) => Math.exp(-(quirk ** 2) / 2);
  const backing = QUIRKS.map((quirk) => density(quirk) * logistic(lean + quirk + pull * (forecast - 0.5)));
  return mean(backing) / mean(QUIRKS.map(density));
}

/** A forecast between `low` and `high` that comes true, by bisection. */
export function selfConfirming(electorate: Electorate, low = 0, high = 1): number {
  const middle = (low + high) / 2;
  if (high - low < 1e-9) return middle;
  return response(middle, electorate) > middle
    ? selfConfirming(electorate, middle, high)
    : selfConfirming(electorate, low, middle);
}

const LATE = 5;
const lateShare = (result: Result) => mean(result.trace('share').slice(-LATE));

/** How far the last few forecasts were from the shares that followed them. */
function lateMiss(result: Result): number {
  const published = result.trace('forecast').slice(-LATE - 1, -1);
  const outcomes = result.trace('share').slice(-LATE);
  return mean(published.map((forecast, index) => Math.abs(outcomes[index] - forecast)));
}

// A share of 1,000 voters has a standard deviation of up to 0.016. So a true forecast misses by about 0.013 on average.
const voters = 1_000;
const SHARE = { within: 0.02 };
const SAMPLING_MISS = 0.03;
const lean = between(0.3, 1);

const settles = claim({
  name: 'republished polls settle on the forecast that comes true: a bandwagon widens the lead, an underdog narrows it',
  scenario,
  params: { voters },
  given: { lean, pull: between(-6, 3) },
  until: 16,
  measure: lateShare,
  expect: (params) => near(selfConfirming(params), SHARE),
  predicts: 'share',
});

const published = claim({
  name: 'an accurate private forecast misses once it is published, by the reaction of those who wake in time',
  scenario,
  params: { voters, forecaster: 'private' },
  given: { lean: between(0.8, 1.5), pull: oneOf(4, -4, 6, -6) },
  interventions: [{ at: 8, set: { forecaster: 'repeat' } }],
  until: 9,
  measure: (result) => [7, 8].map((time) => result.at(time + 1, 'share') - result.at(time, 'forecast')),
  expect(params) {
    const forecast = response(0.5, params);
    return near([0, (1 - Math.exp(-1)) * (response(forecast, params) - forecast)], SHARE);
  },
});

const underdog = { scenario, given: { lean, pull: between(-25, -18) }, until: 20 };

const selfDefeating = claim({
  name: 'under a strong underdog effect, every republished poll defeats itself',
  ...underdog,
  params: { voters: 60 },
  measure: lateMiss,
  expect: atLeast(0.25),
});

const found = claim({
  name: 'a pollster who searches finds the forecast that comes true',
  ...underdog,
  params: { voters, forecaster: 'fixed-point' },
  measure: (result, params) => [result.last('forecast') - selfConfirming(params), lateMiss(result)],
  expect: [near(0, SHARE), atMost(SAMPLING_MISS)],
});

const bandwagon = { scenario, given: { pull: between(8, 15) }, until: 20 };

const several = [
  claim({
    name: 'under a strong bandwagon, an even race ends in a landslide that confirms its forecast',
    ...bandwagon,
    params: { voters: 100, lean: 0 },
    until: 30,
    measure: (result) => Math.abs(lateShare(result) - 0.5),
    expect: (params) => near(selfConfirming(params, 0.5, 1) - 0.5, SHARE),
  }),
  claim({
    name: 'either side may win that landslide',
    ...bandwagon,
    params: { voters: 30, lean: 0 },
    range: [0, 1],
    measure: (result) => Number(result.last('share') > 0.5),
    expect: near(0.5, { within: 0.25 }),
  }),
];

const jumps = [
  claim({
    name: 'if voters back whoever trails, no forecast comes true, however the pollster searches',
    scenario,
    params: { voters: 80, heed: 'leader' },
    given: { forecaster: oneOf('fixed-point', 'repeat'), lean: between(0.2, 0.5), pull: between(-10, -4) },
    until: 30,
    measure: lateMiss,
    // Sampling alone would make a true forecast miss by 0.045.
    expect: atLeast(0.1),
  }),
  claim({
    name: 'if voters back whoever leads, a forecast comes true in spite of the jump',
    scenario,
    params: { voters, heed: 'leader' },
    given: { lean: between(0.5, 1), pull: between(1, 8) },
    until: 12,
    measure: (result) => [lateShare(result), lateMiss(result)],
    expect: (params) => [near(response(1, params), SHARE), atMost(SAMPLING_MISS)],
  }),
];

const options = [
  claim({
    name: 'abstention and sampled polls add noise, but leave the forecast that comes true where it was',
    scenario,
    params: { voters, lean: 0.6, pull: -3 },
    given: { turnout: between(0.5, 0.9), pollSize: between(200, 500, { whole: true }) },
    until: 12,
    measure: lateShare,
    expect: (params) => near(selfConfirming(params), SHARE),
  }),
  beats({
    name: 'neighbours who sway each other widen the lead, even with no forecast in sight',
    scenario,
    params: { voters: 60, forecaster: 'private', lean: 0.6 },
    given: { peerPull: between(3, 6) },
    until: 10,
    against: { params: { peerPull: 0 } },
    score: lateShare,
    by: 0.03,
  }),
];

export default [
  settles,
  control(settles, 'even if voters never see them', { params: { forecaster: 'private' } }),
  published,
  selfDefeating,
  control(selfDefeating, 'even if voters ignore it', { params: { pull: 0 } }),
  found,
  ...several,
  ...jumps,
  ...options,
];
