import {
  collective,
  countermeasures,
  extend,
  findPlatform,
  meanLoss,
  param,
  platform,
  run,
  scenario,
} from 'performative';
import { describe, expect, test } from 'vitest';

/** Everyone reports 0, so the model is the share of accepted reports that a collective has turned into 1. */
const town = scenario({
  name: 'town',
  params: { size: param.count(400) },
  until: 3,
  setup(world, { size }) {
    const models = world.channel('models');
    const data = world.channel('reports');
    const people = world.population('people', size, (_random, id) => ({ id, fines: 0 }));
    people.on(models, () => data.next(0));
    platform(world, { models, data, start: [0], warmUp: true, loss: meanLoss() });
  },
});

function runWith(add, options = {}) {
  const setup = (world, { share, response }) => {
    const parts = { platform: findPlatform(world), population: world.findPopulation('people') };
    const join = (changes = {}) => collective(world, { ...parts, members: share, strategy: () => 1, ...changes });
    const defend = (changes = {}) =>
      countermeasures(world, { platform: parts.platform, suspects: (report) => report > 0, response, ...changes });
    add({ world, join, defend, ...parts });
  };
  const params = { share: param.lever(param.real(0.25)), response: param.lever(param.text('none')) };
  return run(extend(town, { name: 'organized', params, setup }), { outcomes: true, ...options });
}

const quarter = ({ id }) => id < 100;

function memberIds(params) {
  const ids = new Set();
  const strategy = (report, { agent }) => {
    ids.add(agent.id);
    return report;
  };
  runWith(({ join }) => join({ strategy }), { params });
  return [...ids];
}

describe('a collective', () => {
  test('edits its members’ samples after the warm-up, and records its goals and size', () => {
    const goals = { success: (model) => 2 * model[0], meanId: (_model, members) => members.mean(({ id }) => id) };
    const result = runWith(({ join }) => join({ members: quarter, goals }));
    expect(result.trace('success')).toEqual([0, 0.5, 0.5, 0.5]);
    expect(result.trace('members')).toEqual([0.25, 0.25, 0.25, 0.25]);
    expect(result.last('meanId')).toBe(49.5);
  });

  test('of a larger share keeps every member of a smaller one, whoever else is in the population', () => {
    const few = memberIds({ share: 0.2 });
    expect(Math.abs(few.length - 80)).toBeLessThan(4 * Math.sqrt(400 * 0.2 * 0.8));
    expect(memberIds({ share: 0.5 })).toEqual(expect.arrayContaining(few));
    expect(memberIds({ share: 0.2, size: 800 }).filter((id) => id < 400)).toEqual(few);
    expect(memberIds({ share: 0 })).toEqual([]);
    expect(memberIds({ share: 1 })).toHaveLength(400);
  });

  test('follows a lever, and tells the strategy its true size', () => {
    const options = { params: { share: 0 }, interventions: [{ at: 1, set: { share: 0.5 } }] };
    const result = runWith(({ join }) => join({ strategy: (_report, { share }) => 1 / share }), options);
    expect(result.at(1, 'model')).toBe(0);
    expect(result.at(2, 'model')).toBeCloseTo(1, 12);
  });

  test('can withhold samples, and leaves those of other populations alone', () => {
    const result = runWith(({ world, join }) => {
      const visitors = world.population('visitors', 400, () => ({}));
      visitors.on(world.findChannel('models'), () => world.findChannel('reports').next(7));
      join({ members: 1, strategy: () => null });
    });
    expect(result.trace('model')).toEqual([3.5, 7, 7, 7]);
  });

  test('of volunteers grows and shrinks by their own decisions', () => {
    const joins = (_agent, { model, isMember }) => !isMember || model[0] < 0.5;
    const once = (_agent, { model }) => model[0] < 0.5;
    const result = runWith(({ join }) => join({ members: { joins: once, rate: 30 } }), { until: 5 });
    expect(result.trace('members')).toEqual([0, 1, 1, 0, 0, 1]);
    const restless = runWith(({ join }) => join({ members: { joins, rate: 30 } }));
    expect(restless.last('members')).toBeCloseTo(0.5, 0);
  });

  test('with a name has its own series and its own members', () => {
    const result = runWith(({ join }) => {
      const first = join({ name: 'a', members: 0.5 });
      join({ name: 'b', members: 0.5, goals: { both: (_model, own) => own.mean((one) => Number(first.has(one))) } });
    });
    expect(Object.keys(result.series)).toEqual(['model', 'a.members', 'b.both', 'b.members']);
    expect(result.last('b.both')).toBe(0);
    expect(result.last('a.members') + result.last('b.members')).toBe(1);
  });

  test('is refused if samples are sent on behalf of its members, since it could edit none', () => {
    const setup = (world) => {
      const [models, data] = [world.channel('models'), world.channel('reports')];
      const population = world.population('people', 20, () => ({}));
      models.subscribe(() => {
        for (const _person of population) data.next(0);
      });
      const firm = platform(world, { models, data, start: [0], loss: meanLoss() });
      collective(world, { platform: firm, population, members: 0.5, strategy: () => 1 });
    };
    expect(() => run(scenario({ name: 'proxy', params: {}, until: 3, setup }))).toThrow("inside its sender's reaction");
  });

  test('records no goal for a model that has diverged', () => {
    const result = runWith(({ join }) => join({ strategy: () => 1e200, goals: { success: (model) => model[0] } }));
    expect(result.trace('success')).toEqual([0]);
  });

  test.each([
    [5, /share must be from 0 to 1, but is 5/],
    ['all', /must be a share, a function/],
    [{ joins: () => true, rate: 0 }, /`rate` must be positive/],
  ])('refuses the members %j', (members, message) => {
    expect(() => runWith(({ join }) => join({ members }))).toThrow(message);
  });
});

