import { extend, mean, param, parseTable, run, scenario } from 'performative';
import { calibrate, compare, deploymentsIn } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { filter, map, merge, take } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { likelihoodOf } from '../../src/analysis/calibration/inference/likelihood.ts';
import { departuresIn, observer, roughness } from '../../src/analysis/calibration/inference/measurement.ts';
import { namedRandom } from '../../src/kernel/random/keys.ts';
import { inThisThread } from '../../src/scenario/runner.ts';

/** Records x, which `next` steps at each whole time, with a normal shock. */
const recursion = (next, shock = 0.05, until = 20) =>
  scenario({
    name: 'recursion',
    params: { a: param.real(0), b: param.real(0), n: param.count(1), push: param.lever(param.real(0)) },
    until,
    setup(world, { push, ...params }) {
      let x = 0;
      const step = (time) => (x = next(params, x, time) + push.value + shock * world.random('shocks').normal());
      world.record('x', world.every(1).pipe(map(step)));
    },
  });

/** Records as x what `value` gives at each whole time. */
const sketch = (value, until) =>
  scenario({
    name: 'sketch',
    params: { a: param.real(0), b: param.real(0) },
    until,
    setup: (world, params) => world.record('x', world.every(1).pipe(map(() => value(params, world)))),
  });

const linear = ({ a, b }, x) => a + b * x;
const TRUTH = { a: 1.2, b: 0.6 };
const BOTH = { a: '0:5', b: '-2:2' };
const table = (text) => parseTable(new TextEncoder().encode(text), 'seen.csv');

function fitTo(world, params, fit, { distort = (value, _time) => value, ...options } = {}) {
  const { times, values } = run(world, { params }).series.x;
  const observed = { series: { x: { times, values: values.map((value, at) => distort(value, times[at])) } } };
  return calibrate(world, { observed, fit, ...options });
}

function expectFound({ fits, fitted }, truth, widest) {
  expect(fits).toBe(true);
  for (const [name, value] of Object.entries(truth)) {
    expect(fitted[name].identified).toBe(true);
    expect(fitted[name].low).toBeLessThanOrEqual(value);
    expect(fitted[name].high).toBeGreaterThanOrEqual(value);
    expect(fitted[name].high - fitted[name].low).toBeLessThanOrEqual(widest);
  }
}

describe('estimates', () => {
  test('are found in ranges where most settings explode', async () => {
    const found = await fitTo(recursion(linear), TRUTH, BOTH);
    expectFound(found, TRUTH, 0.3);
    expect(found.noise).toEqual({});
  });

  test('allow for noise that lasts the whole run, however long it is', async () => {
    const world = scenario({
      name: 'traits',
      params: { a: param.real(0) },
      until: 100,
      setup(world, { a }) {
        const people = world.population('people', 4, (random) => ({ trait: random.normal(a, 1) }));
        const poll = () =>
          world.random('polls').normal(
            people.mean(({ trait }) => trait),
            0.01,
          );
        world.record('x', world.every(1).pipe(map(poll)));
      },
    });
    const { low, high } = (await fitTo(world, { a: 1 }, { a: '-10:10' })).fitted.a;
    // The mean of four traits has a standard deviation of a half.
    expect((high - low) / (2 * 1.96 * 0.5)).toBeGreaterThan(0.8);
    expect((high - low) / (2 * 1.96 * 0.5)).toBeLessThan(1.4);
  });

  test('use the noise, where the mean path says nothing', async () => {
    expectFound(await fitTo(recursion(linear, 1, 100), { b: 0.5 }, { b: '-0.95:0.95' }), { b: 0.5 }, 0.7);
  });

  test('are as exact as exact data, and as rough as rounded ones', async () => {
    const [world, truth] = [recursion(linear, 0), { a: Math.SQRT2, b: Math.LN2 }];
    expectFound(await fitTo(world, truth, BOTH), truth, 1e-4);
    expectFound(await fitTo(world, truth, BOTH, { distort: (value) => Number(value.toFixed(1)) }), truth, 0.3);
  });

  test('allow for a measurement error that the scenario lacks', async () => {
    const distort = (value, time) => namedRandom(time, 'error').normal(value, 0.1);
    // Least squares gives a width of about 0.2. Twenty times say little of the error's autocorrelation, unless it is stated.
    expectFound(await fitTo(recursion(linear, 0), TRUTH, BOTH, { distort, noise: { x: 0.1 } }), TRUTH, 0.4);
    const found = await fitTo(recursion(linear, 0), TRUTH, BOTH, { distort });
    expectFound(found, TRUTH, 0.8);
    expect(Math.abs(Math.log2(found.noise.x / 0.1))).toBeLessThan(1);
  });

  test('may lie at the end of a range, and then say so', async () => {
    const found = await fitTo(recursion(linear), { a: 1, b: 0 }, { a: '0:5', b: '0:1' });
    expectFound(found, { a: 1, b: 0 }, 0.4);
    expect([found.fitted.a.edge, found.fitted.b.edge]).toEqual([undefined, 'low']);
  });

  test.each([1, 2, 3])('of a count are whole, on seed %d', async (seed) => {
    const world = recursion(({ n }) => n);
    expectFound(await fitTo(world, { n: 4 }, { n: '1:10' }, { seed }), { n: 4 }, 0);
  });
});

