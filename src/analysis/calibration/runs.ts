import { InputError } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { DIVERGED } from '../../math/bounds.ts';
import { spaceFilling } from '../../math/search.ts';
import { LEAST_TO_PREDICT } from '../../math/statistics.ts';
import type { Vector } from '../../math/vectors.ts';
import type { ResultData } from '../../scenario/result.ts';
import { type Runner, runJob } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { runnerOf, type StudyOptions } from '../study.ts';
import type { Simulate } from './inference/history.ts';
import { checkBegun, explainGap, historyOf, type Layout, lateTracks, TIME_SLACK } from './layout.ts';
import type { Plan } from './plan.ts';

const FIRST_TRIES = 12;

const isUsable = (history: Vector) => history.every((value) => Math.abs(value) < DIVERGED);

/** The runs of one calibration. None has the study's own seed, which may be the one that generated the data. */
export class Runs {
  count = 0;
  private readonly runner: Runner;
  private isEnding = false;
  /** The first run that could not be compared with the data. */
  private unusable: { number: number; result: ResultData } | undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly options: StudyOptions,
    private readonly plan: Plan,
    private readonly random: Random,
  ) {
    // Each batch is planned from the one before, so until the last the total is a guess.
    const onProgress = (done: number, total: number) =>
      options.onProgress?.(done, this.isEnding ? total : Math.max(plan.usualRuns, total + LEAST_TO_PREDICT));
    this.runner = runnerOf({ ...options, onProgress });
  }

  newSeed(): number {
    return this.random.index(2 ** 32);
  }

  readonly simulate: Simulate = async (points, seed) =>
    (await this.run(this.plan.seen, points, seed)).map(({ history }) => (isUsable(history) ? history : undefined));

  /** Refuses data that no run has numbers for, before the search spends its budget on them. */
  async tryOut(): Promise<void> {
    for (const point of spaceFilling(FIRST_TRIES, this.plan.box.axes.length, this.random)) {
      const [history] = await this.simulate([point]);
      if (history || this.unusable?.result.diverged) return;
    }
    throw this.failure();
  }

  /** The last batch, which covers the held-out times too. */
  async predict(draws: readonly Vector[]): Promise<Vector[]> {
    this.isEnding = true;
    const runs = await this.run(this.plan.all, draws.slice(0, LEAST_TO_PREDICT));
    checkBegun(
      this.plan.all,
      runs.map(({ late }) => late),
    );
    return runs.map(({ history }) => history);
  }

  failure(): InputError {
    const problem = this.unusable && explainGap(this.plan.seen, this.unusable.result);
    return new InputError(problem ?? 'The runs differ too wildly to be fitted. Narrow the ranges.');
  }

  private run(layout: Layout, points: readonly Vector[], commonSeed?: number) {
    const { interventions } = this.options;
    const until = Math.min(this.plan.until, (1 + TIME_SLACK) * layout.times[layout.times.length - 1]);
    return Promise.all(
      points.map(async (point) => {
        const [number, seed, params] = [this.count++, commonSeed ?? this.newSeed(), this.plan.box.paramsAt(point)];
        const result = await this.runner(runJob, this.scenario, { params, seed, until, interventions });
        const history = historyOf(layout, result);
        if (!isUsable(history) && number < (this.unusable?.number ?? Infinity)) this.unusable = { number, result };
        return { history, late: lateTracks(layout, result, history) };
      }),
    );
  }
}
