import { type SweepOptions, sweep } from '../../sweep/sweep.ts';
import { interruption } from '../interrupt.ts';
import { loadRun } from '../load.ts';
import type { SharedOptions } from '../options.ts';
import { printAside } from '../output/print.ts';
import { progressBar } from '../output/progress.ts';
import { reportSweep } from '../output/sweep.ts';

type Options = SharedOptions & Omit<SweepOptions, 'seed' | 'until'>;

export default async function sweepCommand(address: string, options: Options): Promise<number> {
  // The sweep checks `--set` itself: whether a setting exists may depend on what is varied.
  const { scenario, seed, until } = await loadRun(address, { ...options, set: {} });
  const { vary, samples, replicates, out, series, workers, queue, shard, timeLimit, memoryLimit } = options;
  const progress = progressBar('Sweeping');
  await sweep(scenario, {
    ...{ vary, samples, replicates, out, series, workers, queue, shard, timeLimit, memoryLimit },
    params: options.set,
    seed,
    until,
    signal: interruption(),
    onProgress: progress.update,
    onNotice: printAside,
  }).finally(progress.stop);
  return reportSweep(options.out, options);
}
