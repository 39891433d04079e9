// A built-in scenario that a program imports for itself must reach threads and manifests by its name.
import '../node/code/built-in-scenarios.ts';

export type { Range, Variation } from '../analysis/ranges.ts';
export { type PoolOptions, withPool } from '../parallel/pool.ts';
export { serve, type WorkerOptions } from '../parallel/queue/worker.ts';
export { openSweep, type RunCounts, type StoredSweep } from './folder.ts';
export type { Row } from './journal.ts';
export { merge } from './merge.ts';
export type { PointSummary } from './summary.ts';
export { type SweepOptions, sweep } from './sweep.ts';
