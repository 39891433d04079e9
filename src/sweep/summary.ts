import { type Estimate, estimate } from '../math/statistics.ts';
import type { Stored } from '../scenario/resolve.ts';
import { type Stops, stoppedSeries, stopsOf } from '../scenario/stopped.ts';
import type { Journal, Row } from './journal.ts';
import type { Manifest } from './manifest.ts';

/** One point of a sweep, over its finished replicates. */
export interface PointSummary {
  /** Those that are varied. */
  params: Record<string, Stored>;
  ok: number;
  failed: number;
  /** The mean final value of each series, or of each component as `name.0`, with its 95% interval. */
  estimates: Record<string, Estimate>;
  /** How many runs each mean rests on: those in which the value was recorded, and is a number. */
  counts: Record<string, number>;
  /** For each of those measures whose series stopped early in some of its runs. */
  stopped: Record<string, Stops>;
}

interface Measure {
  name: string;
  series: string;
  value: number;
}

/** A run's final values, a number each. */
export function measuresOf(row: Row): Measure[] {
  if (row.status !== 'ok') return [];
  return Object.entries(row.summary).flatMap(([series, last]) =>
    typeof last === 'number'
      ? [{ name: series, series, value: last }]
      : last.map((value, index) => ({ name: `${series}.${index}`, series, value })),
  );
}

/** When each series stopped, if early. The rows of version 0.1.0 tell this only if they hold the series. */
export function stoppedIn(row: Row, { identity: { until } }: Manifest): Map<string, number> {
  if (row.status !== 'ok') return new Map();
  return new Map(Object.entries(row.stopped ?? stoppedSeries({ series: row.series ?? {}, until })));
}

export function* summarize(journal: Journal, manifest: Manifest): Generator<PointSummary> {
  const { replicates, vary } = manifest.identity;
  for (let point = 0; point < manifest.points; point++) {
    const samples = new Map<string, { values: number[]; stops: number[] }>();
    const runs = { ok: 0, failed: 0 };
    let params: Row['params'] | undefined;
    for (const row of journal.rows(point * replicates, (point + 1) * replicates)) {
      params = row.params;
      runs[row.status]++;
      const stopped = stoppedIn(row, manifest);
      for (const { name, series, value } of measuresOf(row)) {
        const sample = samples.get(name) ?? { values: [], stops: [] };
        samples.set(name, sample);
        if (Number.isNaN(value)) continue;
        sample.values.push(value);
        const time = stopped.get(series);
        if (time !== undefined) sample.stops.push(time);
      }
    }
    if (!params) continue;
    const all = [...samples];
    yield {
      params: Object.fromEntries(vary.map(({ name }) => [name, params[name] ?? null])),
      ...runs,
      estimates: Object.fromEntries(all.map(([name, { values }]) => [name, estimate(values)])),
      counts: Object.fromEntries(all.map(([name, { values }]) => [name, values.length])),
      stopped: Object.fromEntries(
        all.flatMap(([name, { stops }]) => (stops.length > 0 ? [[name, stopsOf(stops)]] : [])),
      ),
    };
  }
}
