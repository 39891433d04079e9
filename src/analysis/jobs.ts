import { contestJob } from './contest.ts';
import { branchJob } from './fork.ts';
import { playersJob } from './lab.ts';
import { probeJob } from './probe.ts';
import { settlingJob } from './settling.ts';

/** Every job that an analysis gives its runner, for a worker to find by name. */
export const analysisJobs = [contestJob, playersJob, settlingJob, probeJob, branchJob];
