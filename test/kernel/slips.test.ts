// Ordinary slips that would otherwise run to a plausible wrong number.
import { randomInt, randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { copy, createLearner, logisticLoss, meanLoss, param, platform, run, scenario, squaredLoss } from 'performative';
import { always, check } from 'performative/claims';
import { map, shareReplay, tap } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, logOf, runWorld, sketch } from './worlds.ts';

const fails = (setup, message, options = {}) => expect(() => runWorld(setup, options)).toThrow(message);

function market(world, wire, options = {}) {
  const [models, data] = [world.channel('models'), world.channel('data')];
  const bank = platform(world, { models, data, start: [1], loss: meanLoss(), ...options });
  wire(crowd(world, 50), models, data, bank);
}

describe('changing what is shared', () => {
  const halve = (model) => {
    model[0] /= 2;
  };

  test.each([
    ['at once', (people, models) => people.on(models, (_, model) => halve(model))],
    ['later', (people, models) => people.on(models, (_, model) => halve(model), { after: 0.5 })],
    ['by one agent alone', (people, models) => people.on(models, ({ id }, model) => id === 37 && halve(model))],
    ['in a pipeline', (people, models) => people.each(() => models.pipe(tap(halve)))],
    ['through the platform', (people, _models, _data, bank) => people.wake(0.4, () => halve(bank.deployed))],
    [
      'after keeping it',
      (people, models) => {
        people.on(models, (person, model) => Object.assign(person, { model }));
        people.wake(0.4, ({ model }) => halve(model));
      },
    ],
  ])('a model, %s', (_name, wire) => fails((world) => market(world, wire), /every agent shares.*Work on a copy/));

  test.each([
    ['a field', () => ({ price: 1 }), (event) => event.price++],
    ['a nested list', () => ({ items: [3, 1, 2] }), (event) => event.items.sort()],
    ['a typed array', () => new Float64Array(3), (event) => event.fill(1)],
    ['a map', () => new Map(), (event) => event.set('a', 1)],
  ])('%s of an event', (_name, make, change) =>
    fails(
      (world) => crowd(world, 3).on(world.every(1).pipe(map(make)), (_, event) => change(event)),
      'changed its event',
    ),
  );

  test('but a copy may be changed, and so may an agent whom the event names', () => {
    const log = logOf((world, note) => {
      const people = world.population('authors', 3, () => ({ likes: 0 }));
      market(world, (_, models) => people.on(models, (_person, model) => halve(copy(model))));
      people.on(world.at(1).pipe(map(() => ({ author: people.get(0) }))), (_, { author }) => author.likes++);
      world.at(2).subscribe(() => note(people.get(0).likes));
    });
    expect(log).toEqual([3]);
  });

  test('a list parameter', () => {
    const setup = (world, { costs }) => crowd(world, 2).wake(1, () => costs.reverse().push(1));
    const changing = scenario({ name: 'costs', params: { costs: param.reals([1, 2]) }, until: 2, setup });
    expect(() => run(changing)).toThrow(/list parameter "costs".*\[\.\.\.costs\]/);
  });

  const remember = (person) => person.memory.seen.push(1);
  const sharing = (world, size = 100) => {
    const initial = { seen: [] };
    return world.population('people', size, () => ({ memory: { ...initial } }));
  };

  test.each([
    ['on', (people, world) => people.on(world.every(1), remember)],
    ['on, later', (people, world) => people.on(world.every(1), remember, { after: 0.5 })],
    ['wake', (people) => people.wake(1, remember)],
    ['each', (people, world) => people.each((person) => world.every(1).pipe(tap(() => remember(person))))],
    ['tell', (people, world) => world.at(1).subscribe(() => people.inbox('news', remember).tell([people.get(0)], 0))],
  ])('the one list that all agents were given, in %s', (_name, wire) =>
    fails((world) => wire(sharing(world), world), /the very same `memory.seen`.*Give each its own/),
  );

  describe('just once, late in a long run', () => {
    const isRare = (world, { id }) => id === 5 && world.now > 77 && world.now <= 78;
    const table = (size) => Array.from({ length: size }, (_, at) => at);
    const nested = (depth) => (depth === 0 ? [1] : { inner: nested(depth - 1) });
    const innermost = (data) => (data.inner ? innermost(data.inner) : data);
    const rarely = (setup, message) => fails(setup, message, { until: 80 });

    describe.each([undefined, 0.5, (_, random) => random.exponential(0.1) * Number(random.bernoulli(0.2))])(
      'after %s',
      (after) => {
        test.each([
          ['a large event', () => table(2000)],
          ['a deep one', () => nested(12)],
        ])('%s', (_name, make) =>
          rarely((world) => {
            const people = crowd(world, 20);
            const change = (person, event) => person.id === 5 && event.time === 77 && innermost(event.data).push(1);
            people.on(world.every(1).pipe(map((time) => ({ time, data: make() }))), change, { after });
            world.at(77.2).subscribe(() => people.remove(people.get(9)));
          }, 'changed its event'),
        );
      },
    );

    test('the far end of a huge event', () =>
      fails(
        (world) => crowd(world, 2).on(world.at(1).pipe(map(() => table(150_000))), (_, list) => list[149_999]++),
        'changed its event',
      ));

    test('a model, in a round that the run does not finish', () =>
      fails(
        (world) => market(world, (people, _models, _data, bank) => people.wake(1.2, () => halve(bank.deployed))),
        'deployed model',
        { until: 1.5 },
      ));

    test.each([3, 20_000])('a list of %i that all were given, while others take turns with them', (size) =>
      rarely((world) => {
        const prices = table(size);
        const people = world.population('people', 10, (_, id) => ({ id, prices }));
        people.wake(
          (_, random) => random.uniform(0.5, 1),
          (person) => isRare(world, person) && person.prices[2]++,
        );
        crowd(world, 10, 'others').wake(
          (_, random) => random.exponential(1),
          () => {},
        );
      }, 'the very same `prices`'),
    );
  });

  test('an event may refer to itself', () => {
    const ring = { items: [] };
    ring.items.push(ring, ring);
    expect(runWorld((world) => crowd(world, 2).on(world.at(1).pipe(map(() => ring)), () => {})).stats.reactions).toBe(
      2,
    );
  });

  test('another population may change what all of this one hold', () => {
    const prices = [0];
    runWorld((world) => {
      world.population('buyers', 3, () => ({ prices })).wake(0.7, () => {});
      crowd(world, 1, 'sellers').wake(1, () => prices[0]++);
    });
    expect(prices).toEqual([10]);
  });

  test('and that newcomers were given', () =>
    fails((world) => {
      const people = sharing(world, 0);
      people.wake(1, remember);
      world.every(1).subscribe(() => people.add());
    }, 'the very same'));

  test("but agents may share what only the scenario changes, and a team's record", () => {
    const log = logOf((world, note) => {
      const [prices, teams] = [[1], [{ score: 0 }, { score: 0 }]];
      const people = world.population('people', 4, (_, id) => ({ prices, team: teams[id % 2] }));
      world.every(1).subscribe(() => prices[0]++);
      people.wake(0.9, ({ team, prices }) => (team.score += prices[0]));
      world.at(2).subscribe(() => note(teams[0].score));
    });
    expect(log).toEqual([6]);
  });
});

