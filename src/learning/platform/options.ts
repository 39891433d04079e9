import type { Observable } from 'rxjs';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import { Channel } from '../../kernel/streams/channel.ts';
import { isWithin } from '../../math/bounds.ts';
import { type Constraints, isOnSimplex } from '../../math/constraints.ts';
import type { Learner } from '../learner.ts';
import { isVector, type Model } from '../model.ts';
import { modelSpaceOf } from '../model-space.ts';
import type { Coding, Problem, ResponseModel } from '../problem.ts';

export interface PlatformOptions<Sample, M = Model> extends Problem<NoInfer<Sample>, NoInfer<M>> {
  /** Where models are deployed: at time 0 and after every round, changed or not. */
  models: Channel<M>;
  /** Where samples come back. */
  data: Observable<Sample>;
  coding?: Coding<NoInfer<Sample>>;
  baseline?: readonly NoInfer<Sample>[];
  response?: ResponseModel<NoInfer<Sample>>;
  /** Default: retraining. */
  learner?: Learner<NoInfer<Sample>, NoInfer<M>>;
  /** The length of a round. Default 1. */
  every?: number;
  /** How long a sample takes to reach the learner. Watchers see it at once. Default 0. */
  labelDelay?: number;
  /** Begin from the best fit to the samples that `start` brings back at once, rather than from `start` itself. */
  warmUp?: boolean;
  /** False leaves out the series `model`, which is otherwise kept of a number or a list of numbers. */
  recordModel?: boolean;
  /** Builds a model from its JSON, for `deploy`. Needed only for models that are not plain data. */
  fromJson?(json: never): NoInfer<M>;
  /** Tells several platforms apart. This one's series is then `NAME.model`. */
  name?: string;
}

const OPTIONS = [
  ...(['models', 'data', 'start', 'loss', 'train', 'learner', 'bounds', 'simplex', 'release', 'every'] as const),
  ...(['labelDelay', 'warmUp', 'recordModel', 'fromJson', 'name', 'names', 'coding', 'baseline', 'response'] as const),
];

/** Checks a platform's options, and picks out those that its learner is told. */
export function problemOf<Sample, M>(options: PlatformOptions<Sample, M>): Problem<Sample, M> {
  checkOptions('platform', options, OPTIONS);
  const { models, data, learner, every, labelDelay, warmUp, recordModel, fromJson, name, ...declared } = options;
  if (learner !== undefined && typeof learner !== 'function') {
    throw new TypeError(
      "A platform's `learner` must be a function. To choose one by name, declare it with param.learner.",
    );
  }
  if (!(models instanceof Channel)) throw new TypeError("A platform's `models` must be a channel, from world.channel.");
  if (Object.is(models, data)) throw new TypeError("A platform's `models` and `data` must be two different channels.");
  const problem = withTrainOf(learner, declared);
  checkProblem(problem);
  // A built-in learner refuses a problem that does not suit it during setup, before the run starts.
  if (learner && 'check' in learner && typeof learner.check === 'function') learner.check(problem);
  if (!isVector(problem.start) && !problem.train) {
    throw new TypeError(
      "A platform's `start` must be a list of numbers, such as [0]. For any other model, give `train(samples, previous, random)`.",
    );
  }
  return problem;
}

function checkProblem<Sample, M>(problem: Problem<Sample, M>): void {
  const { start, bounds, simplex, loss, train, baseline, names } = problem;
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
  else if (train && (bounds || simplex))
    throw new TypeError('`bounds` and `simplex` need a `start` that is a list of numbers.');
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

/** A learner that is itself a refit, as one in Python is, becomes the `train` of a model that is not a list of numbers. */
function withTrainOf<Sample, M>(
  learner: Learner<Sample, M> | undefined,
  problem: Problem<Sample, M>,
): Problem<Sample, M> {
  const { train } = (learner ?? {}) as Pick<Problem<Sample, M>, 'train'>;
  return train && !isVector(problem.start) ? { ...problem, train } : problem;
}
