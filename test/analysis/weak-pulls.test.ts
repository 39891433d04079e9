import { equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { crowd, mapping } from './hard-worlds.ts';
import { expectCovers, square, stableOf } from './intervals.ts';
import { estimation } from './worlds.ts';

describe('a weak pull leads to one stable point, not a stretch', () => {
  const weak = (value) => 0.005 + 0.9995 * value;
  const turned = ([a, b]) => [1, -1].map((sign) => (1 + (a + b) / 2 + sign * weak(a - b)) / 2);

  test.each([
    ['along one of two parameters', ([a, b]) => [1 + a / 2, weak(b)], [2, 10]],
    ['along their difference', turned, [6, -4]],
  ])('%s', async (_, respond, truth) => {
    const stable = await stableOf(mapping(respond, [0, 0], { bounds: square(50) }, 1e-4));
    expect(stable).toMatchObject([{ isStretch: false, attracting: true, contraction: expect.closeTo(0.9995, 4) }]);
    expectCovers(stable[0], truth, 0.5);
  });

  test('among people who take time to settle', async () => {
    const world = estimation((own, models, data) => {
      let mood = 0;
      models.subscribe(([model]) => {
        mood += (model - mood) / 2;
        data.next(weak(mood));
      });
      own.population('people', 1, () => ({}));
    });
    const { stable } = await equilibria(world, { samples: 1, replicates: 4 });
    expect(stable).toMatchObject([{ isStretch: false, model: [expect.closeTo(10, 1)] }]);
  });

  test.each([0.98, 0.996])('under yes-or-no answers that follow a forecast with a slope of %f', async (slope) => {
    const answer = ([model], _trait, random) => Number(random.bernoulli(0.5 + slope * (model - 0.5)));
    const stable = await stableOf(crowd(answer, { bounds: [[0, 1]] }, 30_000));
    expect(stable).toMatchObject([{ isStretch: false }]);
    expectCovers(stable[0], [0.5], 1.01);
  });
});

test('yes-or-no answers that follow a forecast exactly, between two ends, leave a stretch in place', async () => {
  const answer = ([model], _trait, random) => Number(random.bernoulli(Math.min(0.7, Math.max(0.3, model))));
  expect(await stableOf(crowd(answer, { bounds: [[0, 1]] }, 30_000))).toMatchObject([
    { isStretch: true, low: [expect.closeTo(0.3, 1)], high: [expect.closeTo(0.7, 1)] },
  ]);
});
