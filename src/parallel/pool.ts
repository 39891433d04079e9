// Runs on other cores. `withPool` gives claims and analyses a thread pool; a sweep uses an `Executor`, which is either
// threads in a supervised child process (threads/) or workers on a Redis queue (queue/). Code reaches them as references
// to files (references.ts, handover.ts), after a check of whatever the program imported itself (imported/). Results never
// depend on where a run was done. Work that threads cannot do is done in the main thread, and the user is told why.
import { checkOptions } from '../kernel/errors.ts';
import type { Runner } from '../scenario/runner.ts';
import { onceEach, ThreadObstacle } from './executor.ts';
import { Handover } from './handover.ts';
import { threadCount } from './settings.ts';
import type { JobPool } from './threads/job-pool.ts';

/** About what it costs to start threads and warm them up. */
const SMALL_WORK_SECONDS = 0.5;

export interface PoolOptions {
  /** Default: one for each core. */
  workers?: number | string;
  /** Threads start once this many seconds of work have been done without them. */
  startAfter?: number;
  /** Is told why work stays in the main thread, once for each reason. Default: `console.warn`. */
  onNotice?(text: string): void;
}

/** Gives `work` a runner that spreads claims and analyses over threads, and stops the threads afterwards. */
export async function withPool<Outcome>(
  options: PoolOptions,
  work: (runner: Runner) => Promise<Outcome>,
): Promise<Outcome> {
  const { workers, startAfter, onNotice } = checkOptions('withPool', options, ['workers', 'startAfter', 'onNotice']);
  const size = threadCount(workers);
  const notify = onceEach(onNotice);
  const handover = new Handover();
  let pool: Promise<JobPool> | undefined;
  let secondsHere = 0;
  let isClosed = false;

  const runner: Runner = async (job, scenario, input) => {
    try {
      const parcel = size > 1 ? await handover.pack(scenario, input.params) : undefined;
      // Imported code does not wait: runs here could change its variables, which must match those of a fresh load.
      const wait = startAfter ?? (parcel?.imported.length ? 0 : SMALL_WORK_SECONDS);
      if (parcel && secondsHere >= wait && !isClosed) {
        pool ??= import('./threads/job-pool.ts').then(({ JobPool }) => new JobPool(size, handover));
        return await (await pool).run(job, scenario, input, parcel);
      }
    } catch (error) {
      if (!(error instanceof ThreadObstacle)) throw error;
      const isWorthThreads = pool !== undefined || secondsHere >= (startAfter ?? SMALL_WORK_SECONDS);
      if (isWorthThreads) notify(`${error.message} Until then, its runs are done in the main thread.`);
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
    await (await pool)?.close();
  }
}
