import { count, real } from '../scenario/param.ts';
import { usableCores } from './cores.ts';

export interface Limits {
  seconds: number;
  megabytes: number;
}

export interface LimitOptions {
  /** Seconds for each run. Default 3600. */
  timeLimit?: number | string;
  /** Megabytes for each run. Default 2048. */
  memoryLimit?: number | string;
}

const workersParam = count(usableCores(), { max: 1024 });
/** The maximum is about the longest delay that setTimeout takes. */
const timeLimitParam = real(3600, { min: 0.001, max: 2_000_000 });
const memoryLimitParam = count(2048, { min: 64 });

export const threadCount = (workers?: number | string): number =>
  workersParam.parse(workers ?? workersParam.default, '--workers');

export const limitsOf = ({ timeLimit, memoryLimit }: LimitOptions): Limits => ({
  seconds: timeLimitParam.parse(timeLimit ?? timeLimitParam.default, '--time-limit'),
  megabytes: memoryLimitParam.parse(memoryLimit ?? memoryLimitParam.default, '--memory-limit'),
});
