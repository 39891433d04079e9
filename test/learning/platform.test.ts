import { extend, findPlatform, meanLoss, param, platform, run, scenario, zeros } from 'performative';
import { meanEstimation } from 'performative/scenarios';
import { delay, identity } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, runWorld } from '../kernel/worlds.ts';

/** Three people report `id + pull × model`, so retraining maps a model m to 1 + pull × m. */
function market(world, { pull = 0.5, after, size = 3, through = identity, ...options } = {}) {
  const prefix = options.name ?? '';
  const [models, data] = [world.channel(`${prefix}models`), world.channel(`${prefix}data`)];
  crowd(world, size, `${prefix}people`).on(models.pipe(through), ({ id }, model) => data.next(id + pull * model[0]), {
    after,
  });
  world.record(`${prefix}deployed`, models);
  return platform(world, { models, data, start: [0], loss: meanLoss(), ...options });
}

const runMarket = (options, more = () => {}, until = 3) =>
  runWorld((world) => more(market(world, options), world), { until });
const models = (options, more) => runMarket(options, more).trace('model');

describe('rounds', () => {
  test.each([
    ['each round refits to the last', {}, [0, 1, 1.5, 1.75]],
    ['a round sees reactions that take exactly as long', { after: 1 }, [0, 1, 1.5, 1.75]],
    ['a round without samples keeps the model', { after: 1.5 }, [0, 0, 1, 1]],
    ['rounds have any length', { every: 1.5 }, [0, 1, 1.5]],
    ['bounds hold', { bounds: [[0, 1.25]] }, [0, 1, 1.25, 1.25]],
    ['a warm-up fits before the first round', { warmUp: true }, [1, 1.5, 1.75, 1.875]],
    ['a warm-up waits for reactions without delay', { warmUp: true, after: 0 }, [1, 1.5, 1.75, 1.875]],
  ])('%s', (_name, options, expected) => {
    expect(models(options)).toEqual(expected);
  });

  test('release changes what is deployed, not what is recorded', () => {
    const result = runMarket({ release: ([value]) => [2 * value] });
    expect(result.trace('model')).toEqual([0, 1, 2, 3]);
    expect(result.trace('deployed')).toEqual([0, 2, 4, 6]);
  });

  test('hold stops learning, from the start or later', () => {
    expect(models({ warmUp: true }, (bank) => bank.hold([7]))).toEqual([7, 7, 7, 7]);
    expect(models({}, (bank, world) => world.at(1.5).subscribe(() => bank.hold()))).toEqual([0, 1, 1, 1]);
  });

  test('average measures each round under its deployed model, leaving out the warm-up', () => {
    const error = (bank, world) =>
      world.record(
        'error',
        bank.average(([model], sample) => sample - model),
      );
    expect(runMarket({ warmUp: true }, error).series.error).toEqual({ times: [1, 2, 3], values: [0.5, 0.25, 0.125] });
  });

  test('several platforms keep their own clocks and series', () => {
    const result = runMarket({ name: 'fast' }, (fast, world) => {
      market(world, { name: 'slow', every: 2, pull: 0 });
      expect(findPlatform(world, 'fast')).toBe(fast);
      expect(() => findPlatform(world)).toThrow('fast, slow');
    });
    expect(result.trace('fast.model')).toEqual([0, 1, 1.5, 1.75]);
    expect(result.series['slow.model']).toEqual({ times: [0, 2], values: [[0], [1]] });
  });
});

describe('divergence is a result', () => {
  test.each([
    ['an exact fit', meanLoss()],
    ['a bare loss', ([model], sample) => (model - sample) ** 2],
  ])('when retraining runs away, with %s', (_name, loss) => {
    const result = runMarket({ pull: -1000, loss }, undefined, 100);
    expect(result.diverged).toEqual({ series: 'model', time: 35 });
    expect(result.series.model.times.at(-1)).toBe(35);
  });

  test.each([1, 2, 3, 5, 9])('when a loss in %d dimensions has no minimum', (dimension) => {
    const loss = (model) => model.reduce((sum, value) => sum + value);
    expect(runMarket({ loss, start: zeros(dimension) }).diverged).toEqual({ series: 'model', time: 1 });
  });
});

