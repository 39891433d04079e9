import { builtInLearner } from '../../learner.ts';
import type { ResponseModel } from '../../problem.ts';
import { objectionToRelease } from '../trials.ts';
import { explorationSettings, exploreThenCommit } from './explore-then-commit.ts';

/** Lin and Zrnic 2024. */
export const plugIn = builtInLearner({
  about: "Explores, fits the scenario's model of how people respond, and deploys that model's optimum",
  settings: explorationSettings,
  objection: (problem) =>
    problem.response
      ? objectionToRelease(problem)
      : 'It needs a model of how people respond. Declare the platform\'s `response`, or choose "two-stage".',
  start: (problem, random, settings) =>
    exploreThenCommit(problem, random, settings, problem.response as ResponseModel<unknown>),
});
