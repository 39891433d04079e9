import { meanLoss, param, platform, scenario } from 'performative';
import { compare, power } from 'performative/analysis';
import { signalPlanting } from 'performative/scenarios';
import { filter, map } from 'rxjs';
import { expect, test } from 'vitest';
import { linesOf } from '../../src/charts/blocks.ts';
import { plainText } from '../../src/charts/text.ts';
import { showComparison } from '../../src/cli/output/comparison.ts';
import { addFile } from '../../src/explorer/worker/catalogue.ts';
import { frame } from '../../src/explorer/worker/frames.ts';

const dialled = (setup) =>
  scenario({
    name: 'dialled',
    params: { dial: param.lever(param.real(0)) },
    until: 6,
    setup: (world, { dial }) => setup(world, dial),
  });

/** 100 people, each of whom does `act` at time 3. */
const crowd = (create, act) =>
  dialled((world, dial) => {
    const people = world.population('people', 100, (random, id) => ({ id, ...create(random, dial) }));
    people.on(world.at(3), (person) => void act(person, dial.value, people));
  });

const turned = (subject, options = {}) => compare(subject, { set: { dial: 1 }, at: 2, replicates: 2, ...options });
const textOf = (comparison) =>
  showComparison(comparison)
    .flatMap((block) => linesOf(block, 80).map(plainText))
    .join('\n');

class Wallet {
  coins = 0;
  self = this;
}
class Safe {
  #coins = 0;
  get coins() {
    return this.#coins;
  }
  add(coins) {
    this.#coins += coins;
  }
}
class Honest {}
class Sly {}
class Atlas {
  places = Array.from({ length: 5000 }, (_, index) => index);
}
const atlases = [new Atlas(), Object.assign(new Atlas(), { edition: 2 })];

const leaving = crowd(
  () => ({ x: 1 }),
  (one, dial, all) => dial && one.id % 2 && all.remove(one),
);
const half = (one, dial) => dial * (one.id % 2);
const none = () => ({});
const setting = (value) => crowd(none, (one, dial, all) => Object.assign(one, { x: value(half(one, dial), one, all) }));

test.each([
  ['leaving', 50, 100, leaving],
  ['joining', 50, 150, crowd(none, (one, dial, all) => half(one, dial) && all.add())],
  ['a class instance', 50, 100, setting((coins) => Object.assign(new Wallet(), { coins }))],
  [
    'a private field',
    50,
    100,
    crowd(
      () => ({ safe: new Safe() }),
      (one, dial) => one.safe.add(half(one, dial)),
    ),
  ],
  ['another class', 50, 100, setting((on) => (on ? new Sly() : new Honest()))],
  ['another shared object', 50, 100, setting((on) => atlases[on])],
  ['another function', 50, 100, setting((on) => (on ? Math.min : Math.max))],
  ['another friend', 50, 100, setting((on, one, all) => all.get((one.id + 1 + on) % 100))],
  ['a date', 50, 100, setting((on) => new Date(2e12 + on))],
  ['a NaN', 50, 100, setting((on) => (on ? Number.NaN : 1))],
  ['a small change', 50, 100, setting((on) => 1 + on * 1e-9)],
  ['a change in tiny units', 50, 100, setting((on) => 1e-15 * (1 + on))],
  [
    'rounding',
    0,
    100,
    crowd(
      (random) => ({ x: random.normal() }),
      (one, dial) => (one.x += dial * 1e-13),
    ),
  ],
  ['rounding of large numbers', 0, 100, setting((on) => 1e9 / 3 + on * 1e-6)],
  ['rounding at zero', 0, 100, setting((on) => on * 1e-13)],
  ['what is left of cancelling', 0, 100, setting((on) => (on ? 0.1 + 0.2 - 0.3 : 0.1 - 0.3 + 0.2))],
  ['the order of a set', 0, 100, setting((on) => new Set(on ? [1, 2] : [2, 1]))],
  ['holding the lever', 0, 100, crowd((_random, dial) => ({ dial }), none)],
  [
    'sending what is not kept',
    50,
    100,
    dialled((world, dial) => {
      const [models, data] = [world.channel('models'), world.channel('data')];
      world.population('people', 100, (_random, id) => ({ id })).on(models, (one) => data.next(half(one, dial.value)));
      platform(world, { models, data, start: [0], loss: meanLoss() });
    }),
  ],
])('%s affects %i of %i, in the explorer too', async (name, affected, size, subject) => {
  const { people } = (await turned(subject)).populations;
  expect(people).toMatchObject({ size, affected: { value: affected / size } });
  expect(Object.keys(people.individual)).toHaveLength(affected);
  expect(people.distance.value).not.toBeNaN();
  const own = { ...subject, name: name.replaceAll(' ', '-').toLowerCase() };
  addFile('own.ts', { default: scenario(own) });
  expect(frame({ scenario: own.name, time: '6', fork: '2', 'change.dial': '1' }).impact).toMatchObject({
    affected,
    size,
  });
});

