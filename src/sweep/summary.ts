import { allowingForUnstopped, isConstant, meanOverSeeds, Possibilities } from '../analysis/series/intervals.ts';
import type { Estimate } from '../math/statistics.ts';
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

/** The finished runs of each point that has any. */
function* pointsIn(journal: Journal, manifest: Manifest) {
  const { replicates } = manifest.identity;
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
    if (params) yield { params, runs, all: [...samples] };
  }
}

function possibilitiesIn(journal: Journal, manifest: Manifest): Map<string, Possibilities> {
  const byMeasure = new Map<string, Possibilities>();
  for (const { all } of pointsIn(journal, manifest)) {
    for (const [name, { values }] of all) {
      const possibilities = byMeasure.get(name) ?? new Possibilities();
      byMeasure.set(name, possibilities);
      possibilities.add(values);
    }
  }
  return byMeasure;
}

export function* summarize(journal: Journal, manifest: Manifest): Generator<PointSummary> {
  let possibilities: Map<string, Possibilities> | undefined;
  const estimateOf = (name: string, values: readonly number[]) => {
    if (values.length < 2 || !isConstant(values)) return meanOverSeeds(values);
    // Only now, since it reads every run again.
    possibilities ??= possibilitiesIn(journal, manifest);
    return meanOverSeeds(values, 0.95, possibilities.get(name)?.around(values[0]));
  };
  for (const { params, runs, all } of pointsIn(journal, manifest)) {
    yield {
      params: Object.fromEntries(manifest.identity.vary.map(({ name }) => [name, params[name] ?? null])),
      ...runs,
      estimates: Object.fromEntries(
        all.map(([name, { values }]) => [
          name,
          allowingForUnstopped(name, estimateOf(name, values), runs.ok - values.length),
        ]),
      ),
      counts: Object.fromEntries(all.map(([name, { values }]) => [name, values.length])),
      stopped: Object.fromEntries(
        all.flatMap(([name, { stops }]) => (stops.length > 0 ? [[name, stopsOf(stops)]] : [])),
      ),
    };
  }
}
