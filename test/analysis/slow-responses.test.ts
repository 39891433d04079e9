import { analyze, refit, UnsettledError } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { delay } from 'rxjs';
import { expect, test } from 'vitest';
import { conclusionOf } from '../../src/charts/conclusion.ts';
import { estimation } from './worlds.ts';

/** People report 10 plus half the model that they last noticed. `notice` says when they do. */
const noticing = (notice) =>
  estimation((world, models, data) => {
    const people = world.population('people', 200, () => ({ noticed: 0 }));
    let current = 0;
    models.subscribe(([model]) => {
      current = model;
    });
    people.on(models, ({ noticed }, _model, random) => data.next(random.normal(10 + noticed / 2, 0.01)));
    const look = (person, event) => {
      person.noticed = Array.isArray(event) ? event[0] : current;
    };
    notice({ world, models, people, look });
  });

const options = { deployed: [8], samples: 200, replicates: 2 };

test.each([
  ['on their own clocks', ({ people, look }) => people.wake(200, look)],
  ['at a common review', ({ world, people, look }) => people.on(world.every(200), look)],
  ['after a delay', ({ models, people, look }) => people.on(models, look, { after: 200 })],
  ['after a delay of rxjs', ({ models, people, look }) => people.on(models.pipe(delay(200)), look)],
])('people who first respond long after a run has ended, %s, are waited for', async (_, notice) => {
  const [{ value }] = await refit(noticing(notice), options);
  expect(value).toBeCloseTo(14, 1);
});

test('people who are due to respond only after the longest watch have not settled', async () => {
  const world = noticing(({ people, look }) => people.wake(100_000, look));
  await expect(refit(world, options)).rejects.toThrow(UnsettledError);
});

test('a few stragglers are not waited for', async () => {
  const world = noticing(({ people, look }) => people.wake((one) => (people.idOf(one) === 0 ? 100_000 : 1), look));
  const [{ value }] = await refit(world, options);
  expect(value).toBeCloseTo(13.98, 2);
});

test.each([1, 2])('a response that only some seeds of a small crowd show is not missed (seed %i)', async (seed) => {
  const found = await analyze(meanEstimation, { params: { people: 20, refresh: 1e-5 }, seed });
  expect(found).toMatchObject({ settling: null, horizon: { rounds: 30 } });
});

test.each([
  [0, true],
  [1, false],
])('the conclusion says if no response was seen (refresh %f)', async (refresh, isSaid) => {
  const found = await analyze(meanEstimation, { params: { people: 50, refresh }, samples: 200 });
  expect(conclusionOf(found).join(' ').includes('No sample was seen to respond')).toBe(isSaid);
});