describe('what the data cannot tell', () => {
  test.each([0.05, 0])('two factors of a product, under shocks of %d', async (shock) => {
    const world = recursion(({ a, b }, x) => 1 + a * b * x, shock, 10);
    const { fitted, draws } = await fitTo(world, { a: 0.8, b: 0.6 }, { a: '0.1:2', b: '0.1:2' });
    expect(fitted).toMatchObject({
      a: { identified: false, confoundedWith: ['b'] },
      b: { identified: false, confoundedWith: ['a'] },
    });
    expect(mean(draws.map(({ a, b }) => Math.abs(a * b - 0.48)))).toBeLessThan(0.05);
  });

  test('the far end of a curved ridge is in the intervals and among the draws', async () => {
    const world = recursion(({ a, b }) => a * b, 0.3);
    const { fitted, draws } = await fitTo(world, { a: 0.32, b: 3.75 }, { a: '0:2', b: '0:4' });
    expect(fitted.b).toMatchObject({ high: 4, identified: false });
    expect(Math.max(...draws.map(({ b }) => b))).toBeGreaterThan(3.75);
    expect(Math.max(...draws.map(({ a, b }) => Math.abs(a * b - 1.2)))).toBeLessThan(0.5);
  });

  test('the draws reach both ends of a curved ridge, though runs jump with the parameters', async () => {
    const world = sketch(({ a, b }, world) => world.random(`${a} ${b}`).normal(a * b, 0.3), 20);
    const { draws } = await fitTo(world, { a: 0.32, b: 3.75 }, { a: '0:2', b: '0:4' });
    expect(Math.max(...draws.map(({ a }) => a))).toBeGreaterThan(1.8);
    expect(Math.max(...draws.map(({ b }) => b))).toBeGreaterThan(3.75);
    expect(Math.max(...draws.map(({ a, b }) => Math.abs(a * b - 1.2)))).toBeLessThan(0.5);
  });

  test('a ridge that cannot be followed gives no draws, and so no predictions', async () => {
    // Runs diverge away from the ridge, so few descents can even start.
    const world = recursion(({ a, b }) => (Math.abs(a - b) > 0.03 ? Number.NaN : 100 * (a - b)), 0.5, 5);
    const calibration = await fitTo(world, { a: 0.5, b: 0.5 }, { a: '0:1', b: '0:1' });
    expect(calibration).toMatchObject({ fits: true, draws: [], fitted: { a: { confoundedWith: ['b'] } } });
    await expect(compare(world, { calibration, set: { push: 1 } })).rejects.toThrow('could not be followed');
  });

  test.each([1, 2, 3])('a ridge far thinner than the first wave fits, with no draws off it: seed %d', async (seed) => {
    const world = recursion(({ a, b }) => Math.exp(-(((a - b) / 0.02) ** 2)), 0.05, 8);
    const { fits, fitted, draws } = await fitTo(world, { a: 0.5, b: 0.5 }, { a: '0:1', b: '0:1' }, { seed });
    expect([fits, fitted.a.identified, fitted.b.identified]).toEqual([true, false, false]);
    expect(draws.filter(({ a, b }) => Math.abs(a - b) > 0.02)).toEqual([]);
  });

  test('a search that finds only a plateau does not blame the scenario', async () => {
    const world = recursion(({ a }) => (a === 0.123456 ? 5 : 0), 0.05, 3);
    const found = await fitTo(world, { a: 0.123456 }, { a: '0:1' });
    expect(found).toMatchObject({ fits: false, undecided: true, reason: expect.stringContaining('may still fit') });
  });

  test('two sources of noise that add up, which are no measurement error', async () => {
    const world = sketch(({ a, b }, world) => world.random('a').normal(0, a) + world.random('b').normal(0, b), 200);
    const { fitted, draws, noise } = await fitTo(world, { a: 0.4, b: 1.6 }, { a: '0:3', b: '0:3' });
    expect([noise, fitted.a.identified, fitted.b.identified]).toEqual([{}, false, false]);
    expect(Math.min(fitted.a.high, fitted.b.high)).toBeGreaterThan(1.65);
    for (const name of 'ab') expect(Math.min(...draws.map((draw) => draw[name]))).toBeLessThan(0.2);
    expect(mean(draws.map(({ a, b }) => Math.abs(Math.hypot(a, b) - 1.65)))).toBeLessThan(0.25);
  });

  test('a parameter that does nothing, beside one that does', async () => {
    const found = await fitTo(
      recursion(({ a }) => a),
      TRUTH,
      BOTH,
    );
    expectFound(found, { a: TRUTH.a }, 0.1);
    expect(found.fitted.b).toMatchObject({ low: -2, high: 2, identified: false, confoundedWith: [] });
  });

  test('two distant settings that fit equally well', async () => {
    const { fitted, solutions, draws } = await fitTo(
      recursion(({ a }) => a * a),
      { a: 0.7 },
      { a: '-1:2' },
    );
    expect(fitted.a.identified).toBe(false);
    expect(solutions.map(({ a }) => Number(a.toFixed(1))).sort()).toEqual([-0.7, 0.7]);
    expect(mean(draws.map(({ a }) => Number(a > 0)))).toBe(0.5);
  });

  test('the response to a model that was never varied, until the log varies it', async () => {
    const inputs = { params: { people: 10 }, until: 10 };
    const fit = { mean: '0:20', sensitivity: '-1:1' };
    async function fitUnder(log) {
      const interventions = deploymentsIn(table(log), meanEstimation);
      const observed = run(reporting, { ...inputs, interventions });
      return calibrate(reporting, { ...inputs, interventions, observed, fit, series: ['reports'] });
    }
    expect((await fitUnder('time,model\n0,5')).fitted.sensitivity).toMatchObject({ confoundedWith: ['mean'] });
    expectFound(await fitUnder('time,model\n0,5\n5,15'), { mean: 10, sensitivity: 0.6 }, 1.5);
  });
});

