import type { Series } from '../kernel/recording/series.ts';
import type { ResultData } from '../scenario/result.ts';
import { type Axis, type Chart, extent, spread, type Trace } from './chart.ts';

const MOST_LINES = 6;

/** Each component over time. Where a list is shorter than the longest, its missing components are NaN. */
export function componentsOf({ values }: Series): number[][] {
  const rows = values.map((value) => (typeof value === 'number' ? [value] : value));
  const width = rows.reduce((longest, row) => Math.max(longest, row.length), 0);
  return Array.from({ length: width }, (_, index) => rows.map((row) => row[index] ?? Number.NaN));
}

/** A chart of each series that was recorded at more than one time. Series that are equal throughout share one. */
export function chartsOf({ series }: Pick<ResultData, 'series'>): Chart[] {
  const namesByContent = new Map<string, string[]>();
  for (const [name, { times, values, labels }] of Object.entries(series)) {
    const content = `${times};${values.join(';')};${labels}`;
    if (times[0] !== times.at(-1)) namesByContent.set(content, [...(namesByContent.get(content) ?? []), name]);
  }
  return [...namesByContent.values()].map((names) => seriesChart(names.join(' = '), series[names[0]]));
}

export const componentLabel = ({ labels }: Series, index: number): string => labels?.[index] ?? `[${index}]`;

export function seriesChart(title: string, series: Series): Chart {
  const components = componentsOf(series);
  const lines = components
    .map((y, index) => ({ y, index, movement: spread(y) }))
    .sort((a, b) => b.movement - a.movement)
    .slice(0, MOST_LINES)
    .sort((a, b) => a.index - b.index)
    .map(
      ({ y, index }): Trace => ({
        kind: 'line',
        x: series.times,
        y,
        ...(components.length > 1 && { label: componentLabel(series, index) }),
      }),
    );
  return {
    title,
    ...(lines.length < components.length && {
      note: `the ${lines.length} of ${components.length} components that moved most`,
    }),
    x: { label: 'time' },
    y: { label: title, scale: scaleFor(lines) },
    layers: lines,
  };
}

/** On a linear scale, explosive growth looks like nothing happening until the last moment. */
function scaleFor(lines: readonly Trace[]): Axis['scale'] {
  const explodes = ({ y }: Trace) => {
    const sizes = y.filter(Number.isFinite).map(Math.abs);
    const [, greatest] = extent(sizes);
    return greatest > 1e6 && greatest > 1e3 * sizes.sort((a, b) => a - b)[sizes.length >> 1];
  };
  return lines.some(explodes) ? 'symlog' : 'linear';
}
