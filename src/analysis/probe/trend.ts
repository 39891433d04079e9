// A drift can stay within the noise of every bin and still bias a mean over many of them. A least-squares slope pools
// the bins, and the difference between two seeds gives its standard error.

import { clamp } from '../../math/bounds.ts';
import { centred, variance } from '../../math/statistics.ts';
import { addScaled, dot, norm } from '../../math/vectors.ts';

/** In standard errors: a slope that shows a trend, and one that shows it going on. */
const [SIGNIFICANT, LINGERING] = [4, 2];
const MOST_CORRELATION = 0.9;

/**
 * The bin at which a trend that two seeds share ends, or 0 if there is none after the first `skipped`.
 * A change of less than `negligible` is no trend.
 */
export function binsOfTrend(own: number[], twin: number[], skipped: number, negligible: number): number {
  const sums = addScaled(own, twin, 1);
  const apart = centred(addScaled(own, twin, -1).slice(skipped));
  // Slow fluctuations tilt a line more than independent ones do: the AR(1) correction.
  const correlation = clamp(dot(apart.slice(1), apart.slice(0, -1)) / dot(apart, apart) || 0, 0, MOST_CORRELATION);
  const noise = Math.sqrt((variance(apart) * (1 + correlation)) / (1 - correlation));
  const slopesFrom = (first: number, errors: number) => {
    const rest = centred(sums.slice(first));
    const times = centred([...rest.keys()]);
    const slope = Math.abs(dot(times, rest)) / dot(times, times);
    return slope > (errors * noise) / norm(times) && (slope * rest.length) / 2 > negligible;
  };
  if (!slopesFrom(skipped, SIGNIFICANT)) return 0;
  let end = skipped;
  while (slopesFrom(end, LINGERING)) end++;
  return end;
}
