import { InputError } from '../../kernel/errors.ts';
import { Channel } from '../../kernel/streams/channel.ts';
import { isWithin } from '../../math/bounds.ts';
import { isOnSimplex } from '../../math/constraints.ts';
import type { Learner } from '../learner.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';

/** Infinite parameters pass: a model that diverges is a result, but one that is NaN is a mistake. */
export const isModel = (value: unknown, dimension: number): value is Model =>
  Array.isArray(value) &&
  value.length === dimension &&
  value.every((part) => typeof part === 'number' && !Number.isNaN(part));

export function checkModel(model: unknown, dimension: number, what: string): Model {
  if (isModel(model, dimension)) return model;
  const found = Array.isArray(model) ? `[${model.join(', ')}]` : String(model);
  throw new TypeError(`${what} must be a list of ${dimension} number${dimension === 1 ? '' : 's'}, but is ${found}.`);
}

export function checkProblem<Sample>(
  { start, bounds, simplex, loss, baseline }: Problem<Sample>,
  models: unknown,
  learner: unknown,
): void {
  if (learner !== undefined && typeof learner !== 'function') {
    throw new TypeError(
      "A platform's `learner` must be a function. To choose one by name, declare it with param.learner.",
    );
  }
  if (!(models instanceof Channel)) throw new TypeError("A platform's `models` must be a channel, from world.channel.");
  if (typeof loss !== 'function')
    throw new TypeError("A platform's `loss` must be a function of a model and a sample.");
  checkModel(start, start?.length || 1, "A platform's `start`");
  if (baseline !== undefined && !(Array.isArray(baseline) && baseline.length > 0)) {
    throw new TypeError(
      "A platform's `baseline` must be a list of at least one sample. If none is known, leave it out.",
    );
  }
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
export function checkLearner<Sample>(learner: Learner<Sample> | undefined, problem: Problem<Sample>): void {
  if (learner && 'check' in learner && typeof learner.check === 'function') learner.check(problem);
}
