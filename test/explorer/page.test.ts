import { expect, test } from 'vitest';
import { stopsOf } from '../../src/explorer/page/controls/slider-stops.ts';
import { arrange } from '../../src/explorer/page/panels/agents/arrange.ts';
import { responseChart } from '../../src/explorer/page/panels/studies/cobweb.ts';
import { parseAxis, pointsOf } from '../../src/explorer/page/panels/studies/phase-grid.ts';
import { panelOf } from '../../src/explorer/worker/series-charts.ts';

test.each([
  { kind: 'real', initial: '0.33', min: -5, max: 5 },
  { kind: 'real', initial: '-3' },
  { kind: 'real', initial: '0.01', min: 1e-6, max: 100 },
  { kind: 'real', initial: '2', min: 2, max: 2 },
  { kind: 'count', initial: '10000', min: 1 },
  { kind: 'count', initial: '0', min: 0, max: 3 },
])('a slider for %j stops at its default, and only at allowed values', (control) => {
  const stops = stopsOf(control);
  const { kind, initial, min = -Infinity, max = Infinity } = control;
  expect(stops).toContain(Number(initial));
  expect(stops.length).toBeGreaterThanOrEqual(Math.min(4, max - min + 1));
  expect(stops.length).toBeLessThan(300);
  expect(stops.filter((stop) => stop < min || stop > max || (kind === 'count' && stop % 1 !== 0))).toEqual([]);
});

test('a phase diagram starts at its corners, and refuses a range that a parameter does not allow', () => {
  const controls = [{ name: 'a', kind: 'real', min: 0, max: 16 }];
  const axis = parseAxis('a=0:16', controls);
  const points = pointsOf(axis, axis).map(({ x, y }) => `${x},${y}`);
  expect([points.slice(0, 4), new Set(points).size]).toEqual([['0,0', '0,16', '16,0', '16,16'], 17 * 17]);
  expect(() => parseAxis('a=0:17', controls)).toThrow('Each end of a must be from 0 to 16');
});

test("a histogram's bars count the whole population, of which the dots are a sample", () => {
  const x = { name: 'side', categories: ['left', 'right'], range: [0, 1], values: [0, 0, 0, 0, 1, Number.NaN] };
  const { across, up, rulers } = arrange(
    { layout: 'histogram', term: { label: 'people' }, size: 600, ids: [0, 1, 2, 3, 4, 5], x },
    500,
  );
  expect(rulers.y.ticks.at(-1).text).toBe('400');
  expect(up).toEqual([0.125, 0.375, 0.625, 0.875, 0.125, Number.NaN]);
  expect(across.slice(0, 5).map(Math.round)).toEqual([0, 0, 0, 0, 1]);
});

test('the bar of a whole number stands on that number, and the greatest has one of its own', () => {
  const x = { label: 'rides', isWhole: true, range: [0, 20], values: [0, 5, 19, 20] };
  const { across } = arrange({ layout: 'histogram', term: { label: 'riders' }, size: 4, ids: [0, 1, 2, 3], x }, 500);
  expect(across).toEqual([0, 0.25, 0.95, 1]);
});

test('a cobweb goes up to the curve and across to the diagonal, until it leaves the picture', () => {
  const { layers } = responseChart({ deployed: [0, 2], refit: [1, 2] }, [2], [0, 1, 1.5, 1e9]);
  expect(layers.find(({ label }) => label === 'this run')).toMatchObject({
    x: [0, 0, 1, 1, 1.5],
    y: [0, 1, 1, 1.5, 1.5],
  });
});

test('a long series is thinned without losing a spike', () => {
  const times = [...Array(50_000).keys()];
  const [{ x, y }] = panelOf('s', { times, values: times.map((time) => Number(time === 777)) }, { until: 50_000 }).chart
    .layers;
  expect([x.length < 700, x[y.indexOf(1)], x.at(-1)]).toEqual([true, 777, 49_999]);
});