test('an interval rests on the noisiest plausible value of the other parameters', () => {
  const random = namedRandom(1, 'noise');
  const points = Array.from({ length: 400 }, () => [random.uniform(), random.uniform()]);
  const summary = (value) => ({ path: [value], noise: [], unexplained: [] });
  // As for the mean of an autoregression. Nine points in ten have a standard deviation of 5.3 or less.
  const runs = points.map(([a, b]) => summary(random.normal(30 * a, 1 / (1 - 0.9 * b))));
  const { deviance } = likelihoodOf(summary(15), points, runs);
  for (const b of [0.2, 0.9]) {
    const spread = 9 / Math.sqrt(deviance([0.8, b]));
    expect(spread).toBeGreaterThan(5);
    expect(spread).toBeLessThan(7);
  }
});

test.each([
  [0, 30],
  [0.5, 30],
  [0.8, 80],
])('an error of autocorrelation %d at %d times is no drift, and runs are given as much', (correlation, length) => {
  const random = namedRandom(1, 'errors');
  const times = Array.from({ length }, (_, time) => time);
  const tracks = [{ name: 'x', cells: times, unit: 1e-6 }];
  const runs = random.normals(20).map((level) => ({ point: [0.5 + level / 10], history: times.map(() => level) }));
  const outcomes = Array.from({ length: 100 }, () => {
    let error = random.normal();
    const history = times.map(() => (error = correlation * error + random.normal(0, Math.sqrt(1 - correlation ** 2))));
    const data = { history, times, tracks };
    const errors = roughness(data, runs, [0.5 + mean(history) / 10], [false], random);
    const observe = observer(data, errors);
    const spread = Math.sqrt(
      mean(
        runs.map(
          () =>
            mean(
              observe(
                times.map(() => 0),
                random,
              ),
            ) ** 2,
        ),
      ),
    );
    return { isPattern: errors[0].isPattern, isCovered: Math.abs(mean(history)) < 2.09 * spread };
  });
  expect(outcomes.filter(({ isPattern }) => isPattern)).toEqual([]);
  expect(outcomes.filter(({ isCovered }) => isCovered).length).toBeGreaterThanOrEqual(92);
});

