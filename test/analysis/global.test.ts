import fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { logistic, run, thresholdLoss, zeros } from 'performative';
import { analyze, distribution, equilibria } from 'performative/analysis';
import { meanEstimation, modelCollapse } from 'performative/scenarios';
import { describe, expect, test } from 'vitest';
import { conclusionOf } from '../../src/charts/conclusion.ts';
import { crowd, gaming, mapping, shiftedLabels, shop } from './hard-worlds.ts';
import { estimation, expectNear, responding } from './worlds.ts';

const part = ({ model, low, high }, index = 0) => ({ value: model[index], low: low[index], high: high[index] });
const small = { samples: 200, wait: 0 };
const box = (size, low, high) => zeros(size).map(() => [low, high]);
const placesOf = (points) => points.map(({ model }) => model);
const close = (values, digits) => values.map((value) => expect.closeTo(value, digits));
/** It crosses the diagonal at 0, `middle` and 1. */
const tip = (value, middle = 0.5) => logistic(40 * (value - middle) + Math.log(middle / (1 - middle)));

describe('every stable point is found', () => {
  test.each([
    ['far within wide bounds', 1, [[-1000, 1000]]],
    ['with no bounds', 1, undefined],
    ['at a tiny scale', 1e-3, [[-1, 1]]],
    ['at a large scale', 300, undefined],
  ])('%s', async (_name, unit, bounds) => {
    const tipping = crowd(([model], trait) => unit * (tip(model / unit, 0.7) + 0.05 * trait), { bounds });
    const { stable, isPartial } = await equilibria(tipping, small);
    expect(stable.map(({ model }) => model[0] / unit)).toEqual(close([0, 0.7, 1], 1.5));
    expect(stable.map(({ attracting }) => attracting)).toEqual([true, false, true]);
    expect(isPartial).toBe(false);
  });

  test('where the image narrows only slowly', async () => {
    const { stable } = await equilibria(
      crowd(([model], trait) => (model + tip(model)) / 2 + 0.02 * trait, { bounds: [[-300, 500]] }),
      small,
    );
    expect(placesOf(stable).flat()).toEqual(close([0, 0.5, 1], 1.5));
  });

  test('along a wave', async () => {
    const { stable } = await equilibria(
      crowd(([model], trait) => model + 0.2 * Math.sin(Math.PI * model) + 0.02 * trait, {
        bounds: [[0.5, 9.5]],
        start: [1],
      }),
      small,
    );
    expect(placesOf(stable).flat()).toEqual(close([1, 2, 3, 4, 5, 6, 7, 8, 9], 1.5));
  });

  test.each([
    [2, 9],
    [3, 27],
  ])('among %i parameters that each tip', async (size, count) => {
    const world = mapping((model) => model.map((value, at) => tip(value, 0.3 + 0.2 * at)), zeros(size), {
      bounds: box(size, -5, 5),
    });
    const { stable, isPartial } = await equilibria(world, { samples: 30, wait: 0, replicates: 4 });
    expect(stable).toHaveLength(count);
    expect(stable.filter(({ attracting }) => attracting)).toHaveLength(2 ** size);
    expect(isPartial).toBe(false);
  });

  test('among 300 parameters, where the optimum is declined', async () => {
    const world = mapping((model) => model.map((value, at) => 1 + value * (at === 7 ? -1.5 : 0.5)), zeros(300));
    const { stable, optimal, reason } = await equilibria(world, { samples: 30, wait: 0, replicates: 4 });
    expect(stable).toMatchObject([{ attracting: false, contraction: expect.closeTo(1.5, 2) }]);
    expect(stable[0].model).toEqual(close(zeros(300).fill(2).with(7, 0.4), 1));
    expect([optimal, reason]).toEqual([null, expect.stringMatching(/up to 100 parameters/)]);
  });

  test.each([1, 15])('under a linear loss of %i price(s), where the refit leaps', async (goods) => {
    const demands = zeros(goods).map((_, good) => 6 + good / goods);
    const { stable, optimal, course } = await equilibria(shop(demands), small);
    expect(stable).toMatchObject([
      {
        attracting: false,
        model: close(
          demands.map((demand) => demand / 2),
          1,
        ),
      },
    ]);
    expect(optimal.model).toEqual(
      close(
        demands.map((demand) => demand / 4),
        1,
      ),
    );
    expect(course).toBe('cycles');
  });
});

