import { map, tap } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, logOf, runWorld } from './worlds.ts';

/** Every kind of draw of agents 0 to 2, of their children and of an actor, by who drew it, when and why. */
function draws({ size = 3, extraDraws = 0, before = () => {}, after = () => {}, ...options } = {}) {
  const drawn = {};
  runWorld((world) => {
    const news = world.channel('news');
    const note = (kind, name, random) => {
      drawn[`${name} ${kind} at ${world.now}`] = random.uniform();
      if (kind !== 'pipeline' && kind !== 'actor') random.normals(extraDraws);
    };
    const create = (name, random) => {
      note('created', name, random);
      return { name };
    };
    before(world, news);
    const people = world.population('people', size, (random, id) => create(id, random));
    after(world, news, people);
    const wait = (_agent, random) => random.exponential();
    const mail = people.inbox('mail', ({ name }, _message, random) => note('mail', name, random));
    people.on(news, ({ name }, _event, random) => note('reaction', name, random), { share: 0.8, shuffle: true });
    people.on(news, ({ name }, _event, random) => note('late', name, random), { after: wait });
    people.wake(wait, ({ name }, random) => note('wake', name, random));
    people.each(({ name }, random) => world.every(3).pipe(tap(() => note('pipeline', name, random))));
    people.on(world.at(4), ({ name }) => people.add((random) => create(`child of ${name}`, random)));
    people.on(world.at(5), (agent) => mail.tell([agent], 0));
    people.on(world.at(6), (agent) => note('trait', agent.name, people.randomFor(agent, 'patience')));
    world.every(2).subscribe(news);
    world.every(2).subscribe(() => note('actor', 'pollster', world.random('pollster')));
  }, options);
  return drawn;
}

describe('draws', () => {
  const baseline = draws();
  const idle = () => {};

  test('never repeat between agents, behaviours or occasions', () => {
    const values = Object.values(baseline);
    expect(values.length).toBeGreaterThan(100);
    expect(new Set(values).size).toBe(values.length);
  });

  test.each([
    ['more agents, who have children too', { size: 5 }],
    ['reactions that draw more', { extraDraws: 3 }],
    [
      'another population',
      { before: (world, news) => crowd(world, 2, 'others').on(news, (_, __, random) => random.uniform()) },
    ],
    ['another actor', { before: (world) => world.random('pundit').uniform() }],
    ['a recorder', { before: (world, news) => world.record('news', news) }],
    ['a follower', { follow: [{ population: 'people', id: 1 }] }],
    ['an earlier event', { before: (world, news) => world.at(0.5).subscribe(news) }],
    [
      'an earlier newcomer',
      { after: (world, _, people) => world.at(1).subscribe(() => people.add(() => ({ name: 'x' }))) },
    ],
    ['a reaction to another stream', { after: (world, _, people) => people.on(world.every(1), idle) }],
    ['a named reaction to the same stream', { after: (_, news, people) => people.on(news, idle, { name: 'gossip' }) }],
    ['a named clock', { after: (_world, _news, people) => people.wake(1, idle, { name: 'ageing' }) }],
  ])('are left alone by %s', (_name, change) => {
    expect(draws(change)).toMatchObject(baseline);
  });

  test('have nothing in common between seeds 1, 11 and 111', () => {
    const values = [1, 11, 111].flatMap((seed) => Object.values(draws({ seed })));
    expect(new Set(values).size).toBe(values.length);
  });
});

test('two firings at one instant draw differently', () => {
  const log = logOf((world, log) => {
    const news = world.channel('news');
    const people = crowd(world, 1);
    const draw = (_agent, _event, random) => log(random.uniform());
    const mail = people.inbox('mail', draw);
    people.on(news, draw);
    for (const event of [1, 1]) {
      news.next(event);
      mail.ask(people.get(0), event);
    }
  });
  expect(new Set(log).size).toBe(4);
});

test("a random kept past its reaction continues its own stream, not another agent's", () => {
  const secondDraws = (late) =>
    logOf((world, log) => {
      const kept = [];
      crowd(world, 3).on(world.at(1), (_agent, _time, random) => {
        random.uniform();
        if (late) kept.push(random);
        else log(random.uniform());
      });
      world.at(2).subscribe(() => kept.map((random) => log(random.uniform())));
    });
  expect(secondDraws(true)).toEqual(secondDraws(false));
});

describe('neighbouring keys are independent', () => {
  const COUNT = 4000;
  const reactions = (size, until, seed = 1) =>
    logOf((world, log) => crowd(world, size).on(world.every(1), (_, __, random) => log(random.uniform())), {
      until,
      seed,
    });
  const actor = (world) => world.every(1).pipe(map(() => world.random('actor').uniform()));

  test.each([
    ['agents', () => reactions(2 * COUNT, 1)],
    ['occasions', () => reactions(1, 2 * COUNT)],
    ['seeds', () => Array.from({ length: 800 }, (_, seed) => reactions(1, 1, seed)[0])],
    ['wakes', () => logOf((world, log) => crowd(world, 1).wake(5 / COUNT, (_, random) => log(random.uniform())))],
    ['draws', () => runWorld((world) => world.record('x', actor(world)), { until: 2 * COUNT }).trace('x')],
  ])('for %s', (_name, sequence) => {
    const values = sequence();
    const cells = Array(25).fill(0);
    for (let at = 0; at < values.length; at += 2)
      cells[5 * Math.floor(5 * values[at]) + Math.floor(5 * values[at + 1])]++;
    const expected = values.length / 50;
    const chiSquare = cells.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
    // The 99.99th percentile, with 24 degrees of freedom.
    expect(chiSquare).toBeLessThan(58.6);
  });
});
