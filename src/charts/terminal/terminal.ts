// Draws a chart as lines of styled text. This file lays out the axes, layers and labels; lines are rasterized into
// Unicode braille characters, each a grid of 2 × 4 dots.
// Read `canvas.ts` next, for that grid. `heat-map.ts` draws heat maps with shaded blocks instead, and `intervals.ts` dots
// with whiskers.

import { clamp } from '../../math/bounds.ts';
import { type Band, type Chart, heightsOf, isPlanar, type Layer, type Trace } from '../chart.ts';
import { drawablePart, fitScale } from '../scale.ts';
import { type Line, type Span, type Style, styled } from '../text.ts';
import { Canvas, DOTS_ACROSS, DOTS_DOWN, type Dot, segment } from './canvas.ts';
import { drawHeatMap } from './heat-map.ts';
import { drawIntervals } from './intervals.ts';
import { COLOURS, MARKS, ruler } from './marks.ts';

const ROWS = 10;
const FEWEST_COLUMNS = 16;

/** Where a point is drawn, if it can be. */
type Project = (x: number, y: number) => Dot | undefined;

const longest = (texts: readonly string[]) => Math.max(0, ...texts.map((text) => text.length));
const dim = (text: string) => styled('dim', text);

/** A chart in braille characters, at most `width` wide if its labels leave room. */
export function drawChart(whole: Chart, width = 80): Line[] {
  const chart = drawablePart(whole);
  const heatMap = chart.layers.find((layer) => layer.kind === 'heat');
  if (heatMap) return [heading(chart, heatMap.scale === 'symlog'), ...drawHeatMap(heatMap, chart.x.label, width)];
  const whiskers = chart.layers.filter((layer) => layer.kind === 'intervals');
  if (whiskers.length > 0) return [heading(chart, false), ...drawIntervals(whiskers, chart.x, width)];
  const layers = chart.layers.filter(isPlanar);
  const labels = [...new Set(layers.map(({ label }) => label ?? ''))];
  const colourOf = (label = '') => COLOURS[labels.indexOf(label) % COLOURS.length];
  const pointSets: Layer[] = layers.filter(({ kind }) => kind === 'points');
  const markOf = (layer: Layer) => MARKS[pointSets.indexOf(layer) % MARKS.length] ?? '';

  const y = fitScale(chart.y, layers.flatMap(heightsOf), 5);
  const rowsPerTick = Math.floor(ROWS / (y.ticks.length - 1));
  const rows = rowsPerTick * (y.ticks.length - 1) + 1;
  const margin = 2 + longest(y.ticks);
  const room = Math.max(FEWEST_COLUMNS, width - margin - 6 - Math.max(longest(labels), chart.x.label.length));
  const x = fitScale(
    chart.x,
    layers.flatMap((layer) => layer.x),
    Math.max(2, Math.floor(room / 8)),
  );
  const columnsPerTick = Math.floor(room / (x.ticks.length - 1));
  const columns = columnsPerTick * (x.ticks.length - 1) + 1;

  // Ticks fall in the middle of their rows.
  const projectOrEdge: Project = (across, up) =>
    Number.isFinite(across) && !Number.isNaN(up)
      ? [
          Math.round(x.place(across) * (columns - 1) * DOTS_ACROSS),
          Math.round(1.4 + (1 - clamp(y.place(up), 0, 1)) * (rows - 1) * DOTS_DOWN),
        ]
      : undefined;
  const project: Project = (across, up) => (Number.isFinite(up) ? projectOrEdge(across, up) : undefined);

  const canvas = new Canvas(columns, rows);
  const legend: (Span | undefined)[] = Array(rows).fill(undefined);
  for (const layer of layers) {
    const colour = colourOf(layer.label);
    if (layer.kind === 'band') {
      drawBand(canvas, layer, projectOrEdge, colour);
      continue;
    }
    const end = drawTrace(canvas, layer, project, colour, markOf(layer));
    if (end && layer.label)
      placeLabel(legend, end, styled(colour, ` ${markOf(layer)} ${layer.label}`.replace(/^ +/, ' ')));
  }

  const plot = canvas.rows().map((cells, row): Line => {
    const tick = y.ticks[(rows - 1 - row) / rowsPerTick];
    const axis = dim(`${(tick ?? '').padStart(margin)} ${tick ? '┤' : '│'}`);
    const label = legend[row];
    return label
      ? [axis, ...cells, label]
      : [axis, ...cells.slice(0, cells.findLastIndex(({ text }) => text !== ' ') + 1)];
  });
  return [
    heading({ ...chart, layers: whole.layers }, y.isLogarithmic),
    ...plot,
    ...ruler(x.ticks, margin, columnsPerTick, chart.x.label),
  ];
}

function heading({ title, note, y, layers }: Chart, isLogarithmic: boolean): Line {
  const hasGaps = layers.some((layer) =>
    heightsOf(layer).some(layer.kind === 'band' ? Number.isNaN : (height) => !Number.isFinite(height)),
  );
  const notes = [y.label !== title && y.label, isLogarithmic && 'log scale', note, hasGaps && 'gaps where not finite'];
  const remark = notes.filter(Boolean).join('; ');
  return [styled('bold', title), dim(remark && `  ${remark}`)];
}

/** Returns the last dot drawn. */
function drawTrace(canvas: Canvas, { x, y }: Trace, project: Project, colour: Style, mark: string): Dot | undefined {
  const dots = x.map((across, index) => project(across, y[index]));
  dots.forEach((dot, index) => {
    if (!dot) return;
    if (mark) canvas.mark(dot, mark, colour);
    else for (const between of segment(dots[index - 1] ?? dot, dot)) canvas.dot(between, colour);
  });
  return dots.findLast(Boolean);
}

function drawBand(canvas: Canvas, { x, low, high }: Band, project: Project, colour: Style): void {
  const [lows, highs] = [low, high].map((edge) => x.map((across, index) => project(across, edge[index])));
  lows.forEach((bottom, index) => {
    const top = highs[index];
    if (!bottom || !top) return;
    const topAt = new Map(segment(highs[index - 1] ?? top, top));
    for (const [across, down] of segment(lows[index - 1] ?? bottom, bottom)) {
      for (const dot of segment([across, down], [across, topAt.get(across) ?? down])) canvas.shade(dot, colour);
    }
  });
}

/** A label stands beside the end of its line, which names it even without colour, or in the nearest free row. */
function placeLabel(legend: (Span | undefined)[], [, down]: Dot, label: Span): void {
  const distance = (row: number) => Math.abs(row + 0.5 - (down + 0.5) / DOTS_DOWN);
  const [row] = [...legend.keys()].filter((free) => !legend[free]).sort((a, b) => distance(a) - distance(b));
  if (row !== undefined) legend[row] = label;
}