describe('a stretch of stable models is one point that spans it', () => {
  test('between two ends', async () => {
    const world = crowd(([model], trait) => Math.min(3, Math.max(2, model)) + 0.05 * trait, { bounds: [[0, 10]] });
    const { stable } = await equilibria(world, small);
    expect(stable).toMatchObject([{ isStretch: true, low: close([2], 1), high: close([3], 1) }]);
  });

  test('along a diagonal', async () => {
    const world = mapping(([a, b]) => [(a + b) / 2, (a + b) / 2], [0, 1], { bounds: box(2, 0, 2) });
    const { stable } = await equilibria(world, small);
    expect(stable).toMatchObject([{ isStretch: true, low: close([0, 0], 1), high: close([2, 2], 1) }]);
  });
});

describe('a 0-1 loss', () => {
  const quick = { wait: 0, samples: 1 };

  test('has none once a few are honest', async () => {
    const { stable, optimal } = await equilibria(gaming({ honest: 0.1 }), quick);
    expect(stable).toEqual([]);
    expectNear(optimal.risk, 0.107, 0.02);
  });

  test('has one under blur', async () => {
    const { stable, optimal } = await equilibria(gaming({ blur: 0.3 }), quick);
    expect(stable).toHaveLength(1);
    expectNear(part(stable[0]), 0.833, 0.3);
    expectNear(part(optimal), 0.828, 0.3);
  });

  test('is refitted globally in a run too', () => {
    const interventions = [{ at: 1, deploy: [1.8] }];
    expect(run(gaming({ isBare: true }), { until: 2, interventions }).last('model')).toBeLessThan(0.8);
  });
});

test('the threshold loss finds the best cut within its bounds', () => {
  const samples = fc.array(
    fc.record({ features: fc.tuple(fc.integer({ min: -4, max: 4 })), label: fc.constantFrom(0, 1) }),
    { minLength: 1 },
  );
  const place = fc.integer({ min: -10, max: 10 }).map((twice) => twice / 2);
  fc.assert(
    fc.property(samples, place, place, place, (all, previous, one, other) => {
      const [low, high] = [Math.min(one, other), Math.max(one, other)];
      const loss = thresholdLoss();
      const errorsAt = (cut) => all.filter((sample) => loss([cut], sample)).length;
      const fit = loss.fit(1);
      for (const sample of all) fit.add(sample);
      const [cut] = fit.solve([previous], [[low, high]]);
      const least = Math.min(...zeros(2 * (high - low) + 1).map((_, step) => errorsAt(low + step / 2)));
      expect([cut >= low && cut <= high, errorsAt(cut)]).toEqual([true, least]);
      if (previous >= low && previous <= high && errorsAt(previous) === least) expect(cut).toBe(previous);
    }),
  );
});

describe('retraining that does not rest', () => {
  test.each([
    [3.2, 2, 'cycles'],
    [3.5, 4, 'cycles'],
    [3.9, undefined, 'wanders'],
  ])('under the logistic map at %f has period %s', async (rate, period, course) => {
    const world = crowd(([model], trait) => rate * model * (1 - model) + 1e-3 * trait, {
      bounds: [[0.05, 1]],
      start: [0.3],
    });
    const found = await equilibria(world, small);
    expect(found).toMatchObject({ course, stable: [{ attracting: false, model: close([1 - 1 / rate], 2) }] });
    expect(found.cycles.map(({ length }) => length)).toEqual(period ? [period] : []);
  });

  test('is in no cycle, if it spirals slowly outwards', async () => {
    const world = crowd(([model], trait) => 1 - 1.03 * model + 0.3 * trait, {}, 50);
    const { course, cycles } = await equilibria(world, { samples: 1, wait: 0 });
    expect(course).not.toBe('cycles');
    expect(cycles).toEqual([]);
  });

  test('does not run off, if it creeps towards a distant stable point', async () => {
    const world = crowd(([model], trait) => Math.min(model + 0.05, 20) + 0.01 * trait, {}, 50);
    const { course, stable } = await equilibria(world, { samples: 1, wait: 0 });
    expect(course).not.toBe('diverges');
    expect(placesOf(stable)).toEqual([close([20], 1)]);
  });

  test('may run off', async () => {
    expect(
      await equilibria(
        responding((model) => 1 + 1.5 * model),
        small,
      ),
    ).toMatchObject({ course: 'diverges' });
  });
});

