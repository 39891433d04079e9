import type { Observable } from 'rxjs';
import { InputError } from '../../kernel/errors.ts';
import { dot } from '../../math/vectors.ts';
import { riskGradient } from '../losses/loss.ts';
import { isVector } from '../model.ts';
import type { Platform } from './platform.ts';

/**
 * After each round, the squared length of the mean gradient of the deployed model's loss: the least δ for which it
 * is δ-stationary on that round's samples. Sampling adds about the gradient's variance over their number.
 */
export const stationarity = <Sample>(platform: Platform<Sample>): Observable<number> =>
  platform.summarize((model, samples) => {
    if (!isVector(model))
      throw new InputError('Stationarity is about gradients, so it needs a model that is a list of numbers.');
    const slope = riskGradient(platform.problem, model, samples);
    return dot(slope, slope);
  });
