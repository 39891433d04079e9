import type { Comparison, Courses, GroupEffects, Power } from '../../analysis/counterfactuals/compare.ts';
import type { Change } from '../../analysis/counterfactuals/fork.ts';
import { OVER_DRAWS, OVER_SEEDS } from '../../analysis/series/over-seeds.ts';
import { settingsChart } from '../../charts/bands.ts';
import { type Block, figures, heading, table } from '../../charts/blocks.ts';
import type { Chart } from '../../charts/chart.ts';
import { formatNumber, styled } from '../../charts/text.ts';
import { isVector } from '../../learning/model.ts';
import type { Estimate } from '../../math/statistics.ts';
import { tQuantile } from '../../math/t-quantile.ts';
import { mean } from '../../math/vectors.ts';
import { settingText } from '../../scenario/command.ts';
import type { Guide } from '../../scenario/guide/guide.ts';
import {
  categoryName,
  componentName,
  fieldTerm,
  populationTerm,
  seriesTerm,
  withUnit,
} from '../../scenario/guide/names.ts';
import { toStored } from '../../scenario/resolve.ts';
import { showEstimate, showMean, showStops, showUnseen } from './estimate.ts';
import { showUnfed } from './result.ts';

const MOST_EFFECTS_SHOWN = 4;

type Compared = Comparison & { series: Courses };

const showChange = ({ set = {}, send = {}, deploy, hold }: Change): string =>
  [
    ...Object.entries(set).map(([name, value]) => `${name}=${settingText(toStored(value))}`),
    ...Object.entries(send).map(([channel, event]) => `${JSON.stringify(event)} on ${channel}`),
    ...(deploy === undefined ? [] : [`${hold ? 'holding' : 'deploying'} ${JSON.stringify(deploy)}`]),
  ].join(', ');

/** The largest effects, in their own order. */
function largest<Key>(effects: [Key, Estimate][], count: number): [Key, Estimate][] {
  const size = ({ value }: Estimate) => (Number.isNaN(value) ? -1 : Math.abs(value));
  const kept = effects.toSorted(([, a], [, b]) => size(b) - size(a)).slice(0, count);
  return effects.filter((effect) => kept.includes(effect));
}

/** The largest of many effects tend to be the luckiest. This widens their intervals as Benjamini and Yekutieli (2005) do. */
function asPicked(effect: Estimate, pairs: number, among: number): Estimate {
  if (among <= MOST_EFFECTS_SHOWN || pairs < 2) return effect;
  const factor = tQuantile(1 - (0.025 * MOST_EFFECTS_SHOWN) / among, pairs - 1) / tQuantile(0.975, pairs - 1);
  const { value, low, high } = effect;
  return { value, low: value + factor * (low - value), high: value + factor * (high - value) };
}

const showPicking = (what: string, among: number): string[] =>
  among > MOST_EFFECTS_SHOWN
    ? [
        `  Of ${among} effects on ${what}, the ${MOST_EFFECTS_SHOWN} largest are shown, and their intervals allow for that.`,
      ]
    : [];

/** One pair gives every effect an infinite interval, moved or not. */
const hasMoved = ({ value, high }: Estimate) => value !== 0 || (high > 0 && high < Infinity);

/** As data files name it. */
const codeName = ({ baseline, changed, effects }: Comparison, name: string, index: number): string =>
  effects[name].length > 1
    ? `${name}[${(baseline.series[name] ?? changed.series[name])?.labels?.[index] ?? index}]`
    : name;

/** Nothing, for a series of single numbers. */
function componentSuffix(
  { baseline, changed, effects }: Comparison,
  name: string,
  index: number,
  guide: Guide,
): string {
  const labels = (baseline.series[name] ?? changed.series[name])?.labels;
  return effects[name].length > 1 ? `: ${componentName(seriesTerm(guide, name), index, labels)}` : '';
}

/** Over the pairs that the effect rests on, so that it is their difference. Without any, over each side's own runs. */
function showFinalMeans({ series, counts }: Compared, name: string, index: number): string[] {
  const sides = [series.baseline, series.changed].map((runs) =>
    runs.map((run) => [run[name]?.values.at(-1) ?? []].flat()[index] ?? Number.NaN),
  );
  return sides.map((own) => {
    const required = counts[name][index] > 0 ? sides : [own];
    const counted = own.filter((_, pair) => required.every((side) => !Number.isNaN(side[pair])));
    return counted.length > 0 ? formatNumber(mean(counted)) : 'none';
  });
}

const showBasis = ({ calibrated, pairs }: Comparison) =>
  calibrated ? OVER_DRAWS.note(pairs) : '95% intervals over paired seeds';

const showLimit = ({ calibrated, pairs }: Comparison): Block[] =>
  calibrated || pairs < 2 ? [] : [[styled('dim', `  ${showUnseen(pairs, 'pairs')}`)]];

const showCount = (count: number, all: number) => (count === all ? String(count) : `${count} of ${all}`);

