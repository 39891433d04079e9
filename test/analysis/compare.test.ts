import { param, scenario } from 'performative';
import { compare, power } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { expectNear } from './worlds.ts';

/** Those within reach below a threshold move up to it. Only townsfolk receive bonuses. */
const gaming = scenario({
  name: 'gaming',
  params: { threshold: param.lever(param.real(0)), reach: param.real(0.2) },
  until: 6,
  setup(world, { threshold, reach }) {
    const people = world.population('people', 1000, (random, id) => {
      const skill = random.uniform();
      return { skill, shown: skill, wealth: 0, home: id % 4 === 0 ? 'town' : 'country' };
    });
    people.on(world.every(1), (person, _, random) => {
      const shortfall = threshold.value - person.skill;
      person.shown = shortfall > 0 && shortfall <= reach ? threshold.value : person.skill;
      person.wealth += random.normal();
    });
    people.on(world.channel('bonuses'), (person, bonus, random) => {
      if (person.home === 'town') person.wealth += bonus * random.uniform();
    });
    world.record('wealth', world.every(1).pipe(map(() => people.mean(({ wealth }) => wealth))));
  },
});

test('runs agree before the fork, and a lever has its effect after it', async () => {
  const { baseline, changed, effects } = await compare(meanEstimation, {
    params: { people: 200 },
    set: { sensitivity: 0 },
    at: 10,
  });
  expect(changed.at(10, 'model')).toBe(baseline.at(10, 'model'));
  expect(changed.at(11, 'model')).not.toBe(baseline.at(11, 'model'));
  expectNear(effects.model[0], -15, 0.2);
});

test('an agent whom an event never reaches is identical after it', async () => {
  const { people } = (await compare(gaming, { send: { bonuses: 2 }, at: 3, by: 'home' })).populations;
  expect(people.affected.value).toBe(0.25);
  expect(people.groups.country.distance).toEqual({ value: 0, low: 0, high: 0 });
  expectNear(people.groups.town.effects.wealth, 1, 0.1);
  expect(Object.keys(people.individual).map(Number)).toEqual(Array.from({ length: 250 }, (_, index) => 4 * index));
});

test('power is the most that any action moves people, overall and by subgroup', async () => {
  const actions = [0.1, 0.24, 1.1].map((threshold) => ({ set: { threshold } }));
  const found = await power(gaming, { actions, at: 2, outcome: 'shown', by: 'skill' });
  expectNear(found.power, 0.2 ** 2 / 2, 0.005);
  expect(found.action).toBe(actions[1]);
  expectNear(found.groups['highest quarter'].power, 4 * 0.015, 0.02);
  expect(found.groups['highest quarter'].action).toBe(actions[2]);
  expect(found.groups['third quarter'].power.value).toBe(0);
});

test('any parameter may change from time 0', async () => {
  const { populations } = await compare(gaming, { params: { threshold: 0.5 }, set: { reach: 0 }, outcome: 'shown' });
  expectNear(populations.people.effects.shown, -0.02, 0.005);
});

test("another learner does not inherit the first one's settings", async () => {
  const params = { people: 20, learner: 'lazy', 'learner.growth': 3 };
  const { baseline, changed } = await compare(meanEstimation, { params, set: { learner: 'retrain' }, replicates: 2 });
  expect(baseline.params).toMatchObject(params);
  expect(changed.params.learner).toBe('retrain');
  expect(changed.params).not.toHaveProperty(['learner.growth']);
});

test.each([0, 3])('state kept outside setup is caught in a fork at %i', async (at) => {
  let runs = 0;
  const leaky = scenario({
    name: 'leaky',
    params: { dial: param.lever(param.real(0)) },
    until: 5,
    setup: (world) => world.record('count', world.every(1).pipe(map(() => runs++))),
  });
  await expect(compare(leaky, { set: { dial: 1 }, at })).rejects.toThrow(
    /differ in "count" at time 1.*outside `setup`/,
  );
});

test.each([
  [{ set: { reach: 0 }, at: 2 }, /reach is not a lever, so it can change only from time 0/],
  [{ set: { treshold: 0 }, at: 2 }, /Did you mean "threshold"/],
  [{ send: { bonus: 1 } }, /Did you mean "bonuses"/],
  [{ set: { threshold: 1 }, at: 7 }, /after the end/],
  [{ set: { threshold: 1 }, outcome: 'welth' }, /Did you mean "wealth"/],
  [{}, /nothing to compare/],
])('%j is refused', async (options, message) => {
  await expect(compare(gaming, options)).rejects.toThrow(message);
});
