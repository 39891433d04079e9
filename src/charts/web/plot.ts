// Draws a chart as a self-contained SVG element, with Observable Plot. The caller supplies the `document`, so the same
// code serves the explorer in a browser and saved reports in Node.
// Read `plot-header.ts` next, for titles and legends. `page.ts` lays out a whole HTML report, and `panels.ts` a
// multi-panel SVG figure.

import * as Plot from '@observablehq/plot';
import { clamp } from '../../math/bounds.ts';
import {
  type Axis,
  type Band,
  type Chart,
  extent,
  type HeatMap,
  heightsOf,
  type Intervals,
  isPlanar,
  type Layer,
  namesIn,
  type Trace,
} from '../chart.ts';
import { MEANINGS, pensOf } from '../palette.ts';
import { drawablePart, fromSymlog, LARGEST_LINEAR, roundStep, symlog } from '../scale.ts';
import { formatNumber } from '../text.ts';
import { keysOf } from './keys.ts';
import { CHARACTER_WIDTH, Header, type Key } from './plot-header.ts';

export interface FigureOptions {
  /** A browser's, or one such as linkedom's. */
  readonly document: Document;
  readonly width?: number;
  /** Of the axes and what they enclose. The title and legend add to it. */
  readonly height?: number;
  /** Whether the title and note are drawn. If not, the caller shows them, and no axis repeats the title. Default: true. */
  readonly titled?: boolean;
}

/** More points than this are a scatter, and drawn small. */
const MOST_MARKERS = 8;
/** A line of more points is drawn thinner, or its wiggles would merge. */
const MOST_BOLD_POINTS = 120;
const DIGIT_WIDTH = 8;
const ROW_HEIGHT = 11;

const drawable = (value: number) => (Math.abs(value) < LARGEST_LINEAR ? value : Number.NaN);
const tickText = (value: number) => formatNumber(value, 6).replace(/^-/, '−');

/** A chart as one SVG element, legend included. Text and axes take the colour of the text around it. */
export function plotChart(whole: Chart, options: FigureOptions): SVGSVGElement {
  const { document, width = 640, height = 320, titled = true } = options;
  const chart = drawablePart(
    titled || whole.y.label !== whole.title ? whole : { ...whole, y: { ...whole.y, label: '' } },
  );
  const header = new Header(document, width);
  if (titled) header.addText(chart.title, { 'font-weight': 600, 'font-size': 13 });
  if (titled && chart.note) header.addText(chart.note, { opacity: 0.7 });

  const heatMap = chart.layers.find((layer) => layer.kind === 'heat');
  const rows = chart.layers.filter((layer) => layer.kind === 'intervals');
  const { x, y, ...body } = heatMap
    ? cells(chart, heatMap, header, width)
    : rows.length > 0
      ? whiskers(chart, rows, header, width)
      : traces(chart, header, width, height);
  header.addText(axisLabel(chart.y), {});
  const figure = Plot.plot({
    document,
    width,
    height: (rows.length > 0 ? 52 + namesIn(rows).length * ROW_HEIGHT * (1 + rows.length) : height) + header.height,
    marginTop: header.height + 12,
    marginRight: 18,
    marginBottom: 40,
    ariaLabel: `${chart.title}: ${chart.y.label && `${chart.y.label} against `}${chart.x.label}`,
    x: { label: axisLabel(chart.x), labelAnchor: 'center', labelArrow: false, tickFormat: tickText, ...x },
    y: { label: null, tickFormat: tickText, ...y },
    ...body,
  }) as SVGSVGElement;
  // Plot's style sheet only sets a size and a background, and a page's security policy may forbid it.
  figure.querySelector('style')?.remove();
  figure.setAttribute('font-size', '12');
  figure.setAttribute('role', 'img');
  // Plot labels each group of marks by its kind, which tells a screen reader nothing.
  for (const marks of figure.querySelectorAll('g[aria-label]')) marks.setAttribute('aria-hidden', 'true');
  figure.append(header.element);
  return figure;
}

/** Where a figure of `plotChart` draws values, in pixels. Of a cell, that is its centre. */
export function pixelsOf(figure: SVGSVGElement) {
  const [across, up] = (['x', 'y'] as const).map((name) => {
    const scale = (figure as unknown as Plot.Plot).scale(name);
    return (value: number | string): number => scale?.apply(value) + (scale?.bandwidth ?? 0) / 2;
  });
  return { across, up };
}

