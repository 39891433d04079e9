import { learnerParam } from './learning/learner-param.ts';
import { choice, count, flag, lever, real, reals, table, text, texts } from './scenario/param.ts';

/** Typed, validated, documented parameters. */
export const param = { count, real, flag, choice, text, reals, texts, table, lever, learner: learnerParam };

export { type BenchmarkStep, benchmarkSteps } from './behavior/benchmark-steps.ts';
export { gameThreshold, quadraticResponse } from './behavior/best-response.ts';
export { bestChoice, logitChoice, logitShares, scanList } from './behavior/choice.ts';
export { churn } from './behavior/churn.ts';
export { type Collective, collective } from './behavior/collective.ts';
export { type Countermeasure, countermeasureNames, countermeasures } from './behavior/countermeasures.ts';
export { disparity, groupMeans, groupTotals } from './behavior/disparity.ts';
export { diversity, gini, polarization } from './behavior/diversity.ts';
export { type Experiment, experiment } from './behavior/experiment.ts';
export { preferentialNetwork, randomNetwork, smallWorldNetwork } from './data/generators.ts';
export { type Network, networkFromTable } from './data/network.ts';
export { normalizeLabel, parseTable, type Table } from './data/table.ts';
export type { Channel } from './kernel/channel.ts';
export { copy } from './kernel/copy.ts';
export type { BiographyEntry } from './kernel/diaries.ts';
export { InputError, RunError } from './kernel/errors.ts';
export type { Inbox } from './kernel/inbox.ts';
export type { Population } from './kernel/population.ts';
export type { Random } from './kernel/random.ts';
export type { Series } from './kernel/recording.ts';
export type { Store } from './kernel/store.ts';
export type { World } from './kernel/world.ts';
export type { Coding } from './learning/coding.ts';
export type { Hook, Origin } from './learning/interception.ts';
export type { Learner, Learning, Problem } from './learning/learner.ts';
export { createLearner, type LearnerSettings } from './learning/learner-param.ts';
export { type LearnerName, learnerNames } from './learning/learners/index.ts';
export { type Fit, fitOf, gradientOf, type Loss } from './learning/loss.ts';
export { dataLoss, sumOfLosses, worstGroupLoss } from './learning/losses/combined.ts';
export { type FrequencyTable, frequencyTable, type Observation } from './learning/losses/frequencies.ts';
export type { Example } from './learning/losses/linear.ts';
export { logisticLoss } from './learning/losses/logistic.ts';
export { meanLoss } from './learning/losses/mean.ts';
export { type NeuralNetwork, neuralNetwork } from './learning/losses/network.ts';
export { squaredLoss } from './learning/losses/squared.ts';
export { type Bounds, clamp, logistic, type Model, score } from './learning/model.ts';
export type { Platform } from './learning/platform.ts';
export { findPlatform, platform } from './learning/platforms.ts';
export { type PredictionEffect, PredictionRegression } from './learning/prediction-effect.ts';
export { type Deployment, type FittedMap, optimumUnder, type ResponseModel } from './learning/response.ts';
export { stationarity } from './learning/stationarity.ts';
export {
  addScaled,
  distance,
  dot,
  firstPassing,
  mean,
  norm,
  scale,
  sum,
  type Vector,
  zeros,
} from './learning/vectors.ts';
export type { Intervention } from './scenario/interventions.ts';
export type { Arguments, Inputs, Param, Params, Values } from './scenario/param.ts';
export type { Result, ResultData } from './scenario/result.ts';
export type { Runner } from './scenario/runner.ts';
export { extend, type Scenario, scenario } from './scenario/scenario.ts';
export { type RunOptions, run, type Simulation, start } from './scenario/simulation.ts';
