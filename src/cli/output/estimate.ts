import { formatNumber } from '../../charts/text.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Stops } from '../../scenario/stopped.ts';

/** Such as "0.1333 ± 0.0042". A margin that is only rounding error is left out. */
export function showEstimate({ value, low, high }: Estimate): string {
  const margin = Math.max(high - value, value - low);
  const hasMargin = Number.isFinite(margin) && margin > 1e-9 * Math.abs(value);
  // Rounding must not move a number by as much as its margin.
  const digits = hasMargin ? Math.max(4, Math.ceil(Math.log10(Math.abs(value) / margin)) + 1) : 4;
  const [shown, from, to] = [value, low, high].map((number) => formatNumber(number, digits));
  const isHalfOpen = Number.isFinite(low) !== Number.isFinite(high);
  const isLopsided = Math.abs(high + low - 2 * value) > Math.max(margin / 10, 1e-9 * Math.abs(value));
  if (isHalfOpen || isLopsided) return `${shown} (${from} to ${to})`;
  return hasMargin ? `${shown} ± ${formatNumber(margin, 2)}` : shown;
}

/** A mean of so many runs. One run has no interval to show, but a mean with an endless one must not look exact. */
export const showMean = (found: Estimate, count: number): string =>
  showEstimate(found) + (count > 1 && found.low === -Infinity && found.high === Infinity ? ' ± Infinity' : '');

/** What no interval allows for: so many runs all miss anything this rare at least one time in twenty. */
export function showUnseen(count: number, what: string): string {
  return `${count} ${what} can miss what happens in under ${formatNumber(100 * (1 - 0.05 ** (1 / count)), 2)}% of them.`;
}

/** Such as "stopped at time 4 to 7 in 3". */
export function showStops({ count, earliest, latest }: Stops): string {
  const times = [...new Set([earliest, latest].map((time) => formatNumber(time)))].join(' to ');
  return `stopped at time ${times} in ${count}`;
}
