import { analysisJobs } from '../../analysis/jobs.ts';
import { type Job, runJob } from '../../scenario/runner.ts';

/** The jobs that a pool's threads can find. Any other is done in the thread that asks for it. */
export const jobs: readonly Job<never, unknown>[] = [runJob, ...analysisJobs];
