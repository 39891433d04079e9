import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import { chartsOf } from '../../charts/series.ts';
import { formatNumber, type Line, showValue, styled } from '../../charts/text.ts';
import { describeTrend } from '../../charts/trend.ts';
import { toJson } from '../../node/json.ts';
import { shellWord } from '../../scenario/command.ts';
import { addressOf } from '../../scenario/locator.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { programName } from './print.ts';

const LONGEST_VALUE_SHOWN = 60;

export const showTitle = ({ name, about }: Scenario): Line => [styled('bold', name), about && `: ${about}`];

export const showResult = (result: ResultData): Block[] => [
  figures(chartsOf(result)),
  ...showSummary(result),
  ...(result.biographies ?? []).flatMap(showBiography),
];

function showSummary({ series, summary, until, seed, stats, diverged }: ResultData): Block[] {
  const rows = Object.entries(series).map(([name, one]) => {
    if (one.values.length === 0) return [name, '', 'nothing recorded yet'];
    const trend = diverged?.series === name ? `diverged at time ${formatNumber(diverged.time)}` : describeTrend(one);
    return [name, styled('bold', showValue(summary[name], one.labels)), trend];
  });
  const cost = `${stats.reactions.toLocaleString('en')} reactions in ${stats.cpuSeconds.toFixed(2)} s`;
  return [
    heading(`At time ${until}`, `seed ${seed}, ${cost}`),
    rows.length > 0 ? table(rows) : '  Nothing was recorded. Call world.record(name, stream) in setup.',
  ];
}

function showBiography({ population, id, entries }: NonNullable<ResultData['biographies']>[number]): Block[] {
  const rows = entries.map(({ time, event, value, changes }) => [
    styled('dim', formatNumber(time)),
    value === undefined ? event : `${event} (${brief(value)})`,
    changes
      .map(({ op, path, value }) => `${path.join('.')} ${op === 'remove' ? 'removed' : `= ${brief(value)}`}`)
      .join(', '),
  ]);
  return [heading(`${population} #${id}`), table(rows)];
}

function brief(value: unknown): string {
  const text = typeof value === 'number' ? formatNumber(value) : (toJson(value) ?? String(value));
  return text.length > LONGEST_VALUE_SHOWN ? `${text.slice(0, LONGEST_VALUE_SHOWN)}…` : text;
}

/** The scenario's suggestions, as commands to paste. */
export function showSuggestions(scenario: Scenario): Line[] {
  const address = shellWord(addressOf(scenario) ?? scenario.name);
  const lines = Object.entries(scenario.suggestions).flatMap(([options, why]): Line[] => [
    [styled('dim', `  # ${why}`)],
    `  ${programName} run ${address} ${options}`,
  ]);
  return lines.length > 0 ? ['', [styled('bold', 'Try next')], ...lines] : [];
}
