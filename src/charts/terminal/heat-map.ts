import { extent, type HeatMap } from '../chart.ts';
import { fromSymlog, symlog } from '../scale.ts';
import { formatNumber, type Line, styled } from '../text.ts';

/** From least to greatest. A blank is left for cells without a value. */
const SHADES = ['·', '░', '▒', '▓', '█'];
const NOT_FINITE = '!';
const MOST_ROWS = 24;
const WIDEST_CELL = 8;

/** The distinct numbers in order, thinned evenly to at most `most`, with both ends kept. */
function levels(numbers: readonly number[], most: number): number[] {
  const all = [...new Set(numbers)].sort((a, b) => a - b);
  if (all.length <= most) return all;
  return Array.from({ length: most }, (_, index) => all[Math.round((index * (all.length - 1)) / (most - 1))]);
}

/** The cells, their axes and a key to the shades. */
export function drawHeatMap({ x, y, value: given, scale }: HeatMap, xLabel: string, width: number): Line[] {
  const value = scale === 'symlog' ? given.map(symlog) : given;
  const label = (level: number) => formatNumber(scale === 'symlog' ? fromSymlog(level) : level, 3);
  const cells = new Map(value.map((cell, index) => [`${x[index]} ${y[index]}`, cell]));
  const rows = levels(y, MOST_ROWS).reverse();
  const margin = 2 + Math.max(0, ...rows.map((row) => formatNumber(row).length));
  const room = Math.max(16, width - margin - 4 - xLabel.length);
  const columns = levels(x, room);
  const cellWidth = Math.min(WIDEST_CELL, Math.floor(room / columns.length));

  const [least, greatest] = extent(value);
  const step = (greatest - least) / SHADES.length;
  const shade = (cell: number | undefined) => {
    if (cell === undefined) return ' ';
    if (!Number.isFinite(cell)) return NOT_FINITE;
    return SHADES[Math.min(SHADES.length - 1, Math.floor((cell - least) / step) || 0)];
  };
  const plot = rows.map(
    (row): Line => [
      styled('dim', `${formatNumber(row).padStart(margin)} ┤`),
      styled('cyan', columns.map((column) => shade(cells.get(`${column} ${row}`)).repeat(cellWidth)).join('')),
    ],
  );
  const ticks = columns.reduce((line, column, index) => {
    const start = margin + 2 + index * cellWidth;
    return start > line.length ? line.padEnd(start) + formatNumber(column) : line;
  }, '');
  const bounds = SHADES.map((mark, index) => `${mark} ${label(least + (index + 1) * step)}`);
  const key = [
    ...(least <= greatest ? [label(least), ...(step > 0 ? bounds : [SHADES[0]])] : []),
    ...(value.every(Number.isFinite) ? [] : [` ${NOT_FINITE} not finite`]),
  ];
  return [
    ...plot,
    [styled('dim', `${' '.repeat(margin)} └${'─'.repeat(columns.length * cellWidth)} ${xLabel}`)],
    [styled('dim', ticks)],
    `${' '.repeat(margin + 2)}${key.join(' ')}`,
  ];
}
