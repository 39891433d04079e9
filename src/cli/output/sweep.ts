import { join } from 'node:path';
import type { Measure } from '../../analysis/series/measure.ts';
import { type Block, figures, heading, onLogAxes, table } from '../../charts/blocks.ts';
import type { Axis, Chart } from '../../charts/chart.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { settingText } from '../../scenario/command.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import { paramTerm, seriesTerm, withUnit } from '../../scenario/guide/names.ts';
import { sweepCharts, timeCharts } from '../../sweep/charts.ts';
import { openSweep, type StoredSweep } from '../../sweep/folder.ts';
import type { PointSummary } from '../../sweep/summary.ts';
import { TABLES } from '../../sweep/tables.ts';
import { STATUS } from '../failure.ts';
import { showEstimate, showStops } from './estimate.ts';
import { print, printJson } from './print.ts';
import type { prepareToSave, SaveOptions } from './save.ts';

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

interface ReportOptions extends Pick<SaveOptions, 'log'> {
  json?: boolean;
  /** The measures to show. Default: the first few. */
  plot?: readonly Measure[];
  /** The scenario's guide at a point. */
  guideAt?(params: PointSummary['params']): Guide;
  save?: Awaited<ReturnType<typeof prepareToSave>>;
  /** The folder goes once all its runs have succeeded. */
  isTemporary?: boolean;
}

/** Prints what a sweep's folder holds. Returns the exit status. */
export async function reportSweep(
  folder: string,
  { json, plot, guideAt, log, save, isTemporary }: ReportOptions,
): Promise<number> {
  const stored = await openSweep(folder);
  const { manifest, runs, ok, failed } = stored;
  const { scenario, series } = manifest.identity;
  const points = take(stored.points(), MOST_POINTS_READ);
  const failures = take(failuresOf(stored), MOST_FAILURES);
  const measures = measuresShown(points, plot);
  const guides = guideAt ? [...new Set(points.map(({ params }) => guideAt(params)))] : [];
  const charts = [
    ...measures.flatMap((measure) => sweepCharts(manifest, points, measure)),
    ...(series ? timeCharts(manifest, stored.rows(), measures) : []),
  ].map((chart) => inWords(chart, guides));
  stored.close();
  const missing = runs - ok - failed;
  const results = isTemporary && ok === runs ? null : join(folder, TABLES.results);
  const data = { scenario, results, runs, ok, failed, missing, points, failures };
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
  else print([styled('bold', scenario), `: ${about}`], ...blocks, ...where);
  await save?.({ title: scenario, about, blocks, data });
  return ok === runs ? STATUS.done : STATUS.failed;
}

/** Titles a chart as the guide does, except where the guide's words differ from point to point. */
function inWords(chart: Chart, guides: readonly Guide[]): Chart {
  const agreed = (name: string, wordsIn: (guide: Guide) => string | undefined) => {
    const all = new Set(guides.map(wordsIn));
    return (all.size === 1 && [...all][0]) || name;
  };
  const measure = chart.title.replace(/ over time$/, '');
  const words = agreed(measure, (guide) => {
    const [, list, index] = /^(.*)\.(\d+)$/.exec(measure) ?? [];
    if (!list) return withUnit(seriesTerm(guide, measure));
    // Without names, "weights 1" would stand beside the table's `weights.0`.
    return seriesTerm(guide, list).components && withUnit(seriesTerm(guide, `${list}[${index}]`));
  });
  const axis = ({ label, ...rest }: Axis, isMeasure: boolean): Axis => ({
    ...rest,
    name: label,
    label: isMeasure ? words : agreed(label, (guide) => withUnit(paramTerm(guide, label))),
  });
  const kind = chart.layers[0]?.kind;
  const [x, y] = [axis(chart.x, kind === 'intervals'), axis(chart.y, kind !== 'intervals' && kind !== 'heat')];
  const title = words + chart.title.slice(measure.length);
  return { ...chart, title, name: chart.title, x, y };
}

/**
 * Takes every series' first component before any second one, or a model of three parameters would hide all the rest.
 */
function measuresShown(points: readonly PointSummary[], plot?: readonly Measure[]): string[] {
  const all = [...new Set(points.flatMap(({ estimates }) => Object.keys(estimates)))];
  if (plot) {
    const isOf = (name: string, { series, component }: Measure) =>
      name === series ||
      (component === undefined ? name.replace(/\.\d+$/, '') === series : name === `${series}.${component}`);
    return plot.flatMap((measure) => all.filter((name) => isOf(name, measure)));
  }
  const componentOf = (measure: string) => Number(measure.match(/\.(\d+)$/)?.[1] ?? 0);
  const shown = all.toSorted((a, b) => componentOf(a) - componentOf(b)).slice(0, MOST_MEASURES);
  return all.filter((measure) => shown.includes(measure));
}

function showPoints(points: readonly PointSummary[], measures: readonly string[]): Block[] {
  if (points.length === 0) return [];
  const means = measures.flatMap((measure) => [measure, `${measure}.count`]);
  const header = [...Object.keys(points[0].params), 'runs', ...means];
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
    heading('Final values', 'means over replicates, with 95% intervals'),
    table(rows, header),
    ...(points.length > rows.length ? ['  …'] : []),
  ];
}
