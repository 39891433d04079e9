// Studies of outcomes that are rare, skewed or tied, where a plain t interval on a few seeds is confidently wrong.
import { param, platform, scenario } from 'performative';
import { compare, optimize, power, sobol, tournament } from 'performative/analysis';
import { map } from 'rxjs';
import { expect, test } from 'vitest';
import { meanOverSeeds, Possibilities } from '../../dist/src/analysis/series/intervals.js';
import { showComparison } from '../../dist/src/cli/output/comparison.js';
import { showEstimate } from '../../dist/src/cli/output/estimate.js';
import { Random } from '../../dist/src/kernel/random/random.js';
import { formula } from './study-worlds.js';

const covers = ({ low, high }, truth) => low <= truth && truth <= high;

async function shareOfSeeds(count, passes) {
  let passed = 0;
  for (let seed = 1; seed <= count; seed++) passed += Number(await passes(seed));
  return passed / count;
}

/** Evaluates the formula in place of a run. */
const study = (method, y, options) =>
  method(formula('a', y), {
    vary: { a: '0:1' },
    ...options,
    runner: async (_job, _scenario, { params, seed }) => ({
      value: y(params, new Random(seed, 7, 0, 0)),
      reactions: 0,
    }),
  });

test.each([1, -1e-9])('the mean of a log-normal times %d is covered', async (unit) => {
  const random = new Random(1, 2, 0, 0);
  const sample = () => Array.from({ length: 32 }, () => unit * random.logNormal());
  // Student's interval covers 89%.
  expect(await shareOfSeeds(2000, () => covers(meanOverSeeds(sample()), unit * Math.exp(0.5)))).toBeGreaterThan(0.925);
});

test('runs that all agree are exact, unless they are flags or other settings show an exception', () => {
  const around = (value, ...settings) => {
    const possibilities = new Possibilities();
    for (const values of settings) possibilities.add(values);
    const { low, high } = meanOverSeeds(Array(10).fill(value), 0.95, possibilities.around(value));
    return [low, high];
  };
  const unseen = 1 - 0.025 ** 0.1;
  expect(around(0, [0, 0])).toEqual([0, expect.closeTo(unseen)]);
  expect(around(1, [0, 0], [1, 1])).toEqual([expect.closeTo(1 - unseen), 1]);
  expect(around(0, [0, 0, -500])).toEqual([expect.closeTo(-500 * unseen), 0]);
  expect(around(0, [0, 0], [2, 2], [0.3, 0.4])).toEqual([0, 0]);
});

test.each([
  ['a rare flag', ({ a }, random) => Number(random.uniform() < 0.1 + 0.01 * a), 0.01],
  [
    'a gain with a rare collapse',
    ({ a }, random) => a * (random.normal(0.1, 0.02) - 3 * Number(random.bernoulli(0.1))),
    -0.2,
  ],
])('by default, compare covers the effect on %s', async (_name, y, truth) => {
  const effectOn = async (seed) => (await compare(formula('a', y), { seed, set: { a: 1 } })).effects.y[0];
  expect(await shareOfSeeds(20, async (seed) => covers(await effectOn(seed), truth))).toBeGreaterThan(0.85);
});

test('dear runs keep to 8 pairs', async () => {
  const runner = async (job, subject, input) => {
    const output = job.perform(subject, input);
    if (output.result) output.result.stats.reactions = 1e6;
    return output;
  };
  const subject = formula('a', ({ a }) => a);
  expect((await compare(subject, { set: { a: 1 }, runner })).pairs).toBe(8);
});

test('the largest of many null effects are not printed as findings', async () => {
  const many = scenario({
    name: 'many',
    params: { a: param.real(0) },
    until: 0,
    setup: (world, { a }) => world.record('y', world.at(0).pipe(map(() => world.random(`noise ${a}`).normals(100)))),
  });
  const findsAny = async (seed) => {
    const text = JSON.stringify(showComparison(await compare(many, { seed, set: { a: 1 }, replicates: 8 })));
    const shown = [...text.matchAll(/"(\S+) ± (\S+?)"/g)].map(([, value, margin]) => Math.abs(value) > Number(margin));
    expect(text).toContain('Of 100 effects on y');
    return shown.includes(true);
  };
  // Four effects that were not picked would give 19%, and the picked ones with plain intervals 90%.
  expect(await shareOfSeeds(30, findsAny)).toBeLessThan(0.35);
});

test('power names the actions that may be as strong', async () => {
  const pushed = scenario({
    name: 'pushed',
    params: { a: param.real(0) },
    until: 0,
    setup: (world, { a }) =>
      void world.population('people', 5, (random) => ({
        x: a * random.exponential(1) + Math.abs(a) * random.normal(),
      })),
  });
  const actions = [1, -1, 0.1].map((a) => ({ set: { a } }));
  const { action, ties } = await power(pushed, { actions, outcome: 'x' });
  expect([action, ...ties].map(({ set }) => set.a).sort()).toEqual([-1, 1]);
});

test('optimize does not take a rare loss for none', async () => {
  const chance = ({ a }) => 0.02 + (a - 0.4) ** 2;
  const isCovered = async (seed) => {
    const y = (x, random) => 1000 * Number(random.uniform() < chance(x));
    const { best, value } = await study(optimize, y, { minimize: 'y', seed });
    return covers(value, 1000 * chance(best.params));
  };
  expect(await shareOfSeeds(10, isCovered)).toBeGreaterThan(0.8);
});

test('optimize does not rule out the safe setting because a rare ruin has not happened', async () => {
  const y = ({ a }, random) => a * (1 - 40 * Number(random.bernoulli(0.05)));
  const keepsSafe = async (seed) => (await study(optimize, y, { maximize: 'y', seed })).slices.a.points[0].isTied;
  expect(await shareOfSeeds(20, keepsSafe)).toBeGreaterThan(0.9);
});

test('sobol looks on for a rare shock that carries most of the variance', async () => {
  const y = ({ a }, random) => a + 30 * Number(random.bernoulli(0.001));
  const isCovered = async (seed) => covers((await study(sobol, y, { measure: 'y', seed })).noise, 0.915);
  expect(await shareOfSeeds(3, isCovered)).toBe(1);
});

test('a tournament of equals seldom finds one worse than the luckiest, and tells them apart by name', async () => {
  const lottery = scenario({
    name: 'lottery',
    params: { learner: param.learner('retrain') },
    until: 1,
    setup(world, { learner }) {
      const [models, data] = [world.channel('models'), world.channel('costs')];
      const costs = world.random('costs').normals(11);
      models.subscribe(([model]) => data.next(costs[model]));
      platform(world, { models, data, learner, start: [0], loss: (_model, cost) => cost });
    },
  });
  const learners = Array.from({ length: 10 }, (_, at) => () => ({ observe() {}, update: () => [at + 1] }));
  const findsAny = async (seed) => {
    const { standings } = await tournament(lottery, { seed, learners, samples: 1, wait: 0 });
    expect(new Set(standings.map(({ learner }) => learner)).size).toBe(10);
    return standings.some(({ excessRisk }) => excessRisk.low > 0);
  };
  // Plain intervals give 60%.
  expect(await shareOfSeeds(30, findsAny)).toBeLessThan(0.3);
});

test('a printed estimate has the digits that its margin needs', () => {
  expect(showEstimate({ value: 1000.3, low: 1000.29, high: 1000.31 })).toBe('1000.3 ± 0.01');
  expect(showEstimate({ value: 12_345_678, low: 12_345_670, high: 12_345_700 })).toBe(
    '1.234568e7 (1.234567e7 to 1.23457e7)',
  );
});
