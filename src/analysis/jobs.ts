import { fittedRunJob } from './calibration/stopping.ts';
import { branchJob } from './counterfactuals/fork.ts';
import { lateProfilesJob } from './equilibria/learner-end.ts';
import { playersJob } from './probe/distribution-probe.ts';
import { finalProfileJob } from './probe/held-world.ts';
import { probeJob } from './probe/readings.ts';
import { settlingJob } from './probe/settling.ts';
import { endingJob } from './series/objective.ts';
import { learnerRunJob } from './tournament/learner-run.ts';

/** Every job that an analysis gives its runner, for a worker to find by name. */
export const analysisJobs = [
  learnerRunJob,
  playersJob,
  finalProfileJob,
  settlingJob,
  probeJob,
  lateProfilesJob,
  branchJob,
  endingJob,
  fittedRunJob,
];
