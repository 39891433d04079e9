// One declarative chart description, with two renderers: `terminal/` draws it in braille characters, and `web/` as SVG
// with Observable Plot, for reports and the explorer.
// Read `series.ts` next, which makes charts of a run's series; `analysis.ts` and `claim.ts` do so for analyses and
// claims. `blocks.ts` combines charts, tables and text into a command's output, and `trend.ts` says how a series ends.

import type { Estimate } from '../math/statistics.ts';
import type { Meaning } from './palette.ts';

/** A chart as plain data, which the terminal and the page each draw in their own way. */
export interface Chart {
  readonly title: string;
  /** What data files and `--chart` call it, where the title is a guide's. */
  readonly name?: string;
  /** What the reader should know, such as what was left out. */
  readonly note?: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Later ones are drawn on top, but bands under all lines. Numbers that are not finite leave gaps. */
  readonly layers: readonly Layer[];
}

export interface Axis {
  readonly label: string;
  /** What data files call it, where the label is a guide's. */
  readonly name?: string;
  /**
   * `symlog` is logarithmic away from zero, on both sides of it. `log` has no place for values up to zero: they leave
   * gaps in a line, and a band that reaches them runs to the edge. Default: linear.
   */
  readonly scale?: 'linear' | 'log' | 'symlog';
  /** Values that a figure's axis covers even where nothing is drawn, so that it holds still while a line grows. */
  readonly covers?: readonly number[];
}

export type Layer = Trace | Band | HeatMap | Intervals;

/** Layers with the same label share a colour. */
interface BaseLayer {
  readonly label?: string;
  /** What data files call it, where the label is a guide's. */
  readonly name?: string;
  /** Gives it the colour that this has in every figure. */
  readonly meaning?: Meaning;
  readonly x: readonly number[];
}

export interface Trace extends BaseLayer {
  readonly kind: 'line' | 'points';
  readonly y: readonly number[];
  /** A line to compare with, such as a theory's. Figures draw it dashed, in the colour of their text. */
  readonly reference?: boolean;
  /** Figures draw it pale, as a background to another of the same label. */
  readonly faint?: boolean;
  /** Figures draw this line broken, in its own colour. */
  readonly dashed?: boolean;
  /** Figures draw these points small, however few they are. */
  readonly small?: boolean;
  /** Figures mark the points of this line, since little is known of what lies between them. */
  readonly dotted?: boolean;
}

export interface Band extends BaseLayer {
  readonly kind: 'band';
  readonly low: readonly number[];
  readonly high: readonly number[];
}

/** A cell at each (x, y), shaded by its value. Cells are evenly sized, in order of x and y. It is a chart's only layer. */
export interface HeatMap extends BaseLayer {
  readonly kind: 'heat';
  readonly y: readonly number[];
  readonly value: readonly number[];
  /** Of the shades. */
  readonly scale?: 'linear' | 'symlog';
  /** Values that a figure's shades cover even if no cell has them, so that two maps can share a key. */
  readonly covers?: readonly number[];
  /** A few words on each cell. Where its value is not finite they say why, and a key has those before any colon. */
  readonly remarks?: readonly string[];
}

/** A dot with whiskers for each name, one below another. A chart that has such layers has no others. */
export interface Intervals extends BaseLayer {
  readonly kind: 'intervals';
  readonly names: readonly string[];
  readonly low: readonly number[];
  readonly high: readonly number[];
}

const partsOf = (estimates: readonly Estimate[]) =>
  (['value', 'low', 'high'] as const).map((part) => estimates.map((one) => one[part]));

export function intervals(named: readonly (readonly [string, Estimate])[], label?: string): Intervals {
  const [x, low, high] = partsOf(named.map(([, one]) => one));
  return { kind: 'intervals', label, names: named.map(([name]) => name), x, low, high };
}

export const namesIn = (layers: readonly Intervals[]): string[] => [...new Set(layers.flatMap(({ names }) => names))];

/** A line through estimates, in the band of their intervals. */
export function curveWithBand(x: readonly number[], estimates: readonly Estimate[], label?: string): Layer[] {
  const [y, low, high] = partsOf(estimates);
  const line: Layer = { kind: 'line', label, x, y };
  return low.some(Number.isFinite) ? [{ kind: 'band', label, x, low, high }, line] : [line];
}

export const heightsOf = (layer: Layer): readonly number[] =>
  layer.kind === 'band' ? [...layer.low, ...layer.high] : layer.kind === 'intervals' ? [] : layer.y;

/** Whether a layer is drawn against two continuous axes. */
export const isPlanar = (layer: Layer): layer is Trace | Band => layer.kind !== 'heat' && layer.kind !== 'intervals';

export const isReference = (layer: Layer): boolean => 'reference' in layer && layer.reference === true;

/** The least and the greatest. A loop, since spreading a long series into `Math.min` overflows the stack. */
export function extent(numbers: readonly number[]): [number, number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (const number of numbers) {
    if (!Number.isFinite(number)) continue;
    least = Math.min(least, number);
    greatest = Math.max(greatest, number);
  }
  return [least, greatest];
}

export function spread(numbers: readonly number[]): number {
  const [least, greatest] = extent(numbers);
  return Math.max(0, greatest - least);
}
