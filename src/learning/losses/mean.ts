import { project } from '../../math/bounds.ts';
import type { Model } from '../model.ts';
import type { Fit, Loss } from './loss.ts';

/** (model[0] − sample)² / 2, for samples that are numbers. Its fit is their mean. */
export const meanLoss = (): Loss<number> =>
  Object.assign((model: Model, sample: number) => (model[0] - sample) ** 2 / 2, {
    gradient: (model: Model, sample: number) => [model[0] - sample],
    fit: runningMean,
  });

function runningMean(dimension: number): Fit<number> {
  if (dimension !== 1) throw new RangeError(`meanLoss needs a model with one parameter, but it has ${dimension}.`);
  const seen = { total: 0, count: 0 };
  return {
    add(sample) {
      if (!Number.isFinite(sample)) throw new RangeError(`A sample must be a finite number, but is ${sample}.`);
      seen.total += sample;
      seen.count++;
    },
    solve: (_start, bounds) => project([seen.total / seen.count], bounds),
  };
}
