import { appendFileSync, closeSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { toCsv } from '../charts/web/csv.ts';
import type { Stored } from '../scenario/resolve.ts';
import type { Journal } from './journal.ts';
import type { Manifest } from './manifest.ts';
import { measuresOf, stoppedIn, summarize } from './summary.ts';

export const TABLES = { results: 'results.csv', summary: 'summary.csv', series: 'series.parquet' };

const ROWS_PER_WRITE = 500;

/** Writes the tables from the journal, a few rows at a time. They depend on which runs it holds, not on their order. */
export async function writeTables(folder: string, manifest: Manifest, journal: Journal): Promise<void> {
  const [params, measures, stopping] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const row of journal.rows()) {
    const stopped = stoppedIn(row, manifest);
    for (const name of Object.keys(row.params)) params.add(name);
    for (const { name, series } of measuresOf(row)) {
      measures.add(name);
      if (stopped.has(series)) stopping.add(name);
    }
  }
  await writeCsv(join(folder, TABLES.results), results(journal, [...params], [...measures]));
  await writeCsv(join(folder, TABLES.summary), summary(journal, manifest, [...measures], [...stopping]));
  if (!manifest.identity.series) return;
  const { writeSeries } = await import('./parquet.ts');
  await replaceFile(join(folder, TABLES.series), (path) => writeSeries(path, journal.rows()));
}

function* results(journal: Journal, params: string[], measures: string[]): Generator<unknown[]> {
  const [before, after] = [
    ['replicate', 'seed', 'digest', 'status'],
    ['error', 'replay', 'run'],
  ];
  const taken = new Set([...before, ...after]);
  yield [...distinct(params, 'param.', taken), ...before, ...distinct(measures, 'summary.', taken), ...after];
  for (const row of journal.rows()) {
    const values = new Map(measuresOf(row).map(({ name, value }) => [name, value]));
    yield [
      ...params.map((name) => cellOf(row.params[name])),
      ...[row.replicate, row.seed, row.status === 'ok' ? row.digest : '', row.status],
      ...measures.map((name) => values.get(name)),
      ...(row.status === 'ok' ? ['', ''] : [row.error.replaceAll(/\s*\n\s*/g, ' '), row.replay]),
      row.run,
    ];
  }
}

function* summary(journal: Journal, manifest: Manifest, measures: string[], stopping: string[]): Generator<unknown[]> {
  const varied = manifest.identity.vary.map(({ name }) => name);
  const taken = new Set(['ok', 'failed']);
  const columns = [
    ...measures.flatMap((name) => ['mean', 'low', 'high', 'count'].map((part) => `${name}.${part}`)),
    ...stopping.flatMap((name) => ['stopped', 'earliest', 'latest'].map((part) => `${name}.${part}`)),
  ];
  yield [...distinct(varied, 'param.', taken), 'ok', 'failed', ...distinct(columns, 'summary.', taken)];
  for (const { params, ok, failed, estimates, counts, stopped } of summarize(journal, manifest)) {
    const means = measures.flatMap((name) => {
      const one = counts[name] > 0 ? estimates[name] : undefined;
      return [one?.value, one?.low, one?.high, counts[name] ?? 0];
    });
    const stops = stopping.map((name) => stopped[name]).flatMap((one) => [one?.count ?? 0, one?.earliest, one?.latest]);
    yield [...varied.map((name) => cellOf(params[name])), ok, failed, ...means, ...stops];
  }
}

/** A name that another column has gets a prefix. */
const distinct = (names: string[], prefix: string, taken: Set<string>): string[] =>
  names.map((name) => {
    let column = name;
    while (taken.has(column)) column = prefix + column;
    taken.add(column);
    return column;
  });

/** A list is written as `--set` takes it, and a list of one as its item. */
const cellOf = (value: Stored | undefined) =>
  Array.isArray(value) ? (value.length === 1 ? value[0] : value.join()) : value;

const writeCsv = (target: string, rows: Iterable<unknown[]>) =>
  replaceFile(target, (path) => {
    const batch: unknown[][] = [];
    for (const row of rows) {
      if (batch.length === ROWS_PER_WRITE) appendFileSync(path, toCsv(batch.splice(0)));
      batch.push(row);
    }
    appendFileSync(path, toCsv(batch));
  });

/** The file appears whole or not at all, without ever being whole in memory. */
export async function replaceFile(target: string, write: (path: string) => void | Promise<void>): Promise<void> {
  const draft = `${target}.partial`;
  const file = openSync(draft, 'w');
  try {
    await write(draft);
    fsyncSync(file);
    renameSync(draft, target);
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}