describe('the optimum', () => {
  test('is the deepest valley, however narrow and far from the stable point', async () => {
    const spread = (model) => 1 - 0.9 * Math.exp(-(((model - 6) / 0.4) ** 2));
    const world = crowd(([model], trait) => 0.95 * model + spread(model) * trait, { bounds: [[-10, 10]] });
    expectNear(part((await equilibria(world, small)).optimal), 5.987, 0.3);
  });

  test('names the valleys that tie', async () => {
    const { optimal, ties } = await equilibria(
      responding((model) => 2 * Math.tanh(model), { bounds: [[1, 3]], start: [1] }),
      small,
    );
    expect([optimal.model, ties]).toEqual([close([1.915], 1), []]);
    const both = await equilibria(
      responding((model) => 2 * Math.tanh(model)),
      small,
    );
    expect(
      placesOf([both.optimal, ...both.ties])
        .flat()
        .sort((a, b) => a - b),
    ).toEqual(close([-1.915, 0, 1.915], 1));
  });

  test('is found among many correlated parameters, with honest intervals', async () => {
    const size = 14;
    const truth = zeros(size).map((_, at) => Math.cos(at) / 2);
    const shift = zeros(size).map((_, at) => (Math.cos(at) + Math.sin(3 * at)) / 3);
    const covariance = new Matrix(truth.map((_, row) => truth.map((_, column) => 0.7 ** Math.abs(row - column))));
    const outer = Matrix.columnVector(shift).mmul(Matrix.rowVector(shift));
    const best = solve(outer.add(covariance), covariance.mmul(Matrix.columnVector(truth))).to1DArray();
    const { optimal } = await equilibria(shiftedLabels(truth, shift), small);
    for (const [index, value] of best.entries()) expectNear(part(optimal, index), value, 0.5);
  });

  test.each([1, 0.3])('is declined on a flat risk, with refresh %f', async (refresh) => {
    const found = await equilibria(meanEstimation, { params: { people: 50, sensitivity: 1, refresh }, samples: 100 });
    expect(found).toMatchObject({
      stable: [],
      optimal: null,
      reason: expect.stringMatching(/flat/),
      course: 'diverges',
    });
  });

  test('is said to lie on the edge, and to be free in what does not matter', async () => {
    const found = await analyze(modelCollapse, { ...small, replicates: 4 });
    expect(found.optimal).toMatchObject({ onBounds: [1], isStretch: true });
    expect(found.optimal.high[0] - found.optimal.low[0]).toBeGreaterThan(50);
    expect(conclusionOf(found)[0]).toMatch(/falls to the edge/);
  });
});

test("the platform's own learner is reported beside exact risk minimization", async () => {
  const timid = () => {
    const reports = [];
    return {
      observe: (report) => reports.push(report),
      update: () => [reports.splice(0).reduce((total, report, _, all) => total + report / all.length / 4, 0)],
    };
  };
  const respond = (model) => 3 + model / 2;
  const found = await analyze(responding(respond, { learner: timid }), small);
  expectNear(part(found.stable[0]), 6, 0.3);
  expect(found.learner).toMatchObject({ state: 'rests', at: 'elsewhere', model: close([6 / 7], 1) });
  expect(conclusionOf(found).join(' ')).toMatch(
    /own learner, a run rests at 0.8\d* .* not where exact risk minimization/,
  );
  expect((await analyze(responding(respond), { ...small, until: 20 })).learner).toMatchObject({
    state: 'rests',
    at: 'stable',
  });
});

test('agents who never settle are measured at a stated horizon', async () => {
  const restless = estimation((world, models, data) => models.subscribe(([model]) => data.next(world.now + model / 2)));
  const found = await analyze(restless, { replicates: 2 });
  expect(found).toMatchObject({ settling: null, horizon: { rounds: 10 }, stable: [{ model: close([18], 3) }] });
  expect(conclusionOf(found)[0]).toMatch(/^With each model held for 10 round/);
});

test('a fixed wait still gathers the samples asked for', async () => {
  const [sent] = await distribution(
    crowd(() => 1),
    { deployed: [0], wait: 0, samples: 2000, replicates: 2 },
  );
  expect(sent).toHaveLength(2000);
});

test('findings are given as they come', async () => {
  const told = [];
  const { stable, optimal } = await equilibria(
    responding((model) => model / 2),
    { ...small, onFinding: (found) => told.push(found) },
  );
  expect(told).toMatchObject([{ stable }, { optimal }]);
});

