import { type Chart, extent, heightsOf, type Layer, spread, type Trace } from '../../charts/chart.ts';
import { FUTURES } from '../../charts/palette.ts';
import { componentsOf, scaleFor, seriesChart, withNames } from '../../charts/series.ts';
import { formatNumber } from '../../charts/text.ts';
import type { Recorded, Series } from '../../kernel/recording/series.ts';
import type { Guide, Prediction } from '../../scenario/guide/guide.ts';
import { paramTerm, seriesTerm } from '../../scenario/guide/names.ts';
import { alignPrediction } from '../../scenario/guide/predictions.ts';
import { levelLines, type Theory } from './theory.ts';

/** A series as the page shows it. */
export interface Panel {
  /** As it was recorded. The chart's title is for people. */
  readonly name: string;
  readonly chart: Chart;
  /** The latest value: one for each future. */
  readonly latest: readonly Recorded[];
  /** Whether it is one number that has never changed, and is not known to later. It then needs no chart. */
  readonly isConstant: boolean;
  /** Why it needs no chart of its own: its numbers are drawn already, or there are none. */
  readonly elsewhere?: string;
  /** The name of each component. */
  readonly components: readonly string[];
  /** For each future, the latest values in order, if each is a single number. */
  readonly paths: readonly (readonly number[])[];
}

interface Context {
  readonly until: number;
  readonly guide?: Guide;
  /** The same series, in the pilot run. */
  readonly pilot?: Series;
  readonly theory?: Theory;
  readonly fork?: { readonly at: number; readonly series?: Series };
}

type AllSeries = ReadonlyMap<string, Series>;

interface Run extends Pick<Context, 'until'> {
  readonly guide: Guide;
  readonly pilot: AllSeries;
  readonly theories: readonly Theory[];
  readonly fork?: { readonly at: number; readonly series: AllSeries };
}

/** About one for each pixel of a chart. */
const MOST_POINTS = 600;
const MOST_DOTS = 60;

/** Min-max decimation: keeps the extremes of each stretch, so that a fast cycle still looks like one. */
export function envelopeOf(trace: Trace): Trace {
  const { x, y } = trace;
  if (x.length <= MOST_POINTS) return trace;
  const stretch = 2 ** Math.ceil(Math.log2((2 * x.length) / MOST_POINTS));
  const kept = new Set([0]);
  for (let from = 0; from < x.length; from += stretch) {
    const part = y.slice(from, from + stretch);
    const ends = extent(part).map((end) => from + Math.max(0, part.indexOf(end)));
    for (const index of ends.sort((a, b) => a - b)) kept.add(index);
  }
  const indices = [...kept.add(x.length - 1)];
  return { ...trace, x: indices.map((index) => x[index]), y: indices.map((index) => y[index]) };
}

export const linesIn = ({ layers }: Chart): Trace[] => layers.filter((layer): layer is Trace => layer.kind === 'line');

/** The other future's lines, from the last point that the two share. Of a list, the baseline's lines turn faint. */
function bothFutures(baseline: readonly Trace[], at: number, changed: Series): Trace[] {
  const from = Math.max(
    0,
    changed.times.findLastIndex((time) => time < at),
  );
  const components = componentsOf(changed);
  const after = ({ label }: Trace): Trace => ({
    kind: 'line',
    ...(label ? { label } : FUTURES[1]),
    x: changed.times.slice(from),
    y: components[label ? (changed.labels?.indexOf(label) ?? -1) : 0]?.slice(from) ?? [],
  });
  const before = (trace: Trace): Trace => (trace.label ? { ...trace, faint: true } : { ...trace, ...FUTURES[0] });
  return [...baseline.map(before), ...baseline.map(after)];
}

/** A claim's formula names parameters as the code does. */
const inWords = (claim: string, guide: Guide) =>
  claim.replace(/\b[a-z]+[A-Z]\w*/g, (name) => paramTerm(guide, name).label);

export function panelOf(name: string, recorded: Series, { until, guide = {}, pilot, theory, fork }: Context): Panel {
  const term = seriesTerm(guide, name);
  const futures = [recorded, fork?.series].flatMap((one) => (one ? withNames(one, term) : []));
  const [series, changed] = futures;
  const chart = seriesChart(term.label, series);
  const lines = linesIn(chart);
  const traces = fork && changed ? bothFutures(lines, fork.at, changed) : lines;
  const layers = traces.map(
    (trace): Layer => (trace.x.length === 1 ? { ...trace, kind: 'points' } : envelopeOf(trace)),
  );
  const ahead = extent(pilot?.values.flat() ?? []);
  // That the guide's leading series stays put is the answer to its question.
  const needsChart = Boolean(theory) || name === guide.view?.series?.[0];
  const notes = [
    term.about?.replace(/\.$/, ''),
    chart.note && `Shown: ${chart.note}`,
    fork && lines.length > 1 && 'Faint lines: as it was',
    theory && `Theory${fork ? ', as it was' : ''}: ${inWords(theory.claim, guide)}`,
  ];
  return {
    name,
    chart: {
      ...chart,
      note: notes.filter(Boolean).join('. '),
      x: { ...chart.x, covers: [0, until] },
      // The axis ignores the pilot run's range if that explodes, since it would flatten everything before.
      y: {
        ...chart.y,
        label: term.unit ?? term.label,
        covers: [...(ahead.every((end) => Math.abs(end) < 1e6) ? ahead : []), ...(term.range ?? [])],
      },
      layers: [...layers, ...(theory ? levelLines('theory', theory, until) : [])],
    },
    isConstant: lines.length === 1 && !needsChart && spread([...ahead, ...traces.flatMap(({ y }) => y)]) === 0,
    components: series.labels ?? [],
    paths: lines.length === 1 ? futures.map((one) => componentsOf(one)[0]?.slice(-MOST_POINTS) ?? []) : [],
    latest: futures.flatMap((one) => one.values.slice(-1)),
  };
}