test.each([
  ['bernoulli', undefined],
  ['bernoulli', 30],
  ['bernoulli', -0.1],
  ['bernoulli', null],
  ['bernoulli', '0.5'],
  ['normal', undefined, 1],
  ['normal', 0, undefined],
  ['normal', 0, -1],
  ['normal', Number.NaN],
  ['normals', 2, undefined],
  ['logNormal', undefined],
  ['uniform', 0, undefined],
  ['uniform', null, 1],
  ['exponential', undefined],
  ['exponential', -1],
  ['gamma', 1, undefined],
  ['binomial', 10, 30],
  ['binomial', 0, undefined],
  ['uniform', 10],
  ['index', 2.5],
  ['poisson', null],
  ['categorical', [1, null]],
])('random.%s(%s, %s) is refused', (draw, ...given) =>
  fails((world) => world.random('die')[draw](...given), /random\.\w+ needs/),
);

describe.each([null, '', Number.NaN, undefined])('a sample with %j for a number', (gap) => {
  const sometimes = (id) => (id === 31 ? gap : id);
  const bare = (read) => (model, sample) => (model[0] - read(sample)) ** 2;
  const kinds = [
    ['a number, to a library loss', sometimes, meanLoss()],
    ['a number, to a bare loss', sometimes, bare((sample) => sample)],
    ['a feature', (id) => ({ features: [sometimes(id)], label: 1 }), squaredLoss()],
    ['a label', (id) => ({ features: [1], label: sometimes(id) }), squaredLoss()],
    ['an item of a list', (id) => [1, sometimes(id)], bare((sample) => sample[1])],
    ['a field', (id) => ({ x: sometimes(id) }), bare(({ x }) => x)],
    ['a field of the very first', (id) => ({ x: id === 0 ? gap : id }), bare(({ x }) => x)],
  ];

  describe.each(['retrain', 'gradient', 'lazy'])('under %s', (name) => {
    test.each(kinds)('%s', (_name, sample, loss) => {
      const setup = (world, { learner }) =>
        market(world, (people, models, data) => people.on(models, ({ id }) => data.next(sample(id))), {
          loss,
          learner,
        });
      const gappy = scenario({ name: 'gappy', params: { learner: param.learner(name) }, until: 2, setup });
      expect(() => run(gappy)).toThrow(/sample/);
    });
  });
});