describe('several collectives', () => {
  const together = (all, options = {}) =>
    runWith(({ join }) => {
      for (const one of all) join(one);
    }, options);

  /** The ids of each one's members at the end. */
  function split(shares) {
    const ids = shares.map(() => new Set());
    const strategy =
      (own) =>
      (_report, { agent }) =>
        own.add(agent.id).size;
    together(shares.map((members, index) => ({ name: `c${index}`, members, strategy: strategy(ids[index]) })));
    return ids.map((own) => [...own]);
  }

  test('of equal shares cancel out, in any order of declaration', () => {
    const up = { name: 'up', members: 0.3, strategy: () => 10 };
    const down = { name: 'down', members: 0.3, strategy: () => -10 };
    const options = { params: { size: 10_000 } };
    const [first, second] = [together([up, down], options), together([down, up], options)];
    expect(second.series).toEqual(first.series);
    expect(first.last('model')).toBeCloseTo(10 * (first.last('up.members') - first.last('down.members')), 9);
    expect(Math.abs(first.last('model'))).toBeLessThan(4 * Math.sqrt(60 / 10_000));
  });

  test.each([[[0.1, 0.2, 0.7]], [[0.7, 0.2, 0.1]], [[0.05, 0.8, 0.1, 0.05]]])(
    'of %j leave nobody out or in two',
    (shares) => {
      const ids = split(shares);
      expect(ids.flat().sort((a, b) => a - b)).toEqual([...Array(400).keys()]);
      for (const [index, share] of shares.entries()) expect(Math.abs(ids[index].length - 400 * share)).toBeLessThan(40);
    },
  );

  test('keep their members when one of them grows', () => {
    const [before, after] = [split([0.1, 0.3]), split([0.7, 0.3])];
    expect(after).toEqual([expect.arrayContaining(before[0]), before[1]]);
    expect(split([0.2, 0.6, 0.2])[1]).toEqual(expect.arrayContaining(split([0.2, 0.1, 0.2])[1]));
  });

  test('are refused shares that sum past 1, from the start or by a lever', () => {
    const all = [{ name: 'a' }, { name: 'b', members: 0.6 }];
    const message = /sum to more than 1: collective a has 0.5, collective b has 0.6/;
    expect(() => together(all, { params: { share: 0.5 } })).toThrow(message);
    expect(() => together(all, { interventions: [{ at: 2, set: { share: 0.5 } }] })).toThrow(message);
  });

  test.each([
    ['a share', 0.5],
    ['a subgroup', ({ id }) => id >= 99],
    ['volunteers', { joins: () => true }],
  ])('are refused when a subgroup overlaps %s, even if it withholds', (_kind, members) => {
    const all = [
      { name: 'a', members: quarter, strategy: () => null },
      { name: 'b', members },
    ];
    for (const order of [all, all.toReversed()]) {
      expect(() => together(order)).toThrow(/people #\d+ belongs to both collective a and collective b/);
    }
  });

  test('do not edit the same sample, though a strategy makes its sender defect', () => {
    const loyal = { name: 'a', members: ({ fines }) => fines === 0, strategy: (_report, { agent }) => ++agent.fines };
    const defectors = { name: 'b', members: ({ fines }) => fines > 0, strategy: () => 5 };
    expect(together([loyal, defectors]).trace('model')).toEqual([0, 1, 5, 5]);
    expect(together([defectors, loyal]).trace('model')).toEqual([0, 1, 5, 5]);
  });

  test('may overlap if they steer different platforms', () => {
    const result = runWith(({ world, join }) => {
      const [models, data] = [world.channel('rival models'), world.findChannel('reports')];
      join({ name: 'a', members: 1 });
      join({
        name: 'b',
        members: 1,
        platform: platform(world, { name: 'rival', models, data, start: [0], loss: meanLoss() }),
      });
    });
    expect([result.last('model'), result.last('rival.model')]).toEqual([1, 1]);
  });

  test('need names', () => expect(() => together([{}, {}])).toThrow('give each its own `name`'));
});

describe('countermeasures', () => {
  const against = (changes, options = {}) =>
    runWith(({ join, defend, population }) => {
      // Added first, to show that the firm still sees the edited samples.
      defend({ penalty: { population, apply: (person) => person.fines++ }, ...changes });
      join({ members: quarter });
    }, options);

  test.each([
    ['none', 0.25, 0],
    ['filter', 0, 0],
    ['punish', 0.25, 4],
    ['stop', 0, 0],
  ])('%s', (response, model, fines) => {
    const result = against({ response });
    expect(result.trace('model')).toEqual([0, model, model, model]);
    expect(result.trace('flagged')).toEqual([0.25, 0.25, 0.25]);
    expect(result.agents('people').map((one) => one.fines)).toEqual(
      Array.from({ length: 400 }, (_, id) => (id < 100 ? fines : 0)),
    );
  });

  test('count suspects among members and among bystanders', () => {
    const result = runWith(({ join, defend }) => {
      defend({ suspects: (report) => report === 1 });
      join({ members: quarter, strategy: (_report, { agent }) => (agent.id < 40 ? 1 : 2) });
      join({ name: 'others', members: ({ id }) => id >= 300, strategy: () => 2 });
    });
    expect(result.summary).toMatchObject({ flagged: 0.1, 'flagged.members': 0.2, 'flagged.bystanders': 0 });
  });

  test.each([
    ['filter', 1],
    ['punish', 0],
    ['none', 0],
  ])('with %s, a sender gets %d notice a round', (response, each) => {
    const noticed = [];
    runWith(({ join, defend, population }) => {
      const notice = { population, apply: ({ id }) => noticed.push(id) };
      defend({ response, notice, penalty: { population, apply() {} } });
      join({ members: ({ id }) => id === 7 });
    });
    expect(noticed).toEqual(Array(4 * each).fill(7));
  });

  test('stop only above the tolerance', () => {
    expect(against({ response: 'stop', tolerance: 0.25 }).last('model')).toBe(0.25);
  });

  test('follow a lever', () => {
    const result = against({}, { interventions: [{ at: 1, set: { response: 'filter' } }] });
    expect(result.trace('model')).toEqual([0, 0.25, 0, 0]);
  });

  test.each([
    [{ response: 'filtre' }, /Did you mean "filter"/],
    [{ response: 'punish', penalty: undefined }, /give `penalty/],
    [{ notice: { aply() {} } }, /Did you mean "apply"/],
    [{ tolerance: 5 }, /from 0 to 1/],
  ])('refuse %j', (changes, message) => expect(() => against(changes)).toThrow(message));
});
