import { choice, type Param } from '../scenario/param.ts';
import type { BuiltInLearner, Learner } from './learner.ts';
import { type LearnerName, learners } from './learners/index.ts';

const builtIn = (name: LearnerName): BuiltInLearner => learners[name];

/** The name of a built-in learner, or a user's own. */
export function learnerParam(
  initial: LearnerName | Learner = 'retrain',
  { about = 'How the platform learns' }: { about?: string } = {},
): Param<LearnerName | Learner, Learner> {
  const options = Object.keys(learners) as LearnerName[];
  const names = choice('retrain', options);
  return {
    kind: 'learner',
    default: initial,
    about,
    options,
    parse: (input, name) => (typeof input === 'function' ? (input as Learner) : names.parse(input, name)),
    settings: (value) => (typeof value === 'function' ? {} : builtIn(value).settings),
    toArgument: (value, settings) =>
      typeof value === 'function' ? value : (problem, random) => builtIn(value).start(problem, random, settings),
  };
}
