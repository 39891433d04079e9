import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { plotChart } from '../../src/charts/web/plot.ts';

const draw = (layers, y = {}) =>
  plotChart(
    { title: 'Polls', x: { label: 'time' }, y: { label: 'share', ...y }, layers },
    { document: parseHTML('<html></html>').document },
  );
const texts = (figure) => [...figure.querySelectorAll('text')].map((text) => text.textContent);

test('the title, axes and legend are text inside the SVG', () => {
  const figure = draw([
    { kind: 'band', label: '<b>', x: [0, 1], low: [0, 1], high: [2, 3] },
    { kind: 'line', label: '<b>', x: [0, 1], y: [1, 2] },
    { kind: 'line', label: 'theory', reference: true, x: [0, 1], y: [2, 2] },
    { kind: 'points', label: 'optimum', x: [1], y: [2] },
  ]);
  expect(figure.tagName.toLowerCase()).toBe('svg');
  expect(texts(figure)).toEqual(expect.arrayContaining(['time']));
  expect(texts(figure).slice(-5)).toEqual(['Polls', '<b>', 'theory', 'optimum', 'share']);
  expect(figure.outerHTML).not.toContain('<b>');
});

test.each([[[]], [[3, 3]], [[Number.NaN, Infinity]], [[-1e308, 1e308]], [[1, 1e200]]])('draws %j', (y) => {
  for (const scale of ['linear', 'symlog']) {
    expect(draw([{ kind: 'line', x: [...y.keys()], y }], { scale }).outerHTML).not.toMatch(/NaN|Infinity/);
  }
});

test('a heat map shades each cell by its value, and gives the key', () => {
  const figure = draw([{ kind: 'heat', x: [0, 1, 0, 1], y: [0, 0, 1, 1], value: [7, 9, 7, Number.NaN] }]);
  const fills = [...figure.querySelectorAll('[aria-label=cell] rect')].map((cell) => cell.getAttribute('fill'));
  expect(fills).toEqual(['#440154', '#fde725', '#440154', '#888f98']);
  expect(texts(figure).slice(-5, -1)).toEqual(['7', '8', '9', 'not finite']);
});
