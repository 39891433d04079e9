import { InputError } from '../kernel/errors.ts';
import type { Vector } from '../math/vectors.ts';

/**
 * What someone shows to a published threshold: the threshold itself if they fall short by `reach` or less, and otherwise
 * their true value. A negative reach moves down, for a threshold that rewards those at or below it.
 */
export function gameThreshold(value: number, threshold: number, reach: number): number {
  const furthest = value + reach;
  if (Number.isNaN(furthest) || Number.isNaN(threshold)) {
    throw new InputError(`gameThreshold needs three numbers, but got ${value}, ${threshold} and ${reach}.`);
  }
  // 0.7 + 0.1 is just under 0.8, yet marks on a grid often fall short by exactly the reach.
  const rounding = 2 * Number.EPSILON * (Math.abs(value) + Math.abs(reach));
  const isInReach = reach > 0 ? threshold <= furthest + rounding : threshold >= furthest - rounding;
  return isInReach && Math.sign(threshold - value) === Math.sign(reach) ? threshold : value;
}

/**
 * The features that maximize weights · features − Σ change² / (2 × ease), with one ease for all features or one for each.
 * An ease of 0 fixes a feature, and a negative one seeks a low score. Further weights, such as an intercept, are ignored.
 */
export function quadraticResponse(features: Vector, weights: Vector, ease: number | Vector): number[] {
  const isShared = typeof ease === 'number';
  if (weights.length < features.length || !(isShared || ease.length === features.length)) {
    const given = `${weights.length} weights and ${isShared ? 1 : ease.length} eases`;
    throw new InputError(
      `quadraticResponse needs a weight and an ease for each of ${features.length} features, but got ${given}.`,
    );
  }
  return features.map((value, index) => value + (isShared ? ease : ease[index]) * weights[index]);
}
