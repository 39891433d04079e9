import { allowingForUnstopped } from '../../analysis/series/intervals.ts';
import { OVER_SEEDS } from '../../analysis/series/over-seeds.ts';
import { replicatesCharts } from '../../charts/bands.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { componentLabel, componentsOf } from '../../charts/series.ts';
import { styled } from '../../charts/text.ts';
import type { Series } from '../../kernel/recording/series.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import type { ResultData } from '../../scenario/result.ts';
import { stoppedAt, stopsOf } from '../../scenario/stopped.ts';
import { showMean, showStops } from './estimate.ts';
import { showUnfed } from './result.ts';

const MOST_COMPONENTS_LISTED = 6;

/** Runs of one scenario on several seeds: the mean final values, for `--json`, and what to show. */
export function presentReplicates(runs: readonly ResultData[], pooling = OVER_SEEDS, guide: Guide = {}) {
  // `stopWhen` may have ended some runs sooner than others.
  const until = runs.reduce((latest, run) => Math.max(latest, run.until), 0);
  const names = [...new Set(runs.flatMap(({ series }) => Object.keys(series)))];
  const all = names.map((name) => {
    const series = runs.map((run): Series => run.series[name] ?? { times: [], values: [] });
    const finals = componentsOf({ times: [], values: series.map(({ values }) => values.at(-1) ?? []) });
    const means = finals.map((values) =>
      allowingForUnstopped(name, pooling.summarize(values), values.filter(Number.isNaN).length),
    );
    return { name, series, finals, means };
  });
  const rows = all.flatMap(({ name, series, finals, means }) => {
    const stops = series.flatMap((one) => stoppedAt(one, until) ?? []);
    const listed = finals.slice(0, MOST_COMPONENTS_LISTED).map((values, index) => {
      const count = values.filter((value) => !Number.isNaN(value)).length;
      const remarks = [count < runs.length && `a number in ${count}`, stops.length > 0 && showStops(stopsOf(stops))];
      const label = finals.length > 1 ? `${name}: ${componentLabel(name, series[0], index, guide)}` : name;
      return [label, styled('bold', showMean(means[index], count)), remarks.filter(Boolean).join('; ')];
    });
    if (finals.length === 0) return [[name, '', 'nothing recorded yet']];
    return finals.length > listed.length ? [...listed, [name, `… ${finals.length - listed.length} more`]] : listed;
  });
  const diverged = runs.filter((run) => run.diverged);
  const blocks: Block[] = [
    figures(replicatesCharts(runs, pooling, guide)),
    heading(`At time ${until}`, pooling.note(runs.length)),
    table(rows),
    ...showUnfed({ unfed: [...new Set(runs.flatMap(({ unfed = [] }) => unfed))] }),
    ...(diverged.length > 0
      ? [`  ${diverged.length} of ${runs.length} runs diverged, as with --seed ${diverged[0].seed}.`]
      : []),
  ];
  const summary = Object.fromEntries(all.map(({ name, means }) => [name, means]));
  return { blocks, replicates: { seeds: runs.map(({ seed }) => seed), summary } };
}
