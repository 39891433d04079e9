import { distance } from 'fastest-levenshtein';
import { copy, isPlainObject } from '../../kernel/copy.ts';
import { InputError, messageOf, unknownName } from '../../kernel/errors.ts';
import { Channel } from '../../kernel/streams/channel.ts';
import { isWithin } from '../../math/bounds.ts';
import type { Constraints } from '../../math/constraints.ts';
import { isOnSimplex } from '../../math/constraints.ts';
import { Estimator } from '../estimator.ts';
import type { Learner } from '../learner.ts';
import type { Model } from '../model.ts';
import { isVector } from '../model.ts';
import { modelSpaceOf } from '../model-space.ts';
import type { Problem } from '../problem.ts';

export function checkProblem<Sample, M>(problem: Problem<Sample, M>, models: unknown, learner: unknown): void {
  const { start, bounds, simplex, loss, train, baseline, names } = problem;
  if (learner !== undefined && typeof learner !== 'function') {
    throw new TypeError(
      "A platform's `learner` must be a function. To choose one by name, declare it with param.learner.",
    );
  }
  if (!(models instanceof Channel)) throw new TypeError("A platform's `models` must be a channel, from world.channel.");
  if (typeof loss !== 'function')
    throw new TypeError("A platform's `loss` must be a function of a model and a sample.");
  if (train !== undefined && typeof train !== 'function') {
    throw new TypeError("A platform's `train` must be a function (samples, previous, random) that returns a model.");
  }
  modelSpaceOf(problem).checked(start, "A platform's `start`");
  if (baseline !== undefined && !(Array.isArray(baseline) && baseline.length > 0)) {
    throw new TypeError(
      "A platform's `baseline` must be a list of at least one sample. If none is known, leave it out.",
    );
  }
  const size = isVector(start) ? start.length : 0;
  if (
    names !== undefined &&
    !(Array.isArray(names) && names.length === size && names.every((name) => typeof name === 'string'))
  ) {
    throw new TypeError(
      `A platform's \`names\` must be a list of texts, one for each of the ${size} number(s) in \`start\`.`,
    );
  }
  if (isVector(start)) checkConstraints(start, problem);
  else if (!train) {
    checkLearner(learner as Learner<Sample, M> | undefined, problem);
    throw new TypeError(
      "A platform's `start` must be a list of numbers, such as [0]. For any other model, give `train(samples, previous, random)`.",
    );
  } else if (bounds || simplex) throw new TypeError('`bounds` and `simplex` need a `start` that is a list of numbers.');
}

function checkConstraints(start: Model, { bounds, simplex }: Constraints): void {
  if (simplex && bounds) throw new TypeError('A platform takes `bounds` or `simplex`, but not both.');
  if (simplex && !isOnSimplex(start)) {
    throw new InputError(`The first model, [${start}], is not on the simplex. Start with weights that sum to 1.`);
  }
  if (!bounds) return;
  if (bounds.length !== start.length || !bounds.every((range) => range[0] <= range[1])) {
    throw new TypeError(
      `A platform's \`bounds\` need one [low, high] for each of its ${start.length} parameters, as in [[0, 1]].`,
    );
  }
  if (!isWithin(start, bounds)) {
    throw new InputError(
      `The first model, [${start}], is outside the bounds ${JSON.stringify(bounds)}. Start within them.`,
    );
  }
}

/** A built-in learner's `check` throws if it does not suit the problem, so that a run is refused during setup. */
export function checkLearner<Sample, M>(learner: Learner<Sample, M> | undefined, problem: Problem<Sample, M>): void {
  if (learner && 'check' in learner && typeof learner.check === 'function') learner.check(problem);
}

/** A learner that is itself a refit, as one in Python is, becomes the `train` of a model that is not a list of numbers. */
export function withTrainOf<Sample, M>(
  learner: Learner<Sample, M> | undefined,
  problem: Problem<Sample, M>,
): Problem<Sample, M> {
  const { train } = (learner ?? {}) as Pick<Problem<Sample, M>, 'train'>;
  return train && !isVector(problem.start) ? { ...problem, train } : problem;
}

export const kindOf = (value: unknown): string => {
  if (Array.isArray(value)) return 'a list';
  if (isPlainObject(value)) return 'a plain object';
  return typeof value === 'object' && value !== null
    ? `a ${value.constructor?.name}`
    : value === null
      ? 'null'
      : `a ${typeof value}`;
};

/** Models may differ in their fields, as a leaf and a branch do, so only a near miss counts as a mistake. */
function checkSpelling(model: unknown, start: unknown): void {
  if (!isPlainObject(model) || !isPlainObject(start)) return;
  const lacking = Object.keys(start).filter((name) => !Object.hasOwn(model, name) && /^\D{5,}$/.test(name));
  const isNearMiss = (name: string) =>
    !Object.hasOwn(start, name) && lacking.some((other) => distance(name, other) <= 2);
  const misspelt = Object.keys(model).find(isNearMiss);
  if (misspelt) throw new TypeError(unknownName('field', misspelt, Object.keys(start)));
}

/** A model from an intervention or an analysis, which may have come as JSON. */
export function modelFromOutside<M>(input: unknown, start: M, fromJson: ((json: never) => M) | undefined): M {
  if (input instanceof Estimator) return input as M;
  const isJson =
    typeof input !== 'function' && (typeof input !== 'object' || Array.isArray(input) || isPlainObject(input));
  try {
    const model = fromJson && isJson ? fromJson(copy(input) as never) : input;
    // A platform that starts with no model at all says nothing of their kind.
    if (!fromJson && !isVector(start) && start !== null && kindOf(model) !== kindOf(start)) {
      throw new TypeError(
        `Its models are like its \`start\`, ${kindOf(start)}, but this is ${kindOf(model)}. ` +
          'To build one from JSON, give the platform `fromJson`.',
      );
    }
    if (!fromJson) checkSpelling(model, start);
    return modelSpaceOf({ start }).checked(model, 'It');
  } catch (cause) {
    throw new InputError(`The platform cannot deploy this model. ${messageOf(cause)}`, { cause });
  }
}
