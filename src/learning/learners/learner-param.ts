import { checkOptions, InputError, unknownName } from '../../kernel/errors.ts';
import { choice, type Param, type Params, type Values } from '../../scenario/param.ts';
import { resolveParams } from '../../scenario/resolve.ts';
import { type BuiltInLearner, type ChosenLearner, type Learner, type Learning, UnsuitableLearner } from '../learner.ts';
import { hasExactGradient } from '../losses/loss.ts';
import { StepTest } from '../losses/steps.ts';
import { isVector } from '../model.ts';
import type { Problem } from '../problem.ts';
import { type LearnerName, learnerNames, learners } from './index.ts';

export type LearnerSettings<Name extends LearnerName> = Partial<Values<(typeof learners)[Name]['settings']>>;

interface Options {
  about?: string;
  /** This scenario's defaults for any of the learners, such as `{ gradient: { step: 0.1 } }`. */
  settings?: { [Name in LearnerName]?: LearnerSettings<Name> };
}

const NEEDS_A_VECTOR =
  'It needs a model that is a list of numbers. Choose "retrain", which calls the platform\'s `train`.';

const NEEDS_A_REFIT =
  'It needs a `start` that is a list of numbers. For any other model, give `train(samples, previous, random)`, or choose a Python file.';

const NEEDS_A_SLOPE =
  "It follows the loss's gradient, but this loss moves in steps, as a 0-1 loss does, which a gradient does not see. " +
  'Choose "retrain" or "derivative-free", or a smooth loss such as `logisticLoss()`.';

function refusingSteps(name: string, problem: Problem, learning: Learning): Learning {
  const test = new StepTest(problem);
  return {
    ...learning,
    observe(sample, model) {
      test.observe(sample);
      learning.observe(sample, model);
    },
    update() {
      if (test.hasSteps()) throw new UnsuitableLearner(name, NEEDS_A_SLOPE);
      return learning.update();
    },
  };
}

function builtIn(name: LearnerName): BuiltInLearner {
  if (!Object.hasOwn(learners, name)) throw new InputError(unknownName('learner', name, learnerNames));
  return learners[name];
}

/** A built-in learner's settings, with `defaults` in place of their own. */
function settingsOf(name: LearnerName, defaults: Record<string, unknown> = {}): Params {
  const resolved = [...resolveParams(builtIn(name).settings, defaults)];
  return Object.fromEntries(resolved.map(([setting, { param, value }]) => [setting, { ...param, default: value }]));
}

/** A built-in learner, to give to a platform or to wrap in a learner of your own. */
export function createLearner<Name extends LearnerName>(
  name: Name,
  settings: LearnerSettings<Name> = {},
): ChosenLearner {
  const { takesAnyModel, followsGradient, objection, start } = builtIn(name);
  const values = Object.fromEntries(
    Object.entries(settingsOf(name, settings)).map(([setting, param]) => [setting, param.default]),
  );
  const check = (problem: Problem) => {
    if (!isVector(problem.start) && !problem.train) throw new UnsuitableLearner(name, NEEDS_A_REFIT);
    const reason = takesAnyModel || isVector(problem.start) ? objection?.(problem, values) : NEEDS_A_VECTOR;
    if (reason) throw new UnsuitableLearner(name, reason);
    if (followsGradient && problem.loss.isStepwise) throw new UnsuitableLearner(name, NEEDS_A_SLOPE);
  };
  const learner: Learner = (problem, random) => {
    check(problem);
    const learning = start(problem, random, values);
    return followsGradient && !hasExactGradient(problem.loss) ? refusingSteps(name, problem, learning) : learning;
  };
  return Object.assign(learner as ChosenLearner, { check });
}

/** The name of a built-in learner, or a user's own. `isDefault` lets a scenario refuse a choice that it would ignore. */
export function learnerParam(
  initial: LearnerName | Learner = 'retrain',
  options: Options = {},
): Param<LearnerName | Learner, ChosenLearner & { readonly isDefault: boolean }> {
  const { about = 'How the platform learns', settings = {} } = checkOptions('param.learner', options, [
    'about',
    'settings',
  ]);
  const names = choice('retrain', learnerNames);
  for (const [name, defaults] of Object.entries(settings)) settingsOf(names.parse(name, 'learner'), defaults);
  return {
    kind: 'learner',
    default: initial,
    about,
    options: learnerNames,
    parse: (input, name) => (typeof input === 'function' ? (input as Learner) : names.parse(input, name)),
    settings: (value) => (typeof value === 'function' ? {} : settingsOf(value, settings[value])),
    toArgument(value, chosen) {
      if (typeof value === 'function') {
        const own: Learner = (problem, random) => value(problem, random);
        return Object.assign(own as ChosenLearner, value, { isDefault: value === initial });
      }
      const usual = Object.entries(settingsOf(value, settings[value]));
      const isDefault = value === initial && usual.every(([name, setting]) => chosen[name] === setting.default);
      return Object.assign(createLearner(value, chosen), { isDefault });
    },
  };
}
