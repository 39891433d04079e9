import type { Settings } from '../analysis/ranges.ts';
import { OVER_DRAWS } from '../analysis/series/over-seeds.ts';
import { runnerOf, seedsOf } from '../analysis/study.ts';
import { withPool } from '../parallel/pool.ts';
import { runJob } from '../scenario/runner.ts';
import type { Scenario } from '../scenario/scenario.ts';
import type { RunOptions } from '../scenario/simulation.ts';
import { guideFor } from './guide.ts';
import { progressBar } from './output/progress.ts';
import { presentReplicates } from './output/replicates.ts';

/** Runs on several seeds. The `result` is that of the seed given. `drawn` gives each its own parameters. */
export async function runReplicates(
  scenario: Scenario,
  inputs: RunOptions,
  count: number,
  workers?: string,
  drawn?: readonly Settings[],
) {
  const progress = progressBar('Running');
  const runs = await withPool({ workers }, (pool) => {
    const runner = runnerOf({ runner: pool, onProgress: progress.update });
    return Promise.all(
      seedsOf(inputs, count).map((seed, at) =>
        runner(runJob, scenario, { ...inputs, params: drawn?.[at] ?? inputs.params, seed }),
      ),
    );
  }).finally(progress.stop);
  return { result: runs[0], ...presentReplicates(runs, drawn && OVER_DRAWS, guideFor(scenario, inputs, runs[0])) };
}
