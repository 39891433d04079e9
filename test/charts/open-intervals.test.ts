import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { curveWithBand, intervals } from '../../src/charts/chart.ts';
import { drawChart } from '../../src/charts/terminal/terminal.ts';
import { plainText } from '../../src/charts/text.ts';
import { plotChart } from '../../src/charts/web/plot.ts';

const chartOf = (layers) => ({ title: 'Variance', x: { label: '' }, y: { label: '' }, layers });
const estimates = (high) => [
  { value: 1, low: 0, high },
  { value: 3, low: 2, high: 4 },
];
const band = (high) => chartOf(curveWithBand([0, 1], estimates(high)));
const whiskers = (high) => chartOf([intervals(estimates(high).map((one, at) => [`run ${at}`, one]))]);

test.each([band, whiskers])('in the terminal, an open interval runs to the edge, with a note', (chartTo) => {
  const [open, closed] = [Infinity, 4].map((high) => drawChart(chartTo(high), 60).map(plainText));
  expect(open.slice(1)).toEqual(closed.slice(1));
  expect([open[0], closed[0]]).toEqual(['Variance  open intervals run to the edge', 'Variance']);
});

test('so does a band in a figure', () => {
  const [open, closed] = [Infinity, 4].map((high) =>
    plotChart(band(high), { document: parseHTML('<html></html>').document, titled: false })
      .querySelector('[aria-label="area"] path')
      .getAttribute('d'),
  );
  expect(open).toBe(closed);
});
