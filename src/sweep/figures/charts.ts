import { bandNote, settingsChart } from '../../charts/bands.ts';
import { type Chart, curveWithBand, extent, type HeatMap, intervals, type Layer } from '../../charts/chart.ts';
import { MOST_LINES } from '../../charts/series.ts';
import { formatNumber } from '../../charts/text.ts';
import { estimate } from '../../math/statistics.ts';
import type { Row } from '../journal.ts';
import type { Manifest } from '../manifest.ts';
import { measuresOf, type PointSummary } from '../summary.ts';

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

function axesOf(manifest: Manifest, points: readonly PointSummary[]) {
  const axes = variedIn(manifest);
  const numeric = axes.filter((axis) =>
    ('values' in axis ? axis.values : points.map(({ params }) => params[axis.name] ?? 0)).every(
      (one) => typeof one === 'number',
    ),
  );
  return { axes, numeric, drawn: numeric.filter((axis) => !('values' in axis)) };
}

/** The points at each of the first few combinations of the `others`, with a note if there are more. */
function groupsOf(points: readonly PointSummary[], others: readonly { name: string }[], most: number) {
  const groups = new Map<string, PointSummary[]>();
  for (const point of points) {
    const label = labelOf(point.params, others);
    if (!groups.get(label)?.push(point)) groups.set(label, [point]);
  }
  const omitted = groups.size > most ? `${most} of ${groups.size} combinations` : '';
  return { shown: [...groups].slice(0, most), omitted };
}

const inOrderOf = (name: string, points: readonly PointSummary[]) =>
  points.toSorted((a, b) => Number(a.params[name]) - Number(b.params[name]));

const noteOf = (...parts: (string | false | undefined)[]) => [...new Set(parts)].filter(Boolean).join('; ');

/** The picture of one measure that suits the design: curves, a phase diagram, or a scatter for each drawn parameter. */
export function sweepCharts(manifest: Manifest, points: readonly PointSummary[], measure: string): Chart[] {
  const { axes, numeric, drawn } = axesOf(manifest, points);
  const estimateAt = ({ estimates }: PointSummary) => estimates[measure] ?? estimate([]);
  const across = (some: readonly PointSummary[], name: string) => some.map(({ params }) => Number(params[name] ?? NaN));
  const heights = (some: readonly PointSummary[]) => some.map((point) => estimateAt(point).value);
  const scale = scaleFor(heights(points));
  const chart = (x: string, layers: Layer[], y = measure, note?: string): Chart => ({
    title: measure,
    note: noteOf(note, ...remarksOn(points, measure)),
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
    return axes.length > 0 && named.length > 0 ? [chart(measure, [intervals(named)], '', noteOf(band, omitted))] : [];
  }
  const sizeOf = (name: string) => new Set(across(points, name)).size;
  const pair = numeric.slice(0, 2).map(({ name }) => name);
  const isNarrow =
    numeric.length === 2 && pair.some((name) => sizeOf(name) <= MOST_ROWS_AS_CURVES) && axes.length === 2;
  const isWhole = points.every(({ params }) => pair.every((name) => params[name] !== null));
  const [x, y] = isNarrow && isWhole ? pair.toSorted((a, b) => sizeOf(b) - sizeOf(a)) : pair;
  const isMap = y !== undefined && isWhole && !isNarrow;
  const others = axes.filter(({ name }) => name !== x && !(isMap && name === y));
  const { shown, omitted } = groupsOf(points, others, isMap ? 2 : MOST_LINES);
  if (isMap) {
    return shown.map(([label, some]) => {
      const layer: Layer = {
        kind: 'heat',
        x: across(some, x),
        y: across(some, y),
        value: heights(some),
        scale,
      };
      return chart(x, [layer], y, noteOf(label, omitted));
    });
  }
  const layers = shown.flatMap(([label, unsorted]): Layer[] => {
    const some = inOrderOf(x, unsorted);
    return curveWithBand(across(some, x), some.map(estimateAt), label);
  });
  return [chart(x, layers, measure, noteOf(band, omitted))];
}

/** One measure against another. A curve follows the numeric parameter with the most values; drawn points are a scatter. */
export function tradeOffChart(manifest: Manifest, points: readonly PointSummary[], y: string, x: string): Chart {
  const { axes, numeric, drawn } = axesOf(manifest, points);
  const sizeOf = (axis: (typeof axes)[number]) => ('values' in axis ? axis.values.length : 0);
  const along = drawn.length > 0 ? undefined : numeric.toSorted((a, b) => sizeOf(b) - sizeOf(a)).at(0);
  const others = axes.filter((axis) => axis !== along && 'values' in axis);
  const { shown, omitted } = groupsOf(points, others, MOST_LINES);
  const means = (some: readonly PointSummary[], measure: string) =>
    some.map(({ estimates }) => estimates[measure]?.value ?? Number.NaN);
  const layers = shown.map(([label, unsorted]): Layer => {
    const some = along ? inOrderOf(along.name, unsorted) : unsorted;
    return { kind: along ? 'line' : 'points', label, x: means(some, x), y: means(some, y), dotted: true };
  });
  const range = along && extent(points.map(({ params }) => Number(params[along.name] ?? Number.NaN)));
  const { replicates } = manifest.identity;
  return {
    title: y,
    note: noteOf(
      range && `as ${along.name} goes from ${range.map((end) => formatNumber(end)).join(' to ')}`,
      replicates > 1 && `means of ${replicates} seeds`,
      omitted,
      ...[y, x].flatMap((measure) => remarksOn(points, measure)),
    ),
    x: { label: x, scale: scaleFor(means(points, x)) },
    y: { label: y, scale: scaleFor(means(points, y)) },
    layers,
  };
}

/** The charts of a list's components as one, unless they are maps or would have too many curves. */
export function overlaid(series: string, parts: readonly { chart: Chart; name: string; label: string }[]) {
  const joined = (...words: (string | undefined)[]) => words.filter(Boolean).join(', ');
  const layers = parts.flatMap(({ chart, name, label }) =>
    chart.layers.map((layer) => ({ ...layer, name: joined(name, layer.label), label: joined(label, layer.label) })),
  );
  if (layers.some(({ kind }) => kind === 'heat') || new Set(layers.map(({ name }) => name)).size > MOST_LINES) {
    return undefined;
  }
  const [{ chart, name: first }] = parts;
  const measured = layers[0]?.kind === 'intervals' ? 'x' : 'y';
  const [x, y] = (['x', 'y'] as const).map((side) => {
    const { scale } = parts.map((part) => part.chart[side]).find((axis) => axis.scale === 'symlog') ?? chart[side];
    return { label: side === measured ? series : chart[side].label, scale };
  });
  const note = noteOf(...parts.flatMap((part) => part.chart.note?.split('; ') ?? []));
  return { title: series + chart.title.slice(first.length), note, x, y, layers } satisfies Chart;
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
