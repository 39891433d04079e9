import { type Axis, type Chart, extent, heightsOf, isPlanar, type Layer } from './chart.ts';
import { formatNumber } from './text.ts';

export interface Scale {
  readonly isLogarithmic: boolean;
  /** Evenly spaced, from the start of the axis to its end. */
  readonly ticks: readonly string[];
  /** From 0 to 1 along the axis. */
  place(value: number): number;
}

/** Beyond this, the difference of two numbers may overflow. */
export const LARGEST_LINEAR = 1e300;
/** A narrower spread, relative to the values, is rounding. */
const RESOLUTION = 1e-9;

export const symlog = (value: number): number => Math.sign(value) * Math.log10(1 + Math.abs(value));

export const fromSymlog = (level: number): number => Math.sign(level) * (10 ** Math.abs(level) - 1);

const withNote = (chart: Chart, note: string): Chart => ({
  ...chart,
  note: chart.note ? `${chart.note}; ${note}` : note,
});

const hasOpenEnd = (layer: Layer) => 'low' in layer && (layer.low.includes(-Infinity) || layer.high.includes(Infinity));

/** What of a chart its axes can show, with a note on what they lose. Each renderer draws this. */
export function drawablePart(whole: Chart): Chart {
  const chart = whole.layers.some(hasOpenEnd) ? withNote(whole, 'open intervals run to the edge') : whole;
  if (chart.x.scale !== 'log' && chart.y.scale !== 'log') return chart;
  const shown = ({ scale }: Axis, values: readonly number[]) =>
    scale === 'log' ? values.map((value) => (value > 0 ? value : Number.NaN)) : values;
  const heights = chart.layers.flatMap((layer) => (layer.kind === 'band' ? layer.high : heightsOf(layer)));
  const lows = chart.layers.flatMap((layer) => (layer.kind === 'band' ? layer.low : []));
  // A low end that is barely positive would stretch the axis over decades in which nothing is drawn.
  const [least] = extent(shown(chart.y, heights));
  const [lowest] = extent(lows);
  const floor = chart.y.scale === 'log' ? Math.min(least, Math.max(lowest, least / 10)) : -Infinity;
  const layers = chart.layers.map((layer): Layer => {
    if (!isPlanar(layer)) return layer;
    const x = shown(chart.x, layer.x);
    if (layer.kind !== 'band') return { ...layer, x, y: shown(chart.y, layer.y) };
    return { ...layer, x, low: layer.low.map((low) => Math.max(low, floor)), high: shown(chart.y, layer.high) };
  });
  const isCut = chart.y.scale === 'log' && heights.some((height) => height <= 0);
  return isCut ? withNote({ ...chart, layers }, 'values of 0 or less are left out') : { ...chart, layers };
}

/** An axis that covers `values` between round numbers, in at most `most` intervals (2 or more). */
export function fitScale(axis: Axis, values: readonly number[], most: number): Scale {
  const isLog = axis.scale === 'log';
  const isLogarithmic = isLog || axis.scale === 'symlog' || extent(values.map(Math.abs))[1] > LARGEST_LINEAR;
  const transform = (value: number) => (isLog ? Math.log10(value) : isLogarithmic ? symlog(value) : value);
  const [least, greatest] = widened(...extent(values.map(transform)));
  const { first, intervals, step } = roundSteps(least, greatest, most, isLogarithmic);
  const label = (tick: number) => {
    if (isLog) return Math.abs(tick) < 4 ? formatNumber(10 ** tick) : `1e${tick}`;
    if (!isLogarithmic || tick === 0) return formatNumber(tick, 12);
    return `${tick < 0 ? '-' : ''}1e${Math.abs(tick)}`;
  };
  return {
    isLogarithmic,
    ticks: Array.from({ length: intervals + 1 }, (_, index) => label((first + index) * step)),
    place: (value) => (transform(value) / step - first) / intervals,
  };
}

function widened(least: number, greatest: number): [number, number] {
  if (least > greatest) return [0, 1];
  const size = Math.max(-least, greatest);
  if (size < 1 / LARGEST_LINEAR) return [-1, 1];
  return greatest - least > RESOLUTION * size ? [least, greatest] : [least - size / 10, greatest + size / 10];
}

function roundSteps(least: number, greatest: number, most: number, whole: boolean) {
  const smallest = Math.floor(Math.log10((greatest - least) / most));
  for (let power = whole ? Math.max(0, smallest) : smallest; ; power++) {
    for (const digit of [1, 2, 5]) {
      const step = digit * 10 ** power;
      // The tolerance keeps rounding error, as in 0.3 / 0.1, from adding an interval.
      const first = Math.floor(least / step + 1e-6);
      const intervals = Math.max(1, Math.ceil(greatest / step - 1e-6) - first);
      if (intervals <= most) return { first, intervals, step };
    }
  }
}

/** The least step that is 1, 2 or 5 times a power of ten, and no shorter than `rough`. */
export function roundStep(rough: number): number {
  const unit = 10 ** Math.floor(Math.log10(rough));
  return unit * ([1, 2, 5].find((digit) => digit * unit >= rough * (1 - 1e-9)) ?? 10);
}
