import { limitsOf, threadCount } from '../parallel/settings.ts';
import { Host } from '../parallel/threads/host.ts';
import type { SweepOptions } from '../sweep/sweep.ts';

/** Called before the library loads, so that a sweep's first thread loads its own copy meanwhile. */
export function startThreadsAhead(options: Partial<SweepOptions>): void {
  if (options.queue === undefined) Host.startAhead({ ...limitsOf(options), threads: threadCount(options.workers) });
}
