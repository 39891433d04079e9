import { learnerParam } from './learning/learners/learner-param.ts';
import { choice, count, flag, lever, real, reals, table, text, texts } from './scenario/param.ts';

/** Typed, validated, documented parameters. */
export const param = { count, real, flag, choice, text, reals, texts, table, lever, learner: learnerParam };

export { type BenchmarkStep, benchmarkSteps } from './behavior/benchmark-steps.ts';
export { gameThreshold, quadraticResponse } from './behavior/best-response.ts';
export { bestChoice, logitChoice, logitShares, scanList } from './behavior/choice.ts';
export { churn } from './behavior/churn.ts';
export { type Collective, collective } from './behavior/collective/collective.ts';
export { type Countermeasure, countermeasureNames, countermeasures } from './behavior/collective/countermeasures.ts';
export { type Experiment, experiment } from './behavior/experiment.ts';
export { normalizeLabel } from './data/cells.ts';
export { preferentialNetwork, randomNetwork, smallWorldNetwork } from './data/generators.ts';
export { type Network, networkFromTable } from './data/network.ts';
export { parseTable, type Table } from './data/table.ts';
export type { Inbox } from './kernel/agents/inbox.ts';
export type { Population } from './kernel/agents/population.ts';
export { copy } from './kernel/copy.ts';
export { bufferEach, distinctEach, distinctUntilChangedEach, scanEach } from './kernel/crowd-streams/accumulating.ts';
export type { CrowdItem } from './kernel/crowd-streams/item.ts';
export { auditEach, debounceEach, delayEach, throttleEach } from './kernel/crowd-streams/timing.ts';
export { InputError, RunError } from './kernel/errors.ts';
export type { Random } from './kernel/random/random.ts';
export type { BiographyEntry } from './kernel/recording/biographies.ts';
export type { Series } from './kernel/recording/series.ts';
export type { Channel } from './kernel/streams/channel.ts';
export type { Store } from './kernel/streams/store.ts';
export type { World } from './kernel/world.ts';
export type { Estimator } from './learning/estimator.ts';
export { type Learner, type Learning, overriding } from './learning/learner.ts';
export { type LearnerName, learnerNames } from './learning/learners/index.ts';
export { createLearner, type LearnerSettings } from './learning/learners/learner-param.ts';
export { optimumUnder } from './learning/learners/model-based/optimum-under.ts';
export { type PredictionEffect, PredictionRegression } from './learning/learners/model-based/prediction-effect.ts';
export { dataLoss, sumOfLosses, worstGroupLoss } from './learning/losses/combined.ts';
export { type FrequencyTable, frequencyTable, type Observation } from './learning/losses/frequencies.ts';
export type { Example } from './learning/losses/linear.ts';
export { logisticLoss } from './learning/losses/logistic.ts';
export { batchLoss, defineLoss, type Fit, gradientOf, type Loss } from './learning/losses/loss.ts';
export { meanLoss } from './learning/losses/mean.ts';
export { type NeuralNetwork, neuralNetwork } from './learning/losses/neural-network.ts';
export { fitOf } from './learning/losses/search/searching-fit.ts';
export { squaredLoss } from './learning/losses/squared.ts';
export { thresholdLoss } from './learning/losses/threshold.ts';
export { logistic, type Model, score } from './learning/model.ts';
export type { Hook, Origin } from './learning/platform/interception.ts';
export type { Platform } from './learning/platform/platform.ts';
export { allDeployed, findPlatform, platform } from './learning/platform/platforms.ts';
export { stationarity } from './learning/platform/stationarity.ts';
export type { Coding, Deployment, FittedMap, Problem, ResponseModel } from './learning/problem.ts';
export { type Bounds, clamp } from './math/bounds.ts';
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
} from './math/vectors.ts';
export { disparity, groupMeans, groupTotals } from './metrics/disparity.ts';
export { diversity, gini, polarization } from './metrics/diversity.ts';
export type { Guide } from './scenario/guide/guide.ts';
export type { Intervention } from './scenario/interventions.ts';
export type { Arguments, Inputs, Param, Params, Values } from './scenario/param.ts';
export type { Result, ResultData } from './scenario/result.ts';
export type { Runner } from './scenario/runner.ts';
export { extend, type Scenario, scenario } from './scenario/scenario.ts';
export { type RunOptions, run, type Simulation, start } from './scenario/simulation.ts';