test('those who leave count in their subgroups and in power, and effects say whom they are over', async () => {
  const { people } = (await turned(leaving, { by: 'x' })).populations;
  expect(people).toMatchObject({ left: 50, joined: 0, unmatched: 50, counts: { x: { pairs: 2, agents: 50 } } });
  expect(people.groups[1].affected.value).toBe(0.5);
  expect(people.individual[1]).toEqual({ present: -1 });
  const actions = [0, 1].map((dial) => ({ set: { dial } }));
  const found = await power(leaving, { actions, outcome: 'x', replicates: 2 });
  expect(found).toMatchObject({ power: { value: 0.5 }, action: actions[1], pairs: 2 });
});

test('a change that drives everyone out affects everyone', async () => {
  const { people } = (await turned(crowd(none, (one, dial, all) => dial && all.remove(one)))).populations;
  expect(people.affected.value).toBe(1);
});

test('those who join a collective are affected', async () => {
  const options = { params: { share: 0.02 }, set: { share: 0.06 }, replicates: 1, until: 2 };
  const { baseline, changed, populations } = await compare(signalPlanting, options);
  const [{ affected, effects }] = Object.values(populations);
  const joined = changed.last('members') - baseline.last('members');
  expect(joined).toBeCloseTo(0.04, 2);
  expect([affected.value, effects['memberOf.collective'].value]).toEqual([
    expect.closeTo(joined, 9),
    expect.closeTo(joined, 9),
  ]);
});

test('those with no value are in no quarter', async () => {
  const subject = crowd(none, (one) => Object.assign(one, { x: one.id < 80 ? one.id : Number.NaN }));
  const { groups } = (await turned(subject, { by: 'x' })).populations.people;
  expect(Object.values(groups).map(({ size }) => size)).toEqual([20, 20, 20, 20, 20]);
  expect(Object.keys(groups).at(-1)).toBe('no value');
});

test('effects on series say how many pairs they rest on, and when the series stopped', async () => {
  const subject = dialled((world, dial) => {
    const isUnlucky = world.random('mishaps').bernoulli(0.4);
    const ticks = world.every(1);
    world.recordAll(ticks, {
      holed: () => (isUnlucky && dial.value ? Number.NaN : dial.value),
      rare: () => (isUnlucky ? dial.value : undefined),
      novel: () => dial.value || undefined,
      rounded: () => 0.3 + dial.value * 1e-15,
    });
    world.record(
      'brief',
      ticks.pipe(
        filter((time) => !dial.value || time <= 4),
        map(() => 1),
      ),
    );
  });
  const comparison = await turned(subject, { replicates: 20 });
  const { effects, counts, stopped } = comparison;
  const [few] = counts.rare;
  expect([few > 1, few < 19]).toEqual([true, true]);
  expect(counts).toEqual({ holed: [20 - few], rare: [few], novel: [0], rounded: [20], brief: [20] });
  expect([effects.holed, effects.rare, effects.rounded].map(([{ value }]) => value)).toEqual([1, 1, 0]);
  expect(stopped).toEqual({ baseline: {}, changed: { brief: { count: 20, earliest: 4, latest: 4 } } });
  const text = textOf(comparison);
  expect(text).toMatch(new RegExp(`rare .* 1 \\(0.18\\d+ to 1\\) +${few} of 20`));
  expect(text).toMatch(/novel +none +1 +unknown +0 of 20/);
  expect(text).toMatch(/brief +1 +1 +0 ± 0.17 +20; stopped at time 4 in 20 changed runs/);
});
