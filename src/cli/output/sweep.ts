import { join } from 'node:path';
import type { Settings } from '../../analysis/ranges.ts';
import type { Measure } from '../../analysis/series/measure.ts';
import { type Block, figures, heading, onLogAxes, table } from '../../charts/blocks.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { settingText } from '../../scenario/command.ts';
import { guideOf } from '../../scenario/guide/guide.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { figuresOf, seriesOf } from '../../sweep/figures/figures.ts';
import { recordedLabels, withLabels } from '../../sweep/figures/labels.ts';
import { openSweep, type StoredSweep } from '../../sweep/folder.ts';
import type { PointSummary } from '../../sweep/summary.ts';
import { TABLES } from '../../sweep/tables.ts';
import { STATUS } from '../failure.ts';
import { showMean, showStops } from './estimate.ts';
import { print, printJson } from './print.ts';
import type { prepareToSave, SaveOptions } from './save.ts';

const MOST_POINTS_READ = 10_000;
const MOST_POINTS_LISTED = 20;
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

interface ReportOptions extends Pick<SaveOptions, 'log'> {
  json?: boolean;
  /** The measures to show. Default: the first few. */
  plot?: readonly Measure[];
  /** What to chart them against, in place of the parameters. */
  over?: Measure;
  /** For the words of its guide. */
  scenario?: Scenario;
  /** The first point's parameters, with their tables, which a folder only describes. */
  firstParams?(): Promise<Settings>;
  save?: Awaited<ReturnType<typeof prepareToSave>>;
  /** The folder goes once all its runs have succeeded. */
  isTemporary?: boolean;
}

/** Prints what a sweep's folder holds. Returns the exit status. */
export async function reportSweep(
  folder: string,
  { json, plot, over, scenario, firstParams, log, save, isTemporary }: ReportOptions,
): Promise<number> {
  const stored = await openSweep(folder);
  const { manifest, runs, ok, failed } = stored;
  const title = manifest.identity.scenario;
  const points = take(stored.points(), MOST_POINTS_READ);
  const failures = take(failuresOf(stored), MOST_FAILURES);
  const [first] = take(stored.rows(), 1);
  const guides = scenario ? new Set(points.map(({ params }) => guideOf(scenario, { ...first.params, ...params }))) : [];
  const hasLists = points.some(({ estimates }) => Object.keys(estimates).some((name) => name.endsWith('.0')));
  const fixed = hasLists && ((await firstParams?.().catch(() => undefined)) ?? manifest.identity.params);
  const labels = scenario && fixed ? recordedLabels(scenario, fixed, points) : [];
  const labelled = [...guides].map((guide) => withLabels(guide, labels));
  const { measures, charts } = figuresOf(stored, points, { plot, over, guides: labelled });
  stored.close();
  const missing = runs - ok - failed;
  const results = isTemporary && ok === runs ? null : join(folder, TABLES.results);
  const data = { scenario: title, results, runs, ok, failed, missing, points, failures };
  const count = (number: number) => number.toLocaleString('en');
  const about = `${count(ok)} of ${count(runs)} runs succeeded`;
  const blocks = [
    ...onLogAxes([figures(charts)], log),
    ...(points.length === MOST_POINTS_READ ? [`Charts show the first ${count(MOST_POINTS_READ)} points.`] : []),
    ...showPoints(points, measures),
    ...(failed > 0 ? ['', [styled('red', `${count(failed)} failed`)]] : []),
    ...failures.flatMap(({ error, replay }) => [`  ${error}`, `    Replay: ${replay}`]),
    ...(missing > 0 ? ['', `${count(missing)} runs are missing. Sweep again with --out ${folder} to do them.`] : []),
  ];
  const where = results ? ['', `Every run is in ${results}, and every point in ${join(folder, TABLES.summary)}.`] : [];
  if (json) printJson(data);
  else print([styled('bold', title), `: ${about}`], ...blocks, ...where);
  await save?.({ title, about, blocks, data });
  return ok === runs ? STATUS.done : STATUS.failed;
}

function showPoints(points: readonly PointSummary[], measures: readonly string[]): Block[] {
  if (points.length === 0) return [];
  const listed = points.slice(0, MOST_POINTS_LISTED);
  const countOf = ({ counts, stopped }: PointSummary, measure: string) =>
    `${counts[measure] ?? 0}${stopped[measure] ? ` (${showStops(stopped[measure])})` : ''}`;
  /** A list's components share one count, after the last of them, unless theirs differ. */
  const counted = measures.filter((measure, at) => {
    const next = measures[at + 1] ?? '';
    return (
      seriesOf(next) !== seriesOf(measure) || listed.some((point) => countOf(point, next) !== countOf(point, measure))
    );
  });
  const means = measures.flatMap((measure) => (counted.includes(measure) ? [measure, `${measure}.count`] : measure));
  const header = [...Object.keys(points[0].params), 'runs', ...means];
  const rows = listed.map((point) => [
    ...Object.values(point.params).map((value) =>
      typeof value === 'number' ? formatNumber(value) : settingText(value),
    ),
    point.failed > 0 ? `${point.ok} of ${point.ok + point.failed}` : String(point.ok),
    ...measures.flatMap((measure) => [
      point.counts[measure] > 0 ? showMean(point.estimates[measure], point.counts[measure]) : '',
      ...(counted.includes(measure) ? [countOf(point, measure)] : []),
    ]),
  ]);
  return [
    heading('Final values', 'means over replicates, with 95% intervals'),
    table(rows, header),
    ...(points.length > rows.length ? ['  …'] : []),
  ];
}
