import { expect, test } from 'vitest';
import { drawChart } from '../../src/charts/terminal/terminal.ts';
import { plainText } from '../../src/charts/text.ts';

const draw = (x, y, value, scale?) =>
  drawChart({
    title: 'share',
    x: { label: 'a' },
    y: { label: 'b' },
    layers: [{ kind: 'heat', x, y, value, scale }],
  }).map(plainText);

test('shades cells by value, and tells missing ones from those that are not finite', () => {
  expect(draw([1, 2, 3, 1, 3], [0, 0, 0, 5, 5], [0, 5, 10, Infinity, 3])).toEqual([
    'share  b',
    '  5 ┤!!!!!!!!        ░░░░░░░░',
    '  0 ┤········▒▒▒▒▒▒▒▒████████',
    '    └──────────────────────── a',
    '     1       2       3',
    '     0 · 2 ░ 4 ▒ 6 ▓ 8 █ 10  ! not finite',
  ]);
});

test('thins a large grid to fit', () => {
  const cells = [...Array(10_000).keys()];
  const lines = draw(
    cells.map((cell) => cell % 100),
    cells.map((cell) => Math.floor(cell / 100)),
    cells,
  );
  expect(lines).toHaveLength(28);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(80);
});

test('a logarithmic scale keeps one huge cell from flattening the rest', () => {
  const lines = draw([1, 2, 3], [0, 0, 0], [0, 1e5, 1e10], 'symlog');
  expect(lines[1]).toBe('  0 ┤········▒▒▒▒▒▒▒▒████████');
  expect(lines.at(-1).trim()).toBe('0 · 99 ░ 9999 ▒ 999999 ▓ 1e8 █ 1e10');
});
