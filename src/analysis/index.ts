// Monte Carlo analyses of a scenario. Each runs its agents over several seeds, with common random numbers across the
// settings compared, and reports estimates with confidence intervals.
// Read `probe/distribution-probe.ts` next: it samples the distribution map at a fixed model. On that rest `stable/`,
// `equilibria/` (the optimum, Nash equilibria) and `tournament/` (learners ranked by regret). `counterfactuals/`
// compares paired runs, and needs no learning problem. `sobol/` and `optimize/` study a series (`series/`) over ranges of
// parameters (`ranges.ts`). `study.ts` has the options that all share.

export { type Estimate, estimate } from '../math/statistics.ts';
export { type Calibration, calibrate, type Fitted } from './calibration/calibrate.ts';
export { deploymentsIn } from './calibration/deployments.ts';
export type { Calibrated } from './calibration/draws.ts';
export type { CalibrateOptions } from './calibration/plan.ts';
export {
  type Comparison,
  compare,
  type ForkOptions,
  type GroupEffects,
  type Power,
  power,
} from './counterfactuals/compare.ts';
export type { Change } from './counterfactuals/fork.ts';
export { type Rollout, rollout } from './counterfactuals/rollout.ts';
export { type AnalysisOptions, analyze, equilibria } from './equilibria/analyze.ts';
export type { Analysis, Equilibria, Equilibrium, StablePoint } from './equilibria/findings.ts';
export type { Point } from './equilibria/points.ts';
export { type OptimizeOptions, type Optimum, optimize } from './optimize/optimize.ts';
export type { LabOptions } from './probe/distribution-probe.ts';
export { UnsettledError } from './probe/distribution-probe.ts';
export {
  distribution,
  type MeasureOptions,
  type Move,
  move,
  refit,
  risk,
  type Stability,
  stability,
} from './probe/measures.ts';
export type { Sent } from './probe/readings.ts';
export { wasserstein } from './probe/wasserstein.ts';
export { type Sensitivity, type SobolOptions, sobol } from './sobol/sobol.ts';
export { type Standing, type Tournament, type TournamentOptions, tournament } from './tournament/tournament.ts';
