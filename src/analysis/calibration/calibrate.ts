// Fits a scenario's parameters to one observed history, and words the answer. `plan.ts` checks the inputs,
// `observations.ts` and `deployments.ts` read the data, `layout.ts` and `event-logs.ts` match them with the series of
// `runs.ts`, and `predictions.ts` tests the fit. Read `inference/infer.ts` next, for the statistics.

import { namedRandom } from '../../kernel/random/keys.ts';
import type { Estimate } from '../../math/statistics.ts';
import type { Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type Interval, numberAt } from '../ranges.ts';
import { seedsOf } from '../study.ts';
import type { Calibrated } from './draws.ts';
import { byRecord, type EventLog } from './event-logs.ts';
import { type Inference, infer } from './inference/infer.ts';
import { drawsFrom, type Profile, profiles } from './inference/intervals.ts';
import { errorsIn, observer } from './inference/measurement.ts';
import { alongRidges } from './inference/ridges.ts';
import { StartSearch } from './inference/search/starts.ts';
import type { Fault } from './inference/waves.ts';
import { layoutOf } from './layout.ts';
import type { Column } from './observations.ts';
import { type CalibrateOptions, planOf } from './plan.ts';
import { type HeldOutTest, type Prediction, predictionsOf, smootherThan, testHeldOut } from './predictions.ts';
import { Runs } from './runs.ts';
import { withErrorsAfter } from './stopping.ts';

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
  /** Nothing fits, but only since the search did not close in. Some setting may fit all the same. */
  undecided?: true;
  /** Why nothing fits. */
  reason?: string;
  fitted: Record<string, Fitted>;
  /** The best setting in each separate region that fits. */
  solutions: Record<string, number>[];
  /** The standard deviation of the measurement error, for the series that have one. */
  noise: Record<string, number>;
  /** The series that may shift or bend as no run does, each with the likeliest time. The intervals allow for it. */
  departures: Record<string, number>;
  /** The series that are far smoother than every fitted run. The scenario's noise, and so the intervals, do not suit them. */
  tooSmooth: string[];
  /** The series whose observed times are taken as those of all their events. Each has a `ln time of NAME` in `series`. */
  eventLogs: string[];
  series: Record<string, Prediction>;
  heldOut?: { from: number; tests: Record<string, HeldOutTest> };
  /** How many runs it took. */
  runs: number;
}

