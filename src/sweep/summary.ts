import { type Estimate, estimate } from '../math/statistics.ts';
import type { Stored } from '../scenario/resolve.ts';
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
}

/** A run's final values, a number each. */
export function measuresOf(row: Row): [name: string, value: number][] {
  if (row.status !== 'ok') return [];
  return Object.entries(row.summary).flatMap(([name, value]): [string, number][] =>
    typeof value === 'number' ? [[name, value]] : value.map((component, index) => [`${name}.${index}`, component]),
  );
}

export function* summarise(journal: Journal, { points, identity }: Manifest): Generator<PointSummary> {
  const { replicates, vary } = identity;
  for (let point = 0; point < points; point++) {
    const samples = new Map<string, number[]>();
    const counts = { ok: 0, failed: 0 };
    let params: Row['params'] | undefined;
    for (const row of journal.rows(point * replicates, (point + 1) * replicates)) {
      params = row.params;
      counts[row.status]++;
      for (const [name, value] of measuresOf(row)) {
        if (!samples.get(name)?.push(value)) samples.set(name, [value]);
      }
    }
    if (!params) continue;
    yield {
      params: Object.fromEntries(vary.map(({ name }) => [name, params[name] ?? null])),
      ...counts,
      estimates: Object.fromEntries([...samples].map(([name, values]) => [name, estimate(values)])),
    };
  }
}
