// Learning under performativity, where the distribution of the data depends on the deployed model. A `Problem` gives
// the loss, the first model and the constraints. A learner sees the distribution only through samples, and proposes a
// model after each round; the default is repeated risk minimization.
// Read `learner.ts` next, for the interface that a learner implements, and then `platform/platform.ts`, which runs the
// loop of deploying, observing and updating. `learners/` has the built-in algorithms, and `losses/` the losses.

import type { Random } from '../kernel/random/random.ts';
import type { Constraints } from '../math/constraints.ts';
import type { Vector } from '../math/vectors.ts';
import type { Loss } from './losses/loss.ts';
import type { Model } from './model.ts';

/** What a learner is told. Of the people it knows only the samples that its deployments bring back. */
export interface Problem<Sample = unknown, M = Model> extends Constraints {
  readonly start: M;
  readonly loss: Loss<Sample, M>;
  /** What each number in a model is called, for reports. */
  readonly names?: readonly string[];
  /** The platform's own refit to a round's samples. Default, for a list of numbers: minimize the loss. */
  train?(samples: readonly Sample[], previous: M, random: Random): M;
  /** Turns what was learnt into what is deployed. The series `model` holds the former. */
  release?(model: M): M;
  /** Which numbers in a sample a model can shift. Default: all of them, except a classifier's label. */
  readonly coding?: Coding<unknown>;
  /** Samples known to describe exactly what `start` brings back, for the `optimistic` learner. */
  readonly baseline?: readonly unknown[];
  /** How people are believed to respond, for the `plug-in` learner. */
  readonly response?: ResponseModel<unknown>;
}

/** How a sample maps to and from the numbers in it that a model can shift. */
export interface Coding<Sample> {
  toVector(sample: Sample): Vector;
  /** A new sample with these numbers, and otherwise like `original`. */
  fromVector(vector: Vector, original: Sample): Sample;
}

/** A model, and the samples that arose under it. */
export interface Deployment<Sample> {
  readonly model: Model;
  readonly samples: readonly Sample[];
}

/** An estimated distribution map: the samples predicted under a model. It must be deterministic, and draw nothing. */
export type FittedMap<Sample> = (model: Model) => readonly Sample[];

/** Fits a distribution map to the deployments seen. The last in the list is of the problem's `start`. */
export type ResponseModel<Sample> = {
  fit(deployments: readonly Deployment<Sample>[], random: Random): FittedMap<Sample>;
}['fit'];