const axisLabel = ({ label, scale = 'linear' }: Axis) => (scale === 'linear' ? label : `${label} (log scale)`.trim());

const marginFor = (ticks: readonly number[]) =>
  12 + DIGIT_WIDTH * Math.max(3, ...ticks.map((tick) => tickText(tick).length));

function traces(chart: Chart, header: Header, width: number, height: number): Plot.PlotOptions {
  const layers = chart.layers.filter(isPlanar);
  const keys = keysOf(layers);
  header.addKeys([...new Map(keys.map((key) => [key.label, key])).values()].filter(({ label }) => label));

  const across = layers.flatMap((layer) => layer.x);
  const heights = layers.flatMap(heightsOf);
  const y = scaleOf(chart.y, heights, Math.max(2, Math.floor(height / 55)));
  return {
    x: scaleOf(chart.x, across, Math.max(2, Math.floor(width / 90))),
    y: { ...y, grid: true },
    marginLeft: marginFor(y.ticks),
    marks: bandsFirst(layers).map((layer, at, all) =>
      markOf(layer, keys[layers.indexOf(layer)], all.slice(at + 1), y.domain),
    ),
  };
}

function whiskers(chart: Chart, layers: readonly Intervals[], header: Header, width: number): Plot.PlotOptions {
  const pens = pensOf(layers);
  header.addKeys(layers.flatMap(({ label }, index) => (label ? { kind: 'points', label, ...pens[index] } : [])));
  const names = namesIn(layers);
  const marginLeft = Math.min(width / 2, 22 + CHARACTER_WIDTH * Math.max(...names.map(({ length }) => length)));
  const values = layers.flatMap(({ x, low, high }) => [...x, ...low, ...high]);
  const across = scaleOf(chart.x, values, Math.max(2, Math.floor((width - marginLeft) / 70)));
  // An interval that is open on one side runs to the edge.
  const toEdge = (end: number) => clamp(end, ...across.domain);
  const sharesRows = layers.flatMap((layer) => layer.names).length > names.length;
  const marks = layers.flatMap(({ names: y, ...numbers }, index) => {
    const [x, x1, x2] = [numbers.x.map(drawable), numbers.low.map(toEdge), numbers.high.map(toEdge)];
    const { colour } = pens[index];
    const dy = sharesRows ? (index - (layers.length - 1) / 2) * (ROW_HEIGHT - 3) : 0;
    return [
      Plot.ruleY(x, { y: [...y], x1, x2, dy, stroke: colour, strokeWidth: 2 }),
      Plot.dot(x, { x, y: [...y], dy, fill: colour, r: 3.5 }),
    ];
  });
  return {
    x: { ...across, grid: true, inset: 6 },
    y: { type: 'point', domain: names, tickFormat: String, tickSize: 0 },
    marginLeft,
    marks,
  };
}

const bandsFirst = (layers: readonly (Trace | Band)[]) =>
  layers.toSorted((a, b) => Number(b.kind === 'band') - Number(a.kind === 'band'));

function markOf(
  layer: Trace | Band,
  { colour, dashes, opacity }: Key,
  above: readonly Layer[],
  heights: [number, number],
): Plot.Markish {
  const x = layer.x.map(drawable);
  if (layer.kind === 'band') {
    const [y1, y2] = [layer.low, layer.high].map((ends) => ends.map((end) => clamp(end, ...heights)));
    return Plot.areaY(x, { x, y1, y2, fill: colour, fillOpacity: 0.2 });
  }
  const y = layer.y.map(drawable);
  if (layer.kind === 'points') {
    // A marker is larger than those above it, which may be in the very same place.
    const room = Math.min(2, above.filter(({ kind }) => kind === 'points').length);
    return Plot.dot(x, { x, y, fill: colour, r: layer.small || x.length > MOST_MARKERS ? 2.5 : 4 + 2.5 * room });
  }
  const strokeWidth = layer.reference ? 1.25 : x.length > MOST_BOLD_POINTS ? 1.5 : 2;
  const line = Plot.line(x, { x, y, stroke: colour, strokeWidth, strokeOpacity: opacity, strokeDasharray: dashes });
  return layer.dotted ? [line, Plot.dot(x, { x, y, fill: colour, fillOpacity: opacity, r: 2.5 })] : line;
}

