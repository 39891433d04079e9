// Nash equilibria at cliffs and creases, in distant valleys and in noise, where each best reply takes a search of its own.
import { platform, scenario, zeros } from 'performative';
import { equilibria } from 'performative/analysis';
import { expect, test } from 'vitest';
import { competing } from '../analysis/hard-worlds.ts';
import { expectCovers, once } from '../analysis/intervals.ts';

test.each([
  [
    'a cliff and a bowl',
    [2 / 3, 1 / 3],
    ([x, y]) => (x > 0.5 + y / 2 ? 3 : -x),
    ([x, y], trait) => (y - x / 2 - trait / 10) ** 2,
  ],
  [
    'a crease and a cliff',
    [0.72, 0.44],
    ([x, y]) => Math.max(5 * (x - 0.5 - y / 2), 0.5 + y / 2 - x),
    ([x, y]) => (y > 0.2 + x / 3 ? 3 : -y),
  ],
])('a Nash equilibrium is placed at %s', async (_name, truth, ...costs) => {
  const { nash } = await equilibria(competing(costs), { ...once, replicates: 4 });
  expectCovers(nash, truth, 0.2);
  for (const { value } of nash.risks) expect(value).toBeLessThan(0.1);
});

const undercutting = (own, rival) => -(own + 2) * (own < rival ? 1 : own > rival ? 0.4 : 0.7);
const mismatch = ([x, y]) => Number(x > 0.3 !== y > 0.3);

test.each([
  ['each firm would undercut the other', ([x, y]) => undercutting(x, y), ([x, y]) => undercutting(y, x)],
  ['matching pennies carries a fixed cost', (both) => 2000 + mismatch(both), (both) => 2001 - mismatch(both)],
])('no Nash equilibrium is claimed where %s', async (_name, ...costs) => {
  const { nash } = await equilibria(competing(costs), { ...once, replicates: 4 });
  expect(nash).toBeNull();
});

/** Each person has a `trait`, and brings each firm a `sample`, given all their models. */
const market = ({ size, trait, sample, firms = 2, ...problem }) =>
  scenario({
    name: 'market',
    until: 5,
    setup(world) {
      const choices = [];
      const people = world.population('people', size, (random) => ({ trait: trait(random) }));
      const rounds = world.channel('rounds');
      const inboxes = zeros(firms).map((_, firm) => {
        const [models, data] = [world.channel(`choices ${firm}`), world.channel(`samples ${firm}`)];
        models.subscribe((model) => {
          choices[firm] = model;
          if (firm === firms - 1) rounds.next();
        });
        platform(world, { name: `firm${firm}`, models, data, ...problem });
        return data;
      });
      people.on(rounds, (person) => {
        for (const [firm, data] of inboxes.entries()) data.next(sample(choices, firm, person.trait));
      });
    },
  });

const pricing = { start: [1], bounds: [[0, 10]], loss: ([price], sold) => -price * sold };

test('a best reply of several parameters is looked for beyond the nearest valley', async () => {
  const custom = ([x, y], centre) => Math.exp(-((x - centre) ** 2) - (y - centre) ** 2);
  const towns = market({
    size: 10,
    trait: (random) => random.normal(1, 0.1),
    sample: (sites, firm, spending) => spending * (custom(sites[firm], 0) + 3 * custom(sites[firm], 3)),
    start: [0, 0],
    bounds: zeros(2).map(() => [-5, 5]),
    loss: ([x, y], sales) => (x * x + y * y) / 20 - sales,
  });
  const { nash } = await equilibria(towns, once);
  // There the slopes of the rent, x / 10, and of the sales, 6 (3 - x), nearly cancel.
  for (const value of nash.model) expect(value).toBeCloseTo(18 / 6.1, 1);
});

test.each([1, 2, 3, 8])('with a handful of buyers, a Nash point is covered or not placed (seed %d)', async (seed) => {
  const niche = market({
    size: 300,
    trait: (random) => [0, 1].map(() => (random.uniform() < 0.03 ? random.exponential(1) : 0)),
    sample: (prices, firm, worth) => Number(worth[firm] * (1 + 0.3 * prices[1 - firm][0]) > prices[firm][0]),
    ...pricing,
  });
  const { nash, nashReason } = await equilibria(niche, { ...once, seed });
  if (nash) expectCovers(nash, [1 / 0.7, 1 / 0.7], Infinity);
  else expect(nashReason).toMatch(/^The search/);
});

test('a contest among discrete choices mostly has its Nash point found', async () => {
  const contest = market({
    size: 200,
    trait: (random) => random.uniform(),
    sample: ([[first], [second]], firm, leaning) => Number(leaning < first / (first + second) === (firm === 0)),
    start: [1],
    bounds: [[0.01, 10]],
    loss: ([effort], won) => effort - 8 * won,
  });
  const found = [];
  for (let seed = 1; seed <= 48; seed++) found.push((await equilibria(contest, { ...once, seed })).nash);
  const placed = found.filter(Boolean);
  // Nine in ten are placed. Newton's method alone places about half.
  expect(placed.length).toBeGreaterThan(0.75 * found.length);
  for (const nash of placed) expectCovers(nash, [2, 2], 2.5);
});

test('three parties on a line have no equilibrium, though a descent falls onto a rival', async () => {
  const parties = market({
    size: 200,
    firms: 3,
    trait: (random) => random.uniform(),
    sample(places, party, ideal) {
      const ways = places.map(([place]) => Math.abs(place - ideal));
      const nearest = ways.filter((way) => way === Math.min(...ways));
      return ways[party] === nearest[0] ? 1 / nearest.length : 0;
    },
    start: [0.5],
    bounds: [[0, 1]],
    loss: (_place, vote) => -vote,
  });
  expect((await equilibria(parties, { ...once, seed: 11 })).nash).toBeNull();
});
