import { expect, test } from 'vitest';
import { panelOf } from '../../src/explorer/worker/series-charts.ts';

test("a labelled series keeps its labels, and each one's other future", () => {
  const labels = ['north', 'south'];
  const series = (north, south) => ({
    times: [0, 1],
    values: [
      [0, 0],
      [north, south],
    ],
    labels,
  });
  const { chart } = panelOf('score', series(1, 2), { until: 1, fork: { at: 1, series: series(3, 4) } });
  expect(chart.layers.map(({ label, y }) => `${label} ${y.at(-1)}`)).toEqual([
    'north 1',
    'south 2',
    'north 3',
    'south 4',
  ]);
});
