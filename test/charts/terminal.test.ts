import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Chart } from '../../src/charts/chart.ts';
import { chartsOf } from '../../src/charts/series.ts';
import { drawChart } from '../../src/charts/terminal/terminal.ts';
import { formatNumber, formatTime, plainText } from '../../src/charts/text.ts';

const draw = (chart: Chart, width = 60) => drawChart(chart, width).map(plainText);
const chartOf = (values: (number | number[])[]) =>
  chartsOf({ series: { x: { times: [...values.keys()], values } } })[0];

test('lines, points and bands are drawn against round ticks', () => {
  const x = [0, 1, 2];
  const chart: Chart = {
    title: 'Risk',
    x: { label: 'model' },
    y: { label: 'loss' },
    layers: [
      { kind: 'band', label: 'risk', x, low: [2, 0, 1], high: [4, 2, 3] },
      { kind: 'line', label: 'risk', x, y: [3, 1, 2] },
      { kind: 'points', label: 'optimal', x: [1], y: [1] },
    ],
  };
  expect(draw(chart).join('\n')).toMatchInlineSnapshot(`
    "Risk  loss
      4 ┤░░░░
        │░░░░░░░░░
      3 ┤⠒⠤⢄⡀░░░░░░░░░░░                      ░░░░░░░░
        │░░░⠈⠉⠒⠢⠤⣀░░░░░░░░░░░      ░░░░░░░░░░░░░░░░░░░
      2 ┤░░░░░░░░░⠉⠑⠒⠤⢄⡀░░░░░░░░░░░░░░░░░░░░░░⢀⣀⣀⠤⠤⠤⠒⠂ risk
        │   ░░░░░░░░░░░⠈⠉⠒⠢⠤⣀░░░░░░⢀⣀⣀⠤⠤⠤⠒⠒⠊⠉⠉⠁░░░░░░░
      1 ┤         ░░░░░░░░░░░⠉⠑●⠊⠉⠉⠁░░░░░░░░░░░░░░░░░░ ● optimal
        │              ░░░░░░░░░░░░░░░░░░░░░░░░
      0 ┤                    ░░░░░░░
        └┬──────────┬──────────┬──────────┬──────────┬ model
         0         0.5         1         1.5         2"
  `);
});

test('any numbers at all fit the width, under finite and distinct ticks', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.double()), { minLength: 2 }), (values) => {
      const [, ...lines] = draw(chartOf(values));
      for (const line of lines) expect(line.length).toBeLessThanOrEqual(60);
      expect(lines.join()).not.toMatch(/NaN|Infinity|undefined/);
      const ticks = lines.filter((line) => line.includes('┤')).map((line) => line.split('┤')[0]);
      expect(new Set(ticks).size).toBe(ticks.length);
    }),
    { numRuns: 500, seed: 1 },
  );
});

test('one spike in a long series is not lost', () => {
  const [, top] = draw(chartOf(Array.from({ length: 300_000 }, (_, time) => Number(time === 123_457))));
  expect(top).toMatch(/1 ┤ +[⠁-⣿]$/);
});

test('the heading says what the picture leaves out', () => {
  expect(draw(chartOf([1, 1e10, Number.NaN, 1e20, 1e30]))[0]).toBe('x  log scale; gaps where not finite');
  const wide = chartOf([Array(50).fill(0), [...Array(50).keys()]]);
  expect(wide.note).toContain('6 of 50');
  expect(wide.layers.map(({ label }) => label)).toEqual(['x 45', 'x 46', 'x 47', 'x 48', 'x 49', 'x 50']);
});

test('numbers are short, and whole parts are never rounded', () => {
  const numbers = [0.123456, -123456.7, 1e10, 1.5e100, 2e-7, Number.NaN];
  expect(numbers.map((number) => formatNumber(number))).toEqual([
    '0.1235',
    '-123457',
    '1e10',
    '1.5e100',
    '2e-7',
    'NaN',
  ]);
});

test('a time is never rounded to the end of a round', () => {
  expect([14.96, 15, 15.004, 8.4412, 1234.56].map((time) => formatTime(time))).toEqual([
    '14.96',
    '15',
    '15.004',
    '8.44',
    '1234.6',
  ]);
});
