import type { Random } from '../kernel/random.ts';
import type { Arguments, Params } from '../scenario/param.ts';
import type { Loss } from './loss.ts';
import type { Bounds, Model } from './model.ts';

/** What a learner is told. Of the people it knows only the samples that its deployments bring back. */
export interface Problem<Sample = unknown> {
  readonly start: Model;
  readonly bounds?: Bounds;
  readonly loss: Loss<Sample>;
}

/** One learner at work on one problem. */
export interface Learning<Sample = unknown> {
  /** The model to deploy first. Default: the problem's `start`. */
  readonly first?: Model;
  /** Must not keep `sample` itself, which may be an agent's live state: keep `copy(sample)`. */
  observe(sample: Sample): void;
  /** Ends a round. Returns the next model, or undefined to keep the current one. */
  update(): Model | undefined;
}

// Declared as a method, so that a learner written for one kind of sample can be the value of a parameter.
export type Learner<Sample = unknown> = {
  learner(problem: Problem<Sample>, random: Random): Learning<Sample>;
}['learner'];

/** A learner that users choose by name, and tune with `--set learner.SETTING=…`. */
export interface BuiltInLearner<Settings extends Params = Params> {
  readonly about: string;
  readonly settings: Settings;
  start(problem: Problem, random: Random, settings: Arguments<Settings>): Learning;
}

export const builtInLearner = <Settings extends Params>(learner: BuiltInLearner<Settings>) => learner;
