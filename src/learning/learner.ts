import { InputError } from '../kernel/errors.ts';
import type { Random } from '../kernel/random/random.ts';
import type { Recordable } from '../kernel/recording/series.ts';
import type { Arguments, Params } from '../scenario/param.ts';
import type { Model } from './model.ts';
import type { Problem } from './problem.ts';

/** One learner at work on one problem. */
export interface Learning<Sample = unknown, M = Model> {
  /** The model to deploy first. Default: the problem's `start`. */
  readonly first?: M;
  /**
   * `model` is the one under which the sample arose: an earlier one, if reactions or labels are late. Must not keep
   * `sample` itself, which may be an agent's live state: keep `copy(sample)`.
   */
  observe(sample: Sample, model: M): void;
  /** Ends a round. Returns the next model, or undefined to keep the current one. */
  update(): M | undefined;
  /** An intervention has deployed `model` in place of the one that `update` just gave. Go on from there. */
  adopt?(model: M): void;
  /** What a learner that explores would deploy if it had to stop now. Recorded as the series `estimate`. */
  best?(): M;
  /** Anything else worth recording after a round, by the name of its series. */
  findings?(): Record<string, Recordable>;
}

/** `learning` with some parts replaced. Unlike a spread, it keeps the methods of an instance of a class. */
export const overriding = <Sample, M>(
  learning: Learning<Sample, M>,
  changes: Partial<Learning<Sample, M>>,
): Learning<Sample, M> => ({
  first: learning.first,
  observe: learning.observe.bind(learning),
  update: learning.update.bind(learning),
  adopt: learning.adopt?.bind(learning),
  best: learning.best?.bind(learning),
  findings: learning.findings?.bind(learning),
  ...changes,
});

// Declared as a method, so that a learner written for one kind of sample can be the value of a parameter.
export type Learner<Sample = unknown, M = Model> = {
  learner(problem: Problem<Sample, M>, random: Random): Learning<Sample, M>;
}['learner'];

/** A learner chosen at run time. Any platform takes it, and it refuses a problem that does not suit it. */
export type ChosenLearner = <Sample, M>(problem: Problem<Sample, M>, random: Random) => Learning<Sample, M>;

/** A learner that users choose by name, and tune with `--set learner.SETTING=…`. */
export interface BuiltInLearner<Settings extends Params = Params> {
  readonly about: string;
  readonly settings: Settings;
  /** It never looks inside a model. Any other learner refuses one that is not a list of numbers. */
  readonly takesAnyModel?: boolean;
  /** It follows the loss's gradient, and so refuses a loss that moves in steps. */
  readonly followsGradient?: boolean;
  /** Why it does not suit the problem, and the remedy, if so. */
  objection?(problem: Problem, settings: Arguments<Settings>): string | undefined;
  start(problem: Problem, random: Random, settings: Arguments<Settings>): Learning;
}

export const builtInLearner = <Settings extends Params>(learner: BuiltInLearner<Settings>) => learner;

/** A learner has refused a problem. */
export class UnsuitableLearner extends InputError {
  constructor(
    learner: string,
    readonly reason: string,
  ) {
    super(`The learner "${learner}" does not suit this problem. ${reason}`);
  }
}
