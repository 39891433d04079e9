import { InputError } from '../../kernel/errors.ts';
import type { Random } from '../../kernel/random/random.ts';
import { DIVERGED } from '../../math/bounds.ts';
import { spaceFilling } from '../../math/search.ts';
import { LEAST_TO_PREDICT } from '../../math/statistics.ts';
import type { Vector } from '../../math/vectors.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Runner } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { runnerOf, type StudyOptions } from '../study.ts';
import { asEventLog, type EventLog, possibleLogs } from './event-logs.ts';
import type { Simulate } from './inference/history.ts';
import { checkBegun, explainGap, historyOf, type Layout, lateTracks, TIME_SLACK } from './layout.ts';
import type { Plan } from './plan.ts';
import { fittedRunJob } from './stopping.ts';

const FIRST_TRIES = 12;
const LOG_TRIES = 20;

const isUsable = (history: Vector) => history.every((value) => Math.abs(value) < DIVERGED);

/** The runs of one calibration. None has the study's own seed, which may be the one that generated the data. */
export class Runs {
  count = 0;
  /** No run stops by this time. */
  runsPast: number | undefined;
  private readonly runner: Runner;
  private isEnding = false;
  /** The first run that could not be compared with the data. */
  private unusable: { number: number; layout: Layout; result: ResultData } | undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly options: StudyOptions,
    private readonly plan: Plan,
    private readonly random: Random,
  ) {
    this.runsPast = plan.runsPast;
    // Each batch is planned from the one before, so until the last the total is a guess.
    const onProgress = (done: number, total: number) =>
      options.onProgress?.(done, this.isEnding ? total : Math.max(plan.usualRuns, total + LEAST_TO_PREDICT));
    this.runner = runnerOf({ ...options, onProgress });
  }

  newSeed(): number {
    return this.random.index(2 ** 32);
  }

  simulator(layout: Layout): Simulate {
    return async (points, seed) =>
      (await this.run(layout, points, seed)).map(({ history }) => (isUsable(history) ? history : undefined));
  }

  /** Refuses data that no run has numbers for, before the search spends its budget on them. */
  async tryOut(): Promise<void> {
    for (const point of spaceFilling(FIRST_TRIES, this.plan.box.axes.length, this.random)) {
      const [history] = await this.simulator(this.plan.seen)([point]);
      if (history || this.unusable?.result.diverged) return;
    }
    throw this.failure();
  }

  /** Judged by runs all over the box, and at its two extreme corners. */
  async findEventLogs(): Promise<EventLog[]> {
    const { all, until, box } = this.plan;
    const possible = possibleLogs(all.columns, until);
    if (possible.length === 0) return [];
    const corners = [0, 1].map((share) => box.axes.map(() => share));
    const points = [...corners, ...spaceFilling(LOG_TRIES, box.axes.length, this.random)];
    const results = await Promise.all(points.map((point) => this.resultAt(point, until)));
    return possible.flatMap((column) => asEventLog(column, results) ?? []);
  }

  /** The last batch, which covers the held-out times too. */
  async predict(layout: Layout, draws: readonly Vector[]): Promise<Vector[]> {
    this.isEnding = true;
    const runs = await this.run(layout, draws.slice(0, LEAST_TO_PREDICT));
    checkBegun(
      layout,
      runs.map(({ late }) => late),
    );
    return runs.map(({ history }) => history);
  }

  failure(): InputError {
    const problem = this.unusable && explainGap(this.unusable.layout, this.unusable.result);
    return new InputError(problem ?? 'The runs differ too wildly to be fitted. Narrow the ranges.');
  }

  private resultAt(point: Vector, until: number, seed = this.newSeed()): Promise<ResultData> {
    const { interventions } = this.options;
    this.count++;
    const input = { params: this.plan.box.paramsAt(point), seed, until, interventions, runsPast: this.runsPast };
    return this.runner(fittedRunJob, this.scenario, input);
  }

  private run(layout: Layout, points: readonly Vector[], commonSeed?: number) {
    const last = layout.columns.some(({ byRecord }) => byRecord) ? Infinity : layout.times[layout.times.length - 1];
    const until = Math.min(this.plan.until, (1 + TIME_SLACK) * last);
    return Promise.all(
      points.map(async (point) => {
        const number = this.count;
        const result = await this.resultAt(point, until, commonSeed);
        const history = historyOf(layout, result);
        if (!isUsable(history) && number < (this.unusable?.number ?? Infinity))
          this.unusable = { number, layout, result };
        return { history, late: lateTracks(layout, result, history) };
      }),
    );
  }
}
