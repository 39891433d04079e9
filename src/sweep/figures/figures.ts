// Chooses what a sweep's report shows, and titles the charts of `charts.ts` in the words of the scenario's guide.

import type { Measure } from '../../analysis/series/measure.ts';
import type { Axis, Chart } from '../../charts/chart.ts';
import { MOST_LINES } from '../../charts/series.ts';
import { InputError } from '../../kernel/errors.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import { componentName, paramTerm, seriesTerm, withUnit } from '../../scenario/guide/names.ts';
import type { StoredSweep } from '../folder.ts';
import type { PointSummary } from '../summary.ts';
import { overlaid, sweepCharts, timeCharts, tradeOffChart } from './charts.ts';

const MOST_SERIES = 3;

interface Choices {
  plot?: readonly Measure[];
  over?: Measure;
  /** Those of all the points. */
  guides: readonly Guide[];
}

/** `model.1` is component 1 of `model`. */
function measureOf(name: string): Measure {
  const [, series, index] = /^(.*)\.(\d+)$/.exec(name) ?? [];
  return series === undefined ? { series: name } : { series, component: Number(index) };
}

export const seriesOf = (name: string) => measureOf(name).series;

/** The measures that are shown, by their names in the tables, and their charts. */
export function figuresOf(stored: StoredSweep, points: readonly PointSummary[], { plot, over, guides }: Choices) {
  const { manifest } = stored;
  const all = [...new Set(points.flatMap(({ estimates }) => Object.keys(estimates)))];
  const namesOf = ({ series, component }: Measure) =>
    all.filter(
      (name) =>
        (name === series && !component) ||
        (component === undefined ? seriesOf(name) === series : name === `${series}.${component}`),
    );
  function recorded(measure: Measure, option: string): string[] {
    const names = namesOf(measure);
    // If no run succeeded, the failures are the news.
    if (names.length > 0 || points.every(({ ok }) => ok === 0)) return names;
    const name = [measure.series, measure.component].filter((part) => part !== undefined).join('.');
    const others = all.length > 0 ? `There are: ${all.join(', ')}.` : 'They recorded nothing.';
    throw new InputError(`No run ended with a value of ${name}, so ${option} cannot use it. ${others}`);
  }
  const across = over ? recorded(over, '--over') : [];
  const shown = plot
    ? [...new Set(plot.flatMap((measure) => recorded(measure, '--plot')))]
    : firstFew(all.filter((name) => !across.includes(name)));

  const finals = (name: string) =>
    over ? across.map((x) => tradeOffChart(manifest, points, name, x)) : sweepCharts(manifest, points, name);
  const courses = manifest.identity.series ? timeCharts(manifest, stored.rows(), shown) : [];
  const course = (name: string) => courses.filter(({ title }) => title === `${name} over time`);
  const charts = [finals, course].flatMap((chartsOf) =>
    [...new Set(shown.map(seriesOf))].flatMap((series) => {
      const parts = shown
        .filter((name) => seriesOf(name) === series)
        .map((name) => ({ name, label: componentWords(name, guides), own: chartsOf(name) }));
      const apart = parts.flatMap(({ own }) => own);
      if (parts.length === 1 || parts.some(({ own }) => own.length !== parts[0].own.length)) return apart;
      const together = parts[0].own.map((_, at) =>
        overlaid(
          series,
          parts.map(({ own, ...part }) => ({ ...part, chart: own[at] })),
        ),
      );
      const width = namesOf({ series }).length;
      const omitted = parts.length < width && `${parts.length} of ${width} components`;
      if (!together.every((chart) => chart !== undefined)) return apart;
      return together.map((chart) => ({ ...chart, note: [chart.note, omitted].filter(Boolean).join('; ') }));
    }),
  );
  return {
    measures: [...new Set([...across, ...shown])],
    charts: charts.map((chart) => inWords(chart, guides, across)),
  };
}

/** Takes each series' first component before any second one, or a long model would hide all the rest. */
function firstFew(all: readonly string[]): string[] {
  const series = [...new Set(all.map(seriesOf))].slice(0, MOST_SERIES);
  const rank = (name: string) => measureOf(name).component ?? 0;
  const shown = all
    .filter((name) => series.includes(seriesOf(name)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_LINES);
  return all.filter((name) => shown.includes(name));
}

/** The name in code stays where the guide's words differ from point to point. */
function agreed(name: string, guides: readonly Guide[], wordsIn: (guide: Guide) => string | undefined): string {
  const all = new Set(guides.map(wordsIn));
  return (all.size === 1 && [...all][0]) || name;
}

// Components that the guide does not name keep their names in code, or "weights 1" would stand beside `weights.0`.
function componentWords(name: string, guides: readonly Guide[]): string {
  const { series, component = 0 } = measureOf(name);
  return agreed(name, guides, (guide) => {
    const term = seriesTerm(guide, series);
    return term.components && componentName(term, component);
  });
}

function measureWords(name: string, guides: readonly Guide[]): string {
  const { series, component } = measureOf(name);
  return agreed(name, guides, (guide) =>
    component === undefined
      ? withUnit(seriesTerm(guide, name))
      : seriesTerm(guide, series).components && withUnit(seriesTerm(guide, `${series}[${component}]`)),
  );
}

/** `across` are the measures that stand on the x axis. */
function inWords(chart: Chart, guides: readonly Guide[], across: readonly string[]): Chart {
  const measure = chart.title.replace(/ over time$/, '');
  const axis = ({ label, ...rest }: Axis, isMeasure: boolean): Axis => ({
    ...rest,
    name: label,
    label: isMeasure
      ? measureWords(label, guides)
      : agreed(label, guides, (guide) => withUnit(paramTerm(guide, label))),
  });
  const kind = chart.layers[0]?.kind;
  const x = axis(chart.x, kind === 'intervals' || across.includes(chart.x.label));
  const y = axis(chart.y, kind !== 'intervals' && kind !== 'heat');
  return {
    ...chart,
    title: measureWords(measure, guides) + chart.title.slice(measure.length),
    name: chart.title,
    x,
    y,
  };
}
