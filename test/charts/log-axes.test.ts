import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { curveWithBand } from '../../src/charts/chart.ts';
import { drawChart } from '../../src/charts/terminal/terminal.ts';
import { plainText } from '../../src/charts/text.ts';
import { chartsCsv } from '../../src/charts/web/csv.ts';
import { plotChart } from '../../src/charts/web/plot.ts';

const chartOf = (x, y) => ({
  title: 'decay',
  x: { label: 'samples', scale: 'log' },
  y: { label: 'error', scale: 'log' },
  layers: curveWithBand(
    x,
    y.map((value) => ({ value, low: value - 0.002, high: 2 * value })),
    '=greedy',
  ),
});
const plot = (chart) => plotChart(chart, { document: parseHTML('<html></html>').document });
const decay = chartOf([0, 1, 10, 100, 1000], [2, 1, 0.1, 0.01, 0.001]);

test('a power law is straight on log axes, and a band that reaches zero stays whole', () => {
  const pointsOf = (mark) =>
    plot(decay)
      .querySelector(`[aria-label=${mark}] path`)
      .getAttribute('d')
      .match(/[\d.]+,[\d.]+/g)
      .map((point) => point.split(',').map(Number));
  const line = pointsOf('line');
  expect(line).toHaveLength(4);
  for (const axis of [0, 1]) expect(line[3][axis] - line[2][axis]).toBeCloseTo(line[1][axis] - line[0][axis], 1);
  expect(pointsOf('area')).toHaveLength(8);
});

test('the terminal marks powers of ten', () => {
  const lines = drawChart(decay).map(plainText);
  expect(lines[0]).toBe('decay  error; log scale');
  expect(lines.at(-1).trim().split(/ +/)).toEqual(['1', '10', '100', '1000']);
});

test.each([[[]], [[3, 3]], [[1, 1]], [[0, -1]], [[0, 5]], [[Number.NaN, Infinity]], [[1e-300, 1e200]]])(
  'draws %j',
  (y) => {
    expect(plot(chartOf(y, y)).outerHTML).not.toMatch(/NaN|Infinity/);
    const text = drawChart(chartOf(y, y)).map(plainText).join('\n');
    expect(text).not.toMatch(/NaN|Infinity/);
    expect(text.includes('0 or less are left out')).toBe(y.includes(0));
  },
);

test('the plotted numbers have a row for each point, with its band, and no formulas', () => {
  expect(chartsCsv([decay]).split('\n').slice(0, 3)).toEqual([
    'chart,curve,xLabel,yLabel,x,y,low,high,value',
    `decay,"'=greedy",samples,error,0,2,1.998,4,`,
    `decay,"'=greedy",samples,error,1,1,0.998,2,`,
  ]);
});
