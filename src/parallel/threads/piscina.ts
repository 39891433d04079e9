import type { ResourceLimits } from 'node:worker_threads';
import { Piscina } from 'piscina';

/** Threads that run the default export of a module of this folder. They start as work arrives. */
export function startPiscina(module: string, size: number, resourceLimits?: ResourceLimits): Piscina {
  const piscina = new Piscina({
    filename: new URL(`./${module}.js`, import.meta.url).href,
    minThreads: 1,
    maxThreads: size,
    idleTimeout: Infinity,
    stricterFIFO: true,
    recordTiming: false,
    // With atomics an idle thread's event loop stands still, and what a scenario logs is held back.
    atomics: 'disabled',
    resourceLimits,
  });
  // A thread that fails while idle is replaced, and no task is the worse for it.
  return piscina.on('error', () => {});
}
