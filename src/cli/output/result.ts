import { tell } from '../../charts/biography/sentences.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { chartsOf, componentLabel } from '../../charts/series.ts';
import { formatNumber, type Line, showValue, styled } from '../../charts/text.ts';
import { describeTrend } from '../../charts/trend.ts';
import { commandLine } from '../../scenario/command.ts';
import { type Guide, guideOf } from '../../scenario/guide/guide.ts';
import { seriesTerm } from '../../scenario/guide/names.ts';
import { addressOf } from '../../scenario/locator.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { stoppedAt } from '../../scenario/stopped.ts';

export const showTitle = ({ name, about }: Scenario): Line => [styled('bold', name), about && `: ${about}`];

export const showResult = (result: ResultData, guide: Guide = {}): Block[] => [
  figures(chartsOf(result, guide)),
  ...showSummary(result, guide),
  ...(result.biographies ?? []).flatMap((biography) => showBiography(biography, guide)),
];

/** A list's items are named, unless the names would only count them. */
function showFinal({ series, summary }: ResultData, name: string, guide: Guide): string {
  const { length } = [summary[name]].flat();
  const isNamed = series[name].labels || (length > 1 && Array.isArray(seriesTerm(guide, name).components));
  const labels = Array.from({ length }, (_, index) => componentLabel(name, series[name], index, guide));
  return showValue(summary[name], isNamed ? labels : undefined);
}

function showSummary(result: ResultData, guide: Guide): Block[] {
  const { series, until, seed, stats, diverged } = result;
  const rows = Object.entries(series).map(([name, one]) =>
    one.values.length === 0
      ? [name, '', 'nothing recorded yet']
      : [name, styled('bold', showFinal(result, name, guide)), describeEnding(result, name)],
  );
  const cost = `${stats.reactions.toLocaleString('en')} reactions in ${stats.cpuSeconds.toFixed(2)} s`;
  return [
    heading(`At time ${until}`, `seed ${seed}, ${cost}`),
    rows.length > 0 ? table(rows) : '  Nothing was recorded. Call world.record(name, stream) in setup.',
    ...showUnfed(result),
    ...(diverged && !(diverged.series in series)
      ? [`  ${diverged.series} diverged at time ${formatNumber(diverged.time)}.`]
      : []),
  ];
}

const platformCalled = (name: string) => (name === 'platform' ? 'the platform' : `the platform "${name}"`);

export const showUnfed = ({ unfed = [] }: Pick<ResultData, 'unfed'>): Line[] =>
  unfed.map(
    (name) => `  No sample reached ${platformCalled(name)}, so it learnt nothing. Agents send samples on its \`data\`.`,
  );

function describeEnding({ series, until, diverged, unfed = [] }: ResultData, name: string): string {
  if (diverged?.series === name) return `diverged at time ${formatNumber(diverged.time)}`;
  const starved = unfed.find((one) => name === `${one}.model` || (name === 'model' && one === 'platform'));
  if (starved !== undefined) return `nobody sent ${platformCalled(starved)} a sample`;
  const { times } = series[name];
  const last = formatNumber(times[times.length - 1]);
  if (stoppedAt(series[name], until) !== undefined) {
    return times.length === 1 ? `recorded once, at time ${last}` : `stopped at time ${last}`;
  }
  const trend = describeTrend(series[name]);
  // A platform stops when its model diverges, and whatever it drove then stands still.
  if (diverged && /(^|\.)model$/.test(diverged.series) && /^(settled|levelled off)/.test(trend)) {
    return `stood still after ${diverged.series} diverged at time ${formatNumber(diverged.time)}`;
  }
  return trend + (last === formatNumber(until) ? '' : `, as of time ${last}`);
}

function showBiography(
  { population, id, entries }: NonNullable<ResultData['biographies']>[number],
  guide: Guide,
): Block[] {
  const lines = tell(entries, population, guide).map(({ time, text }) => `  At ${formatNumber(time)} it ${text}.`);
  return [heading(`${population} #${id}`), ...lines];
}

/** The scenario's suggestions, as commands to paste. */
export function showSuggestions(scenario: Scenario): Line[] {
  const command = commandLine('run', addressOf(scenario) ?? scenario.name);
  const { suggestions } = guideOf(scenario);
  const lines = Object.entries(scenario.suggestions).flatMap(([options, label]): Line[] => [
    [styled('dim', `  # ${[label, suggestions?.[options]?.about].filter(Boolean).join('. ')}`)],
    `  ${command} ${options}`,
  ]);
  return lines.length > 0 ? ['', [styled('bold', 'Try next')], ...lines] : [];
}
