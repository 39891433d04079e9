// The values of a chart at the place that a pointer is on.

import { indexOfLargest } from '../../math/statistics.ts';
import {
  type Band,
  type Chart,
  extent,
  type HeatMap,
  type Intervals,
  isPlanar,
  isReference,
  type Trace,
} from '../chart.ts';
import { pensOf } from '../palette.ts';
import { formatNumber, showInterval } from '../text.ts';
import { keysOf } from './keys.ts';

export interface Readout {
  readonly heading: string;
  readonly rows: readonly { label: string; text: string; colour?: string }[];
  /** What it speaks of, in pixels. Without `y`, that is a whole vertical line. */
  readonly x: number;
  readonly y?: number;
  /** The index of a heat map's cell. */
  readonly cell?: number;
}

/** A pointer, and the figure's maps from values to pixels. */
export interface Pointing {
  readonly x: number;
  readonly y: number;
  across(value: number): number;
  up(value: number | string): number;
}

/** Undefined if there is none, or none that is drawn. */
function nearest<Item>(items: readonly Item[], distanceOf: (item: Item) => number): Item | undefined {
  const drawn = items.filter((item) => Number.isFinite(distanceOf(item)));
  return drawn[indexOfLargest(drawn.map((item) => -distanceOf(item)))];
}

const named = (label: string, value: number) => `${label} ${formatNumber(value)}`;

export function readoutOf(chart: Chart, pointer: Pointing): Readout | undefined {
  const heatMap = chart.layers.find((layer) => layer.kind === 'heat');
  if (heatMap) return ofCell(chart, heatMap, pointer);
  const whiskers = chart.layers.filter((layer) => layer.kind === 'intervals');
  if (whiskers.length > 0) return ofRow(chart, whiskers, pointer);
  const layers = chart.layers.filter(isPlanar);
  const isGraph = layers.every(({ kind, x }) => kind === 'points' || x.every((one, at) => !(one <= x[at - 1])));
  return isGraph ? ofColumn(chart, layers, pointer) : ofPoint(chart, layers, pointer);
}

function ofCell(chart: Chart, { x, y, value, label, remarks }: HeatMap, pointer: Pointing): Readout | undefined {
  const placeOf = (at: number) => ({ x: pointer.across(x[at]), y: pointer.up(y[at]) });
  const cell = nearest([...x.keys()], (at) => Math.hypot(placeOf(at).x - pointer.x, placeOf(at).y - pointer.y));
  if (cell === undefined) return undefined;
  const text = [Number.isFinite(value[cell]) && formatNumber(value[cell]), remarks?.[cell]].filter(Boolean).join(', ');
  return {
    heading: `${named(chart.x.label, x[cell])}, ${named(chart.y.label, y[cell])}`,
    rows: [{ label: label ?? chart.title, text: text || 'not finite' }],
    ...placeOf(cell),
    cell,
  };
}

function ofRow(chart: Chart, layers: readonly Intervals[], pointer: Pointing): Readout | undefined {
  const name = nearest(
    layers.flatMap(({ names }) => names),
    (one) => Math.abs(pointer.up(one) - pointer.y),
  );
  if (name === undefined) return undefined;
  const pens = pensOf(layers);
  const rows = layers.flatMap(({ label = chart.x.label, names, x, low, high }, index) => {
    const at = names.indexOf(name);
    const text = at < 0 ? '' : showInterval({ value: x[at], low: low[at], high: high[at] });
    return text ? { label, text, colour: pens[index].colour } : [];
  });
  return { heading: name, rows, x: pointer.x, y: pointer.up(name) };
}

/** Every line's value at the nearest x for which any has one. Nothing is interpolated. */
function ofColumn(chart: Chart, layers: readonly (Trace | Band)[], pointer: Pointing): Readout | undefined {
  const place = nearest(
    layers.flatMap((layer) => (isReference(layer) ? [] : layer.x)),
    (x) => Math.abs(pointer.across(x) - pointer.x),
  );
  if (place === undefined) return undefined;
  const keys = keysOf(layers);
  const rows = layers.flatMap((layer, index) => {
    const [first, last] = extent(layer.x);
    if (layer.kind === 'band' || place < first || place > last) return [];
    const at = nearest([...layer.x.keys()], (one) => Math.abs(layer.x[one] - place)) ?? 0;
    const isHere = layer.x[at] === place || (isReference(layer) && new Set(layer.y).size === 1);
    if (!isHere && (layer.kind === 'points' || isReference(layer))) return [];
    const band = layers.find((one): one is Band => one.kind === 'band' && one.label === layer.label);
    const value = showInterval({ value: layer.y[at], low: band?.low[at], high: band?.high[at] });
    const label = layer.label ?? (chart.y.label || chart.title);
    const isOutshone = layer.faint && layers.some((one) => one !== layer && one.label === layer.label);
    return {
      label: isOutshone ? `${label}, as it was` : label,
      text: isHere ? value : `${value} at ${formatNumber(layer.x[at])}`,
      colour: keys[index].colour,
    };
  });
  return { heading: named(chart.x.label, place), rows, x: pointer.across(place) };
}

/** For paths that turn back, such as a cobweb's. */
function ofPoint(chart: Chart, layers: readonly (Trace | Band)[], pointer: Pointing): Readout | undefined {
  const keys = keysOf(layers);
  const points = layers.flatMap((layer, index) =>
    layer.kind === 'band' || isReference(layer) ? [] : layer.x.map((x, at) => ({ ...keys[index], x, y: layer.y[at] })),
  );
  // Where a staircase turns on the diagonal, nothing was measured.
  const measured = points.filter(({ kind, x, y }) => kind === 'points' || x !== y);
  const point = nearest(measured.toReversed(), ({ x, y }) =>
    Math.hypot(pointer.across(x) - pointer.x, pointer.up(y) - pointer.y),
  );
  if (!point) return undefined;
  const { x, y, label, colour } = point;
  const rows = [
    { label: chart.x.label, text: formatNumber(x), colour },
    { label: chart.y.label || chart.title, text: formatNumber(y), colour },
  ];
  return { heading: label, rows, x: pointer.across(x), y: pointer.up(y) };
}
