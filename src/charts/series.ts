import type { Series } from '../kernel/recording/series.ts';
import type { Guide } from '../scenario/guide/guide.ts';
import { componentName, type Labelled, seriesTerm, withUnit } from '../scenario/guide/names.ts';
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
export const chartsOf = (result: Pick<ResultData, 'series'>, guide: Guide = {}): Chart[] =>
  chartedSeries([result]).map((names) => {
    const { title, name, about } = captionOf(names, guide);
    const chart = seriesChart(title, withNames(result.series[names[0]], seriesTerm(guide, names[0])));
    return { ...chart, name, note: [about, chart.note].filter(Boolean).join('; ') || undefined };
  });

/** A series whose components have the names that a reader knows. */
export const withNames = (series: Series, term: Labelled): Series => ({
  ...series,
  labels: [series.values.at(-1) ?? []].flat().map((_, index) => componentName(term, index, series.labels)),
});

/** What a chart of these equal series is called, and what the first of them means. */
export function captionOf(names: readonly string[], guide: Guide): { title: string; name: string; about?: string } {
  const terms = names.map((name) => seriesTerm(guide, name));
  return { title: terms.map(withUnit).join(' = '), name: names.join(' = '), about: terms[0].about?.replace(/\.$/, '') };
}

export const componentLabel = (name: string, { labels }: Series, index: number, guide: Guide = {}): string =>
  componentName(seriesTerm(guide, name), index, labels);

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
      ...(components.length > 1 && { label: componentLabel(title, series, index) }),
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
