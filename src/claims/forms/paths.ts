import { isLeaving, SHRINKING, stepFactor } from '../../analysis/paths/shrinkage.ts';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import { addScaled, distance, dot, mean, norm, type Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import type { Named } from '../cases/cases.ts';
import {
  type CaseValues,
  type Claim,
  claim,
  type Given,
  inCase,
  type NothingGiven,
  type PerCase,
  type Statement,
} from '../claim.ts';
import { atLeast, atMost, type Expectation, labelled, type Measured, near } from '../expectation.ts';
import { oncePerCase, rerun, scoutingSeeds } from './scouting.ts';

interface AboutSeries<P extends Params, G extends Given> extends Statement<P, G> {
  /** Default `model`. */
  series?: string;
}

/** The values of a series, each as a list. */
function pathOf(result: Result, series: string, fewest: number): Vector[] {
  const { length } = result.trace(series);
  if (length >= fewest) return result.series[series].values.map((value) => [value].flat());
  throw new InputError(`Series "${series}" has ${length} values, but ${fewest} are needed. Run for longer.`);
}

function pointLike(point: Measured, path: Vector[]): Vector {
  const list = [point].flat();
  if (list.length === path[0].length) return list;
  throw new InputError(`The point [${list}] has ${list.length} components, but the series has ${path[0].length}.`);
}

/**
 * The factor by which a series' offset from `to` changes each step, fitted by least squares; without `to`, the same for
 * its steps. It is negative if the series overshoots.
 */
export function contraction(result: Result, options: { series?: string; to?: Measured } = {}): number {
  const { series = 'model', to } = checkOptions('contraction', options, ['series', 'to']);
  const path = pathOf(result, series, 3);
  const offsets =
    to === undefined
      ? path.slice(1).map((point, step) => addScaled(point, path[step], -1))
      : path.map((point) => addScaled(point, pointLike(to, path), -1));
  const earlier = offsets.slice(0, -1);
  return mean(earlier.map((offset, step) => dot(offset, offsets[step + 1]))) / mean(earlier.map((x) => dot(x, x)));
}

interface Converges<P extends Params, G extends Given> extends AboutSeries<P, G> {
  to: PerCase<Measured, CaseValues<P, G>>;
  /** The mean distance allowed at the end. */
  within: PerCase<number, CaseValues<P, G>>;
  /** What to expect of the factor of `contraction`. */
  rate?: PerCase<Expectation, CaseValues<P, G>>;
}

/** A model that never had a sample to learn from stands still, but has not settled. */
function isStarved({ unfed = [], series: all }: Result, series: string): boolean {
  const { values } = all[series];
  return unfed.length > 0 && values.every((value) => String(value) === String(values[0]));
}

/** Noise alone makes a few runs look as if they were leaving. */
const MOST_LEAVING = 0.2;

/**
 * The last two values of a series lie near a point, and are not leaving it. Distances are averaged, so runs that scatter
 * around it fail.
 */
export function converges<P extends Params, G extends Given = NothingGiven>(form: Converges<P, G>): Claim<P> {
  const { series = 'model', to, within, rate, ...statement } = form;
  // A stated range bounds every component, so a share is measured along it.
  const alongRange = (share: number, params: CaseValues<P, G>) => {
    const [low, high] = inCase(statement.range, params) ?? [0, 1];
    return low * (1 - share) + high * share;
  };
  return claim<P, G>({
    ...statement,
    measure(result, params) {
      const path = pathOf(result, series, 2);
      const target = pointLike(inCase(to, params), path);
      const gap = mean(path.slice(-2).map((point) => distance(point, target)));
      const isAdrift = isLeaving(path, target) || isStarved(result, series);
      return [
        gap,
        ...(rate ? [contraction(result, { series, to: target })] : []),
        alongRange(Number(isAdrift), params),
      ];
    },
    expect: (params) => [
      labelled(`the distance of ${series} from`, atMost(inCase(within, params)), inCase(to, params)),
      ...(rate ? [labelled('the factor of contraction', inCase(rate, params))] : []),
      labelled(
        'the share of runs that are leaving the point or had no sample',
        atMost(alongRange(MOST_LEAVING, params)),
      ),
    ],
    predicts: { series, expect: (params) => near(inCase(to, params), { within: inCase(within, params) }) },
  });
}

/** So many other seeds show how much noise there is. */
const SCOUTS = 3;

/** The steps of a series shrink, until they are lost in its noise. */
export function contracts<P extends Params, G extends Given = NothingGiven>(form: AboutSeries<P, G>): Claim<P> {
  const { series = 'model', ...statement } = form;
  const otherPaths = oncePerCase((params: Named, own: Claim) =>
    scoutingSeeds(SCOUTS).map((seed) => pathOf(rerun(own, params, seed).result(), series, 1)),
  );
  return claim<P, G>({
    ...statement,
    measure(this: Claim, result, params) {
      const path = pathOf(result, series, 3);
      return isStarved(result, series) ? 1 : stepFactor(path, () => otherPaths(params, this));
    },
    expect: labelled('the factor by which steps change', atMost(SHRINKING)),
  });
}

interface Diverges<P extends Params, G extends Given> extends AboutSeries<P, G> {
  /** Default: a million. */
  beyond?: PerCase<number, CaseValues<P, G>>;
}

/** On every run, a series ends at least `beyond` from the origin. */
export function diverges<P extends Params, G extends Given = NothingGiven>(form: Diverges<P, G>): Claim<P> {
  const { series = 'model', beyond = 1e6, ...statement } = form;
  return claim<P, G>({
    exact: true,
    ...statement,
    measure: (result) => norm(pathOf(result, series, 1).slice(-1)[0]),
    expect: (params) => labelled(`the final size of ${series}`, atLeast(inCase(beyond, params))),
  });
}

type Cycles<P extends Params, G extends Given> = AboutSeries<P, G> & {
  within: PerCase<number, CaseValues<P, G>>;
} & (
    | { period: PerCase<number, CaseValues<P, G>>; through?: undefined }
    | { through: PerCase<readonly Measured[], CaseValues<P, G>>; period?: undefined }
  );

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A series ends by repeating itself after `period` steps and no sooner, or by visiting the points of `through` in turn. */
export function cycles<P extends Params, G extends Given = NothingGiven>(form: Cycles<P, G>): Claim<P> {
  const { series = 'model', within, period, through, ...statement } = form;
  return claim<P, G>({
    ...statement,
    measure(result, params) {
      const points = inCase(through, params);
      const steps = points?.length ?? inCase(period, params) ?? 0;
      if (!Number.isInteger(steps) || steps < 2) throw new InputError(`A cycle has 2 steps or more, not ${steps}.`);
      const path = pathOf(result, series, 2 * steps);
      const meanDistance = (other: (at: number) => Vector) =>
        mean(upTo(steps).map((back) => distance(path[path.length - 1 - back], other(path.length - 1 - back))));
      const afterLag = (lag: number) => meanDistance((at) => path[at - lag]);
      const misses = points
        ? upTo(steps).map((phase) => meanDistance((at) => pointLike(points[(at + phase) % steps], path)))
        : [afterLag(steps)];
      return [Math.min(...misses), Math.min(...upTo(steps).slice(1).map(afterLag))];
    },
    expect: (params) => [
      labelled(`the distance of ${series} from the cycle`, atMost(inCase(within, params))),
      labelled('its change over any shorter period', atLeast(2 * inCase(within, params))),
    ],
  });
}