describe('data that leave the course of the scenario', () => {
  const line = ({ a, b }, _x, time) => a + b * time;
  const [truth, fit] = [
    { a: 1, b: 0.2 },
    { a: '-20:20', b: '-2:2' },
  ];
  /** The noise has a standard deviation of 0.25, and is either the scenario's own or an error of measurement. */
  const fitWith = (shock, departure, seed) =>
    fitTo(recursion(line, shock, 30), truth, fit, {
      seed,
      distort: (value, time) => namedRandom(seed, `${time}`).normal(value + departure(time), 0.25 - shock),
    });

  test.each([
    ['a shift of level', 0, (time) => 1.5 * Number(time > 15)],
    ['a change of slope', 0, (time) => 0.12 * Math.max(0, time - 15)],
    ["a late shift under the scenario's own noise", 0.25, (time) => Number(time > 22)],
  ])('are refused, or get intervals that hold the truth: %s', async (_, shock, departure) => {
    for (const seed of [1, 2, 3]) {
      const { fits, fitted, departures } = await fitWith(shock, departure, seed);
      if (!fits) continue;
      expect(Object.keys(departures)).toEqual(['x']);
      expect(fitted.b.low).toBeLessThan(truth.b);
      expect(fitted.b.high).toBeGreaterThan(truth.b);
    }
  });

  test('are told when they do, and the draws spread as far as the interval', async () => {
    const { departures, draws } = await fitWith(0, (time) => 1.5 * Number(time > 15), 1);
    expect(departures).toEqual({ x: 16 });
    expect(Math.min(...draws.map(({ b }) => b))).toBeLessThan(truth.b);
  });

  test("are mostly allowed for when they shift by only 3 standard deviations of the scenario's own noise", async () => {
    let misses = 0;
    for (let seed = 1; seed <= 12; seed++) {
      const world = recursion(line, 0.25, 30);
      const { series } = run(world, { params: truth, seed });
      const values = series.x.values.map((value, at) => value + 0.75 * Number(at >= 15));
      const { b } = (await calibrate(world, { observed: { series: { x: { ...series.x, values } } }, fit, seed }))
        .fitted;
      misses += Number(truth.b < b.low || b.high < truth.b);
    }
    expect(misses).toBeLessThanOrEqual(3);
  });

  test.each([
    ['no departure', 30, () => 0, 10, 30],
    ['a shift by 3 standard deviations', 30, (time) => 3 * Number(time > 15), 90, 100],
    ['a bend by 3', 30, (time) => Math.max(0, time - 15) / 5, 75, 100],
    ['a wild last value, in a series that is averaged over blocks', 41, (time) => 8 * Number(time === 41), 70, 100],
  ])('are found in a fitting share of 100 histories: %s', (_, length, departure, least, most) => {
    const random = namedRandom(1, 'departures');
    const times = Array.from({ length }, (_, at) => at + 1);
    const tracks = [{ name: 'x', cells: times.map((time) => time - 1), unit: 1e-6, error: 1 }];
    const errors = [{ size: 1, spreads: times.map(() => 1), sizeError: 0, isPattern: false }];
    const found = Array.from({ length: 100 }, () => {
      const runs = Array.from({ length: 40 }, () => random.normals(2)).map(([a, b]) => ({
        point: [0.5 + a / 100, 0.5 + b / 100],
        history: times.map((time) => 0.3 * a + 0.03 * b * (time - length / 2)),
      }));
      const history = times.map((time) => random.normal(departure(time), 1));
      return departuresIn({ history, times, tracks }, runs, [0.5, 0.5], errors, random)[0];
    }).filter(Boolean);
    expect(found.length).toBeGreaterThanOrEqual(least);
    expect(found.length).toBeLessThanOrEqual(most);
  });
});