export async function calibrate<P extends Params>(
  scenario: Scenario<P>,
  options: CalibrateOptions<NoInfer<P>>,
): Promise<Calibration> {
  const plan = planOf(scenario as Scenario, options);
  const { box, holdOut, effort, replicates } = plan;
  const random = namedRandom(seedsOf(options, 1)[0], 'calibrate');
  const runs = new Runs(scenario as Scenario, options, plan, random);
  await runs.tryOut();

  const grains = box.axes.map(({ low, high, whole }) => (whole ? 1 / (high - low + 1) : 0));
  async function fitWith(observed: readonly Column[], logs: readonly EventLog[]) {
    const columns = byRecord(observed, logs);
    const [all, seen] = [layoutOf(columns), layoutOf(columns, holdOut)];
    const simulate = runs.simulator(seen);
    const search = new StartSearch(seen, simulate, runs.newSeed(), grains);
    const context = { data: seen, simulate, search, random, grains, replicates };
    return { ...(await infer(context, effort)), all, seen, context, eventLogs: logs.map(({ series }) => series) };
  }
  const logs = await runs.findEventLogs();
  const sure = logs.filter(({ isDoubtful }) => !isDoubtful);
  async function fitTo(observed: readonly Column[]) {
    const fit = await fitWith(observed, logs);
    return isFailed(fit) && sure.length < logs.length ? fitWith(observed, sure) : fit;
  }
  /** What looked like a run that goes on may be noisy readings of one that has stopped. */
  async function fitAsStopped() {
    runs.runsPast = plan.runsPastIfNoisy;
    let fit = await fitTo(plan.all.columns);
    // An error that is small beside the scenario's own noise goes unseen, yet stopped runs cannot do without it.
    if (isFailed(fit) || !estimatesError(fit)) fit = await fitTo(withErrorsAfter(plan.all.columns, runs.runsPast));
    if (isFailed(fit)) {
      runs.runsPast = plan.runsPast;
      return undefined;
    }
    // Data that never clearly move do not show when the run stopped, and so bound nothing.
    const isLost = runs.runsPast === undefined;
    return isLost ? { ...fit, regions: fit.regions.map((region) => ({ ...region, isLost })) } : fit;
  }
  let fit = await fitTo(plan.all.columns);
  const mayHaveStopped =
    isFailed(fit) ||
    (plan.runsPastIfNoisy !== undefined && (estimatesError(fit) || fit.regions[0].departures.some(Boolean)));
  if (mayHaveStopped && plan.runsPastIfNoisy !== plan.runsPast) fit = (await fitAsStopped()) ?? fit;
  const { regions, doubtful, fault, all, seen, context, eventLogs } = fit;
  if (regions.length === 0) throw runs.failure();

  const whole: Profile = { extent: [0, 1], isBounded: false, isOnRidge: false };
  const found = fault ? grains.map(() => whole) : profiles(regions, doubtful, grains, random);
  const near = drawsFrom(regions, random);
  const draws = fault ? [] : await alongRidges(context, regions, found, near);
  const errors = new Map(errorsIn(regions[0].roughness).map((error, track) => [seen.tracks[track].name, error]));
  const observe = observer(
    all,
    all.tracks.map(({ name, cells }) => {
      const error = errors.get(name);
      return error && { ...error, spreads: cells.map((_, at) => error.spreads[at] ?? error.spreads.at(-1)) };
    }),
  );
  const fittedRuns = (await runs.predict(all, draws.length > 0 ? draws : near)).map((history) =>
    observe(history, random),
  );
  const named = (point: Vector) =>
    Object.fromEntries(box.axes.map((axis, index) => [axis.name, numberAt(axis, point[index])]));
  return {
    scenario: scenario.name,
    params: box.fixed,
    fits: !fault,
    ...(fault?.kind === 'undecided' && { undecided: true }),
    ...(fault && { reason: explainFault(fault) }),
    fitted: fittedOf(box.axes, regions[0].best, found),
    solutions: fault ? [] : regions.map(({ best }) => named(best)),
    draws: draws.map(named),
    noise: Object.fromEntries([...errors].flatMap(([name, error]) => (error?.size ? [[name, error.size]] : []))),
    departures: Object.fromEntries(
      regions[0].departures.flatMap((one, track) => (one && !fault ? [[seen.tracks[track].name, one.time]] : [])),
    ),
    tooSmooth: fault ? [] : smootherThan(seen, fittedRuns),
    eventLogs,
    series: predictionsOf(all, fittedRuns),
    ...(holdOut < Infinity && { heldOut: { from: holdOut, tests: testHeldOut(all, fittedRuns, holdOut) } }),
    runs: runs.count,
  };
}

const isFailed = ({ fault, regions }: Inference) => fault !== undefined || regions.length === 0;

const estimatesError = ({ regions }: Inference) => errorsIn(regions[0].roughness).some((error) => error?.weights);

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
  if (fault.kind === 'undecided')
    return 'The search did not close in, so some setting may still fit. Narrow the ranges, or raise --effort.';
  if (fault.kind === 'unlike') return 'Even the nearest runs differ from the data by more than chance allows.';
  const { name } = fault.track;
  return fault.kind === 'pattern'
    ? `Even the nearest runs miss ${name} in a pattern that is too regular for measurement error.`
    : `The observed ${name} is far noisier than any run. If that is measurement error, state its size with --noise.`;
}
