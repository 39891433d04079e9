import { distribution, move, refit, risk, stability } from 'performative/analysis';
import { biasedCoin, meanEstimation, searchRanking } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { duopoly, estimation, expectNear } from './worlds.ts';

const coinRisk = (model, deployed) => 0.25 + model ** 2 - 2 * model * (0.1 + 0.25 * deployed);
const coin = { params: { people: 2000 } };

test("the coin's risk depends on both the model scored and the one deployed", async () => {
  expectNear(await risk(biasedCoin, { ...coin, model: [0.3], deployed: [-0.4] }), coinRisk(0.3, -0.4), 0.005);
  expectNear(await risk(biasedCoin, { ...coin, model: [0.3] }), coinRisk(0.3, 0.3), 0.005);
});

test('a move splits into learning and steering', async () => {
  const { learning, steering } = await move(biasedCoin, { ...coin, from: [0], to: [0.2] });
  expectNear(learning, coinRisk(0.2, 0) - coinRisk(0, 0), 0.005);
  expectNear(steering, coinRisk(0.2, 0.2) - coinRisk(0.2, 0), 0.005);
});

test('the held-out check passes the stable point and fails the optimum', async () => {
  expect((await stability(biasedCoin, { ...coin, model: [0.4 / 3] })).isStable).toBe(true);
  const { isStable, gap } = await stability(biasedCoin, { ...coin, model: [0.2] });
  expect(isStable).toBe(false);
  expectNear(gap, 0.05 ** 2, 0.001);
});

test.each([1, 0.1, 0.02])('people who notice with chance %f are waited for', async (refresh) => {
  const [found] = await refit(meanEstimation, { params: { people: 200, refresh }, samples: 5000, deployed: [20] });
  expectNear(found, 22, 0.05);
});

const listeners = (world, size) => world.population('people', size, () => ({ seen: 0 }));
const notice = (person, [model]) => {
  person.seen = model;
};

test.each([
  [
    'on Poisson clocks',
    (world, models, data) => {
      let latest = 0;
      models.subscribe(([model]) => {
        latest = model;
      });
      listeners(world, 200).wake(
        (_, random) => random.exponential(0.5),
        (person, random) => {
          data.next(random.normal(person.seen));
          person.seen = latest;
        },
      );
    },
  ],
  [
    'who notice 25 rounds late',
    (world, models, data) => {
      const people = listeners(world, 100);
      people.on(models, notice, { after: () => 25 });
      people.on(world.every(1), (person, _, random) => data.next(random.normal(person.seen)));
    },
  ],
  [
    'who are slow, and of whom one is asked a round',
    (world, models, data) => {
      const people = listeners(world, 20);
      people.on(models, (person, model, random) => void (random.bernoulli(0.05) && notice(person, model)));
      const pollster = world.random('pollster');
      world.every(1).subscribe(() => data.next(pollster.normal([...people][pollster.index(20)].seen)));
    },
  ],
])('people %s are waited for', async (_, populate) => {
  expectNear((await refit(estimation(populate), { deployed: [5], samples: 5000 }))[0], 5, 0.1);
});

test.each([
  ['drift', /still changing/, (person) => ++person.seen],
  ['cycle', /cycling/, (person) => ++person.seen % 2],
  ['never forget', /remember/, (person, model) => (person.seen = Math.max(person.seen, model))],
])('people who %s are reported as unsettled', async (_, reason, report) => {
  const restless = estimation((world, models, data) =>
    listeners(world, 5).on(models, (person, [model], random) => data.next(random.normal(report(person, model), 0.1))),
  );
  await expect(risk(restless, { model: [1] })).rejects.toThrow(reason);
  expect((await risk(restless, { model: [1], wait: 3 })).value).toBeGreaterThan(0);
});

test('samples come with their senders', async () => {
  const [first] = await distribution(meanEstimation, { params: { people: 300 }, samples: 300, deployed: [0] });
  expect(new Set(first.map(({ sender }) => sender)).size).toBe(300);
});

test("one platform's risk can be picked from a profile", async () => {
  expectNear(await risk(duopoly, { model: [4, 2], platform: 'firm1' }), 4 - 2 * 12, 0.5);
  await expect(risk(duopoly, { model: [4] })).rejects.toThrow(/list of 2 .*firm0, then firm1/);
  await expect(risk(searchRanking, { model: [0] })).rejects.toThrow(/no learning problem/);
});

test.each([
  ['smoothing', 2000, (person, model) => (person.habit += 0.05 * (model - person.habit))],
  ['inattention', 2000, (person, model, random) => (person.habit = random.bernoulli(0.2) ? model : person.habit)],
  [
    'a change that first gathers speed',
    300,
    (person, model) => {
      person.intent += 0.04 * (model - person.intent);
      person.habit += 0.04 * (person.intent - person.habit);
    },
  ],
])('agents settle by %s, though their samples pass the model on the way', async (_, size, adapt) => {
  const world = estimation((world, models, data) => {
    const people = world.population('people', size, () => ({ intent: 0, habit: 0 }));
    people.on(models, (person, [model], random) => {
      adapt(person, model, random);
      data.next(random.normal(1 + 0.6 * person.habit, 0.3));
    });
  });
  const { value } = await risk(world, { model: [2], samples: 4000, replicates: 2 });
  expect(value).toBeCloseTo((0.2 ** 2 + 0.3 ** 2) / 2, 2);
});

test('a flood of samples that never settle is not watched for thousands of rounds', async () => {
  const flood = estimation((world, _models, data) => {
    world.every(1).subscribe((time) => {
      for (let count = 0; count < 8000; count++) data.next(time);
    });
  });
  await expect(risk(flood, { model: [0] })).rejects.toThrow('after 32 rounds');
});
