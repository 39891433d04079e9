import { distance, dot, sum } from 'performative';
import { analyze } from 'performative/analysis';
import { expect, test } from 'vitest';
import { estimation } from './worlds.ts';

/** One person reports `base + pull × model`, and refuses to look at weights that are off the simplex. */
const mixing = (base, pull) =>
  estimation(
    (world, models, data) =>
      world
        .population('people', 1, () => ({}))
        .on(models, (_, model) => {
          expect(sum(model)).toBeCloseTo(1, 8);
          expect(Math.min(...model)).toBeGreaterThanOrEqual(0);
          data.next(model.map((weight, index) => base[index] + pull[index] * weight));
        }),
    { start: [1 / 3, 1 / 3, 1 / 3], simplex: true, loss: (model, report) => distance(model, report) ** 2 / 2 },
  );

/** The weights at which `slack[i] × weight − base[i]` is the same multiple of `share[i]` for all that are not 0. */
function solution(base, slack, share) {
  const inverse = slack.map((one) => 1 / one);
  const level = (1 - dot(base, inverse)) / dot(share, inverse);
  return base.map((own, index) => (own + level * share[index]) * inverse[index]);
}

test.each([
  ['inside it', [0.3, 0.2, 0.1], 3],
  ['on its edge', [0.5, 0.2, -2], 2],
])('an analysis keeps to a simplex, and finds points %s', async (_where, base, used) => {
  const pull = [0.5, -0.5, 0.2];
  const { stable, optimal, sensitivity } = await analyze(mixing(base, pull), { samples: 4, replicates: 2, wait: 0 });
  const slack = pull.slice(0, used).map((one) => 1 - one);
  const expected = (share) =>
    [...solution(base.slice(0, used), slack, slack.map(share)), 0].slice(0, 3).map((one) => expect.closeTo(one, 3));
  expect(stable).toMatchObject([{ model: expected(() => 1), attracting: true }]);
  expect(optimal.model).toEqual(expected((one) => 1 / one));
  expect(sensitivity.value).toBeLessThanOrEqual(0.5 + 1e-9);
});