describe('no scale, shape or shortage of seeds misleads', () => {
  const tipping = (unit, offset = 0) =>
    crowd(([model], trait) => offset + unit * Number(0.5 + 0.15 * trait < (model - offset) / unit), {
      start: [offset],
    });

  test.each([
    [1e-6, 0],
    [1e-3, 0],
    [1, 1000],
  ])('the optimum of a tipping world of size %f about %f is in a valley', async (unit, offset) => {
    const found = await analyze(tipping(unit, offset), { ...small, replicates: 2 });
    const inUnits = ({ model }) => (model[0] - offset) / unit;
    expect(found.stable.map(inUnits)).toEqual(close([0, 0.5, 1], 1));
    expect(Math.abs(inUnits(found.optimal) - 0.5)).toBeCloseTo(0.5, 1);
    if (offset > 0) expect(conclusionOf(found)[0]).toMatch(/1000\.5\d* ±|1000\.49\d* ±/);
  });

  test('a threshold far from the first, with no bounds', () => {
    const world = crowd((_model, trait) => ({ x: 400 + trait, isGood: trait > 0 }), {
      loss: ([cut], { x, isGood }) => Number(x >= cut !== isGood),
    });
    expect(run(world, { until: 1 }).last('model')).toBeCloseTo(400, 1);
  });

  test('two stretches close together', async () => {
    const respond = ([model]) => (model > 1 && model < 1.2 ? 1 : Math.min(2, Math.max(0, model)));
    const { stable } = await equilibria(crowd(respond, { bounds: [[-1, 3]] }, 2), small);
    expect(stable.flatMap(({ low, high }) => [...low, ...high])).toEqual(close([0, 1, 1.2, 2], 1));
  });

  test('a curved stretch is one, and does not hide a point within its span', async () => {
    const respond = ([a, b]) => (Math.hypot(a, b) < 0.4 ? [0, 0] : [a, b].map((part) => part / Math.hypot(a, b)));
    const { stable } = await equilibria(mapping(respond, [0, 0], { bounds: box(2, -2, 2) }, 0), {
      samples: 1,
      wait: 0,
    });
    expect(stable.filter(({ isStretch }) => isStretch)).toMatchObject([
      { low: close([-1, -1], 0.5), high: close([1, 1], 0.5) },
    ]);
    expect(stable.filter(({ isStretch }) => !isStretch)).toMatchObject([{ model: [0, 0], attracting: true }]);
  });

  test('a point that retraining reaches from one side only', async () => {
    const respond = ([model]) => Math.min(3, 1 + (model - 1) * (model < 1 ? 0.2 : 1.6));
    const { stable } = await equilibria(crowd(respond, { bounds: [[-2, 4]] }, 2), small);
    expect(placesOf(stable).flat()).toEqual(close([1, 3], 3));
    expect(Math.abs(stable[0].contraction - 1)).toBeLessThan(stable[0].contractionMargin);
  });

  test('a model that is rounded for release is stable only at whole numbers', async () => {
    const world = crowd(([model], trait) => 1.25 + model / 2 + trait, { release: (model) => model.map(Math.round) });
    expect(placesOf((await equilibria(world, small)).stable)).toEqual([[2], [3]]);
  });

  test('a risk whose noise grows far away is not flat', async () => {
    const world = crowd(([model], trait) => Math.sqrt(Math.abs(model - 1)) + (model - 1) * trait, {
      loss: (_model, cost) => cost,
    });
    for (const seed of [1, 2, 3, 4]) {
      expect((await equilibria(world, { ...small, seed })).optimal.model).toEqual(close([1], 1));
    }
  });

  test.each([3, 5])('a risk with a log-normal tail of spread %d is not flat', async (spread) => {
    const cost = ([model], trait) => (1 + (model - 1) ** 2) * Math.exp(spread * trait);
    const world = crowd(cost, { loss: (_model, own) => own, bounds: [[-3, 3]] }, 50);
    for (const seed of [1, 2, 3]) {
      expect((await equilibria(world, { ...small, seed })).optimal.model).toEqual(close([1], 1));
    }
  });

  test('a model of another kind that moves on steadily is in no cycle', async () => {
    const moving = crowd(({ level }, trait) => level + 1 + trait, {
      start: { level: 0 },
      train: (reports) => ({ level: reports.reduce((total, report) => total + report) / reports.length }),
      loss: ({ level }, report) => (level - report) ** 2,
    });
    expect(await equilibria(moving, small)).toMatchObject({ stable: [], course: 'wanders' });
  });
});

test('a risk that falls ever more slowly has no optimum', async () => {
  const world = crowd(([model], trait) => 0.1 * trait - Math.log1p(model ** 2), { loss: (_model, cost) => cost });
  expect(await equilibria(world, small)).toMatchObject({
    optimal: null,
    reason: expect.stringMatching(/keeps falling/),
  });
});

test('the optimum of a small crowd is not pinned between the choices of single agents', async () => {
  const world = crowd(([model], trait) => 0.1 + 0.8 * Number(0.5 + 0.15 * trait < model), { bounds: [[-10, 10]] });
  const { optimal, ties } = await equilibria(world);
  for (const point of [optimal, ...ties]) expectNear(part(point), point.model[0] < 0.5 ? 0.084 : 0.916, 0.2);
});
