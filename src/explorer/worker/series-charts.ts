import { type Chart, extent, type Layer, spread, type Trace } from '../../charts/chart.ts';
import { componentLabel, componentsOf, seriesChart } from '../../charts/series.ts';
import type { Recorded, Series } from '../../kernel/recording/series.ts';
import type { Prediction } from './theory.ts';

/** A series as the page shows it. */
export interface Panel {
  /** As it was recorded. The chart's title is for people. */
  readonly name: string;
  readonly chart: Chart;
  /** The latest value: one for each future. */
  readonly latest: readonly Recorded[];
  /** Whether it is one number that has never changed, and is not known to later. It then needs no chart. */
  readonly isConstant: boolean;
  /** The latest values in order, if each is a single number. */
  readonly path: readonly number[];
}

interface Context {
  readonly until: number;
  /** The same series, as far as it was scouted. */
  readonly scouted?: Series;
  readonly prediction?: Prediction;
  readonly fork?: { readonly at: number; readonly series?: Series };
}

/** About one for each pixel of a chart. */
const MOST_POINTS = 600;
const THEORY = { near: 'theory', inside: 'theory', atMost: 'theory: at most', atLeast: 'theory: at least' };

/** Min-max decimation: keeps the extremes of each stretch, so that a fast cycle still looks like one. */
function envelopeOf(trace: Trace): Trace {
  const { x, y } = trace;
  if (x.length <= MOST_POINTS) return trace;
  const stretch = 2 ** Math.ceil(Math.log2((2 * x.length) / MOST_POINTS));
  const kept = new Set([0]);
  for (let from = 0; from < x.length; from += stretch) {
    const part = y.slice(from, from + stretch);
    const ends = extent(part).map((end) => from + Math.max(0, part.indexOf(end)));
    for (const index of ends.sort((a, b) => a - b)) kept.add(index);
  }
  const indices = [...kept.add(x.length - 1)];
  return { ...trace, x: indices.map((index) => x[index]), y: indices.map((index) => y[index]) };
}

function theoryLines({ expected, isTested }: Prediction, until: number): Trace[] {
  return expected.flatMap(({ kind, value, low, high }) =>
    (kind === 'inside' ? [low, high] : [value]).map((level) => ({
      kind: 'line',
      reference: true,
      label: THEORY[kind] + (isTested ? '' : ', beyond its tested range'),
      x: [0, until],
      y: [level, level],
    })),
  );
}

/** The other future's lines, from the last point that the two share. Of a list, the baseline's lines turn faint. */
function bothFutures(baseline: readonly Trace[], at: number, changed: Series): Trace[] {
  const from = Math.max(
    0,
    changed.times.findLastIndex((time) => time < at),
  );
  const components = componentsOf(changed);
  const after = ({ label }: Trace): Trace => ({
    kind: 'line',
    label: label ?? 'what if',
    x: changed.times.slice(from),
    y:
      components.find((_, index) => label === undefined || label === componentLabel(changed, index))?.slice(from) ?? [],
  });
  const before = (trace: Trace): Trace => (trace.label ? { ...trace, faint: true } : { ...trace, label: 'as it was' });
  return [...baseline.map(before), ...baseline.map(after)];
}

export function panelOf(name: string, series: Series, { until, scouted, prediction, fork }: Context): Panel {
  const chart = seriesChart(name, series);
  const lines = chart.layers.filter((layer): layer is Trace => layer.kind === 'line');
  const traces = fork?.series ? bothFutures(lines, fork.at, fork.series) : lines;
  const layers = traces.map(
    (trace): Layer => (trace.x.length === 1 ? { ...trace, kind: 'points' } : envelopeOf(trace)),
  );
  const ahead = extent(scouted?.values.flat() ?? []);
  const notes = [
    chart.note,
    fork && lines.length > 1 && 'faint lines: as it was',
    prediction &&
      `Theory${prediction.until === until ? '' : ` (checked at time ${prediction.until})`}: ${prediction.claim}`,
  ];
  return {
    name,
    chart: {
      ...chart,
      note: notes.filter(Boolean).join('. '),
      x: { ...chart.x, covers: [0, until] },
      // The axis ignores the pilot run's range if that explodes, since it would flatten everything before.
      y: { ...chart.y, covers: ahead.every((end) => Math.abs(end) < 1e6) ? ahead : [] },
      layers: [...layers, ...(prediction ? theoryLines(prediction, until) : [])],
    },
    isConstant: lines.length === 1 && !prediction && spread([...ahead, ...traces.flatMap(({ y }) => y)]) === 0,
    path: lines.length === 1 ? lines[0].y.slice(-MOST_POINTS) : [],
    latest: [series, fork?.series].flatMap((one) => one?.values.slice(-1) ?? []),
  };
}
