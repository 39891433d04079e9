import { param, scenario } from 'performative';
import { expect, test } from 'vitest';
import { Design } from '../../src/sweep/design.ts';
import { manifestOf, parseShard, runsOf } from '../../src/sweep/manifest.ts';

const tuned = {
  ...param.choice('plain', ['plain', 'stepped']),
  settings: (value) => (value === 'stepped' ? { step: param.real(1, { min: 0 }) } : {}),
};
const toy = scenario({
  name: 'toy',
  params: { x: param.real(0, { max: 9 }), n: param.count(1), list: param.reals([1]), method: tuned },
  until: 1,
  setup() {},
});

async function pointsOf(options) {
  const design = await Design.of(toy, options);
  return Array.from({ length: design.points }, (_, point) => design.paramsAt(point));
}

test('a grid varies its first parameter slowest', async () => {
  expect(await pointsOf({ vary: { x: '1, 2', n: [5, 6] } })).toEqual([
    { x: 1, n: 5 },
    { x: 1, n: 6 },
    { x: 2, n: 5 },
    { x: 2, n: 6 },
  ]);
});

test.each([
  ['x', '-0.3:0.3:7', [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]],
  ['x', '3e-9:1e-9:3', [3e-9, 2e-9, 1e-9]],
  ['n', '1:10:3', [1, 6, 10]],
  [
    'list',
    '1,2; -3,4',
    [
      [1, 2],
      [-3, 4],
    ],
  ],
])('%s=%s', async (name, text, values) => {
  expect((await pointsOf({ vary: { [name]: text } })).map((point) => point[name])).toEqual(values);
});

test('a setting applies only where its owner has it, and repeats no point', async () => {
  expect(await pointsOf({ vary: { 'method.step': '2,3', method: 'plain,stepped' } })).toEqual([
    { method: 'plain' },
    { method: 'stepped', 'method.step': 2 },
    { method: 'stepped', 'method.step': 3 },
  ]);
  const drawn = await pointsOf({ vary: { method: 'plain,stepped', 'method.step': '0:1' }, samples: 2 });
  expect(drawn.map(({ method }) => method)).toEqual(['plain', 'stepped', 'stepped']);
});

test('a random design fills its ranges independently, and repeats them across a grid', async () => {
  const points = await pointsOf({ vary: { method: 'plain,stepped', x: '0:1', n: '1:2' }, samples: 400 });
  expect(points.slice(400).map(({ x }) => x)).toEqual(points.slice(0, 400).map(({ x }) => x));
  for (const n of [1, 2]) {
    const quarter = points.slice(0, 400).filter((point) => point.n === n && point.x >= 0 && point.x < 0.5);
    expect(Math.abs(quarter.length - 100)).toBeLessThan(35);
  }
});

test('replicates have distinct seeds, which another seed does not share', async () => {
  const designs = await Promise.all([1, 2].map((seed) => Design.of(toy, { seed })));
  expect(new Set(designs.flatMap((design) => Array.from({ length: 500 }, (_, at) => design.seedOf(at)))).size).toBe(
    1000,
  );
});

test('replicates are interleaved, and shards divide the runs evenly', async () => {
  const design = await Design.of(toy, { vary: { x: '1,2,3' }, replicates: 2 });
  const runs = (shard) => [...runsOf(manifestOf(design, false, parseShard(shard)))];
  expect(runs('1/1')).toEqual([0, 2, 4, 1, 3, 5]);
  expect(['1/3', '2/3', '3/3'].map(runs)).toEqual([
    [0, 3],
    [4, 1],
    [2, 5],
  ]);
  for (const shard of ['0/2', '3/2', '1']) expect(() => parseShard(shard)).toThrow('from 1 to n');
});

test.each([
  [{ vary: { xx: '1' } }, 'Did you mean "x"'],
  [{ vary: { x: '1,10' } }, 'at most 9'],
  [{ vary: { x: '1,1.0' } }, 'twice'],
  [{ vary: { x: '' } }, 'no values'],
  [{ vary: { x: '0:1' } }, '--samples'],
  [{ vary: { x: '0:1:0.1' } }, 'count in x=low:high:count'],
  [{ vary: { x: '1' }, samples: 3 }, 'needs a range'],
  [{ vary: { x: '1' }, params: { x: 2 } }, 'both set and varied'],
  [{ vary: { list: '1,2' } }, 'semicolons'],
  [{ params: { 'method.step': 2 } }, 'Unknown parameter'],
  [{ vary: { x: '0:1:5000', n: '1:5000:5000' } }, 'over the limit'],
  [{ replicates: 0 }, '--replicates'],
])('refuses %j', async (options, message) => {
  await expect(Design.of(toy, options)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
