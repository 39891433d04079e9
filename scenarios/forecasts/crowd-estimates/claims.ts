import type { Result } from 'performative';
import { atLeast, between, claim, control, near } from 'performative/claims';
import crowdEstimates from './scenario.ts';

const SIZE = 20;
const params = { crowds: 8, size: SIZE };

const kept = (result: Result, series: string) => result.last(series) / result.at(0, series);

const narrows = claim({
  name: 'a revision multiplies the variance by E[(1 - w)² + w² / neighbours], less a little in a small crowd',
  scenario: crowdEstimates,
  params,
  until: 1,
  given: { weight: between(0, 1), variety: between(0, 1), neighbours: between(2, 8, { whole: true }) },
  measure: (result) => kept(result, 'spread') ** 2,
  expect({ weight, variety, neighbours }) {
    const unevenness = variety ** 2 * weight * (1 - weight);
    // A guess's expected square, less its expected product with another's, for first guesses of variance 1.
    const square = (1 - weight) ** 2 + unevenness + (weight ** 2 + unevenness) / neighbours;
    const product = (2 * weight * (1 - weight) + (weight ** 2 * (SIZE - 2)) / (SIZE - 1)) / (SIZE - 1);
    return near(square - product, { within: 0.06 });
  },
});

const surer = claim({
  name: "agreement grows much faster than accuracy: the spread loses a quarter more than the crowd's error does",
  scenario: crowdEstimates,
  params,
  given: { weight: between(0.3, 0.7) },
  measure: (result) => kept(result, 'crowdError') - kept(result, 'spread'),
  expect: atLeast(0.25),
});

const inFullView = claim({
  name: 'if all see all, each revision takes its weight off the spread, and the crowd grows no wiser',
  scenario: crowdEstimates,
  params: { crowds: 2, size: SIZE, neighbours: SIZE - 1, variety: 0 },
  given: { weight: between(0.1, 0.9), fading: between(0, 0.9) },
  measure: (result) => ['spread', 'crowdError'].map((series) => kept(result, series)),
  expect({ weight, fading }) {
    // The mean of the others lies a little beyond the mean of all.
    const left = (share: number) => 1 - (share * SIZE) / (SIZE - 1);
    return near([left(weight) * left(weight * (1 - fading)), 1], { within: 1e-6 });
  },
  exact: true,
});

export default [
  narrows,
  surer,
  inFullView,
  control(surer, 'even if people ignore what they are shown', { params: { weight: 0 } }),
];