test('data that are far smoother than every run are named', async () => {
  const [quiet, loud] = [0.1, 3].map((shock) => recursion(({ a }) => a, shock, 40));
  const fitOf = (source) => calibrate(loud, { observed: run(source, { params: { a: 1 } }), fit: { a: '-5:5' } });
  expect((await fitOf(quiet)).tooSmooth).toEqual(['x']);
  expect((await fitOf(loud)).tooSmooth).toEqual([]);
});

test('the time at which a run stopped is left out of the fit', async () => {
  const world = extend(recursion(linear), { name: 'stopping', setup: (world) => world.stopWhen(world.every(10)) });
  const observed = run(world, { params: TRUTH });
  expect(observed.series.stopTime.values).toEqual([10]);
  expect(Object.keys((await calibrate(world, { observed, fit: BOTH })).series)).toEqual(['x']);
  await expect(calibrate(world, { observed, fit: BOTH, series: ['stopTime'] })).rejects.toThrow('cannot be fitted');
});

test('runs do not stop while the data go on', async () => {
  const world = scenario({
    name: 'stopping',
    params: { a: param.real(0.5) },
    until: 30,
    setup(world, { a }) {
      world.record('x', world.every(1).pipe(map((time) => world.random('polls').normal(a * time, 0.1))));
      world.stopWhen(world.every(1).pipe(filter(() => world.random('stops').bernoulli(0.3))));
    },
  });
  const times = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  // Random errors may look like a shift, which rightly widens the interval.
  const values = times.map((time) => time / 2 + 0.1 * (-1) ** time);
  // Least squares gives a width of 0.02.
  expectFound(
    await calibrate(world, { observed: { series: { x: { times, values } } }, fit: { a: '0:2' } }),
    { a: 0.5 },
    0.04,
  );
  // Values that stand still may come from a run that has stopped.
  const held = { series: { x: { times: [30], values: [1.52] } } };
  expect((await calibrate(world, { observed: held, fit: { a: '0.4:0.6' } })).fits).toBe(true);
});

describe('noisy readings of a run that has stopped', () => {
  /** Grows by `a` at each step, and is read with an error at 30 times. */
  function fitReadings(shock, error, stops) {
    const world = scenario({
      name: 'growing',
      params: { a: param.real(0.47) },
      until: 30,
      setup(world, { a }) {
        let x = 0;
        const ticks = world.every(1);
        world.record('x', ticks.pipe(map(() => (x += a + shock * world.random('steps').normal()))));
        world.stopWhen(ticks.pipe(filter((time) => stops(x, time, world))));
      },
    });
    const result = run(world);
    const times = Array.from({ length: 30 }, (_, at) => at + 1);
    const values = times.map((time) =>
      namedRandom(time, 'error').normal(result.trace('x')[time - 1] ?? result.last('x'), error),
    );
    return calibrate(world, { observed: { series: { x: { times, values } } }, fit: { a: '0.1:2' } });
  }

  test.each([
    ['at a threshold', 0, 0.2, (x) => x > 5],
    ["at a time, under an error smaller than the scenario's noise", 0.1, 0.05, (_, time) => time >= 10],
  ])('give the rate: %s', async (_, shock, error, stops) => {
    const found = await fitReadings(shock, error, stops);
    expectFound(found, { a: 0.47 }, 0.4);
    expect(Math.abs(Math.log2(found.noise.x / error))).toBeLessThan(1);
  });

  test('bound nothing if they never move', async () => {
    const found = await fitReadings(0, 0.2, (_, time) => time >= 1);
    expect(found).toMatchObject({ fits: true, fitted: { a: { low: 0.1, high: 2, identified: false } } });
  });
});

