// Losses, and empirical risk minimization for each. A loss is a function of a model and a sample; unless it brings its
// own gradient and fit, they come from central differences and a numerical search (`search/searching-fit.ts`).
// Read `mean.ts` next, the shortest example. `squared.ts` solves the normal equations from streamed moments, and
// `logistic.ts` uses damped Newton's method; both build on `linear.ts`. `frequencies.ts` is a table of conditional
// frequencies, `threshold.ts` the 0-1 loss of a cut, `neural-network.ts` has one hidden layer, and `combined.ts` makes
// sums and worst-group risks. `loss-length.ts` and `steps.ts` find a bare function's scale, and whether it has jumps.

import { checkOptions, InputError } from '../../kernel/errors.ts';
import type { Bounds } from '../../math/bounds.ts';
import { numericalGradient } from '../../math/descent/derivatives.ts';
import type { Objective } from '../../math/minimize.ts';
import { sum, type Vector, zeros } from '../../math/vectors.ts';
import { isVector, type Model } from '../model.ts';

/** A bare function will do. The library's losses add an exact gradient, and a fit that is faster or keeps no samples. */
export interface Loss<Sample, M = Model> {
  (model: M, sample: Sample): number;
  /** With respect to the model. */
  gradient?(model: M, sample: Sample): Vector;
  fit?(dimension: number): Fit<Sample>;
  /** The risk on these samples, if it is not their mean loss. */
  risk?(samples: readonly Sample[]): Objective;
  /** The losses of many samples at once, for a model that is dear to query. */
  batch?(model: M, samples: readonly Sample[]): Vector;
  /**
   * For a quadratic loss: a few samples with the same mean and covariance as these. They give every model the same risk,
   * also after any linear change to the samples.
   */
  condense?(samples: readonly Sample[]): readonly unknown[];
  /** It refuses a sample with a missing number, so the platform need not look. */
  readonly checksSamples?: boolean;
  /** It depends on the sample alone. */
  readonly ignoresModel?: boolean;
  /** Its samples are `{ features, label }` with labels from 0 to 1, which no learner should imagine shifted. */
  readonly isClassifier?: boolean;
  /** It moves in steps as the model changes, and so has no gradient to follow. */
  readonly isStepwise?: boolean;
  /** Its `gradient` is in part numerical, and so does not show that it has a slope. */
  readonly isGradientNumerical?: boolean;
}

/** Finds the model with the least mean loss on the samples added so far. */
export interface Fit<Sample> {
  /** Must not keep `sample` itself, which may be an agent's live state. */
  add(sample: Sample): void;
  /** Needs at least one sample. More may be added afterwards. */
  solve(start: Model, bounds?: Bounds): Model;
}

interface LossParts<Sample> extends Pick<Loss<Sample>, 'gradient' | 'fit' | 'isClassifier'> {
  value(model: Model, sample: Sample): number;
}

/** A loss with its own exact gradient, or its own fit, in place of numerical ones. */
export function defineLoss<Sample>(options: LossParts<Sample>): Loss<Sample> {
  const { value, ...parts } = checkOptions('defineLoss', options, ['value', 'gradient', 'fit', 'isClassifier']);
  if (typeof value !== 'function') throw new InputError('A loss needs a `value`: a function of a model and a sample.');
  return Object.assign((model: Model, sample: Sample) => value(model, sample), parts);
}

/** A loss that is computed for many samples at once, as suits an estimator in another process. */
export function batchLoss<Sample, M>(losses: (model: M, samples: readonly Sample[]) => Vector): Loss<Sample, M> {
  function batch(model: M, samples: readonly Sample[]): Vector {
    const found = losses(model, samples);
    if (found?.length === samples.length) return found;
    throw new TypeError(`A batch loss must return a list with a loss for each of its ${samples.length} samples.`);
  }
  return Object.assign((model: M, sample: Sample) => batch(model, [sample])[0], { batch });
}

/** Each sample's loss. */
export const lossesOf = <Sample, M>(loss: Loss<Sample, M>, model: M, samples: readonly Sample[]): Vector =>
  loss.batch && samples.length > 0 ? loss.batch(model, samples) : samples.map((sample) => loss(model, sample));

/** As few samples as will give every model the same risk. */
export const condensed = <Sample>(loss: Loss<Sample>, samples: readonly Sample[]): readonly Sample[] =>
  (loss.condense?.(samples) as readonly Sample[] | undefined) ?? samples;

/** For a model or a sample that we have made up, which the loss may refuse. It then gives NaN. */
export const tolerant =
  <Sample>(loss: Loss<Sample>): Loss<Sample> =>
  (model, sample) => {
    try {
      return loss(model, sample);
    } catch {
      return Number.NaN;
    }
  };

export const hasExactGradient = <Sample>(loss: Loss<Sample>): boolean => !!loss.gradient && !loss.isGradientNumerical;

export const gradientOf = <Sample>(loss: Loss<Sample>, model: Model, sample: Sample): Vector =>
  loss.gradient?.(model, sample) ?? numericalGradient((nearby) => loss(nearby, sample), model);

/** The risk on `samples`, usually their mean loss, as a function of the model. */
export function empiricalRisk<Sample>(loss: Loss<Sample>, samples: readonly Sample[]): Objective {
  if (loss.risk) return loss.risk(samples);
  const value = (model: Model) => {
    let total = 0;
    for (let at = 0; at < samples.length; at++) total += loss(model, samples[at]);
    return total / samples.length;
  };
  const gradient = (model: Model) => {
    const mean = zeros(model.length);
    for (const sample of samples) {
      const one = gradientOf(loss, model, sample);
      for (let index = 0; index < mean.length; index++) mean[index] += one[index] / samples.length;
    }
    return mean;
  };
  return loss.gradient ? { value, gradient } : { value };
}

/** The risk of any kind of model on `samples`. */
export function riskOf<Sample, M>(loss: Loss<Sample, M>, model: M, samples: readonly Sample[]): number {
  if (loss.risk && isVector(model)) return loss.risk(samples).value(model);
  return sum(lossesOf(loss, model, samples)) / samples.length;
}

/** The gradient of the risk on `samples`: exact if the loss has one, and otherwise numerical. */
export function riskGradient<Sample>(
  { loss, bounds }: { loss: Loss<Sample>; bounds?: Bounds },
  model: Model,
  samples: readonly Sample[],
): Vector {
  const { value, gradient } = empiricalRisk(loss, samples);
  return gradient?.(model) ?? numericalGradient(value, model, bounds);
}
