import { clamp } from '../../math/bounds.ts';
import type { Estimate } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';

/** A mixture over constant bets: the share of capital that each stakes, and its weight in the mixture. */
const STAKES = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64];
const WEIGHTS = [0.4, 0.2, 0.1, 0.1, 0.1, 0.05, 0.05];
const BISECTIONS = 24;

/**
 * Testing by betting (Waudby-Smith and Ramdas 2024) that the mean of numbers from 0 to 1 exceeds `level`. If it does not,
 * wealth is a supermartingale, and by Ville's inequality it ever reaches 1 / error with a chance of at most `error`.
 */
function winsAgainst(level: number, shares: readonly number[], error: number): boolean {
  const wealth = [...WEIGHTS];
  for (const share of shares) {
    const gain = share / level - 1;
    let total = 0;
    for (let bet = 0; bet < wealth.length; bet++) {
      wealth[bet] *= 1 + STAKES[bet] * gain;
      total += wealth[bet];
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
  if (width === 0) return { value: low, low, high };
  const distanceFrom = (end: number) =>
    width *
    lowestMean(
      values.map((value) => Math.abs(value - end) / width),
      error,
    );
  const value = clamp(mean(values), low, high);
  return { value, low: Math.min(value, low + distanceFrom(low)), high: Math.max(value, high - distanceFrom(high)) };
}
