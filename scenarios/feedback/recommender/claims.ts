import type { Result } from 'performative';
import { mean } from 'performative';
import { atLeast, atMost, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';
import type { Viewer } from './viewer.ts';

const meanOver = (result: Result, measure: (viewer: Viewer) => number) =>
  result.agents<Viewer>('viewers').reduce((sum, viewer, _, all) => sum + measure(viewer) / all.length, 0);

/** The chance that an interest of `steps` × `drift` ends as a liking. */
function chanceOfLiking(steps: number, drift: number): number {
  const weightBelow = (end: number) =>
    Array.from({ length: 50 + end }, (_, index) => index - 50).reduce(
      (sum, k) => sum + Math.exp((-drift * k * (k + 1)) / 2),
      0,
    );
  return weightBelow(steps) / weightBelow(50);
}

// Long sessions: after some twenty showings hardly anyone is still undecided.
const oneTopic = { topics: 1, spread: 0, stamina: 12, viewers: 25 };
const liking = {
  scenario,
  until: 5,
  outcomes: true,
  // Someone who has not come yet still has their first interest, and tells nothing of where it ends.
  measure: (result: Result) =>
    meanOver(result, ({ seen, interests }) => Number(seen > 0 && interests[0] > 0)) /
    meanOver(result, ({ seen }) => Number(seen > 0)),
};

const fate = claim({
  ...liking,
  name: 'whether a topic ends loved or hated is down to chance, at the odds of a random walk that feeds itself',
  given: { drift: oneOf(0.4, 1), steps: between(-2, 2, { whole: true }) },
  params: ({ drift, steps }) => ({ ...oneTopic, interest: steps * drift }),
  expect: ({ drift, steps }) => near(chanceOfLiking(steps, drift), { within: 0.05 }),
});

const example = claim({
  ...liking,
  name: 'one step of 0.5 ahead, a topic ends loved by 76.5% of viewers',
  params: { ...oneTopic, drift: 0.5, interest: 0.5 },
  expect: near(0.765, { within: 0.03 }),
});

const unstoppable = claim({
  name: 'however random the pages, in the end each showing pushes an interest outwards by the whole drift',
  scenario,
  given: { drift: between(0.5, 1.5), explore: between(0, 1) },
  params: { viewers: 2, topics: 3, stamina: 8 },
  outcomes: true,
  async experiment({ drift }, { run }) {
    const [early, late] = [await run({ until: 15 }), await run({ until: 25 })];
    const growth = (measure: (viewer: Viewer) => number) => meanOver(late, measure) - meanOver(early, measure);
    const outwards = growth(({ interests }) => interests.reduce((sum, interest) => sum + Math.abs(interest), 0));
    return outwards / growth(({ seen }) => seen) / drift;
  },
  // Topics that have seldom been shown are still undecided, which costs a few per cent.
  expect: near(1, { within: 0.06 }),
});

// These effects are large enough to show among a few viewers.
const small = { scenario, params: { viewers: 8 }, until: 20 };

const narrowing = claim({
  ...small,
  name: 'each viewer narrows from eight topics to fewer than two, and viewers grow apart',
  given: { drift: between(0.2, 0.6), spread: between(0, 0.5) },
  measure: (result) => [result.last('diversity'), result.last('polarization') - result.at(0, 'polarization')],
  expect: [atMost(2), atLeast(0.04)],
});

const slowed = claim({
  ...small,
  name: 'random pages keep diets twice as varied and more than halve the strongest interest, but polarize more',
  given: { drift: between(0.2, 0.6) },
  async experiment(_params, { run }) {
    const [ranked, random] = [await run(), await run({ params: { explore: 1 } })];
    return ['diversity', 'extremity', 'polarization'].map((series) => random.last(series) / ranked.last(series));
  },
  expect: [atLeast(2), atMost(0.5), atLeast(1)],
});

const steering = claim({
  ...small,
  name: 'among viewers who start alike there is nothing to learn, yet steering adds over 30 points of clicks',
  given: { drift: between(0.15, 0.6) },
  params: { ...small.params, spread: 0 },
  measure: (result) => [result.last('learning'), result.last('steering')],
  expect: [near(0, { within: 1e-9 }), atLeast(0.3)],
});

const learning = claim({
  ...small,
  name: 'among viewers who differ and do not drift, the gain is all learning',
  given: { spread: between(1, 2) },
  params: { ...small.params, drift: 0 },
  measure: (result) => [result.last('learning'), result.last('steering')],
  expect: [atLeast(0.05), near(0, { within: 1e-9 })],
});

const meanFrom = (trace: number[], start: number) => mean(trace.slice(start, start + 15));

const turnover = claim({
  name: 'a catalogue that keeps replacing its topics stops the drift to extremes',
  scenario,
  given: { turnover: oneOf(0.25, 0.4, 0.6) },
  // Most of the noise is in how long topics last, which more viewers would not lessen.
  params: { viewers: 2 },
  until: 40,
  measure: (result) => meanFrom(result.trace('extremity'), 26) - meanFrom(result.trace('extremity'), 11),
  // Without turnover it grows by about 10 in those 15 rounds.
  expect: near(0, { within: 0.5 }),
});

export default [
  fate,
  example,
  unstoppable,
  narrowing,
  slowed,
  steering,
  learning,
  turnover,
  control(narrowing, 'even if interests do not drift', { params: { drift: 0 } }),
  control(turnover, 'even if it replaces none', { params: { turnover: 0 } }),
];
