import { checkOptions } from '../kernel/errors.ts';
import { rootKey } from '../kernel/random/keys.ts';
import { clamp } from '../math/bounds.ts';
import { count, type Params } from '../scenario/param.ts';
import { seedParam } from '../scenario/resolve.ts';
import { inThisThread, type Runner } from '../scenario/runner.ts';
import type { RunOptions } from '../scenario/simulation.ts';
import { RUN_OPTIONS } from '../scenario/simulation.ts';

export interface StudyOptions<P extends Params = Params> extends Omit<RunOptions<P>, 'outcomes' | 'follow'> {
  /** How many seeds each estimate rests on. */
  replicates?: number;
  /** Where the runs are done. Default: this thread. */
  runner?: Runner;
  /** Called after each run. A search plans more runs as it goes, so `total` may grow. */
  onProgress?(done: number, total: number): void;
}

const MOST_REPLICATES = 10_000;

export const replicatesParam = (least: number) => count(8, { min: least, max: MOST_REPLICATES });

/** About a second's work. It is counted in reactions, so that results do not depend on the machine. */
const SPARE_REACTIONS = 1e7;

/** A default number of seeds that each cost so many `reactions`. Few miss rare and skewed outcomes, so cheap ones are many. */
export const seedsAffordable = (reactions: number, fewest: number, most: number): number =>
  clamp(Math.floor(SPARE_REACTIONS / reactions), fewest, most);

/** The seed itself and then others derived from it, so that studies with neighbouring seeds share no runs. */
export function seedsOf({ seed }: StudyOptions, replicates: number, from = 0): number[] {
  const first = seedParam.parse(seed ?? seedParam.default, 'seed');
  return Array.from({ length: replicates }, (_, index) =>
    from + index === 0 ? first : rootKey(first, 'replicate', String(from + index))[0] >>> 0,
  );
}

/** The study's runner, counting its runs. */
export function runnerOf({ runner = inThisThread, onProgress }: StudyOptions): Runner {
  let [done, total] = [0, 0];
  return async (job, scenario, input) => {
    total++;
    // Yield once, so that `total` counts the whole batch before a runner in this thread starts on it.
    await undefined;
    // An `await` here would hold every report back until the whole batch had run.
    const output = runner === inThisThread ? job.perform(scenario, input) : await runner(job, scenario, input);
    onProgress?.(++done, total);
    return output;
  };
}

/** A claim's `bench.inputs` are a run's options, and every study takes them as they are. */
const STUDY_OPTIONS = [...RUN_OPTIONS, 'replicates', 'runner', 'onProgress'];

/** `own` are the options that this study adds. */
export const checkStudy = (study: string, options: object, own: readonly string[]): void =>
  void checkOptions(study, options as Record<string, unknown>, [...own, ...STUDY_OPTIONS]);
