import type { ResourceLimits } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { ownFile } from '../../node/package.ts';

/** Threads that run the default export of a module of this folder. They start as work arrives. */
export function startPiscina(module: string, size: number, resourceLimits?: ResourceLimits): Piscina {
  const piscina = new Piscina({
    filename: ownFile(`src/parallel/threads/${module}.js`),
    minThreads: 1,
    maxThreads: size,
    idleTimeout: Infinity,
    stricterFIFO: true,
    recordTiming: false,
    // With atomics an idle thread's event loop stands still, and what a scenario logs is held back.
    atomics: 'disabled',
    // The program's own flags, such as --eval or a loader, are not meant for these threads.
    execArgv: [],
    resourceLimits,
  });
  // A thread that fails while idle is replaced, and no task is lost.
  return piscina.on('error', () => {});
}
