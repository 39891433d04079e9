// Checks the options of a calibration, and lays its data out.

import { InputError, unknownName } from '../../kernel/errors.ts';
import { World } from '../../kernel/world.ts';
import { count, type Params, real, texts } from '../../scenario/param.ts';
import { untilParam } from '../../scenario/resolve.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { start } from '../../scenario/simulation.ts';
import { STOP_TIME } from '../../scenario/stopped.ts';
import { Box, type Interval, type Variation } from '../ranges.ts';
import { checkStudy, type StudyOptions } from '../study.ts';
import { waveSize } from './inference/waves.ts';
import { type Layout, layoutOf } from './layout.ts';
import { type Column, checkTime, columnsOf, type Observed, sourceOf } from './observations.ts';
import { lastRunningTime } from './stopping.ts';

export interface CalibrateOptions<P extends Params = Params> extends StudyOptions<P> {
  observed: Observed;
  /** The parameters to fit, each with its range. */
  fit: Record<string, Variation>;
  /** The series to fit. Default: all that were observed. */
  series?: readonly string[];
  /** Times from this one on are left out of the fit, and test it. */
  holdOut?: number;
  /** By series, the standard deviation of its measurement error. Default: estimated, if the data need one. */
  noise?: Record<string, number>;
  /** Multiplies the runs that search the ranges. Default 1. */
  effort?: number;
}

export interface Plan {
  box: Box<Interval>;
  until: number;
  /** No run stops by this time. */
  runsPast?: number;
  /** The same, if the readings are noisy. It is earlier only if the scenario can stop. */
  runsPastIfNoisy?: number;
  /** What was observed, and the part of it that is fitted. */
  all: Layout;
  seen: Layout;
  holdOut: number;
  effort: number;
  replicates: number;
  /** About how many runs a fit takes. */
  usualRuns: number;
}

const MOST_FITTED = 8;
const MOST_CELLS = 20_000;

/** Refuses bad input. It sets a world up, to learn what it records, but goes no further than time 0. */
export function planOf(scenario: Scenario, options: CalibrateOptions): Plan {
  checkStudy('calibrate', options, ['observed', 'fit', 'series', 'holdOut', 'noise', 'effort']);
  const { observed, params, interventions } = options;
  const box = Box.ofRanges(scenario, options.fit, params, '--fit');
  const dimension = box.axes.length;
  if (dimension > MOST_FITTED) {
    throw new InputError(
      `At most ${MOST_FITTED} parameters can be fitted at once, not ${dimension}. Fix some with --set.`,
    );
  }
  const until = untilParam.parse(options.until ?? (observed as Partial<ResultData>)?.until ?? scenario.until, 'until');
  const least = waveSize(dimension);
  const replicates = count(least, { min: least, max: 10_000 }).parse(options.replicates ?? 3 * least, 'replicates');
  const effort = real(1, { min: 0.5, max: 100 }).parse(options.effort ?? 1, 'effort');

  const middle = box.paramsAt(box.axes.map(() => 0.5));
  const simulation = start(scenario, { params: middle, until, interventions });
  // A learner's own series begin with its first deployment.
  if (World.contentsOf(simulation.world).platforms.items.size > 0) simulation.advance(0);
  const known = simulation.result().series;
  for (const { at } of interventions ?? []) checkTime(at, until, 'An intervention');
  const columns = columnsOf(observed, known, until, options.series && texts([]).parse(options.series, 'series'));
  const size = columns.reduce((total, { times }) => total + times.length, 0);
  if (size > MOST_CELLS) {
    throw new InputError(
      `${sourceOf(observed)} has ${size} values, and the most is ${MOST_CELLS}. Keep fewer times, or fewer series with --series.`,
    );
  }
  const errors = statedErrors(options.noise ?? {}, columns);
  const stated = columns.map((column) => ({ ...column, error: errors.get(column.name) }));
  const holdOut =
    options.holdOut === undefined ? Infinity : untilParam.parse(options.holdOut, 'The time to hold out from');
  const [all, seen] = [layoutOf(stated), layoutOf(stated, holdOut)];
  if (holdOut < Infinity && [0, size].includes(seen.times.length)) {
    throw new InputError(
      `Holding out from time ${holdOut} leaves nothing to ${seen.times.length > 0 ? 'test' : 'fit'}. The data go from time ${all.times[0]} to ${all.times.at(-1)}.`,
    );
  }
  // Data that stay within their stated error are first taken as those of a run that goes on at one level.
  const runsPast = lastRunningTime(stated) ?? lastRunningTime(columns);
  return {
    box,
    until,
    runsPast,
    runsPastIfNoisy: STOP_TIME in known ? lastRunningTime(stated, true) : runsPast,
    all,
    seen,
    holdOut,
    effort,
    replicates,
    usualRuns: replicates + Math.ceil(4 + 4 * effort) * least,
  };
}

/** By column. The name of a list stands for each of its components. */
function statedErrors(noise: Record<string, number>, columns: readonly Column[]): Map<string, number> {
  return new Map(
    Object.entries(noise).flatMap(([name, size]) => {
      const meant = columns.filter((column) => [column.name, column.series].includes(name));
      if (meant.length === 0) {
        throw new InputError(unknownName('observed series', name, new Set(columns.map(({ series }) => series))));
      }
      return meant.map((column) => [column.name, real(0, { min: 0 }).parse(size, `The noise of ${name}`)]);
    }),
  );
}
