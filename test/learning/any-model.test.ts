import {
  collective,
  defineLoss,
  InputError,
  learnerNames,
  meanLoss,
  param,
  platform,
  run,
  scenario,
} from 'performative';
import { analyze, compare, move, power, refit, risk, stability, tournament } from 'performative/analysis';
import { check, isConvex, isOptimal, isStable, quick } from 'performative/claims';
import { meanEstimation, signalPlanting } from 'performative/scenarios';
import { delay } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, runWorld } from '../kernel/worlds.ts';

const average = (samples) => samples.reduce((total, sample) => total + sample) / samples.length;

class Hidden {
  #level;
  constructor(level) {
    this.#level = level;
  }
  get level() {
    return this.#level;
  }
  toJSON() {
    return { level: this.#level };
  }
}

/** Ways to hold one number: how to make a model, how to read it, and the platform's further options. */
const KINDS = {
  'a list': [(level) => [level], (model) => model[0], {}],
  'a number': [(level) => level, (model) => model, {}],
  'an object': [(level) => ({ level }), (model) => model.level, {}],
  'a map': [(level) => new Map([['level', level]]), (model) => model.get('level'), {}],
  'an instance': [(level) => new Hidden(level), (model) => model.level, { fromJson: ({ level }) => new Hidden(level) }],
  'a function': [(level) => () => level, (model) => model(), { fromJson: (level) => () => level }],
};

/** People report 0, 1 or 2 plus half the model, so a refit maps m to 1 + m / 2, and 2 is stable. */
const marketOf = ([make, read, options], more = () => {}) =>
  scenario({
    name: 'market',
    params: { learner: param.learner('retrain') },
    until: 3,
    setup(world, { learner }) {
      const [models, data] = [world.channel('models'), world.channel('data')];
      const people = world.population('people', 300, (_random, id) => ({ base: id % 3, report: 0 }));
      people.on(models, (person, model) => {
        person.report = person.base + read(model) / 2;
        data.next(person.report);
      });
      const loss = (model, sample) => (read(model) - sample) ** 2;
      const train = (samples) => make(average(samples));
      const bank = platform(world, { models, data, learner, start: make(0), loss, train, ...options });
      world.recordAll(models, { level: read });
      more(world, bank, people);
    },
  });

describe.each(Object.entries(KINDS))('a model that is %s', (name, kind) => {
  const [make, read] = kind;
  const market = marketOf(kind);
  const given = name === 'a function' ? (level) => level : make;

  test('is retrained', () => expect(run(market).trace('level')).toEqual([0, 1, 1.5, 1.75]));

  test('is deployed by an intervention', () => {
    const levels = (hold) => run(market, { interventions: [{ at: 1, deploy: given(8), hold }] }).trace('level');
    expect([levels(false), levels(true)]).toEqual([
      [0, 8, 5, 3.5],
      [0, 8, 8, 8],
    ]);
  });

  test('is measured', async () => {
    const few = { replicates: 2, samples: 300 };
    expect((await risk(market, { model: make(2), ...few })).value).toBeCloseTo(2 / 3);
    expect((await risk(market, { model: make(2), deployed: make(0), ...few })).value).toBeCloseTo(5 / 3);
    expect((await stability(market, { model: make(2), ...few })).isStable).toBe(true);
    expect((await stability(market, { model: make(6), ...few })).gap.value).toBeCloseTo(4, 1);
    const { learning, steering } = await move(market, { from: make(0), to: make(1), ...few });
    expect([learning.value, steering.value]).toEqual([expect.closeTo(-1), expect.closeTo(0.25)]);
    const [next] = await refit(market, { deployed: make(6), ...few });
    expect(name === 'a list' ? next.value : read(next)).toBe(4);
  });

  test('is judged by isStable, where the run ends', async () => {
    const verdict = async (until) =>
      (
        await check(
          isStable({ name: 'stable', scenario: market, until, within: 0.01, samples: 300, exact: true, replicates: 2 }),
          quick,
        )
      ).verdict;
    expect([await verdict(1), await verdict(20)]).toEqual(['refuted', 'holds']);
  });

  test('is steered by a collective', () => {
    const resisted = marketOf(kind, (world, bank, population) =>
      collective(world, {
        platform: bank,
        population,
        members: ({ base }) => base === 0,
        strategy: (sample) => sample + 3,
        goals: { goal: read },
      }),
    );
    expect(run(resisted).trace('goal')).toEqual([0, 2, 3, 3.5]);
  });
});

describe('what needs a list of numbers says so', () => {
  const market = marketOf(KINDS['an object']);
  const about = { name: 'claim', scenario: market, within: 0.1 };

  test.each(learnerNames.filter((name) => name !== 'retrain' && name !== 'frozen'))('the learner %s', (learner) =>
    expect(() => run(market, { params: { learner } })).toThrow(/list of numbers. Choose "retrain"/),
  );

  test.each([
    ['isOptimal', () => check(isOptimal(about), quick)],
    ['isConvex', () => check(isConvex({ name: 'convex', scenario: market }), quick)],
  ])('%s', (_name, work) => expect(work()).rejects.toThrow(/needs models that are lists of numbers/));

  test('analyze retrains from the model that a run ends on, and declines only the optimum', async () => {
    const { reached, stable, optimal, reason } = await analyze(market, { until: 1, replicates: 2, samples: 300 });
    expect([optimal, reason]).toEqual([null, expect.stringContaining('lists of numbers')]);
    expect([reached.risk.value, reached.gap.value]).toEqual([expect.closeTo(2 / 3 + 1 / 4), expect.closeTo(1 / 4, 1)]);
    expect(stable).toMatchObject([{ model: [], deployed: { level: expect.closeTo(2, 1) } }]);
  });

  test('isOptimal with rivals does not', async () => {
    const claim = isOptimal({ ...about, model: { level: 0 }, rivals: [{ level: 2 }], exact: true, replicates: 2 });
    expect((await check(claim, quick)).verdict).toBe('refuted');
  });

  test('a tournament ranks the learners that remain', async () => {
    const { standings, unsuitable } = await tournament(market, { replicates: 2, samples: 300 });
    expect(standings.map(({ learner }) => learner)).toEqual(['retrain', 'frozen']);
    expect(standings[0].risk.value).toBeCloseTo(2 / 3 + 1 / 64);
    expect(unsuitable).toHaveLength(learnerNames.length - 2);
  });
});

describe('train', () => {
  const withOptions = (options) => marketOf([...KINDS['an object'].slice(0, 2), options]);

  test('is what an analysis refits by, not the loss', async () => {
    const shrunk = marketOf([...KINDS['a list'].slice(0, 2), { train: (samples) => [average(samples) / 2] }]);
    const { stable } = await analyze(shrunk, { replicates: 2, samples: 300 });
    expect(stable.map(({ model }) => model[0])).toEqual([expect.closeTo(2 / 3)]);
  });

  test('may change its samples, even if they are kept', () => {
    const train = (samples) => ({ level: average(samples.splice(0)) });
    const params = { 'learner.data': 'all' };
    expect(run(withOptions({ train }), { params }).trace('level')).toEqual([0, 1, 1.25, expect.closeTo(1.375)]);
  });

  test('may change a previous model of plain data', () => {
    const train = (samples, previous) => Object.assign(previous, { level: average(samples) });
    expect(run(withOptions({ train })).trace('level')).toEqual([0, 1, 1.5, 1.75]);
  });

  test("draws on the run's seed through Math.random, as libraries do", () => {
    const drawing = withOptions({ train: () => ({ level: Math.random() }) });
    const [a, again, b] = [1, 1, 2].map((seed) => run(drawing, { seed }).digest);
    expect([a === again, a === b]).toEqual([true, false]);
  });

  test.each([
    [{ train: () => {} }, /must be a model, but is undefined/],
    [{ train: async () => ({ level: 1 }) }, /async/],
    [{ train: undefined }, /For any other model, give `train/],
    [{ bounds: [[0, 1]] }, /need a `start` that is a list of numbers/],
    [
      {
        start: new (class {
          level = 0;
        })(),
        train: (_samples, previous) => Object.assign(previous, { level: 1 }),
      },
      /changed the previous model/,
    ],
  ])('refuses %j', (options, message) => expect(() => run(withOptions(options))).toThrow(message));
});

describe('deploy', () => {
  const list = (options = {}) =>
    marketOf([...KINDS['a list'].slice(0, 2), { train: undefined, loss: meanLoss(), ...options }]);
  const levels = (interventions, params = {}, options = {}) =>
    run(list(options), { interventions, params }).trace('level');

  test.each([
    ['at the start', [{ at: 0, deploy: [8] }], [8, 5, 3.5, 2.75]],
    ['in mid-round, undiluted by the model that it replaces', [{ at: 1.5, deploy: [8] }], [0, 1, 8, 5, 3.5]],
    [
      'held until the next',
      [
        { at: 0, deploy: [8], hold: true },
        { at: 2, deploy: [4] },
      ],
      [8, 8, 4, 3],
    ],
  ])('%s', (_name, interventions, expected) => expect(levels(interventions)).toEqual(expected));

  const answer = (data) => (_, model) => data.next(1 + model[0] / 2);
  test.each([
    ['late reactions', (people, { models, data }) => people.on(models, answer(data), { after: 0.7 }), 0, 3],
    ['reactions rounds late', (people, { models, data }) => people.on(models, answer(data), { after: 2.2 }), 0, 5],
    ['late labels', (people, { models, data }) => people.on(models, answer(data)), 1.7, 4],
    [
      'samples in flight from own clocks',
      (people, { sent, data, bank }) => {
        people.wake(0.4, (person) => answer(sent)(person, bank.deployed));
        sent.pipe(delay(0.9)).subscribe(data);
      },
      0,
      4,
    ],
  ])('in mid-round, undiluted by %s', (_name, wire, labelDelay, nextFit) => {
    const setup = (world) => {
      const [models, data, sent] = ['models', 'data', 'sent'].map((name) => world.channel(name));
      const bank = platform(world, { models, data, start: [0], loss: meanLoss(), labelDelay });
      wire(crowd(world, 2), { models, data, sent, bank });
    };
    const result = runWorld(setup, { interventions: [{ at: 2.3, deploy: [8] }] });
    expect([result.at(nextFit - 0.5, 'model'), result.at(nextFit, 'model')]).toEqual([8, 5]);
  });

  test('at the end of a round whose length is no round number', () => {
    expect(levels([{ at: 0.3, deploy: [8], hold: true }], {}, { every: 0.1 }).slice(2, 5)).toEqual([1.5, 8, 8]);
  });

  test('a gradient learner steps on from the deployed model', () => {
    const params = { learner: 'gradient', 'learner.step': 0.5 };
    expect(levels([{ at: 1, deploy: [8] }], params).slice(1, 3)).toEqual([8, expect.closeTo(6.5)]);
  });

  test('a learner that experiments takes up its trial again, and learns nothing false', () => {
    const params = { learner: 'two-stage', 'learner.deployments': 3, 'learner.samples': 1 };
    const result = run(list(), { params, until: 10, interventions: [{ at: 1, deploy: [80] }] });
    expect(result.last('level')).toBeCloseTo(2, 3);
  });

  test('has its whole effect in compare', async () => {
    const inputs = { params: { people: 500, sensitivity: 0.5 }, until: 11, replicates: 2 };
    const { baseline, effects } = await compare(meanEstimation, { ...inputs, deploy: [40], at: 10 });
    expect(effects.model[0].value).toBeCloseTo(0.5 * (40 - baseline.at(10, 'model')), 0);
  });

  test('is an action of performative power', async () => {
    const actions = [4, 8].map((level) => ({ deploy: { level }, hold: true }));
    const found = await power(marketOf(KINDS['an object']), { actions, outcome: 'report', replicates: 2 });
    expect([found.power.value, found.action]).toEqual([(8 - 1.75) / 2, actions[1]]);
  });

  test('does not override what an analysis holds', async () => {
    const interventions = [{ at: 1, deploy: [50] }];
    expect((await risk(list(), { model: [2], interventions, replicates: 2 })).value).toBeCloseTo(1 / 3);
  });

  test.each([
    [list(), { deploy: [1, 2] }, /a list of 1 number/],
    [list(), { deploy: 1 }, /a list of 1 number/],
    [list({ bounds: [[0, 5]] }), { deploy: [9] }, /within the bounds/],
    [list(), { deploy: [1], platform: 'bank' }, /Unknown platform "bank"/],
    [marketOf(KINDS['an object']), { deploy: { levle: 1 } }, /Did you mean "level"/],
    [list(), { hold: true }, /Give the model too/],
    [marketOf(KINDS['an object']), { deploy: [1] }, /a plain object, but this is a list/],
    [marketOf([...KINDS['an instance'].slice(0, 2), {}]), { deploy: { level: 1 } }, /fromJson/],
  ])('is refused before the run: %#', (market, intervention, message) => {
    const attempt = () => run(market, { interventions: [{ at: 99, ...intervention }] });
    expect(attempt).toThrow(message);
    expect(attempt).toThrow(InputError);
  });
});

test('isStable judges the deployed model where none is recorded', async () => {
  const claim = isStable({ name: 'stable', scenario: signalPlanting, within: 0.01, wait: 0, samples: 2000 });
  expect((await check(claim, quick)).verdict).toBe('holds');
});

test("a defined loss's own fit and gradient are used", () => {
  const value = ([level], sample) => (level - sample) ** 2;
  const parts = { value, gradient: () => [-1], fit: () => ({ add() {}, solve: () => [7] }) };
  const market = marketOf([...KINDS['a list'].slice(0, 2), { train: undefined, loss: defineLoss(parts) }]);
  expect(run(market).last('level')).toBe(7);
  expect(run(market, { params: { learner: 'gradient', 'learner.step': 2 } }).last('level')).toBeCloseTo(6);
  expect(() => defineLoss({ value, gradiant: () => [0] })).toThrow('Did you mean "gradient"?');
});

test('recordAll records each measure, but for those that give undefined', () => {
  const measures = (people) => ({ size: () => people.size, late: (time) => (time > 1 ? [time] : undefined) });
  const { series } = runWorld((world) => world.recordAll(world.every(1), measures(crowd(world, 4))), { until: 2 });
  expect(series).toEqual({ size: { times: [1, 2], values: [4, 4] }, late: { times: [2], values: [[2]] } });
});
