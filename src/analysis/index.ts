export { type Analysis, analyze, type Equilibria, type Equilibrium, equilibria, type StablePoint } from './analyze.ts';
export { type Comparison, compare, type ForkOptions, type GroupEffects, type Power, power } from './compare.ts';
export type { Change } from './fork.ts';
export type { LabOptions } from './lab.ts';
export { UnsettledError } from './lab.ts';
export {
  distribution,
  type MeasureOptions,
  type Move,
  move,
  refit,
  risk,
  type Stability,
  stability,
} from './measures.ts';
export type { Point } from './points.ts';
export type { Sent } from './probe.ts';
export { type Rollout, rollout } from './rollout.ts';
export { type Estimate, estimate } from './statistics.ts';
export { type Standing, type Tournament, type TournamentOptions, tournament } from './tournament.ts';
export { wasserstein } from './wasserstein.ts';
