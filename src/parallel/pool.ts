import { availableParallelism } from 'node:os';
import type { Piscina } from 'piscina';
import { count } from '../scenario/param.ts';
import type { Runner } from '../scenario/runner.ts';
import { isPlainData, packParams, referToScenario } from './references.ts';
import type { JobTask } from './threads/job-thread.ts';

export const workersParam = count(availableParallelism(), { max: 1024 });

/** About what it costs to start threads and warm them up. */
const SMALL_WORK_SECONDS = 0.5;

export interface PoolOptions {
  /** Default: one for each core. */
  workers?: number | string;
  /** Threads start once this many seconds of work have been done without them. */
  startAfter?: number;
}

/** Gives `work` a runner that spreads claims and analyses over threads, and stops the threads afterwards. */
export async function withPool<Outcome>(
  { workers, startAfter = SMALL_WORK_SECONDS }: PoolOptions,
  work: (runner: Runner) => Promise<Outcome>,
): Promise<Outcome> {
  const size = workersParam.parse(workers ?? workersParam.default, '--workers');
  let threads: Promise<Threads> | undefined;
  let secondsHere = 0;
  let isClosed = false;

  const runner: Runner = async (job, scenario, input) => {
    if (size > 1 && secondsHere >= startAfter) {
      const { params: given, ...rest } = input;
      const reference = referToScenario(scenario);
      const params = packParams(scenario, given);
      if (reference && params && !isClosed && isPlainData([rest, params.values])) {
        threads ??= startThreads(size);
        const { piscina, jobs } = await threads;
        const task = { job: job.name, scenario: reference, params, input: rest } satisfies JobTask;
        try {
          if (jobs.includes(job)) return await piscina.run(task);
        } catch (error) {
          // A failure is repeated here, so that it comes with its own class, cause and stack.
          if (isClosed) throw error;
        }
      }
    }
    const began = performance.now();
    const output = job.perform(scenario, input);
    secondsHere += (performance.now() - began) / 1000;
    return output;
  };

  try {
    return await work(runner);
  } finally {
    isClosed = true;
    await (await threads)?.piscina.destroy();
  }
}

interface Threads {
  piscina: Piscina;
  jobs: readonly unknown[];
}

async function startThreads(size: number): Promise<Threads> {
  const { startPiscina } = await import('./threads/piscina.ts');
  const piscina = startPiscina('job-thread', size);
  return { piscina, ...(await import('./threads/jobs.ts')) };
}
