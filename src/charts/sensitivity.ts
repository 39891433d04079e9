// Sobol indices as a chart and in sentences, for the terminal, the reports and the page.

import type { Sensitivity } from '../analysis/sobol/sobol.ts';
import type { Estimate } from '../math/statistics.ts';
import { type Chart, intervals } from './chart.ts';
import type { Meaning } from './palette.ts';
import { listOf } from './text.ts';

export const NOISE = '(noise)';

export const INDEX_MEANINGS =
  'First-order: its effect alone. Total: with its interactions. Noise: what is due to the seed.';

/** A total index below this is of no account. */
const NEGLIGIBLE = 0.05;

export const ranked = ({ indices }: Sensitivity) =>
  Object.entries(indices).sort(([, a], [, b]) => b.total.value - a.total.value);

export function sensitivityChart(found: Sensitivity, meaning: Meaning = 'actual'): Chart {
  const of = (kind: 'first' | 'total') => ranked(found).map(([name, index]) => [name, index[kind]] as const);
  return {
    title: `what drives ${found.measure}`,
    note: 'Sobol indices, with 95% intervals',
    x: { label: 'share of variance', covers: [0, 1] },
    y: { label: '' },
    layers: [
      { ...intervals(of('first'), 'first-order'), meaning: 'neutral' },
      { ...intervals([...of('total'), [NOISE, found.noise]], 'total'), meaning },
    ],
  };
}

/** Rounded outwards. */
const showShare = ({ low, high }: Estimate) =>
  `${Math.max(0, Math.floor(100 * low))}% to ${Math.min(100, Math.ceil(100 * high))}%`;

/** A parameter is said to matter most only if its interval clears every other's. */
export function onDrivers(found: Sensitivity): string {
  const all = ranked(found);
  const [[first, { total }]] = all;
  const level = all.filter(([, other]) => !(other.total.high < total.low)).map(([name]) => name);
  const slight = all.filter(([, other]) => other.total.high < NEGLIGIBLE).map(([name]) => name);
  const lead =
    level.length > 1
      ? `these runs cannot tell which of ${listOf(level)} matters most to ${found.measure}`
      : `${first} ${all.length > 1 ? 'matters most: it ' : ''}has a part in ${showShare(total)} of the variance of ${found.measure}`;
  return [
    `Over these ranges, ${slight.length === all.length ? `no parameter varied has much effect on ${found.measure}` : lead}.`,
    ...(slight.length > 0 && slight.length < all.length
      ? [`Under ${100 * NEGLIGIBLE}% is due to ${listOf(slight)}${slight.length > 1 ? ', each' : ''}.`]
      : []),
    `The seed has a part in ${showShare(found.noise)}.`,
  ].join(' ');
}

export const cautionsOn = ({ isHeavyTailed, cutShort }: Sensitivity): string[] => [
  ...(isHeavyTailed
    ? ['A few extreme runs carry most of the variance. Narrow the ranges, or measure a bounded series.']
    : []),
  ...(cutShort > 0
    ? [`${cutShort.toLocaleString('en')} runs diverged or stopped early. Their last values count.`]
    : []),
];
