import { extend, InputError, param, run, scenario } from 'performative';
import { map } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { town } from './town.ts';

describe('parameters', () => {
  const declared = {
    count: param.count(5),
    real: param.real(0.5, { min: -1, max: 1 }),
    flag: param.flag(true),
    choice: param.choice('calm', ['calm', 'angry']),
    text: param.text('hello'),
    reals: param.reals([1], { min: 0 }),
    texts: param.texts(['a']),
    table: param.table(),
    learner: param.learner('retrain'),
  };
  const received = (params) => {
    let args = {};
    run(scenario({ name: 'echo', params: declared, until: 0, setup: (_world, given) => (args = given) }), { params });
    return args;
  };

  test.each([
    ['count', undefined, 5],
    ['count', '10_000', 10_000],
    ['count', ' 1e5 ', 100_000],
    ['real', 0, 0],
    ['real', '-.5', -0.5],
    ['flag', false, false],
    ['flag', 'No', false],
    ['choice', 'angry ', 'angry'],
    ['text', '', ''],
    ['reals', '1, 2.5', [1, 2.5]],
    ['reals', '', []],
    ['real', '−5e−1', -0.5],
    ['reals', '1,5,0.05,0,1.5,05', [1, 5, 0.05, 0, 1.5, 5]],
    ['texts', 'a, b c', ['a', 'b c']],
  ])('%s given %j reaches setup as %j', (name, input, value) => {
    expect(received({ [name]: input })[name]).toEqual(value);
  });

  test.each([
    [{ count: 0 }, 'count must be at least 1, but is 0'],
    [{ count: 1.5 }, 'a whole number'],
    [{ count: '10,000' }, 'without commas'],
    [{ real: '' }, 'must be a number'],
    [{ real: Number.NaN }, 'must be a number'],
    [{ real: 2 }, 'from -1 to 1'],
    [{ flag: 'maybe' }, 'true or false'],
    [{ choice: 'clam' }, 'Did you mean "calm"?'],
    [{ reals: '1,,2' }, 'Each of reals must be a number'],
    [{ reals: '1,000' }, 'Commas go only between them'],
    [{ reals: '2, 0,05' }, 'Commas go only between them'],
    [{ reals: [-1] }, 'at least 0'],
    [{ table: 'people.csv' }, 'readTable'],
    [{ learner: 'retrian' }, 'Did you mean "retrain"?'],
    [{ 'learner.nonsense': 1 }, 'Unknown parameter'],
    [{ cuont: 1 }, 'Did you mean "count"?'],
  ])('%j is refused', (params, message) => {
    expect(() => received(params)).toThrow(InputError);
    expect(() => received(params)).toThrow(message);
  });

  test('a setup that changes a list changes neither the next run nor the record of this one', () => {
    const sorting = scenario({
      name: 'sorting',
      params: { levels: param.reals([2, 1]) },
      until: 0,
      setup: (_world, { levels }) => levels.reverse(),
    });
    expect([run(sorting).params, run(sorting).params]).toEqual([{ levels: [2, 1] }, { levels: [2, 1] }]);
  });
});

test.each([
  [{ name: '' }, 'needs a `name`'],
  [{ setup: undefined }, 'needs a `setup'],
  [{ until: undefined }, 'The `until` of "broken"'],
  [{ params: { pull: 2 } }, 'must be declared with `param`'],
  [{ params: { pull: param.real(2, { max: 1 }) } }, 'The default of pull must be at most 1'],
])('a definition with %o is refused', (flaw, message) => {
  expect(() => scenario({ name: 'broken', until: 1, setup() {}, ...flaw })).toThrow(message);
});

test('bad run options and levers are refused', () => {
  expect(() => run(town, { seed: 0.5 })).toThrow('seed must be a whole number');
  expect(() => run({ name: 'town' })).toThrow('Expected a scenario');
  expect(() => param.lever(param.learner())).toThrow('cannot be a lever');
});

describe('extend', () => {
  test('adds parameters, agents and records, and leaves the base as it was', () => {
    const watched = extend(town, {
      name: 'watched',
      params: { pundits: param.count(3) },
      setup(world, { pundits, pull }) {
        const panel = world.population('pundits', pundits, () => ({ received: 0 }));
        panel.on(world.findChannel('polls'), (pundit) => pundit.received++);
        const voters = world.findPopulation('voters');
        const facts = () => [panel.sum(({ received }) => received), voters.size, pull.value];
        world.record('facts', world.every(1).pipe(map(facts)));
      },
    });
    const result = run(watched, { params: { pundits: 2 } });
    expect(result.summary.facts).toEqual([12, 50, 2]);
    expect(result.series).toMatchObject(run(town).series);
    expect(Object.keys(town.params)).toEqual(['voters', 'pull']);
  });

  test('may declare a parameter anew', () => {
    const village = extend(town, { name: 'village', params: { voters: param.count(7) }, until: 3 });
    expect(run(village).digest).toBe(run(town, { params: { voters: 7 }, until: 3 }).digest);
  });

  test('names what it cannot find', () => {
    const lost = extend(town, { name: 'lost', setup: (world) => world.findStore('pul') });
    expect(() => run(lost)).toThrow('Did you mean "pull"?');
  });
});

test('a choice without a default is refused, with the way to write it', () => {
  expect(() => param.choice(['calm', 'angry'])).toThrow(/takes a default and then a list/);
});
