import { standardError } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { Trial } from '../cases/trial.ts';
import { rounded } from '../expectation.ts';

/** In standard errors: how far from a bound a mean must lie to take a side, and to need no second opinion. */
const CLEAR = 3;
const PLAIN = 10;

/** What a case's seeds so far suggest. It is a hasty look, with none of a verdict's guarantees. */
export interface Look {
  side: 'inside' | 'outside' | 'unclear';
  /** Whatever the noise, the mean meets the expectation; or every run does, if the claim is exact. */
  isMet: boolean;
  /** Outside by far more than noise. */
  isPlain: boolean;
  /** The figure that is furthest out, beside what was expected. */
  text: string;
}

export function lookAt(trial: Trial): Look {
  const figures = trial.expectations().flatMap(({ low, high }, component) => {
    const values = trial.valuesOf(component);
    const error = trial.claim.exact ? 0 : standardError(values);
    return (trial.claim.exact ? values : [mean(values)]).map((value) => {
      const excess =
        value < low ? low - value : value > high ? value - high : -Math.min(value - low, high - value) || 0;
      return { value, low, high, excess, error };
    });
  });
  const outside = figures.filter(({ excess, error }) => excess > CLEAR * error);
  const isInside = figures.every(({ excess, error }) => excess <= -CLEAR * error);
  const { value, low, high } = (outside.length > 0 ? outside : figures).reduce((a, b) =>
    b.excess + b.error > a.excess + a.error ? b : a,
  );
  return {
    side: outside.length > 0 ? 'outside' : isInside ? 'inside' : 'unclear',
    isMet: figures.every(({ excess }) => excess <= 0),
    isPlain: outside.some(({ excess, error }) => excess > PLAIN * error),
    text: `measured ${rounded(value)}, expected ${boundsText(low, high)}`,
  };
}

function boundsText(low: number, high: number): string {
  if (low === -Infinity) return `at most ${rounded(high)}`;
  return high === Infinity ? `at least ${rounded(low)}` : `${rounded(low)} to ${rounded(high)}`;
}