test.each([[['crossing']], [['x', 'crossing']]])(
  'a series that begins at a first crossing is refused: %j',
  async (series) => {
    const world = scenario({
      name: 'crossing',
      params: { a: param.real(0.5) },
      until: 20,
      setup(world, { a }) {
        let x = 0;
        const ticks = world.every(1);
        world.record('x', ticks.pipe(map(() => (x += world.random('steps').normal(a, 0.4)))));
        world.record(
          'crossing',
          ticks.pipe(
            filter(() => x > 5),
            take(1),
          ),
        );
      },
    });
    await expect(calibrate(world, { observed: run(world), fit: { a: '0:2' }, series })).rejects.toThrow(
      /crossing.* is first recorded .* record it at fixed times/,
    );
  },
);

describe('a series that is recorded at events', () => {
  /** Records 0 at first, and then `value` whenever a drifting walk passes a further multiple of 5, up to `most` times. */
  const passages = (most, value) =>
    scenario({
      name: 'passages',
      params: { a: param.real(0.5) },
      until: 30,
      setup(world, { a }) {
        let [x, passed] = [0, 0];
        const hasPassed = () => {
          x += world.random('steps').normal(a / 4, 0.05);
          return x > 5 * (passed + 1) && ++passed;
        };
        const events = world.every(0.25).pipe(
          filter(hasPassed),
          take(most),
          map((time) => value(time, passed)),
        );
        world.record('x', merge(world.at(0).pipe(map(() => 0)), events));
      },
    });
  const waiting = scenario({
    name: 'waiting',
    params: { a: param.real(0.5) },
    until: 30,
    setup(world, { a }) {
      const arrival = world.every(0.25).pipe(
        filter(() => world.random('arrivals').bernoulli(a / 4)),
        take(1),
      );
      world.record('x', merge(world.at(0), arrival).pipe(map((_, count) => count)));
    },
  });
  const fit = { a: '0:2' };
  const fitTable = (world, text) => calibrate(world, { observed: table(`time,x\n${text}`), fit });

  test.each([
    ['the time of a first passage', 1, (time) => time, '0,0\n10.25,10.25'],
    ['a flag', 1, () => 1, '0,0\n10.25,1'],
    ['the time of every passage', 99, (time) => time, '0,0\n10.5,10.5\n19.75,19.75'],
  ])('gives the drift: %s', async (_, most, value, log) => {
    const found = await fitTable(passages(most, value), log);
    // The walk covers 5 in a time of 10.
    expectFound(found, { a: 0.5 }, 0.25);
    expect(Math.abs(found.fitted.a.value - 0.5)).toBeLessThan(0.03);
    expect(found.eventLogs).toEqual(['x']);
  });

  test('narrows the drift though many runs pass at the very same tick', async () => {
    const world = scenario({
      name: 'steady',
      params: { a: param.real(0.5) },
      until: 30,
      setup(world, { a }) {
        const passage = world.every(1).pipe(
          filter((time) => a * time > 5),
          take(1),
        );
        world.record('x', merge(world.at(0), passage));
      },
    });
    // Any drift from 5/11 to 5/10 passes at 11.
    expectFound(await fitTable(world, '0,0\n11,11'), { a: 0.47 }, 0.2);
  });

  test.each([
    ['a passage', passages(1, () => 1), '0:2', 0.1],
    ['an arrival', waiting, '0.001:0.5', 0.03],
  ])('fits a wait that never ended, and keeps the slow settings: %s', async (_, world, a, slow) => {
    // On seed 16 the waves reject the arrival's data, though a run of the search gave just those.
    for (const seed of [15, 16]) {
      const { fits, fitted } = await calibrate(world, { observed: table('time,x\n0,0\n30,0'), fit: { a }, seed });
      expect(fits).toBe(true);
      expect(fitted.a.low).toBeLessThan(slow);
      expect(fitted.a.high).toBeGreaterThan(slow);
    }
  });

  test('bounds the drift by a passage so late that half of the runs never make it', async () => {
    const { fitted } = await fitTable(
      passages(1, () => 1),
      '0,0\n29.5,1',
    );
    expect(Math.abs(fitted.a.value - 5 / 29.5)).toBeLessThan(0.02);
    expect(fitted.a.low).toBeLessThan(5 / 29.5);
    expect(fitted.a.high).toBeGreaterThan(5 / 29.5);
    expect(fitted.a.high).toBeLessThan(0.3);
  });

  test('may also be read at uneven times', async () => {
    const found = await fitTable(
      passages(99, (_, passed) => passed),
      '0,0\n9,2\n25,7',
    );
    expectFound(found, { a: 1.45 }, 0.6);
    expect(found.eventLogs).toEqual([]);
  });

  test('is no log if its counts skip, though slow runs have as few records', async () => {
    const world = scenario({
      name: 'arrivals',
      params: { a: param.real(0.5) },
      until: 30,
      setup(world, { a }) {
        const arrivals = world.every(0.25).pipe(filter(() => world.random('arrivals').bernoulli(a / 4)));
        world.record('x', merge(world.at(0), arrivals).pipe(map((_, count) => count)));
      },
    });
    const found = await fitTable(world, '0,0\n7,4\n18,9\n29,14');
    expectFound(found, { a: 0.5 }, 0.9);
    expect(Math.abs(found.fitted.a.value - 14 / 29)).toBeLessThan(0.15);
    expect(found.eventLogs).toEqual([]);
  });

  test('is refused if its time may be that of an event or of a reading', () =>
    expect(
      fitTable(
        passages(1, () => 1),
        '10,1',
      ),
    ).rejects.toThrow('begin with its record at time 0'));
});

