import { formatNumber } from '../../charts/text.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Stops } from '../../scenario/stopped.ts';

/** Such as "0.1333 ± 0.0042". A margin that is only rounding error is left out. */
export function showEstimate({ value, low, high }: Estimate): string {
  const margin = Math.max(high - value, value - low);
  const shown = formatNumber(value);
  const isLopsided = Math.abs(high + low - 2 * value) > Math.max(margin / 10, 1e-9 * Math.abs(value));
  if (isLopsided) return `${shown} (${formatNumber(low)} to ${formatNumber(high)})`;
  return Number.isFinite(margin) && margin > 1e-9 * Math.abs(value) ? `${shown} ± ${formatNumber(margin, 2)}` : shown;
}

/** Such as "stopped at time 4 to 7 in 3". */
export function showStops({ count, earliest, latest }: Stops): string {
  const times = [...new Set([earliest, latest].map((time) => formatNumber(time)))].join(' to ');
  return `stopped at time ${times} in ${count}`;
}
