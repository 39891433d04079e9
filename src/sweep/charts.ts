import { type Chart, extent, type HeatMap, type Layer } from '../charts/chart.ts';
import type { Manifest } from './manifest.ts';
import type { PointSummary } from './summary.ts';

const MOST_LINES = 6;
const WIDEST_LINEAR_RATIO = 1e4;

/** On a linear scale, the points where a model diverges would flatten all the others. */
function scaleFor(values: readonly number[]): HeatMap['scale'] {
  const [least, greatest] = extent(values.map(Math.abs));
  return greatest > WIDEST_LINEAR_RATIO * Math.max(100, least) ? 'symlog' : 'linear';
}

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
export function sweepCharts({ identity }: Manifest, points: readonly PointSummary[], measure: string): Chart[] {
  const axes = identity.vary.filter((axis) => !('values' in axis) || axis.values.length > 1);
  const numeric = axes.filter((axis) => !('values' in axis) || axis.values.every((one) => typeof one === 'number'));
  const drawn = axes.filter((axis) => 'low' in axis);
  const across = (some: readonly PointSummary[], name: string) => some.map(({ params }) => Number(params[name] ?? NaN));
  const heights = (some: readonly PointSummary[], field: 'value' | 'low' | 'high') =>
    some.map(({ estimates }) => estimates[measure]?.[field] ?? NaN);
  const scale = scaleFor(heights(points, 'value'));
  const chart = (x: string, layers: Layer[], y = measure, note?: string): Chart => ({
    title: measure,
    note: [note, ...remarksOn(points, measure)].filter(Boolean).join('; '),
    x: { label: x },
    y: y === measure ? { label: y, scale } : { label: y },
    layers,
  });

  if (drawn.length > 0) {
    return drawn.map(({ name }) =>
      chart(name, [{ kind: 'points', x: across(points, name), y: heights(points, 'value') }]),
    );
  }
  if (numeric.length === 0) return [];
  const [x, y] = numeric.map(({ name }) => name);
  const isMap = y !== undefined && points.every(({ params }) => params[x] !== null && params[y] !== null);
  const others = axes.map(({ name }) => name).filter((name) => name !== x && !(isMap && name === y));
  const groups = new Map<string, PointSummary[]>();
  for (const point of points) {
    const label = others
      .flatMap((name) => (point.params[name] === null ? [] : `${name}=${point.params[name]}`))
      .join(' ');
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
        value: heights(some, 'value'),
        scale,
      };
      return chart(x, [layer], y, [label, omitted].filter(Boolean).join('; '));
    });
  }
  const layers = shown.flatMap(([label, unsorted]): Layer[] => {
    const some = unsorted.toSorted((a, b) => Number(a.params[x]) - Number(b.params[x]));
    const line: Layer = { kind: 'line', label, x: across(some, x), y: heights(some, 'value') };
    if (some.some(({ counts }) => (counts[measure] ?? 0) < 2)) return [line];
    return [{ kind: 'band', label, x: line.x, low: heights(some, 'low'), high: heights(some, 'high') }, line];
  });
  return [chart(x, layers, measure, omitted)];
}