const reporting = extend(meanEstimation, {
  name: 'reporting',
  setup(world) {
    const people = world.findPopulation('people');
    world.recordAll(world.every(1), { reports: () => people.mean(({ report }) => report) });
  },
});

test.each([
  ['a range that leaves out the truth', 0.05, { a: '0:5', b: '0:0.3' }, (value) => value],
  ['a step in the data', 0.05, BOTH, (value, time) => value - 1.5 * Number(time > 10)],
  ['a wave, in a scenario without noise', 0, BOTH, (value, time) => value + 0.3 * Math.sin(time / 2)],
  ['data that alternate', 0.05, BOTH, (value, time) => value + (time % 2)],
])('no setting fits %s, and nothing is estimated', async (_, shock, fit, distort) => {
  const world = recursion(linear, shock);
  const calibration = await fitTo(world, TRUTH, fit, { distort });
  expect(calibration).toMatchObject({ fits: false, fitted: { a: { low: 0, high: 5, identified: false } } });
  expect(calibration.undecided).toBeUndefined();
  await expect(compare(world, { calibration, set: { push: 1 } })).rejects.toThrow('No setting was found');
});

test.each([
  [0, 'agrees'],
  [-0.5, 'overpredicts'],
  [0.5, 'underpredicts'],
])('held-out times that are off by %d: the fit %s', async (shift, verdict) => {
  const distort = (value, time) => value + (time >= 15 ? shift : 0);
  const found = await fitTo(recursion(linear), TRUTH, BOTH, { distort, holdOut: 15 });
  expectFound(found, TRUTH, 0.3);
  expect(found.heldOut.tests.x.verdict).toBe(verdict);
});

test('effects carry the uncertainty of the fit, which more pairs do not shrink', async () => {
  const world = recursion(linear);
  const calibration = await fitTo(world, TRUTH, BOTH);
  const [effect] = (await compare(world, { calibration, set: { push: 1 }, replicates: 199 })).effects.x;
  // A lasting push moves x by 1 / (1 - b).
  const { low, high } = calibration.fitted.b;
  expect(effect.low).toBeLessThan(2.5);
  expect(effect.high).toBeGreaterThan(2.5);
  expect((effect.high - effect.low) / (1 / (1 - high) - 1 / (1 - low))).toBeCloseTo(1, 0);
});