test.each([
  ['Date.now', () => Date.now(), 'world.now'],
  ['new Date()', () => new Date(), 'world.now'],
  ['performance.now', () => performance.now(), 'world.now'],
  ['hrtime', () => process.hrtime.bigint(), 'world.now'],
  ['the global crypto', () => crypto.randomUUID(), 'crypto would'],
  ['randomUUID', () => randomUUID(), 'crypto would'],
  ['randomInt', () => randomInt(9), 'crypto would'],
  ['setImmediate', () => setImmediate(() => {}), 'after the run'],
  ['nextTick', () => process.nextTick(() => {}), 'after the run'],
])('%s is refused in a run, and works afterwards', (_name, use, remedy) => {
  fails((world) => crowd(world, 1).wake(1, use), remedy);
  expect(use).not.toThrow();
});

test('a share is no size for a sample', () =>
  fails((world) => crowd(world, 100).sample(0.1, world.random('pollster')), 'not a share'));

test.each([
  ['labels of -1 and 1', logisticLoss(), [0], /from 0 to 1/],
  ['more weights than features', squaredLoss(), [0, 0, 0], /3 features, or 2 and an intercept/],
])('a learner that never fits is refused %s too', (_name, loss, start, message) => {
  const send = (people, models, data) => people.on(models, () => data.next({ features: [1], label: -1 }));
  fails((world) => market(world, send, { loss, start, learner: createLearner('gradient') }), message);
});

test.each([null, '1'])('%j is no measure of an agent', (value) =>
  fails((world) => crowd(world, 2).mean(() => value), 'Return a number'),
);

test("a platform's own models are not its data", () =>
  fails((world) => {
    const models = world.channel('models');
    platform(world, { models, data: models, start: [0], loss: meanLoss() });
  }, 'two different channels'));

test('a gap that the loss ignores, or deals with, is no slip', () => {
  const loss = ([level], { label }) => (label === null ? 0 : (level - label) ** 2);
  const send = (people, models, data) =>
    people.on(models, ({ id }) => data.next({ label: id % 2 ? 3 : null, friend: id % 3 || null }));
  expect(runWorld((world) => market(world, send, { loss }), { until: 1 }).last('model')).toBeCloseTo(3);
});

test('a given date is only data', () => {
  expect(logOf((_world, note) => note(new Date(5) instanceof Date && Date.parse('1970-01-02')))).toEqual([86_400_000]);
});

describe('a lever that is changed', () => {
  const withLever = (setup) => (at) =>
    run(scenario({ name: 'lever', params: { pull: param.lever(param.real(1)) }, until: 3, setup }), {
      interventions: [{ at, set: { pull: 2 } }],
    });

  test.each([0, 1])('at %i fails if only setup read it', (at) => {
    const stale = withLever((world, { pull: { value } }) => world.recordAll(world.every(1), { pull: () => value }));
    expect(() => stale(at)).toThrow(/only setup ever read it.*pull\.value/);
  });

  test('fails however often setup read it', () => {
    const stale = withLever((world, { pull }) => {
      const [low, high] = [pull.value, 2 * pull.value];
      world.recordAll(world.every(1), { pull: () => [low, high] });
    });
    expect(() => stale(1)).toThrow(/only setup ever read it.*pull\.initial/);
  });

  test('is fine if setup asked for its starting value, though no reaction came to read it', () => {
    const rare = withLever((world, { pull }) => {
      const people = world.population('people', 1, () => ({ paid: pull.initial }));
      people.wake(9, (person) => (person.paid = pull.value));
      world.recordAll(world.every(1), { paid: () => people.get(0).paid, initial: () => pull.initial });
    });
    expect(rare(1).summary).toEqual({ paid: 1, initial: 1 });
  });

  test('is fine if it is also read later', () => {
    const fresh = withLever(
      (world, { pull }) => pull.value > 0 && world.recordAll(world.every(1), { pull: () => pull.value }),
    );
    expect(fresh(2).trace('pull')).toEqual([1, 2, 2]);
  });
});

test('shareReplay keeps a window below 1', () => {
  const log = logOf(
    (world, note) => {
      const shared = world.every(0.1).pipe(shareReplay({ windowTime: 0.15, refCount: false }));
      shared.subscribe();
      world.at(1.02).subscribe(() => shared.subscribe(note).unsubscribe());
    },
    { until: 2 },
  );
  expect(log).toEqual([0.9, 1]);
});

test.each(['where', 'params', 'holds'])(
  'a counterexample shows what was drawn, though `%s` edits it',
  async (callback) => {
    const edit = (name, list) => (name === callback ? list.fill(-1) : list);
    const claim = always({
      name: 'short',
      scenario: sketch(() => {}, 0),
      given: { list: fc.array(fc.integer({ min: 5, max: 9 }), { minLength: 2 }) },
      where: ({ list }) => edit('where', list).length > 0,
      params: ({ list }) => edit('params', list) && {},
      holds: (_, { list }) => edit('holds', list).length < 2,
    });
    expect((await check(claim)).counterexample.params.list).toEqual([5, 5]);
  },
);
