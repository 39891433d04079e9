// Charts of series over several seeds: the mean at each time, in the band of its 95% interval.

import { commonTimes, OVER_SEEDS, valueBy } from '../analysis/series/over-seeds.ts';
import type { Series } from '../kernel/recording/series.ts';
import { transpose } from '../math/statistics.ts';
import { mean } from '../math/vectors.ts';
import type { Guide } from '../scenario/guide/guide.ts';
import type { ResultData } from '../scenario/result.ts';
import { type Chart, curveWithBand } from './chart.ts';
import type { Meaning } from './palette.ts';
import { captionOf, chartedSeries, componentLabel, componentsOf, mostMoved, scaleFor } from './series.ts';

export const bandNote = OVER_SEEDS.note;

/** For each component and each of the common times, the runs' numbers. */
function aligned(runs: readonly Series[]) {
  const times = commonTimes(runs);
  const each = runs.map((run) => componentsOf({ times, values: times.map((time) => valueBy(run, time) ?? []) }));
  const width = Math.max(...each.map(({ length }) => length));
  const gaps = times.map(() => Number.NaN);
  return { times, components: Array.from({ length: width }, (_, at) => transpose(each.map((run) => run[at] ?? gaps))) };
}

interface Bundle {
  label?: string;
  name?: string;
  meaning?: Meaning;
  times: number[];
  /** At each time, a number from each run. */
  numbers: number[][];
}

function bandChart(title: string, bundles: readonly Bundle[], note?: string, pooling = OVER_SEEDS): Chart {
  const layers = bundles.flatMap(({ label, name, meaning, times, numbers }) =>
    curveWithBand(times, numbers.map(pooling.summarize), label).map((layer) => ({ ...layer, name, meaning })),
  );
  const all = bundles.flatMap(({ numbers }) => numbers);
  const isPartial = all.some((values) => values.some(Number.isNaN) && !values.every(Number.isNaN));
  const notes = [
    pooling.note(Math.max(...all.map(({ length }) => length))),
    isPartial && 'fewer where runs have no number',
  ];
  return {
    title,
    note: [...notes, note].filter(Boolean).join('; '),
    x: { label: 'time' },
    y: { label: title, scale: scaleFor(layers) },
    layers,
  };
}

/** Like `chartsOf`, for runs on several seeds. */
export const replicatesCharts = (
  results: readonly Pick<ResultData, 'series'>[],
  pooling = OVER_SEEDS,
  guide: Guide = {},
): Chart[] =>
  chartedSeries(results).map((names) => {
    const runs = results.map(({ series }) => series[names[0]] ?? { times: [], values: [] });
    const { times, components } = aligned(runs);
    const { indices, note } = mostMoved(components.map((numbers) => numbers.map(mean)));
    const namesOf = (index: number) => ({
      label: componentLabel(names[0], runs[0], index, guide),
      name: runs[0].labels?.[index] ?? `[${index}]`,
    });
    const bundles = indices.map((index) => ({
      ...(components.length > 1 && namesOf(index)),
      times,
      numbers: components[index],
    }));
    const { title, name } = captionOf(names, guide);
    return { ...bandChart(title, bundles, note, pooling), name };
  });

/** One component of a series, with a curve for each setting. */
export function settingsChart(
  title: string,
  settings: readonly { label: string; meaning?: Meaning; runs: readonly Series[] }[],
  component: number,
  note?: string,
  pooling = OVER_SEEDS,
): Chart[] {
  const bundles = settings.flatMap(({ runs, ...name }) => {
    const { times, components } = aligned(runs);
    // A number that each run records once, such as `stopTime`, has no course over time.
    const hasCourse = times.length > 1 && runs.some((run) => run.times.length > 1);
    return hasCourse && component < components.length ? { ...name, times, numbers: components[component] } : [];
  });
  return bundles.length > 0 ? [bandChart(title, bundles, note, pooling)] : [];
}
