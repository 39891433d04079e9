import { project } from '../../math/bounds.ts';
import { spreadOf } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Fit, Loss } from './loss.ts';

/** (model[0] − sample)² / 2, for samples that are numbers. Its fit is their mean. */
export const meanLoss = (): Loss<number> =>
  Object.assign((model: Model, sample: number) => (model[0] - checked(sample)) ** 2 / 2, {
    checksSamples: true,
    gradient: (model: Model, sample: number) => [model[0] - checked(sample)],
    fit: runningMean,
    condense(samples: readonly number[]) {
      const [centre, spread] = [mean(samples.map(checked)), spreadOf(samples)];
      return Number.isFinite(spread) ? [centre - spread, centre + spread] : samples;
    },
  });

function checked(sample: number): number {
  if (Number.isFinite(sample)) return sample;
  const shown = typeof sample === 'string' ? `"${sample}"` : sample;
  throw new RangeError(
    `A sample must be a finite number, but is ${shown}. Leave that sample out, or fill the value in.`,
  );
}

function runningMean(dimension: number): Fit<number> {
  if (dimension !== 1) throw new RangeError(`meanLoss needs a model with one parameter, but it has ${dimension}.`);
  const seen = { total: 0, count: 0 };
  return {
    add(sample) {
      seen.total += checked(sample);
      seen.count++;
    },
    solve: (_start, bounds) => project([seen.total / seen.count], bounds),
  };
}