test('the order in which runs finish changes nothing, and progress ends at its total', async () => {
  const runner = async (job, world, input) => {
    for (let turn = 0; turn < input.seed % 7; turn++) await undefined;
    return inThisThread(job, world, input);
  };
  const progress = [];
  const found = await fitTo(recursion(linear), TRUTH, BOTH, { runner, onProgress: (...step) => progress.push(step) });
  expect(found).toEqual(await fitTo(recursion(linear), TRUTH, BOTH));
  expect(progress.filter(([done, total]) => done >= total)).toEqual([[found.runs, found.runs]]);
});

describe('the observed table', () => {
  const pair = scenario({
    name: 'pair',
    params: { a: param.real(1), gain: param.lever(param.real(1)) },
    until: 1,
    setup(world, { a }) {
      world.record('both', world.every(1 / 3).pipe(map((time) => [a * time, -a])), { labels: ['up', 'down'] });
    },
  });
  const fitTable = (text, options = {}) => calibrate(pair, { observed: table(text), fit: { a: '0:5' }, ...options });

  test.each([
    'time,both[0],both[1]\n0.3333,0.700,NA\n1,,-2.100\n0.6667,1.400,-2.100',
    'Time;Both.up\n0,3333;0,70\n1;2,10',
    'series,time,component,value\nboth,1,0,2.1\nboth,1,1,-2.1\nboth,0.3333,0,0.7',
  ])('may have lists, gaps and rounded times: %j', async (text) => expectFound(await fitTable(text), { a: 2.1 }, 0.25));

  test('gives one fit, whatever the order of its columns', async () => {
    expect(await fitTable('both.down,time,both.up\n-2.1,1,2.1')).toEqual(
      await fitTable('time,both.up,both.down\n1,2.1,-2.1'),
    );
  });

  test.each([
    ['time,bath[0]\n1,2', {}, 'Unknown series "bath[0]"'],
    ['time,both.up,both[0]\n1,2,2', {}, 'two columns for both[0]'],
    ['day,both.up\n1,2', {}, 'Unknown column "time"'],
    ['time,both.up\n2,2', {}, 'time 2 is outside the run'],
    ['time,both.up\n-1,2', {}, 'time -1 is outside the run'],
    ['time,both.up\n1,2\nNA,3', {}, 'line 3: the time is missing'],
    ['time,both.up\n1,2\n1,3', {}, 'line 3: "both.up" already has another value'],
    ['time,both.up\n1,NA', {}, 'no values of any series'],
    ['time,both.up\n0.5,1\n1,2x', {}, 'line 3'],
    ['time,both.up\n1,2', { fit: { a: '5:0' } }, 'range of a is empty'],
    ['time,both.up\n1,2', { holdOut: 1 }, 'leaves nothing to fit'],
    ['time,both.up\n1,2', { holdOut: 2 }, 'leaves nothing to test'],
    ['time,both.up\n1,2', { noise: { bath: 1 } }, 'Did you mean "both"'],
  ])('%j with %j is refused before any run', async (text, options, message) => {
    const runner = () => expect.unreachable();
    await expect(async () => fitTable(text, { ...options, runner })).rejects.toThrow(message);
  });

  test.each([
    ['time,both\n1,2', 'is a list of 2 numbers'],
    ['time,both[2]\n1,2', 'There is no both[2]'],
    ['time,both.up\n0,0\n1,2', 'at time 0, as it is first recorded at time 0.333'],
  ])('%j is refused by the first runs', async (text, message) => {
    await expect(fitTable(text)).rejects.toThrow(message);
  });

  test('a log of deployments holds models and sets levers, in order of time', () => {
    expect(deploymentsIn(table('time,model[1],model[0],gain\n1,,,3\n0,2,1,'), pair)).toEqual([
      { at: 0, deploy: [1, 2], hold: true },
      { at: 1, set: { gain: 3 } },
    ]);
    expect(() => deploymentsIn(table('time,model[1],model[0]\n0,2,'), pair)).toThrow('part of the model is missing');
    expect(() => deploymentsIn(table('time,a\n0,2'), pair)).toThrow('Unknown column "a"');
  });
});
