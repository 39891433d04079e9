import { tournament } from 'performative/analysis';
import { meanEstimation } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { spreadOut } from '../../src/analysis/series/over-seeds.ts';
import { replicatesCharts } from '../../src/charts/bands.ts';

test("a tournament's curves are those of the models deployed, and following them changes nothing", async () => {
  const options = { params: { people: 5, noise: 0 }, until: 8, replicates: 2, wait: 0, samples: 5 };
  const entries = { learners: ['gradient'], settings: { gradient: { step: [0.5, 1] } } };
  const plot = ['distance-to-stable', 'regret', 'model'];
  const { curves, uncertainty, ...rest } = await tournament(meanEstimation, { ...options, ...entries, plot });
  expect(rest).toEqual(await tournament(meanEstimation, { ...options, ...entries }));
  expect(uncertainty['distance-to-stable']).toBeLessThan(1e-4);
  expect(curves.map(({ learner }) => learner)).toEqual(['gradient step=0.5', 'gradient step=1']);
  for (const [index, factor] of [0.8, 0.6].entries()) {
    const { learner, time, samples, deployments, measures } = curves[index];
    expect([time[3], samples[3], deployments[3]]).toEqual([3, 15, 4]);
    expect(measures['distance-to-stable'][3].value).toBeCloseTo(25 * factor ** 3, 4);
    expect(measures.model[3].value).toBeCloseTo(25 - 25 * factor ** 3, 9);
    expect(measures.regret.at(-1)).toEqual(rest.standings.find((one) => one.learner === learner).regret);
  }
  await expect(tournament(meanEstimation, { plot: ['modl'] })).rejects.toThrow('Did you mean "model"?');
});

test('runs that record at times of their own are compared by their latest values', () => {
  const [chart] = replicatesCharts([
    { series: { x: { times: [0, 2], values: [0, 10] } } },
    { series: { x: { times: [1, 3], values: [2, 4] } } },
  ]);
  expect(chart.layers.at(-1)).toMatchObject({ x: [0, 1, 2, 3], y: [0, 1, 6, 7] });
  expect(chart.note).toContain('fewer where runs have no number');
});

test('a long series is thinned to both ends, its early rounds, and no single phase of a cycle', () => {
  const kept = spreadOut([...new Array(100_001).keys()]);
  expect([...kept.slice(0, 4), kept.at(-1)]).toEqual([0, 1, 2, 3, 100_000]);
  expect(kept.length).toBeLessThanOrEqual(300);
  expect(kept.filter((index) => index % 2).length / kept.length).toBeCloseTo(0.5, 0.6);
});
