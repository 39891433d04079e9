// Models that enter or leave a run: those of interventions and analyses, which may travel as JSON.

import { distance } from 'fastest-levenshtein';
import { copy, isPlainObject } from '../../kernel/copy.ts';
import { InputError, messageOf, unknownName } from '../../kernel/errors.ts';
import { Estimator } from '../estimator.ts';
import { isVector } from '../model.ts';
import { modelSpaceOf } from '../model-space.ts';
import type { Problem } from '../problem.ts';

export function kindOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  if (isPlainObject(value)) return 'a plain object';
  return `a ${typeof value === 'object' ? value.constructor?.name : typeof value}`;
}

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

/** Throws unless the problem allows a model from outside to be deployed. */
export function assertDeployable<Sample, M>(model: M, problem: Problem<Sample, M>): void {
  const { bounds, simplex, release } = problem;
  const space = modelSpaceOf(problem);
  if (space.isDiverged(model)) throw new InputError(`The model [${model}] is too large to deploy.`);
  // Constraints bind what is learnt, which `release` may take elsewhere.
  if (release || space.isSame(model, space.nearest(model))) return;
  const allowed = simplex ? 'weights that sum to 1' : `within the bounds ${JSON.stringify(bounds)}`;
  throw new InputError(`The platform cannot deploy [${model}]: its models are ${allowed}.`);
}

/** The JSON of a model, unless it is a function or an estimator, which have none. */
export const asJson = (model: unknown): unknown =>
  typeof model === 'function' || model instanceof Estimator ? model : JSON.parse(JSON.stringify(model));
