import { equilibria } from 'performative/analysis';
import { describe, expect, test } from 'vitest';
import { chaotic, crowd, mapping } from './hard-worlds.ts';
import { expectNear } from './worlds.ts';

const once = { wait: 0, samples: 1 };
const line = (respond, problem = {}) => crowd(([model], trait) => respond(model) + 0.01 * trait, problem, 50);
const turned = ([x, y], angle) => [
  Math.cos(angle) * x - Math.sin(angle) * y,
  Math.sin(angle) * x + Math.cos(angle) * y,
];

describe('an orbit that all but closes', () => {
  const toCircle = (model) =>
    model.map((part) => (2 * part * Math.tanh(Math.hypot(...model))) / (Math.hypot(...model) || 1));

  test.each([
    ['spirals inwards through noise', chaotic(([model]) => [10 - 0.999 * model], [0])],
    ['spirals outwards through noise', chaotic(([model]) => [10 - 1.001 * model], [0])],
    ['turns by a little over a quarter', mapping((model) => turned(model, Math.PI / 2 + 0.005), [1, 0])],
    ['slides round a circle', mapping((model) => turned(toCircle(model), (2 * Math.PI) / 3 + 0.01), [1, 0], {}, 0.001)],
  ])('is no cycle if it %s', async (_name, world) => {
    expect(await equilibria(world, once)).toMatchObject({ course: 'wanders', cycles: [] });
  });

  test('is no cycle, and at no stable point, if another parameter moves on steadily', async () => {
    const world = mapping(([x, y]) => [-2 * Math.tanh(x), y + 0.01], [1, 0], {}, 0.001);
    expect(await equilibria(world, once)).toMatchObject({ course: 'wanders', cycles: [], stable: [] });
  });

  test('is a cycle if only noise keeps it open', async () => {
    const { course, cycles } = await equilibria(
      chaotic(([model]) => [-2 * Math.tanh(model)], [0.3]),
      once,
    );
    expect([course, cycles.length]).toEqual(['cycles', 1]);
    // The root of x = 2 tanh x.
    for (const { model, low, high } of cycles[0])
      expectNear({ value: model[0], low: low[0], high: high[0] }, 1.915 * Math.sign(model[0]), 0.2);
  });
});

describe('an orbit that is still growing', () => {
  test.each([
    ['a ceiling', 5000, line((model) => Math.min(model + 1, 5000))],
    ['a bound', 5000, line((model) => model + 0.05, { bounds: [[-Infinity, 5000]] })],
    ['a weak pull', 2000, line((model) => 1 + 0.9995 * model)],
    ['a capacity', 1e6, line((model) => 1 + (2 * Math.max(0, model)) / (1 + Math.abs(model) / 1e6))],
  ])('does not run off if it is held by %s beyond the search', async (_name, end, world) => {
    const { course, stable } = await equilibria(world, once);
    expect(course).not.toBe('diverges');
    expect(stable.map(({ model }) => model[0] / end)).toEqual([expect.closeTo(1, 2)]);
  });

  test.each([
    [
      'creeps to a ceiling in one of two parameters',
      mapping(([x, y]) => [Math.min(x + 0.05, 200), y / 2 + 1], [0, 0], {}, 0.01),
    ],
    ['is carried far by a shear', mapping(([x, y]) => [0.9999 * x + 0.05 * y, 0.9999 * y], [0, 1], {}, 0)],
    ['ends in a distant cycle', line((model) => (model < 100 ? model + 0.1 : model < 101 ? 102 : 100.5))],
  ])('does not run off if it %s', async (_name, world) => {
    expect((await equilibria(world, once)).course).not.toBe('diverges');
  });

  test.each([
    ['by equal steps', line((model) => model + 1)],
    ['from side to side', line((model) => 1 - 1.5 * model)],
    ['in one of two parameters', mapping(([x, y]) => [x + 1, y / 2 + 1], [0, 0])],
    ['in a spiral', mapping((model) => turned(model, 1).map((part) => 1 + 1.3 * part), [0, 0])],
  ])('runs off %s', async (_name, world) => {
    expect((await equilibria(world, once)).course).toBe('diverges');
  });
});
