import { bandNote, settingsChart } from '../charts/bands.ts';
import { type Chart, curveWithBand, extent, type HeatMap, intervals, type Layer } from '../charts/chart.ts';
import { MOST_LINES } from '../charts/series.ts';
import { estimate } from '../math/statistics.ts';
import type { Row } from './journal.ts';
import type { Manifest } from './manifest.ts';
import { measuresOf, type PointSummary } from './summary.ts';

const MOST_NAMES = 24;
const MOST_CURVES = 8;
/** A grid with no more rows than this is clearer as curves, which also show the intervals. */
const MOST_ROWS_AS_CURVES = 4;
const WIDEST_LINEAR_RATIO = 1e4;

/** On a linear scale, the points where a model diverges would flatten all the others. */
function scaleFor(values: readonly number[]): HeatMap['scale'] {
  const [least, greatest] = extent(values.map(Math.abs));
  return greatest > WIDEST_LINEAR_RATIO * Math.max(100, least) ? 'symlog' : 'linear';
}

const labelOf = (params: PointSummary['params'], axes: readonly { name: string }[]) =>
  axes.flatMap(({ name }) => ((params[name] ?? null) === null ? [] : `${name}=${params[name]}`)).join(' ');

const variedIn = ({ identity }: Manifest) =>
  identity.vary.filter((axis) => !('values' in axis) || axis.values.length > 1);

/** What a curve of means cannot show. */
function remarksOn(points: readonly PointSummary[], measure: string): string[] {
  const total = (count: (point: PointSummary) => number) => points.reduce((sum, point) => sum + count(point), 0);
  const [runs, counted] = [total(({ ok, failed }) => ok + failed), total(({ counts }) => counts[measure] ?? 0)];
  const stopped = total((point) => point.stopped[measure]?.count ?? 0);
  return [
    ...(counted < runs ? [`from ${counted} of ${runs} runs`] : []),
    ...(stopped > 0 ? [`stopped early in ${stopped} of ${runs} runs`] : []),
  ];
}

/** The picture of one measure that suits the design: curves, a phase diagram, or a scatter for each drawn parameter. */
export function sweepCharts(manifest: Manifest, points: readonly PointSummary[], measure: string): Chart[] {
  const axes = variedIn(manifest);
  const numeric = axes.filter((axis) =>
    ('values' in axis ? axis.values : points.map(({ params }) => params[axis.name] ?? 0)).every(
      (one) => typeof one === 'number',
    ),
  );
  const drawn = numeric.filter((axis) => !('values' in axis));
  const estimateAt = ({ estimates }: PointSummary) => estimates[measure] ?? estimate([]);
  const across = (some: readonly PointSummary[], name: string) => some.map(({ params }) => Number(params[name] ?? NaN));
  const heights = (some: readonly PointSummary[]) => some.map((point) => estimateAt(point).value);
  const scale = scaleFor(heights(points));
  const chart = (x: string, layers: Layer[], y = measure, note?: string): Chart => ({
    title: measure,
    note: [note, ...remarksOn(points, measure)].filter(Boolean).join('; '),
    x: { label: x, ...(axes.some((axis) => axis.name === x && 'log' in axis) && { scale: 'log' }) },
    y: y === measure ? { label: y, scale } : { label: y },
    layers,
  });

  if (drawn.length > 0) {
    return drawn.map(({ name }) => chart(name, [{ kind: 'points', x: across(points, name), y: heights(points) }]));
  }
  const band = bandNote(manifest.identity.replicates);
  if (numeric.length === 0) {
    const named = points.slice(0, MOST_NAMES).map((point) => [labelOf(point.params, axes), estimateAt(point)] as const);
    const omitted = points.length > named.length && `${named.length} of ${points.length} points`;
    const note = [band, omitted].filter(Boolean).join('; ');
    return axes.length > 0 && named.length > 0 ? [chart(measure, [intervals(named)], '', note)] : [];
  }
  const sizeOf = (name: string) => new Set(across(points, name)).size;
  const pair = numeric.slice(0, 2).map(({ name }) => name);
  const isNarrow =
    numeric.length === 2 && pair.some((name) => sizeOf(name) <= MOST_ROWS_AS_CURVES) && axes.length === 2;
  const isWhole = points.every(({ params }) => pair.every((name) => params[name] !== null));
  const [x, y] = isNarrow && isWhole ? pair.toSorted((a, b) => sizeOf(b) - sizeOf(a)) : pair;
  const isMap = y !== undefined && isWhole && !isNarrow;
  const others = axes.filter(({ name }) => name !== x && !(isMap && name === y));
  const groups = new Map<string, PointSummary[]>();
  for (const point of points) {
    const label = labelOf(point.params, others);
    if (!groups.get(label)?.push(point)) groups.set(label, [point]);
  }
  const shown = [...groups].slice(0, isMap ? 2 : MOST_LINES);
  const omitted = groups.size > shown.length ? `${shown.length} of ${groups.size} combinations` : '';
  if (isMap) {
    return shown.map(([label, some]) => {
      const layer: Layer = {
        kind: 'heat',
        x: across(some, x),
        y: across(some, y),
        value: heights(some),
        scale,
      };
      return chart(x, [layer], y, [label, omitted].filter(Boolean).join('; '));
    });
  }
  const layers = shown.flatMap(([label, unsorted]): Layer[] => {
    const some = unsorted.toSorted((a, b) => Number(a.params[x]) - Number(b.params[x]));
    return curveWithBand(across(some, x), some.map(estimateAt), label);
  });
  return [chart(x, layers, measure, [band, omitted].filter(Boolean).join('; '))];
}

/** For a sweep that kept its series: each measure over time, with a curve for each of the first few points. */
export function timeCharts(manifest: Manifest, rows: Iterable<Row>, measures: readonly string[]): Chart[] {
  const points: Extract<Row, { status: 'ok' }>[][] = [];
  for (const row of rows) {
    const point = Math.floor(row.run / manifest.identity.replicates);
    if (point >= MOST_CURVES) break;
    points[point] ??= [];
    if (row.status === 'ok') points[point].push(row);
  }
  const note = manifest.points > MOST_CURVES ? `the first ${MOST_CURVES} of ${manifest.points} points` : undefined;
  const known = points.flat().flatMap(measuresOf);
  return measures.flatMap((measure) => {
    const found = known.find(({ name }) => name === measure);
    if (!found) return [];
    const settings = points
      .filter(({ length }) => length > 0)
      .map((own) => ({
        label: labelOf(own[0].params, variedIn(manifest)),
        runs: own.flatMap(({ series }) => series?.[found.series] ?? []),
      }));
    const component = Number(measure.slice(found.series.length + 1));
    return settingsChart(measure, settings, component, note).map((chart) => ({
      ...chart,
      title: `${measure} over time`,
    }));
  });
}
