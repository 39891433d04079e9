import { analyze, equilibria, wasserstein } from 'performative/analysis';
import { biasedCoin, credit, meanEstimation, watchTime } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { analysisJobs } from '../../src/analysis/jobs.ts';
import { seedsOf } from '../../src/analysis/study.ts';
import { run } from '../../src/index.ts';
import { mean } from '../../src/math/vectors.ts';
import { duopoly, expectNear, responding } from './worlds.ts';

const part = ({ model, low, high }, index = 0) => ({ value: model[index], low: low[index], high: high[index] });
const small = { samples: 1000 };

test("the coin's stable point, optimum and sensitivity", async () => {
  const { stable, optimal, sensitivity, curve, map } = await analyze(biasedCoin, {
    params: { people: 5000 },
    samples: 5000,
  });
  expect(stable).toMatchObject([{ attracting: true, isStable: true }]);
  expectNear(part(stable[0]), 0.4 / 3, 0.03);
  expectNear(part(optimal), 0.2, 0.05);
  expectNear(optimal.risk, 0.23, 0.01);
  expectNear(optimal.gap, 0.0025, 0.003);
  expectNear(sensitivity, 0.25, 0.05);
  for (const { position, risk } of curve.points) expectNear(risk, 0.25 - 0.2 * position + position ** 2 / 2, 0.02);
  expectNear(map[0].risks[4], 0.25 + 0.25 - (0.1 - 0.125), 0.02);
});

test('an optimum on a bound is found, where the stable point is the worst model', async () => {
  const { stable, optimal } = await equilibria(biasedCoin, {
    params: { people: 3000, bias: 0, sensitivity: 0.75 },
    ...small,
  });
  expectNear(part(stable[0]), 0, 0.15);
  expect(Math.abs(optimal.model[0])).toBe(0.5);
  expectNear(optimal.risk, 0.125, 0.02);
});

test.each([
  [0.6, 1, true],
  [-2, 1, false],
  [1.5, 1, false],
  [0.6, 0.1, true],
])('no bounds are needed at sensitivity %f and refresh %f', async (sensitivity, refresh, attracting) => {
  const found = await analyze(meanEstimation, { params: { people: 100, sensitivity, refresh }, ...small });
  expect(found.stable).toMatchObject([{ attracting }]);
  for (const point of [found.stable[0], found.optimal]) expectNear(part(point), 10 / (1 - sensitivity), 0.3);
  expect(found.sensitivity.value).toBeCloseTo(Math.abs(sensitivity), 3);
});

test('several stable points are told apart', async () => {
  const { stable } = await equilibria(
    responding((model) => 2 * Math.tanh(model)),
    small,
  );
  expect(stable.map(({ attracting }) => attracting)).toEqual([true, false, true]);
  for (const [index, truth] of [-1.915008, 0, 1.915008].entries()) expectNear(part(stable[index]), truth, 0.05);
});

test('a jump is not a stable point', async () => {
  const found = await equilibria(
    responding((model) => (model < 0.33 ? 1 : 0), { bounds: [[0, 1]] }),
    small,
  );
  expect(found.stable).toEqual([]);
  expect(found.jumps).toEqual([expect.closeTo(0.33, 3)]);
});

test('a stable point may be pressed against a bound', async () => {
  const { stable } = await equilibria(
    responding((model) => model + 1, { bounds: [[0, 3]] }),
    small,
  );
  expect(stable).toMatchObject([{ model: [3], attracting: true, isStable: true }]);
});

test('a risk with no floor has no optimum, and says why', async () => {
  const found = await equilibria(
    responding((model) => 0.75 * model, { loss: ([model], z) => model ** 2 / 2 - model * z }),
    small,
  );
  expect(found).toMatchObject({ optimal: null, reason: expect.stringMatching(/keeps falling/) });
});

test.each([
  [{ influence: 0.5 }, 2, true],
  [{ influence: 1.5 }, -2, false],
  [{ influence: 0.5, normalize: true }, 1, true],
])('watch-time with %o is stable along the signal', async (params, length, attracting) => {
  const { stable, optimal, sensitivity } = await analyze(watchTime, {
    params: { viewers: 500, features: 3, ...params },
    ...small,
  });
  expect(stable).toMatchObject([{ attracting }]);
  for (const point of [stable[0], optimal])
    for (const [index, truth] of [length, 0, 0].entries()) expectNear(part(point, index), truth, 0.2);
  expectNear(sensitivity, params.influence * Math.sqrt(2 / Math.PI), 0.2);
});

test("credit's stable point is where retraining ends, and its optimum is no worse", async () => {
  const params = { applicants: 300, strength: 1 };
  const { stable, optimal } = await equilibria(credit, { params, replicates: 3 });
  const runs = seedsOf({}, 3).map((seed) => run(credit, { params, seed }));
  const reached = (index) => mean(runs.map((result) => result.last('model', index)));
  for (const index of stable[0].model.keys()) expectNear(part(stable[0], index), reached(index), 3);
  expect(optimal.risk.value).toBeLessThanOrEqual(stable[0].risk.value);
});

test('two firms have a stable profile, a Nash equilibrium and a joint optimum, all apart', async () => {
  const { stable, nash, optimal, platforms } = await equilibria(duopoly);
  expect(platforms).toEqual(['firm0', 'firm1']);
  for (const firm of [0, 1]) {
    expectNear(part(stable[0], firm), 4.8, 0.1);
    expectNear(part(nash, firm), 12 / 3.5, 0.1);
    expectNear(part(optimal, firm), 4, 0.1);
    expectNear(optimal.risks[firm], -24, 1);
    expectNear(stable[0].deviations[firm].gain, 2 * (4.8 - 3.6) ** 2, 0.2);
    expectNear(nash.deviations[firm].gain, 0, 0.01);
  }
});

test('the result does not depend on where or in what order the runs are done', async () => {
  let calls = 0;
  const runner = async ({ name }, scenario, input) => {
    for (let turns = (calls++ * 7) % 5; turns > 0; turns--) await new Promise(setImmediate);
    return structuredClone(analysisJobs.find((job) => job.name === name).perform(scenario, structuredClone(input)));
  };
  const options = { params: { people: 200 }, samples: 200, replicates: 3 };
  const progress = [];
  const elsewhere = await analyze(biasedCoin, {
    ...options,
    runner,
    onProgress: (...counts) => progress.push(counts),
  });
  expect(elsewhere).toEqual(await analyze(biasedCoin, options));
  expect(progress.at(-1)).toEqual([calls, calls]);
});

test('Wasserstein distance is exact for scalars, and pairs senders otherwise', () => {
  const sent = (...samples) => samples.map((sample, index) => ({ sample, sender: String(index) }));
  expect(wasserstein(sent(0, 1, 5), sent(5, 0, 1))).toBe(0);
  expect(wasserstein(sent(0, 1), sent(0, 3, 6))).toBeCloseTo(2.5);
  expect(wasserstein(sent([1, 1], [-1, 0]), sent([1, 0], [-1, 1]).reverse())).toBe(1);
  expect(wasserstein(sent([0, 0]), sent([0, 0], [3, 4]))).toBe(2.5);
});

test('Wasserstein distance takes bare samples too', () => {
  expect(wasserstein([0, 1], [2, 1])).toBe(1);
  expect(wasserstein([[0, 0]], [[3, 4]])).toBe(5);
  expect(wasserstein([{ income: 1 }, { income: 5 }], [{ income: 7 }, { income: 1 }])).toBe(1);
});
