import { meanEffect, meanOverSeeds } from '../../../analysis/series/intervals.ts';
import { seedsOf } from '../../../analysis/study.ts';
import { replicatesCharts, settingsChart } from '../../../charts/bands.ts';
import { type Chart, extent } from '../../../charts/chart.ts';
import { FUTURES } from '../../../charts/palette.ts';
import { componentsOf, mostMoved, withNames } from '../../../charts/series.ts';
import { formatNumber, showInterval } from '../../../charts/text.ts';
import type { Series } from '../../../kernel/recording/series.ts';
import { type Labelled, seriesTerm, withUnit } from '../../../scenario/guide/names.ts';
import { run } from '../../../scenario/simulation.ts';
import type { View } from '../../view.ts';
import { type Findings, futureOf, type Report } from './futures.ts';

const SEEDS = 16;

/** For each future, a series from each seed. */
type Runs = readonly (readonly Series[])[];

/** Every series' mean over seeds, by name. Futures share their seeds, so their difference is paired. */
export function overSeeds(views: readonly View[], report: Report): Record<string, Findings> {
  const futures = views.map(futureOf);
  const [{ inputs: first, guide }] = futures;
  let done = 0;
  const results = futures.map(({ scenario, inputs }) =>
    seedsOf({ seed: first.seed }, SEEDS).map((seed) => {
      report(`${done++} of ${SEEDS * futures.length} runs`);
      return run(scenario, { ...inputs, seed });
    }),
  );
  const stopped = results.flat().filter(({ diverged }) => diverged).length;
  const caution = stopped > 0 ? [`${stopped} of the runs diverged. Their last values count.`] : [];
  const findings = Object.keys(results[0][0].series).map((name) => {
    const term = seriesTerm(guide, name);
    const runs = results.map((all) =>
      all.map(({ series }) => withNames(series[name] ?? { times: [], values: [] }, term)),
    );
    const { sentences, charts } = runs.length > 1 ? compared(runs, term) : alone(runs[0], term);
    const labelled = charts.map((chart): Chart => ({ ...chart, y: { ...chart.y, label: withUnit(term) } }));
    return [name, { sentences: [...sentences, ...caution], charts: labelled }];
  });
  return Object.fromEntries(findings);
}

/** The components that are drawn, each with a name that stands alone. */
function partsOf([first]: readonly Series[], { label }: Labelled) {
  const components = componentsOf(first);
  const { indices, note } = mostMoved(components);
  return indices.map((index) => ({
    index,
    note,
    name: components.length > 1 ? `${label} (${first.labels?.[index]})` : label,
  }));
}

const endsOf = (runs: readonly Series[], index: number) =>
  runs.map(({ values }) => [values.at(-1) ?? []].flat()[index] ?? Number.NaN);

function alone(runs: readonly Series[], term: Labelled): Findings {
  const sentences = partsOf(runs, term).map(({ index, name }) => {
    const ends = endsOf(runs, index);
    if (!ends.some(Number.isFinite)) return `On no seed does ${name} end on a number.`;
    const [least, greatest] = extent(ends).map((end) => formatNumber(end));
    if (least === greatest && ends.every(Number.isFinite)) return `On all ${SEEDS} seeds, ${name} ends at ${least}.`;
    return `On average, the final ${name} is ${showInterval(meanOverSeeds(ends))}. Single runs end between ${least} and ${greatest}.`;
  });
  return { sentences, charts: replicatesCharts(runs.map((series) => ({ series: { [term.label]: series } }))) };
}

function compared(futures: Runs, term: Labelled): Findings {
  const parts = partsOf(futures[0], term);
  const sentences = parts.map(({ index, name }) => {
    const [before, after] = futures.map((runs) => endsOf(runs, index));
    const effects = after.map((end, seed) => end - before[seed]);
    if (effects.every((one) => one === 0)) return `On all ${SEEDS} seeds, ${name} ends the same in both futures.`;
    const effect = meanEffect(effects, [before, after]);
    const verdict =
      effect.low > 0 || effect.high < 0
        ? `The change ${effect.low > 0 ? 'raises' : 'lowers'} the final ${name}, on average`
        : `These seeds cannot tell whether the change moves the final ${name}`;
    return `${verdict}: the difference is ${showInterval(effect)}.`;
  });
  const settings = futures.map((runs, future) => ({ ...FUTURES[future], runs }));
  return { sentences, charts: parts.flatMap(({ index, name, note }) => settingsChart(name, settings, index, note)) };
}
