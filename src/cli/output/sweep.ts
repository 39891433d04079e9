import { join } from 'node:path';
import { figures } from '../../charts/blocks.ts';
import { columns, formatNumber, type Line, styled } from '../../charts/text.ts';
import { settingText } from '../../scenario/command.ts';
import { sweepCharts } from '../../sweep/charts.ts';
import { openSweep, type StoredSweep } from '../../sweep/folder.ts';
import type { PointSummary } from '../../sweep/summary.ts';
import { TABLES } from '../../sweep/tables.ts';
import { STATUS } from '../failure.ts';
import { showEstimate, showStops } from './estimate.ts';
import { print, printJson } from './print.ts';

const MOST_POINTS_READ = 10_000;
const MOST_POINTS_LISTED = 20;
const MOST_MEASURES = 3;
const MOST_FAILURES = 3;

function take<Item>(items: Iterable<Item>, most: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) === most) break;
  return taken;
}

function* failuresOf(stored: StoredSweep) {
  if (stored.failed === 0) return;
  for (const row of stored.rows()) if (row.status === 'failed') yield row;
}

/** Prints what a sweep's folder holds. Returns the exit status. */
export async function reportSweep(folder: string, { json }: { json?: boolean }): Promise<number> {
  const stored = await openSweep(folder);
  const { manifest, runs, ok, failed } = stored;
  const points = take(stored.points(), MOST_POINTS_READ);
  const failures = take(failuresOf(stored), MOST_FAILURES);
  stored.close();
  const missing = runs - ok - failed;
  const results = join(folder, TABLES.results);
  const status = ok === runs ? STATUS.done : STATUS.failed;
  if (json) {
    printJson({ scenario: manifest.identity.scenario, results, runs, ok, failed, missing, points, failures });
    return status;
  }
  const measures = measuresShown(points);
  const count = (number: number) => number.toLocaleString('en');
  print(
    [styled('bold', manifest.identity.scenario), `: ${count(ok)} of ${count(runs)} runs succeeded`],
    figures(measures.flatMap((measure) => sweepCharts(manifest, points, measure))),
    ...(points.length === MOST_POINTS_READ ? [`Charts show the first ${count(MOST_POINTS_READ)} points.`] : []),
    ...showPoints(points, measures),
    ...(failed > 0 ? ['', [styled('red', `${count(failed)} failed`)]] : []),
    ...failures.flatMap(({ error, replay }) => [`  ${error}`, `    Replay: ${replay}`]),
    ...(missing > 0 ? ['', `${count(missing)} runs are missing. Sweep again with --out ${folder} to do them.`] : []),
    '',
    `Every run is in ${results}, and every point in ${join(folder, TABLES.summary)}.`,
  );
  return status;
}

/**
 * Takes every series' first component before any second one, or a model of three parameters would hide all the rest.
 */
function measuresShown(points: readonly PointSummary[]): string[] {
  const all = [...new Set(points.flatMap(({ estimates }) => Object.keys(estimates)))];
  const componentOf = (measure: string) => Number(measure.match(/\.(\d+)$/)?.[1] ?? 0);
  const shown = all.toSorted((a, b) => componentOf(a) - componentOf(b)).slice(0, MOST_MEASURES);
  return all.filter((measure) => shown.includes(measure));
}

function showPoints(points: readonly PointSummary[], measures: readonly string[]): Line[] {
  if (points.length === 0) return [];
  const means = measures.flatMap((measure) => [measure, `${measure}.count`]);
  const header = [...Object.keys(points[0].params), 'runs', ...means].map((name) => styled('dim', name));
  const rows = points
    .slice(0, MOST_POINTS_LISTED)
    .map(({ params, ok, failed, estimates, counts, stopped }) => [
      ...Object.values(params).map((value) => (typeof value === 'number' ? formatNumber(value) : settingText(value))),
      failed > 0 ? `${ok} of ${ok + failed}` : String(ok),
      ...measures.flatMap((measure) => [
        counts[measure] > 0 ? showEstimate(estimates[measure]) : '',
        `${counts[measure] ?? 0}${stopped[measure] ? ` (${showStops(stopped[measure])})` : ''}`,
      ]),
    ]);
  return [
    '',
    [styled('bold', 'Final values'), styled('dim', '  means over replicates, with 95% intervals')],
    ...columns([header, ...rows]),
    ...(points.length > rows.length ? ['  …'] : []),
  ];
}
