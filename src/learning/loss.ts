import { copy } from '../kernel/copy.ts';
import { minimize, numericalGradient, type Objective } from './minimize.ts';
import type { Bounds, Model } from './model.ts';
import { type Vector, zeros } from './vectors.ts';

/** A bare function will do. The library's losses add an exact gradient, and a fit that is faster or keeps no samples. */
export interface Loss<Sample> {
  (model: Model, sample: Sample): number;
  /** With respect to the model. */
  gradient?(model: Model, sample: Sample): Vector;
  fit?(dimension: number): Fit<Sample>;
}

/** Finds the model with the least mean loss on the samples added so far. */
export interface Fit<Sample> {
  /** Must not keep `sample` itself, which may be an agent's live state. */
  add(sample: Sample): void;
  /** Needs at least one sample. More may be added afterwards. */
  solve(start: Model, bounds?: Bounds): Model;
}

export const gradientOf = <Sample>(loss: Loss<Sample>, model: Model, sample: Sample): Vector =>
  loss.gradient?.(model, sample) ?? numericalGradient((nearby) => loss(nearby, sample), model);

/** The mean loss over `samples`, as a function of the model. */
export function empiricalRisk<Sample>(loss: Loss<Sample>, samples: readonly Sample[]): Objective {
  const value = (model: Model) => {
    let total = 0;
    for (const sample of samples) total += loss(model, sample);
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

/** The loss's own fit, or else a search over copies of the samples. */
export function fitOf<Sample>(loss: Loss<Sample>, dimension: number): Fit<Sample> {
  if (loss.fit) return loss.fit(dimension);
  const samples: Sample[] = [];
  return {
    add: (sample) => void samples.push(copy(sample)),
    solve: (start, bounds) => minimize(empiricalRisk(loss, samples), start, bounds),
  };
}
