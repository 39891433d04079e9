import type { Comparison, GroupEffects, Power } from '../../analysis/counterfactuals/compare.ts';
import type { Change } from '../../analysis/counterfactuals/fork.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import type { Chart, Trace } from '../../charts/chart.ts';
import { componentsOf } from '../../charts/series.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { isVector } from '../../learning/model.ts';
import type { Estimate } from '../../math/statistics.ts';
import { settingText } from '../../scenario/command.ts';
import { toStored } from '../../scenario/resolve.ts';
import { showEstimate } from './estimate.ts';

const MOST_EFFECTS_SHOWN = 4;

const showChange = ({ set = {}, send = {}, deploy, hold }: Change): string =>
  [
    ...Object.entries(set).map(([name, value]) => `${name}=${settingText(toStored(value))}`),
    ...Object.entries(send).map(([channel, event]) => `${JSON.stringify(event)} on ${channel}`),
    ...(deploy === undefined ? [] : [`${hold ? 'holding' : 'deploying'} ${JSON.stringify(deploy)}`]),
  ].join(', ');

/** The largest effects, in their own order. */
function largest<Key>(effects: [Key, Estimate][], count: number): [Key, Estimate][] {
  const kept = effects.toSorted(([, a], [, b]) => Math.abs(b.value) - Math.abs(a.value)).slice(0, count);
  return effects.filter((effect) => kept.includes(effect));
}

const componentName = ({ baseline, effects }: Comparison, name: string, index: number): string =>
  effects[name].length > 1 ? `${name}[${baseline.series[name].labels?.[index] ?? index}]` : name;

export function showComparison(comparison: Comparison): Block[] {
  const { change, at, baseline, effects, populations } = comparison;
  const rows = Object.entries(effects).flatMap(([name, components]) =>
    largest([...components.entries()], MOST_EFFECTS_SHOWN).map(([index, effect]) => [
      componentName(comparison, name, index),
      ...[baseline, comparison.changed].map(({ summary }) => formatNumber([summary[name]].flat()[index] ?? Number.NaN)),
      styled('bold', showEstimate(effect)),
    ]),
  );
  return [
    figures(Object.keys(baseline.summary).flatMap((name) => forkChart(comparison, name))),
    heading(
      `Effect of ${showChange(change)} at time ${at}`,
      `at time ${baseline.until}; 95% intervals over paired seeds`,
    ),
    table(rows, ['', 'first baseline', 'first changed', 'effect']),
    ...Object.entries(populations).flatMap(([name, population]) => showPopulation(name, population)),
  ];
}

/** Both runs of the component that the change moved most. */
function forkChart(comparison: Comparison, name: string): Chart[] {
  const { baseline, changed, effects } = comparison;
  const { times } = baseline.series[name];
  const [most] = largest([...effects[name].entries()], 1);
  if (!most || times[0] === times.at(-1) || !changed.series[name]) return [];
  const layers = Object.entries({ changed, baseline }).map(
    ([label, { series }]): Trace => ({
      kind: 'line',
      label,
      x: series[name].times,
      y: componentsOf(series[name])[most[0]] ?? [],
    }),
  );
  const title = componentName(comparison, name, most[0]);
  return [{ title, x: { label: 'time' }, y: { label: title }, layers }];
}

function showPopulation(name: string, population: Comparison['populations'][string]): Block[] {
  const { groups, unmatched } = population;
  const moved = Object.entries(population.effects).filter(([, { low, high }]) => low !== 0 || high !== 0);
  const fields = largest(moved, MOST_EFFECTS_SHOWN).map(([field]) => field);
  const row = ([label, { size, affected, effects }]: [string, GroupEffects]) => [
    label,
    formatNumber(size),
    showEstimate(affected),
    ...fields.map((field) => (effects[field] ? showEstimate(effects[field]) : '')),
  ];
  return [
    heading(
      name,
      `each agent's final state against its own${unmatched > 0 ? `; ${formatNumber(unmatched)} end in only one run` : ''}`,
    ),
    table([row(['all', population]), ...Object.entries(groups).map(row)], ['', 'agents', 'share affected', ...fields]),
  ];
}

/** Against the value that the actions set, if that is one number; or else against their place in the table. */
function powerChart({ population, comparisons }: Power, outcome: string): Chart {
  const settings = comparisons.map(({ change: { set, send, deploy } }) =>
    Object.entries({
      ...set,
      ...send,
      ...(deploy !== undefined && { model: isVector(deploy) && deploy.length === 1 ? deploy[0] : deploy }),
    }),
  );
  const isNumeric = settings.every((own) => own.length === 1 && typeof own[0][1] === 'number');
  const points = comparisons
    .map(({ populations }, index) => ({
      ...populations[population].distance,
      place: isNumeric ? Number(settings[index][0][1]) : index + 1,
    }))
    .sort((a, b) => a.place - b.place);
  const [x, y, low, high] = (['place', 'value', 'low', 'high'] as const).map((part) => points.map((one) => one[part]));
  return {
    title: `mean distance in ${outcome}`,
    x: { label: isNumeric ? settings[0][0][0] : 'action' },
    y: { label: `mean distance in ${outcome}` },
    layers: [
      { kind: 'band', x, low, high },
      { kind: 'points', x, y },
    ],
  };
}

export function showPower(found: Power, outcome: string): Block[] {
  const { population, comparisons, groups } = found;
  const actions = comparisons.map(({ change, populations: { [population]: effects } }) => [
    showChange(change),
    showEstimate(effects.affected),
    showEstimate(effects.distance),
  ]);
  const reaches = [['all', found] as const, ...Object.entries(groups)].map(([label, { power, action }]) => [
    label,
    styled('bold', showEstimate(power)),
    showChange(action),
  ]);
  return [
    figures([powerChart(found, outcome)]),
    heading('Actions', `at time ${comparisons[0].at}; 95% intervals over paired seeds`),
    table(actions, ['', 'share affected', `mean distance in ${outcome}`]),
    heading(`Performative power over ${population}`),
    table(reaches, ['', 'power', 'strongest action']),
  ];
}
