import { InputError } from '../kernel/errors.ts';
import type { Vector } from '../math/vectors.ts';
import { mean, sum } from '../math/vectors.ts';

function totalOf(amounts: Vector, measure: string): number {
  const wrong = amounts.find((amount) => !(amount >= 0 && amount < Infinity));
  if (wrong !== undefined) throw new InputError(`${measure} needs finite amounts, none negative, but got ${wrong}.`);
  return sum(amounts);
}

/** The effective number of kinds, exp(entropy): how many equal ones would be as varied. 0 if the total is 0. */
export function diversity(amounts: Vector): number {
  const total = totalOf(amounts, 'diversity');
  if (total === 0) return 0;
  const shares = amounts.map((amount) => amount / total).filter((share) => share > 0);
  return Math.exp(shares.reduce((entropy, share) => entropy - share * Math.log(share), 0));
}

/** Gini's mean difference: the mean distance between two values, drawn with replacement. */
function meanDistance(values: Vector): number {
  const { length } = values;
  return Float64Array.from(values)
    .sort()
    .reduce((total, value, rank) => total + (2 * value * (2 * rank + 1 - length)) / length ** 2, 0);
}

/** Gini's coefficient: 0 if all have the same amount, and 1 − 1/n if one of n has it all. */
export function gini(amounts: Vector): number {
  const total = totalOf(amounts, 'gini');
  return total === 0 ? 0 : Math.max(0, (meanDistance(amounts) * amounts.length) / (2 * total));
}

/**
 * The variance of opinions from 0 to 1, as a share of the most that it can be. It is 0 for any consensus, however
 * extreme, and 1 for two equal camps at the two ends.
 */
export function polarization(opinions: Vector): number {
  const wrong = opinions.find((opinion) => !(opinion >= 0 && opinion <= 1));
  if (wrong !== undefined) {
    throw new InputError(`polarization needs opinions from 0 to 1, but got ${wrong}. Rescale them, as with logistic.`);
  }
  const centre = mean(opinions);
  return opinions.reduce((total, opinion) => total + (4 * (opinion - centre) ** 2) / opinions.length, 0);
}
