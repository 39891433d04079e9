import { fitOf, frequencyTable, gradientOf, platform, run, scenario } from 'performative';
import { expect, test } from 'vitest';

const table = frequencyTable({ contexts: 2, outcomes: 4 });

test('the fit is the frequency in each context, and uniform in one with no samples', () => {
  const fit = fitOf(table.loss, 8);
  for (const outcome of [0, 3, 3, 3]) fit.add({ context: 1, outcome });
  const model = fit.solve(table.start);
  expect(table.chances(model, 0)).toEqual([0.25, 0.25, 0.25, 0.25]);
  expect(table.chances(model, 1)).toEqual([0.25, 0, 0, 0.75]);
  expect(() => fit.add({ context: 0, outcome: 4 })).toThrow(/outcomes 0 to 3, but got 0 and 4/);
});

test('the loss is half the Brier score, with its gradient', () => {
  const [model, sample] = [[1, 0, 0, 0, 0.1, 0.2, 0.3, 0.4], { context: 1, outcome: 2 }];
  expect(table.loss(model, sample)).toBeCloseTo((0.01 + 0.04 + 0.49 + 0.16) / 2, 12);
  const numerical = gradientOf((at, one) => table.loss(at, one), model, sample);
  expect(gradientOf(table.loss, model, sample)).toEqual(numerical.map((slope) => expect.closeTo(slope, 6)));
});

test('a platform can leave a large model unrecorded', () => {
  const setup = (world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    platform(world, { models, data, start: table.start, loss: table.loss, recordModel: false });
  };
  expect(run(scenario({ name: 'large', until: 1, setup })).series).toEqual({});
});
