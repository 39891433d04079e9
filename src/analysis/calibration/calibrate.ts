// Fits a scenario's parameters to one observed history. This file checks the inputs and words the answer.
// `observations.ts` and `deployments.ts` read the data, `layout.ts` matches them with the series of the `runs.ts`, and
// `predictions.ts` tests the fit. Read `inference/infer.ts` next, for the statistics.

import { InputError, unknownName } from '../../kernel/errors.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import { World } from '../../kernel/world.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Vector } from '../../math/vectors.ts';
import { count, type Params, real, texts } from '../../scenario/param.ts';
import { untilParam } from '../../scenario/resolve.ts';
import type { ResultData } from '../../scenario/result.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { start } from '../../scenario/simulation.ts';
import { Box, type Interval, numberAt, type Variation } from '../ranges.ts';
import { checkStudy, type StudyOptions, seedsOf } from '../study.ts';
import type { Calibrated } from './draws.ts';
import { type Fault, infer } from './inference/infer.ts';
import { drawsFrom, type Profile, profiles } from './inference/intervals.ts';
import { errorsIn, observer } from './inference/measurement.ts';
import { alongRidges } from './inference/ridges.ts';
import { Scout } from './inference/starts.ts';
import { waveSize } from './inference/waves.ts';
import { layoutOf } from './layout.ts';
import { type Column, checkTime, columnsOf, type Observed, sourceOf } from './observations.ts';
import { type HeldOutTest, type Prediction, predictionsOf, smootherThan, testHeldOut } from './predictions.ts';
import { Runs } from './runs.ts';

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

export interface Fitted extends Estimate {
  /** Whether the data, rather than the ranges, confine it to one place. */
  identified: boolean;
  /** The parameters that the data cannot tell it from. */
  confoundedWith: string[];
  /** The end of its range that cuts its interval short, if it is identified and one does. */
  edge?: 'low' | 'high';
}

export interface Calibration extends Calibrated {
  scenario: string;
  /** If not, each `value` is only the nearest setting, and each interval is the whole range. */
  fits: boolean;
  /** Why nothing fits. */
  reason?: string;
  fitted: Record<string, Fitted>;
  /** The best setting in each separate region that fits. */
  solutions: Record<string, number>[];

  /** The standard deviation of the measurement error, for the series that have one. */
  noise: Record<string, number>;
  /** The series that are far smoother than every fitted run. The scenario's noise, and so the intervals, do not suit them. */
  tooSmooth: string[];
  series: Record<string, Prediction>;
  heldOut?: { from: number; tests: Record<string, HeldOutTest> };
  /** How many runs it took. */
  runs: number;
}

const MOST_FITTED = 8;
const MOST_CELLS = 20_000;

export async function calibrate<P extends Params>(
  scenario: Scenario<P>,
  options: CalibrateOptions<NoInfer<P>>,
): Promise<Calibration> {
  checkStudy('calibrate', options, ['observed', 'fit', 'series', 'holdOut', 'noise', 'effort']);
  const plan = prepare(scenario as Scenario, options);
  const { box, all, seen, holdOut, effort, replicates } = plan;
  const random = namedRandom(seedsOf(options, 1)[0], 'calibrate');
  const runs = new Runs(scenario as Scenario, options, plan, random);
  await runs.tryOut();

  const { simulate } = runs;
  const grains = box.axes.map(({ low, high, whole }) => (whole ? 1 / (high - low + 1) : 0));
  const scout = new Scout(seen, simulate, runs.newSeed(), grains);
  const setting = { data: seen, simulate, scout, random, grains, replicates };
  const { regions, doubtful, fault } = await infer(setting, effort);
  if (regions.length === 0) throw runs.failure();

  const whole: Profile = { extent: [0, 1], isBounded: false, isOnRidge: false };
  const found = fault ? grains.map(() => whole) : profiles(regions, doubtful, grains, random);
  const draws = await alongRidges(setting, regions[0], found, drawsFrom(regions, random));
  const errors = new Map(errorsIn(regions[0].roughness).map((error, track) => [seen.tracks[track].name, error]));
  const observe = observer(
    all,
    all.tracks.map(({ name, cells }) => {
      const error = errors.get(name);
      return error && { ...error, spreads: cells.map((_, at) => error.spreads[at] ?? error.spreads.at(-1)) };
    }),
    random,
  );
  const fittedRuns = (await runs.predict(draws)).map(observe);
  const named = (point: Vector) =>
    Object.fromEntries(box.axes.map((axis, index) => [axis.name, numberAt(axis, point[index])]));
  return {
    scenario: scenario.name,
    params: box.fixed,
    fits: !fault,
    ...(fault && { reason: explainFault(fault) }),
    fitted: fittedOf(box.axes, regions[0].best, found),
    solutions: fault ? [] : regions.map(({ best }) => named(best)),
    draws: fault ? [] : draws.map(named),
    noise: Object.fromEntries([...errors].flatMap(([name, error]) => (error?.size ? [[name, error.size]] : []))),
    tooSmooth: fault ? [] : smootherThan(seen, fittedRuns),
    series: predictionsOf(all, fittedRuns),
    ...(holdOut < Infinity && { heldOut: { from: holdOut, tests: testHeldOut(all, fittedRuns, holdOut) } }),
    runs: runs.count,
  };
}

/** Refuses bad input. It sets a world up, to learn what it records, but goes no further than time 0. */
function prepare(scenario: Scenario, options: CalibrateOptions) {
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
  const holdOut =
    options.holdOut === undefined ? Infinity : untilParam.parse(options.holdOut, 'The time to hold out from');
  const [all, seen] = [layoutOf(columns, errors), layoutOf(columns, errors, holdOut)];
  if (holdOut < Infinity && [0, size].includes(seen.times.length)) {
    throw new InputError(
      `Holding out from time ${holdOut} leaves nothing to ${seen.times.length > 0 ? 'test' : 'fit'}. The data go from time ${all.times[0]} to ${all.times.at(-1)}.`,
    );
  }
  return {
    box,
    until,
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

function fittedOf(axes: readonly Interval[], best: Vector, found: readonly Profile[]): Record<string, Fitted> {
  const confounded = axes.filter((_, index) => found[index].isOnRidge).map(({ name }) => name);
  return Object.fromEntries(
    axes.map((axis, index) => {
      const { extent, isBounded, isOnRidge } = found[index];
      const [value, low, high] = [best[index], ...extent].map((share) => numberAt(axis, share));
      const edge = isBounded && (low === axis.low ? 'low' : high === axis.high && 'high');
      const confoundedWith = isOnRidge ? confounded.filter((name) => name !== axis.name) : [];
      const fitted: Fitted = { value, low, high, identified: isBounded, confoundedWith, ...(edge && { edge }) };
      return [axis.name, fitted];
    }),
  );
}

function explainFault(fault: Fault): string {
  if (fault.kind === 'unlike') return 'Even the nearest runs differ from the data by more than luck allows.';
  const { name } = fault.track;
  return fault.kind === 'pattern'
    ? `Even the nearest runs miss ${name} in a pattern that is too regular for measurement error.`
    : `The observed ${name} is far noisier than any run. If that is measurement error, state its size with --noise.`;
}