export function showComparison(comparison: Compared, guide: Guide = {}, by?: string): Block[] {
  const { change, at, until, pairs, baseline, changed, effects, counts, stopped, populations } = comparison;
  const stopsOf = (name: string) =>
    Object.entries(stopped).flatMap(([side, all]) =>
      all[name] ? `${showStops(all[name])} ${side} run${all[name].count > 1 ? 's' : ''}` : [],
    );
  // Intervals from a calibration hold single pairs, and do not come from the luck of a few seeds.
  const among = (all: readonly Estimate[]) => (comparison.calibrated ? 0 : all.filter(hasMoved).length);
  const rows = Object.entries(effects).flatMap(([name, components]) =>
    largest([...components.entries()], MOST_EFFECTS_SHOWN).map(([index, effect]) => [
      name + componentSuffix(comparison, name, index, guide),
      ...showFinalMeans(comparison, name, index),
      counts[name][index] > 0
        ? styled('bold', showMean(asPicked(effect, counts[name][index], among(components)), counts[name][index]))
        : 'unknown',
      [showCount(counts[name][index], pairs), ...stopsOf(name)].join('; '),
    ]),
  );
  return [
    figures(Object.keys(baseline.summary).flatMap((name) => forkChart(comparison, name, guide))),
    heading(`Effect of ${showChange(change)} at time ${at}`, `at time ${until}; ${showBasis(comparison)}`),
    table(rows, ['', 'baseline', 'changed', 'effect', 'pairs']),
    ...Object.entries(effects).flatMap(([name, components]) => showPicking(name, among(components))),
    ...showLimit(comparison),
    ...showUnfed({ unfed: baseline.unfed?.filter((name) => changed.unfed?.includes(name)) }),
    ...Object.entries(populations).flatMap(([name, population]) =>
      showPopulation(name, population, pairs, among(Object.values(population.effects)), guide, by),
    ),
  ];
}

/** Both sides of the component that the change moved most, over all pairs: one pair may go against the effect. */
function forkChart(comparison: Compared, name: string, guide: Guide): Chart[] {
  const { series, effects, calibrated } = comparison;
  const [most] = largest([...effects[name].entries()], 1);
  if (!most) return [];
  const sides = (['changed', 'baseline'] as const).map((label) => ({
    label,
    runs: series[label].map((run) => run[name] ?? { times: [], values: [] }),
  }));
  const title = withUnit(seriesTerm(guide, name)) + componentSuffix(comparison, name, most[0], guide);
  const charts = settingsChart(title, sides, most[0], undefined, calibrated ? OVER_DRAWS : OVER_SEEDS);
  return charts.map((chart) => ({ ...chart, name: codeName(comparison, name, most[0]) }));
}

function showPopulation(
  name: string,
  population: Comparison['populations'][string],
  allPairs: number,
  among: number,
  guide: Guide,
  by?: string,
): Block[] {
  const { groups, left, joined } = population;
  if (population.pairs === 0) return [heading(name, 'none is left in any run')];
  const moved = Object.entries(population.effects).filter(([, effect]) => hasMoved(effect));
  const fields = largest(moved, MOST_EFFECTS_SHOWN).map(([field]) => field);
  const row = ([label, { pairs, size, affected, effects, counts }]: [string, GroupEffects]) => [
    label,
    formatNumber(size) + (pairs < allPairs ? ` in ${pairs} of ${allPairs} pairs` : ''),
    showEstimate(affected),
    ...fields.map((field) => {
      if (!effects[field]) return '';
      const { agents, pairs: own } = counts[field];
      const basis =
        own < pairs ? ` (over ${formatNumber(agents)}, in ${own} pairs)` : ` (over ${formatNumber(agents)})`;
      return showMean(asPicked(effects[field], own, among), own) + (own < pairs || agents < size ? basis : '');
    }),
  ];
  // A field keeps the name that `--outcome` takes. An item of a list has only a number there, so it is named too.
  const titleOf = (path: string) => {
    const item = path.replace(/\.(\d+)$/, '[$1]');
    return item === path ? path : `${path} (${fieldTerm(guide, populationTerm(guide, name), item).label})`;
  };
  const groupTerm = fieldTerm(guide, populationTerm(guide, name), by ?? '');
  const groupRows = Object.entries(groups).map(([value, group]) => row([categoryName(groupTerm, value), group]));
  const comings = [
    "each agent's final state against its own",
    ...(left > 0 ? [`${formatNumber(left)} end only in the baseline`] : []),
    ...(joined > 0 ? [`${formatNumber(joined)} end only in the changed run`] : []),
  ];
  return [
    heading(name, comings.join('; ')),
    table([row(['all', population]), ...groupRows], [by ?? '', 'agents', 'share affected', ...fields.map(titleOf)]),
    ...showPicking(name, among),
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
  const reaches = [['all', found] as const, ...Object.entries(groups)].map(
    ([label, { power, action, ties, pairs }]) => [
      label,
      styled('bold', showEstimate(power)),
      showChange(action) +
        (ties.length > 0
          ? `; cannot be told from ${ties.length > 1 ? `${ties.length} others` : showChange(ties[0])}`
          : ''),
      showCount(pairs, comparisons[0].pairs),
    ],
  );
  return [
    figures([powerChart(found, outcome)]),
    heading('Actions', `at time ${comparisons[0].at}; ${showBasis(comparisons[0])}`),
    table(actions, ['', 'share affected', `mean distance in ${outcome}`]),
    heading(`Performative power over ${population}`),
    table(reaches, ['', 'power', 'strongest action', 'pairs']),
    ...showLimit(comparisons[0]),
  ];
}
