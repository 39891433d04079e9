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
export type { Sent } from './probe.ts';
export { type Estimate, estimate } from './statistics.ts';
export { type Standing, type Tournament, type TournamentOptions, tournament } from './tournament.ts';
