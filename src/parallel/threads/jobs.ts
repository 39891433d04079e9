import { analysisJobs } from '../../analysis/jobs.ts';
import { tampered } from '../../claims/breaking/tampered-job.ts';
import { type Job, runJob } from '../../scenario/runner.ts';

const ordinary: readonly Job<never, unknown>[] = [runJob, ...analysisJobs];

/** The jobs that a pool's threads can find. Any other is done in the thread that asks for it. */
export const jobs: readonly Job<never, unknown>[] = [...ordinary, ...ordinary.map(tampered)];
