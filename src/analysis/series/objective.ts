import { InputError } from '../../kernel/errors.ts';
import type { Vector } from '../../math/vectors.ts';
import { untilParam } from '../../scenario/resolve.ts';
import { inThisThread, type Job } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, run } from '../../scenario/simulation.ts';
import { STOP_TIME, stoppedAt } from '../../scenario/stopped.ts';
import type { Box } from '../ranges.ts';
import type { StudyOptions } from '../study.ts';
import { findMeasure, type Measure, numberIn } from './measure.ts';

export interface Ending {
  /** NaN if nothing was recorded. */
  value: number;
  /** The series stopped early, or the run diverged. */
  isCutShort: boolean;
  /** If the measure is the time of a stop that never came: how long the run lasted. */
  outlasted?: number;
  reactions: number;
}

export const endingJob: Job<RunOptions & { measure: Measure }, Ending> = {
  name: 'ending',
  perform(scenario, { measure, ...inputs }) {
    const { until = scenario.until } = inputs;
    const { series, diverged, stats } = run(scenario, inputs);
    const own = series[measure.series] ?? { times: [], values: [] };
    const isStop = measure.series === STOP_TIME;
    return {
      value: numberIn(own.values.at(-1), measure),
      isCutShort: diverged !== undefined || (!isStop && stoppedAt(own, until) !== undefined),
      ...(isStop && own.values.length === 0 && { outlasted: until }),
      reactions: stats.reactions,
    };
  },
};

/** Enough to keep any pool busy, and few enough that a failure soon stops the rest. */
const MOST_PENDING = 1024;

/** A run to do, at a point of the unit box. */
export interface Look {
  point: Vector;
  seed: number;
}

/** The last value of a series, as a noisy function on the unit box. */
export class Objective {
  runs = 0;
  /** How many runs the study expects to do, for its progress. */
  planned = 0;
  private readonly measure: Measure;

  /** With `at`, the box is of levers, which are moved at that time. */
  constructor(
    private readonly scenario: Scenario,
    readonly box: Box,
    name: string,
    private readonly options: StudyOptions & { at?: number },
  ) {
    const { at, until = scenario.until } = options;
    if (at !== undefined && untilParam.parse(at, '--at') > until) {
      throw new InputError(`--at is ${at}, but the run ends at ${until}. Give an earlier time, or a later --until.`);
    }
    // Setting a world up at the ends of each axis refuses, before any run, what the scenario itself would.
    const centre = box.axes.map(() => 0.5);
    const ends = box.axes.flatMap((axis, index) => {
      const shares = 'values' in axis ? axis.values.map((_, value) => (value + 0.5) / axis.values.length) : [0, 1];
      return shares.map((share) => centre.with(index, share));
    });
    [this.measure] = ends.map((point) => findMeasure(scenario, this.inputsAt(point, options.seed), name));
  }

  inputsAt(point: Vector, seed?: number): RunOptions {
    const { at, until, interventions = [] } = this.options;
    const params = this.box.paramsAt(point);
    if (at === undefined) return { params, seed, until, interventions };
    const set = Object.fromEntries(Object.entries(params).filter(([name]) => !Object.hasOwn(this.box.fixed, name)));
    return { params: this.box.fixed, seed, until, interventions: [...interventions, { at, set }] };
  }

  async endings(looks: readonly Look[]): Promise<Ending[]> {
    const { runner = inThisThread, onProgress } = this.options;
    this.planned = Math.max(this.planned, this.runs + looks.length);
    const endings: Ending[] = [];
    const failures: unknown[] = [];
    const pending: Promise<unknown>[] = [];
    for (const [index, { point, seed }] of looks.entries()) {
      if (failures.length > 0) break;
      const ending = runner(endingJob, this.scenario, { ...this.inputsAt(point, seed), measure: this.measure });
      const keep = (one: Ending) => {
        endings[index] = one;
        this.runs++;
        onProgress?.(this.runs, this.planned);
      };
      pending.push(ending.then(keep, (error) => (failures[index] = error)));
      // Even while the queue is short this yields, so that runs in this thread are counted as they end.
      await pending.at(-MOST_PENDING);
    }
    await Promise.all(pending);
    // The earliest, so that the error does not depend on the number of threads.
    if (failures.length > 0) throw failures.find(Boolean);
    return endings;
  }
}
