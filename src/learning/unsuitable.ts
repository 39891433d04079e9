import { InputError } from '../kernel/errors.ts';

/** A learner has refused a problem. */
export class UnsuitableLearner extends InputError {
  constructor(
    learner: string,
    readonly reason: string,
  ) {
    super(`The learner "${learner}" does not suit this problem. ${reason}`);
  }
}
