import type { Series } from '../kernel/recording/series.ts';
import type { ResultData } from '../scenario/result.ts';
import { type Axis, type Chart, extent, heightsOf, type Layer, spread, type Trace } from './chart.ts';

export const MOST_LINES = 6;
/** Of a list, the components that a study in the explorer can be asked about. */
export const MOST_MEASURED = 12;

/** Each component over time. Where a list is shorter than the longest, its missing components are NaN. */
export function componentsOf({ values }: Series): number[][] {
  const rows = values.map((value) => (typeof value === 'number' ? [value] : value));
  const width = rows.reduce((longest, row) => Math.max(longest, row.length), 0);
  return Array.from({ length: width }, (_, index) => rows.map((row) => row[index] ?? Number.NaN));
}

/** The names of the series that were recorded at more than one time, in groups that are equal throughout the runs. */
export function chartedSeries(runs: readonly Pick<ResultData, 'series'>[]): string[][] {
  const namesByContent = new Map<string, string[]>();
  for (const name of new Set(runs.flatMap(({ series }) => Object.keys(series)))) {
    const all = runs.flatMap(({ series }) => series[name] ?? []);
    if (all.every(({ times }) => times[0] === times.at(-1))) continue;
    const content = all.map(({ times, values, labels }) => `${times};${values.join(';')};${labels}`).join('\n');
    namesByContent.set(content, [...(namesByContent.get(content) ?? []), name]);
  }
  return [...namesByContent.values()];
}

/** Equal series share a chart. */
export const chartsOf = (result: Pick<ResultData, 'series'>): Chart[] =>
  chartedSeries([result]).map((names) => seriesChart(names.join(' = '), result.series[names[0]]));

export const componentLabel = ({ labels }: Series, index: number): string => labels?.[index] ?? `[${index}]`;

/** As many components as a chart has room for, with a note if that is not all. */
export function mostMoved(components: readonly number[][]): { indices: number[]; note?: string } {
  const movements = components.map(spread);
  const indices = [...components.keys()]
    .sort((a, b) => movements[b] - movements[a])
    .slice(0, MOST_LINES)
    .sort((a, b) => a - b);
  const note = `the ${indices.length} of ${components.length} components that moved most`;
  return indices.length < components.length ? { indices, note } : { indices };
}

export function seriesChart(title: string, series: Series): Chart {
  const components = componentsOf(series);
  const { indices, ...remark } = mostMoved(components);
  const lines = indices.map(
    (index): Trace => ({
      kind: 'line',
      x: series.times,
      y: components[index],
      ...(components.length > 1 && { label: componentLabel(series, index) }),
    }),
  );
  return { title, ...remark, x: { label: 'time' }, y: { label: title, scale: scaleFor(lines) }, layers: lines };
}

/** On a linear scale, explosive growth looks like nothing happening until the last moment. */
export function scaleFor(layers: readonly Layer[]): Axis['scale'] {
  const explodes = (layer: Layer) => {
    const sizes = heightsOf(layer).filter(Number.isFinite).map(Math.abs);
    const [, greatest] = extent(sizes);
    return greatest > 1e6 && greatest > 1e3 * sizes.sort((a, b) => a - b)[sizes.length >> 1];
  };
  return layers.some((layer) => layer.kind === 'line' && explodes(layer)) ? 'symlog' : 'linear';
}