/** The panel of what happened, with each prediction drawn at the time of the outcome that it was for. */
function besidePrediction(own: Panel | undefined, pair: Prediction, all: AllSeries, run: Run): Panel | undefined {
  const [baseline, changed, pilot] = [all, run.fork?.series, run.pilot].map(
    (one) => one && alignPrediction(pair, Object.fromEntries(one)),
  );
  if (!baseline) return undefined;
  const [outcome, guess] = (['happened', 'predicted'] as const).map((side) => {
    // Under the outcome's name, so that each component has the colour of the one that it predicts.
    const named = (one = baseline) => ({ ...one[side], labels: one.happened.labels });
    const fork = run.fork && changed && { at: run.fork.at, series: named(changed) };
    return panelOf(pair.happened, named(), { ...run, fork, pilot: pilot?.[side] });
  });
  const panel = own ?? outcome;
  const [said, came] = [pair.predicted, pair.happened].map((name) => seriesTerm(run.guide, name).label);
  const isList = outcome.components.length > 1;
  const predicted = (guess.chart.layers as Trace[]).map((trace): Trace => {
    if (isList) return { ...trace, dashed: true };
    const label = [`predicted: ${said}`, trace.label].filter(Boolean).join(', ');
    return { ...trace, label, meaning: 'predicted', dashed: true, faint: trace.meaning === 'actual' };
  });
  const happened = panel.chart.layers.map(
    (layer): Layer => (layer.label ? layer : { ...layer, label: 'what happened', meaning: 'actual' }),
  );
  const [last, lastGuess] = [outcome, guess].map(({ latest }) => latest.at(-1));
  const note = isList
    ? `Broken lines: ${said}, as predicted for that time`
    : last !== undefined &&
      `${run.fork ? 'What if, latest' : 'Latest'}: ${formatNumber(Number(lastGuess), 3)} was predicted, and ${came} came to ${formatNumber(Number(last), 3)}`;
  // Dots show that each prediction has an outcome above or below it.
  const isDotted = (layer: Layer) => layer.kind === 'line' && !layer.reference && layer.x.length <= MOST_DOTS;
  const layers = isList
    ? [...predicted, ...happened]
    : [...happened, ...predicted].map((layer) => (isDotted(layer) && !run.fork ? { ...layer, dotted: true } : layer));
  const covers = [panel, guess].flatMap(({ chart }) => chart.y.covers ?? []);
  return {
    ...panel,
    isConstant: panel.isConstant && guess.isConstant && spread(layers.flatMap(heightsOf)) === 0,
    chart: {
      ...panel.chart,
      note: [note, panel.chart.note].filter(Boolean).join('. '),
      y: { ...panel.chart.y, covers, scale: scaleFor(layers) },
      layers,
    },
  };
}

/** Whether two series hold the same values at the same times, but for a first one that only `a` or `b` has. */
function coincide(a?: Series, b?: Series): boolean {
  if (!a || !b || Math.abs(a.times.length - b.times.length) > 1) return false;
  const shared = Math.min(a.times.length, b.times.length);
  const entry = ({ times, values }: Series, back: number) => `${times.at(-1 - back)} ${values.at(-1 - back)}`;
  return [...Array(shared).keys()].every((back) => entry(a, back) === entry(b, back));
}

/** A panel for each series, led by those that the guide names. No two charts show the same numbers. */
export function panelsOf(all: AllSeries, run: Run): Panel[] {
  const { guide, pilot, theories, fork } = run;
  const theoryOf = (name: string) => theories.find(({ series }) => series === name);
  const panels = new Map<string, Panel>();
  for (const name of [...(guide.view?.series ?? []), ...all.keys()]) {
    const series = all.get(name);
    if (!series || panels.has(name)) continue;
    const other = fork && { at: fork.at, series: fork.series.get(name) };
    panels.set(name, panelOf(name, series, { ...run, pilot: pilot.get(name), theory: theoryOf(name), fork: other }));
  }
  const pairs = (guide.predictions ?? []).filter((pair) => {
    const panel = besidePrediction(panels.get(pair.happened), pair, all, run);
    return panel && panels.set(pair.happened, panel);
  });

  const repeats = (name: string, other: string) =>
    (pilot.get(name)?.times.length ?? 0) > 1 &&
    [pilot, all, fork?.series ?? all].every((one) => coincide(one.get(name), one.get(other)));
  const titleOf = (name: string) => panels.get(name)?.chart.title;
  return [...panels].map(([name, panel], index) => {
    if (panel.isConstant || theoryOf(name) || pairs.some(({ happened }) => happened === name)) return panel;
    if (panel.latest.length === 0 && !pilot.get(name)?.times.length) return { ...panel, elsewhere: 'no values yet' };
    const pair = pairs.find(({ predicted }) => predicted === name || repeats(name, predicted));
    const when = pair?.timing === 'next' ? 'for next time; ' : '';
    if (pair) return { ...panel, elsewhere: `${when}drawn with ${titleOf(pair.happened)}` };
    const twin = [...panels.keys()].slice(0, index).find((other) => repeats(name, other));
    return twin ? { ...panel, elsewhere: `the same as ${titleOf(twin)}` } : panel;
  });
}
