import { meanLoss, platform, scenario, worstGroupLoss } from 'performative';
import { refit, risk } from 'performative/analysis';
import { expect, test } from 'vitest';

/** Three people in four want 1, and the rest −1. */
const wishes = (problem) =>
  scenario({
    name: 'wishes',
    until: 1,
    setup(world) {
      const [models, data] = [world.channel('models'), world.channel('data')];
      const people = world.population('people', 4, (_random, id) => ({ wish: id === 0 ? -1 : 1 }));
      people.on(models, ({ wish }) => data.next(wish));
      platform(world, { models, data, ...problem });
    },
  });

const quick = { wait: 0, replicates: 2 };

test("a worst-group risk is the worst group's, not the mean", async () => {
  const worst = wishes({ start: [0], loss: worstGroupLoss(meanLoss(), Math.sign) });
  expect((await risk(worst, { ...quick, model: [1] })).value).toBe(2);
});

test('a refit keeps to the simplex', async () => {
  const loss = ([first, second], wish) => (first - wish) ** 2 + second ** 2;
  const found = await refit(wishes({ start: [0.5, 0.5], simplex: true, loss }), { ...quick, deployed: [0.5, 0.5] });
  expect(found.map(({ value }) => value)).toEqual([0.75, 0.25].map((weight) => expect.closeTo(weight, 4)));
});