describe("a user's learner", () => {
  test('is set by a parameter, sees every sample, and may change its model in place', () => {
    const counting = () => {
      const model = [10];
      return { first: model, observe: () => model[0]++, update: () => model };
    };
    const chosen = scenario({
      name: 'chosen',
      params: { learner: param.learner('retrain') },
      until: 3,
      setup: (world, { learner }) => market(world, { learner, bounds: [[0, 17]] }),
    });
    expect(run(chosen).trace('model')).toEqual([0, 1, 1.5, 1.75]);
    expect(run(chosen, { params: { learner: counting } }).trace('model')).toEqual([10, 13, 16, 17]);
  });

  test('cannot change the deployed model by working on its start', () => {
    const inPlace = ({ start }) => ({ observe: () => start[0]++, update: () => start });
    const deployed = [];
    models({ learner: inPlace }, (bank) => bank.watch(() => deployed.push(bank.deployed[0])));
    expect(deployed.slice(0, 6)).toEqual([0, 0, 0, 3, 3, 3]);
  });
});

const returning = (update) => () => ({ observe() {}, update });

test.each([
  [{ learner: returning(() => [Number.NaN]) }, /time 1, in platform.*list of 1 number, but is \[NaN\]/],
  [{ learner: returning(() => [1, 2]) }, 'but is [1, 2]'],
  [{ learner: returning(async () => [1]) }, 'is async'],
  [{ learner: 'retrain' }, 'param.learner'],
  [{ start: 0 }, '`start` must be a list'],
  [{ bounds: [0, 1] }, 'one [low, high] for each'],
  [{ bounds: [[1, 2]] }, 'outside the bounds'],
  [{ loss: undefined }, '`loss` must be a function'],
  [{ loss: meanLoss }, /loss/],
])('a platform with %o is refused', (options, message) => {
  expect(() => runMarket(options)).toThrow(message);
});

describe('intercept', () => {
  const seenBy = (options, describe) => {
    const seen = [];
    runMarket(options, (bank) =>
      bank.intercept((sample, origin) => {
        seen.push(describe(origin));
        return sample;
      }),
    );
    return seen;
  };

  test('hooks change and withhold samples, in order', () => {
    const hooked = models({ pull: 0 }, (bank) => {
      bank.intercept((sample, { sender }) => (sender.id === 1 ? null : sample));
      bank.intercept((sample) => sample ** 2);
    });
    expect(hooked).toEqual([0, 2, 2, 2]);
  });

  test.each([identity, delay(0)])(
    'a hook knows who sent a late sample, when, and under which model (%#)',
    (through) => {
      const after = ({ id }) => (id === 2 ? 1.5 : 0);
      const seen = seenBy({ after, through }, ({ sender, time, model }) => [
        sender.population,
        sender.agent.id,
        time,
        model[0],
      ]);
      expect(seen.filter(([, id]) => id === 2)).toEqual([
        ['people', 2, 1.5, 0],
        ['people', 2, 2.5, 0.5],
      ]);
    },
  );

  test("a hook's draws belong to the sender and the occasion", () => {
    const draw = ({ random }) => random.uniform();
    const draws = seenBy({}, draw);
    expect(new Set(draws).size).toBe(12);
    expect(seenBy({ size: 5 }, draw)).toEqual(expect.arrayContaining(draws));
  });

  test('a hook is skipped for senders whom it does not concern, and the others keep their draws', () => {
    const drawsWith = (parts) => {
      const seen = [];
      const hook = (sample, { sender, random }) => {
        seen.push([sender.id, random.uniform()]);
        return sample;
      };
      runMarket({ warmUp: true }, (bank) => bank.intercept(Object.assign(hook, parts(bank))));
      return seen;
    };
    const picky = drawsWith((bank) => ({ concerns: ({ id }) => id === 1 && bank.deployments > 0 }));
    const ofOne = drawsWith(() => ({})).filter(([id]) => id === 1);
    expect(picky).toEqual(ofOne.slice(1));
  });

  test("a hook cannot change the sender's own state", () => {
    const setup = (world) => {
      const [models, data] = [world.channel('models'), world.channel('data')];
      crowd(world, 1).on(models, (agent) => data.next(agent));
      const bank = platform(world, { models, data, start: [0], loss: ([model], { id }) => (model - id) ** 2 });
      bank.intercept((sample) => Object.assign(sample, { id: 4 }));
    };
    const result = runWorld(setup, { outcomes: true });
    expect(result.last('model')).toBeCloseTo(4, 6);
    expect(result.agents('people')).toEqual([{ id: 0 }]);
  });
});

test('a library loss that was not called is named as the mistake', () => {
  expect(() => runMarket({ loss: meanLoss })).toThrow('as in `loss: meanLoss()`');
});

test('a hook that forgets to return fails the run, rather than withholding every sample', () => {
  const forgetful = extend(meanEstimation, {
    name: 'forgetful',
    setup: (world) => findPlatform(world).intercept(() => {}),
  });
  expect(() => run(forgetful)).toThrow(/returned nothing.*null to withhold/);
});
