import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { estimation, expectNear } from './worlds.ts';

/** Each round, `step` changes a person's mood, which is added to a report whose noise is 1. */
const moody = (step, spread = 0) =>
  estimation((world, models, data) => {
    const people = world.population('people', 50, (random) => ({ mood: spread * random.normal() }));
    people.on(models, (person, [model], random) => {
      person.mood = step(person.mood, random);
      data.next(1 + model / 2 + person.mood + random.normal());
    });
  });

const options = { replicates: 4, samples: 10_000 };

test('a change within the noise of each round is waited for', async () => {
  const { stable } = await equilibria(
    moody((mood) => mood + 0.02 * (0.4 - mood)),
    options,
  );
  const [{ model, low, high }] = stable;
  expectNear({ value: model[0], low: low[0], high: high[0] }, 2.8, 0.2);
});

test('a slight drift that never ends is reported', async () => {
  expect(
    await equilibria(
      moody((mood) => mood + 5e-4),
      options,
    ),
  ).toMatchObject({
    settling: null,
    horizon: { reason: expect.stringMatching(/still changing/) },
  });
});

test('slow fluctuations are no trend', async () => {
  const { settling } = await equilibria(
    moody((mood, random) => 0.96 * mood + random.normal(0, 0.28), 1),
    options,
  );
  expect(settling).toMatchObject({ wait: 0 });
});
