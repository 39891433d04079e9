import { type Estimate, tQuantile } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';

/** The shares of its wealth that each of several gamblers stakes, and the share of all wealth that each starts with. */
const STAKES = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64];
const PURSES = [0.4, 0.2, 0.1, 0.1, 0.1, 0.05, 0.05];
const BISECTIONS = 30;

/**
 * Bets, value by value, that the mean of numbers from 0 to 1 exceeds `level`. If it does not, the game is at best fair,
 * and by Ville's inequality wealth ever reaches 1 / error with a chance of at most `error`.
 */
function winsAgainst(level: number, shares: readonly number[], error: number): boolean {
  const wealth = [...PURSES];
  for (const share of shares) {
    const gain = share / level - 1;
    let total = 0;
    for (let gambler = 0; gambler < wealth.length; gambler++) {
      wealth[gambler] *= 1 + STAKES[gambler] * gain;
      total += wealth[gambler];
    }
    if (total * error >= 1) return true;
  }
  return false;
}

function lowestMean(shares: readonly number[], error: number): number {
  let [beaten, unbeaten] = [0, mean(shares)];
  for (let step = 0; step < BISECTIONS && unbeaten > 0; step++) {
    const middle = (beaten + unbeaten) / 2;
    if (winsAgainst(middle, shares, error)) beaten = middle;
    else unbeaten = middle;
  }
  return beaten;
}

/** A confidence sequence for any distribution on a range: each end is ever wrong with a chance of at most `error`. */
export function boundedMean(
  values: readonly number[],
  [low, high]: readonly [number, number],
  error: number,
): Estimate {
  const width = high - low;
  const distanceFrom = (end: number) =>
    width *
    lowestMean(
      values.map((value) => Math.abs(value - end) / width),
      error,
    );
  return { value: mean(values), low: low + distanceFrom(low), high: high - distanceFrom(high) };
}

/** A small sample hides its skew, so more is allowed for than it shows. These keep lognormal noise within the error. */
const LEAST_SKEW = 3;
const SKEW_FACTOR = 4;
/** Values of one sign that vary much beside their mean are skewed, even if no large one has turned up yet. */
const SKEW_PER_VARIATION = 1.5;
/** Cochran's rule: a mean is nearly normal once there are 25 values for each unit of squared skewness. */
const VALUES_PER_SQUARED_SKEW = 25;
/** A heavy-tailed sample decides only what lies this many times its whole spread away. */
const SPREADS_IF_HEAVY = 10;
/** Fewer equal values than this may well be hiding a rare event. */
export const EQUAL_VALUES_NEEDED = 128;

export interface Approximation extends Estimate {
  doubt?: 'heavy tail' | 'no variation';
}

/** An interval for one look at a sample of unknown range: Student's, widened by the Cornish-Fisher term for skew. */
export function approximateMean(values: readonly number[], error: number): Approximation {
  const count = values.length;
  const [least, greatest] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const spread = greatest - least;
  const value = spread === 0 ? values[0] : mean(values);
  const around = (margin: number) => ({ value, low: value - margin, high: value + margin });
  if (spread === 0) return { ...around(count < EQUAL_VALUES_NEEDED ? Infinity : 0), doubt: 'no variation' };

  // In units of the spread, or the powers of a diverged model would overflow.
  const moment = (power: number) => mean(values.map((other) => ((other - value) / spread) ** power));
  const variance = moment(2);
  const variation = least >= 0 || greatest <= 0 ? (spread * Math.sqrt(variance)) / Math.abs(value) : 0;
  const skew = Math.max(Math.abs(moment(3)) / variance ** 1.5, SKEW_PER_VARIATION * variation);
  const t = tQuantile(1 - error, count - 1);
  const allowance = (Math.max(LEAST_SKEW, SKEW_FACTOR * skew) * (2 * t ** 2 + 1)) / (6 * Math.sqrt(count));
  const margin = (t + allowance) * spread * Math.sqrt(variance / (count - 1));
  const isHeavy = count < VALUES_PER_SQUARED_SKEW * skew ** 2 || moment(4) / variance ** 2 > 3 + count / 8;
  return isHeavy ? { ...around(Math.max(margin, SPREADS_IF_HEAVY * spread)), doubt: 'heavy tail' } : around(margin);
}