/** About `count` round ticks, over a range that is never empty. */
function scaleOf({ scale = 'linear', covers = [] }: Axis, values: readonly number[], count: number) {
  let [least, greatest] = extent([...values, ...covers].map(drawable));
  if (least > greatest) [least, greatest] = scale === 'log' ? [1, 10] : [0, 1];
  const size = Math.max(-least, greatest) || 1;
  if (greatest - least <= 1e-9 * size) [least, greatest] = [least - size / 10, greatest + size / 10];
  const ticks = { linear: roundNumbers, log: logTicks, symlog: powersOfTen }[scale](least, greatest, count);
  return { type: scale, domain: extent([least, greatest, ...ticks]), ticks };
}

function roundNumbers(least: number, greatest: number, count: number): number[] {
  const step = roundStep((greatest - least) / count / 1.4);
  // An end within a third of a step of a round number is extended to it.
  const [first, last] = [Math.ceil(least / step - 1 / 3), Math.floor(greatest / step + 1 / 3)];
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

/** Powers of ten; over few decades also their doubles and halves, and within one, round numbers. */
function logTicks(least: number, greatest: number, count: number): number[] {
  const [low, high] = [least, greatest].map(Math.log10);
  if (high - low < 0.8) return roundNumbers(least, greatest, count).filter((tick) => tick > 0);
  const powers = roundNumbers(low, high, Math.min(count, high - low)).filter(Number.isInteger);
  if (high - low > count / 2) return powers.map((power) => Number(`1e${clamp(power, -300, 300)}`));
  const decades = Array.from({ length: Math.ceil(high - low) + 2 }, (_, index) => Math.floor(low) + index);
  const ticks = decades.flatMap((power) => [1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
  return ticks.filter((tick) => tick > least / 1.3 && tick < greatest * 1.3);
}

function powersOfTen(least: number, greatest: number, count: number): number[] {
  const [low, high] = [least, greatest].map(symlog);
  const powers = roundNumbers(low, high, count).filter(Number.isInteger);
  return powers.map((power) => Math.sign(power) * 10 ** Math.abs(power));
}

function cells(
  chart: Chart,
  { x, y, value, scale = 'linear', covers = [], remarks }: HeatMap,
  header: Header,
  width: number,
): Plot.PlotOptions {
  const [least, greatest] = extent([...value, ...covers]);
  const { apply: shade } = Plot.scale({ color: { type: scale, scheme: 'viridis', domain: [least, greatest] } });
  const [there, back] = scale === 'symlog' ? [symlog, fromSymlog] : [Number, Number];
  if (least <= greatest) header.addRamp((share) => back((1 - share) * there(least) + share * there(greatest)), shade);
  const reasons = value.map((cell, at) => (Number.isFinite(cell) ? '' : remarks?.[at].split(':')[0] || 'not finite'));
  const colourOf = (reason: string) => (reason === 'diverged' ? MEANINGS.broken : MEANINGS.neutral);
  const fill = value.map((cell, at) => (reasons[at] ? colourOf(reasons[at]) : shade(cell)));
  const given = [...new Set(reasons)].filter(Boolean).sort();
  header.addKeys(given.map((label) => ({ kind: 'points', label, colour: colourOf(label) })));

  const levelsOf = (drawn: readonly number[], { covers = [] }: Axis) =>
    [...new Set([...drawn, ...covers])].sort((a, b) => a - b);
  const [columns, rows] = [levelsOf(x, chart.x), levelsOf(y, chart.y)];
  const axis = (levels: number[], most: number) => ({
    type: 'band' as const,
    domain: levels,
    padding: 0,
    ticks: levels.filter((_, index) => index % 2 ** Math.ceil(Math.log2(Math.max(1, levels.length / most))) === 0),
    tickFormat: (level: number) => tickText(Number(level.toPrecision(3))),
  });
  return {
    x: axis(columns, Math.floor(width / 70)),
    y: { ...axis(rows, 8), reverse: true },
    color: { type: 'identity' },
    marginLeft: marginFor(rows.map((row) => Number(row.toPrecision(3)))),
    marks: [Plot.cell([...value], { x: [...x], y: [...y], fill, shapeRendering: 'crispEdges' })],
  };
}
