// Standard models of behaviour, for scenarios to use in their agents' reactions. This file is discrete choice: argmax,
// multinomial logit, and the cascade model of reading a ranked list.
// Read `best-response.ts` next, for strategic classification. `churn.ts` has agents leave and join, `experiment.ts`
// runs an A/B test, `benchmark-steps.ts` parses the design of a dynamic benchmark, and `collective/` is algorithmic
// collective action.

import { InputError } from '../kernel/errors.ts';
import type { Random } from '../kernel/random/random.ts';
import type { Vector } from '../math/vectors.ts';
import { sum } from '../math/vectors.ts';

/** An option worth -Infinity is not on offer, so at least one must be worth more. */
function highest(utilities: Vector): number {
  const best = utilities.reduce((most, utility) => Math.max(most, utility), -Infinity);
  if (Number.isFinite(best)) return best;
  throw new InputError(`A choice needs utilities with no NaN, of which the highest is finite, but got [${utilities}].`);
}

/** The index of the highest utility. A tie goes to the first, or with `random` to any of the tied. */
export function bestChoice(utilities: Vector, random?: Random): number {
  const best = highest(utilities);
  const first = utilities.indexOf(best);
  if (!random || first === utilities.lastIndexOf(best)) return first;
  return random.categorical(utilities.map((utility) => Number(utility === best)));
}

/** The chance of each option, in proportion to exp(utility / temperature). At temperature 0 the best share it all. */
export function logitShares(utilities: Vector, temperature = 1): number[] {
  if (!(temperature >= 0 && temperature < Infinity)) {
    throw new InputError(`The temperature of a choice must be finite and zero or more, but is ${temperature}.`);
  }
  const best = highest(utilities);
  const weights = utilities.map((utility) =>
    utility === best ? 1 : Math.exp((utility - best) / Math.abs(temperature)),
  );
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** An index drawn with those chances. For the option of doing nothing, add a utility of 0. */
export const logitChoice = (utilities: Vector, random: Random, temperature = 1): number =>
  random.categorical(logitShares(utilities, temperature));

/**
 * Reads a ranked list from the top, and stops at the first item that `accepts`. After each refusal the reader goes on
 * with a chance of `patience`. Undefined if they give up or reach the end.
 */
export function scanList<Item>(
  items: Iterable<Item>,
  accepts: (item: Item) => boolean,
  patience: number,
  random: Random,
): Item | undefined {
  for (const item of items) {
    if (accepts(item)) return item;
    if (!random.bernoulli(patience)) break;
  }
  return undefined;
}
