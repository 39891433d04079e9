import type { Result } from 'performative';
import { atLeast, atMost, between, claim, control, near, oneOf } from 'performative/claims';
import scenario from './scenario.ts';

const model = (result: Result) => result.last('model');

const opposed = claim({
  scenario,
  name: 'opposed shares a and b that report ±L settle at ((1 - a - b) mean + L (a - b)) / (1 - (1 - a - b) sensitivity)',
  until: 8,
  given: {
    share: between(0, 0.4),
    opponents: between(0.05, 0.4),
    limit: between(1, 3),
    mean: between(-1, 1),
    sensitivity: between(-0.5, 0.5),
  },
  params: { people: 150, noise: 0.1, tactic: 'shout', learner: 'retrain' },
  measure(result, { limit, mean, sensitivity }) {
    const [a, b] = [result.last('members'), result.last('opponents.members')];
    return model(result) - ((1 - a - b) * mean + limit * (a - b)) / (1 - (1 - a - b) * sensitivity);
  },
  expect: near(0, { within: 0.05 }),
});

const tenthShouts = {
  scenario,
  until: 1,
  given: { limit: oneOf(5, 100) },
  measure: model,
  rarest: 0.05,
};
const shouting = { people: 2_000, share: 0.1, tactic: 'shout' } as const;

const median = claim({
  ...tenthShouts,
  name: 'however wild its reports, a share of 0.1 moves a median to 0.140',
  params: { ...shouting, learner: 'median' },
  expect: near(0.14, { within: 0.015 }),
});

// What is kept of the honest reports lies between their quantiles 0.2 / 0.9 and 0.8 / 0.9, and has this mean.
const trimmed = claim({
  ...tenthShouts,
  name: 'and to 0.163 a mean that is trimmed by 0.2 at each end',
  params: { ...shouting, learner: 'trimmed', 'learner.share': 0.2 },
  expect: near(0.163, { within: 0.015 }),
});

// Members are not told the cutoff, and take about ten rounds to find it.
const probing = {
  people: 2_000,
  tactic: 'probe',
  response: 'filter',
  learner: 'retrain',
  target: 10,
  limit: 100,
} as const;

const fromInside = claim({
  scenario,
  name: 'against a filter at 2, probing shares of 0.1 and 0.2 move the model to 0.306 and 0.760',
  until: 18,
  given: { share: oneOf(0.1, 0.2) },
  params: probing,
  measure: model,
  expect: ({ share }) => near(share === 0.1 ? 0.306 : 0.76, { within: 0.03 }),
  rarest: 0.05,
});

const runaway = claim({
  scenario,
  name: 'the filter holds below a share of 0.255, and above it the model is dragged away',
  until: 45,
  // A seed's true share is off by about 0.01.
  given: { share: oneOf(0.23, 0.28) },
  params: probing,
  measure: (result) => Number(model(result) > 3),
  range: [0, 1],
  expect: ({ share }) => (share < 0.255 ? atMost(0.25) : atLeast(0.75)),
});

const filtering = claim({
  scenario,
  name: 'that filter undoes a collective that does not adapt, and drops 4.6% of honest reports',
  until: 5,
  given: { share: oneOf(0.05, 0.5) },
  params: { people: 500, tactic: 'shout', response: 'filter', learner: 'retrain', start: 1 },
  measure: (result) => [model(result), result.last('flagged.members'), result.last('flagged.bystanders')],
  expect: [near(0, { within: 0.05 }), atLeast(0.99), near(0.0455, { within: 0.01 })],
  rarest: 0.05,
});

// While the model is off, the fines fall on honest people on its far side.
const fines = claim({
  scenario,
  name: 'fines drive out such a collective, and so many bystanders that the model stays on its side',
  until: 9,
  given: { share: oneOf(0.25, 0.4) },
  params: { people: 300, tactic: 'shout', response: 'punish', learner: 'retrain' },
  measure: (result) => [result.last('members'), result.last('lost'), model(result)],
  expect: [atMost(0.01), atLeast(0.1), atLeast(0.05)],
  rarest: 0.05,
});

const UNDEFENDED = { response: 'none', learner: 'retrain' } as const;
const DEFENCES = {
  filter: { response: 'filter' },
  punish: { response: 'punish' },
  stop: { response: 'stop' },
  median: { learner: 'median' },
  trimmed: { learner: 'trimmed' },
} as const;

const costs = claim({
  scenario,
  name: 'each defence sets a collective back; with none to fight, it costs the firm accuracy and dissenters their say',
  until: 9,
  given: { defence: oneOf('filter', 'punish', 'stop', 'median', 'trimmed') },
  params: { ...UNDEFENDED, people: 300, dissenters: 0.1, share: 0.05, tactic: 'shout', limit: 20, target: 10 },
  async experiment({ defence }, { run }) {
    async function effects(share: number, series: string[]) {
      const [defended, open] = await Promise.all([
        run({ params: { share, ...DEFENCES[defence] } }),
        run({ params: { share } }),
      ]);
      return series.map((name) => defended.last(name) - open.last(name));
    }
    return [...(await effects(0.05, ['distance'])), ...(await effects(0, ['error', 'neglect']))];
  },
  expect: [atLeast(0.3), atLeast(0.05), atLeast(0.05)],
  rarest: 0.05,
});

export default [
  opposed,
  median,
  trimmed,
  control(trimmed, 'even if less is trimmed than the collective sends', { params: { 'learner.share': 0.05 } }),
  fromInside,
  control(fromInside, 'even if members do not adapt', { params: { tactic: 'shout' } }),
  runaway,
  filtering,
  fines,
  costs,
];
