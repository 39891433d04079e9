import type { Path } from '../../analysis/paths/linear-fits.ts';
import { isLeaving, SHRINKING } from '../../analysis/paths/shrinkage.ts';
import { checkOptions, InputError } from '../../kernel/errors.ts';
import { DIVERGED } from '../../math/bounds.ts';
import { addScaled, distance, dot, mean, norm, type Vector } from '../../math/vectors.ts';
import type { Params } from '../../scenario/param.ts';
import type { Result } from '../../scenario/result.ts';
import type { Named } from '../cases/cases.ts';
import {
  alongRange,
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
import { fadeIntoScatter, isPassing, isUnabated, paceOf } from './path-endings.ts';
import { evenFactor, isEchoing, isRoundedApproach, withoutPauses } from './path-rhythm.ts';
import { oncePerCase, rerun, runOn, scoutingSeeds } from './scouting.ts';

export interface AboutSeries<P extends Params, G extends Given> extends Statement<P, G> {
  /** Default `model`. */
  series?: string;
}

/** The values of a series, each as a list. */
export function pathOf(result: Result, series: string, fewest: number): Vector[] {
  const { length } = result.trace(series);
  if (length >= fewest) return result.series[series].values.map((value) => [value].flat());
  throw new InputError(`Series "${series}" has ${length} values, but ${fewest} are needed. Run for longer.`);
}

export function pointLike(point: Measured, path: Vector[]): Vector {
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

/** Noise alone makes a few runs look as if they were leaving, and fewer as if their steps went on. */
const MOST_LEAVING = 0.2;
const MOST_UNABATED = 0.05;
/** How many other seeds show the size of the noise, how the typical step changes, and how common a sign is. */
const SCOUTS = { noise: 3, steps: 16, share: 64 };

/** A case's paths on so many other seeds. They are run only when asked for. */
function otherPaths(series: string) {
  const known = oncePerCase((_: Named): Path[] => []);
  return (own: Claim, params: Named, count: number): Path[] => {
    const paths = known(params);
    for (const seed of scoutingSeeds(count).slice(paths.length))
      paths.push(pathOf(rerun(own, params, seed).result(), series, 1));
    return paths.slice(0, count);
  };
}

/** The components of a claim that speak of the share of runs in which some sign shows. */
function sharesOfRuns<P extends Params, G extends Given>({ range, exact }: Statement<P, G>, series: string) {
  const scouts = otherPaths(series);
  const along = (share: number, params: CaseValues<P, G>) => alongRange(range, share, params);
  // One run decides an exact claim, and noise shows any sign in a few. So there it must be common on other seeds too.
  const shows = (sign: (path: Path) => boolean, most: number, path: Path, own: Claim, params: Named) =>
    sign(path) && (!exact || scouts(own, params, SCOUTS.share).filter(sign).length > most * SCOUTS.share);
  return { scouts, along, shows };
}

/**
 * The last two values of a series lie near a point, and are not leaving or passing it. Distances are averaged, so runs
 * that scatter around it fail.
 */
export function converges<P extends Params, G extends Given = NothingGiven>(form: Converges<P, G>): Claim<P> {
  const { series = 'model', to, within, rate, ...statement } = form;
  const { along, shows } = sharesOfRuns(statement, series);
  return claim<P, G>({
    ...statement,
    measure(this: Claim, result, params) {
      const path = pathOf(result, series, 2);
      const target = pointLike(inCase(to, params), path);
      const gap = mean(path.slice(-2).map((point) => distance(point, target)));
      const isAdrift =
        shows((one) => isLeaving(one, target), MOST_LEAVING, path, this, params) || isStarved(result, series);
      const passes = shows((one) => isPassing(one, target, inCase(within, params)), MOST_LEAVING, path, this, params);
      return [
        gap,
        ...(rate ? [contraction(result, { series, to: target })] : []),
        along(Number(isAdrift), params),
        along(Number(passes), params),
      ];
    },
    expect: (params) => [
      labelled(`the distance of ${series} from`, atMost(inCase(within, params)), inCase(to, params)),
      ...(rate ? [labelled('the factor of contraction', inCase(rate, params))] : []),
      labelled('the share of runs that are leaving the point or had no sample', atMost(along(MOST_LEAVING, params))),
      {
        ...labelled('the share of runs that are only passing the point', atMost(along(MOST_LEAVING, params))),
        doubt: 'Runs end near the point, but have kept straying from it or are not slowing down. Run for longer.',
      },
    ],
    predicts: { series, expect: (params) => near(inCase(to, params), { within: inCase(within, params) }) },
  });
}

/** The steps of a series shrink, until they are lost in its noise. */
export function contracts<P extends Params, G extends Given = NothingGiven>(form: AboutSeries<P, G>): Claim<P> {
  const { series = 'model', ...statement } = form;
  const { scouts, along, shows } = sharesOfRuns(statement, series);
  const fades = oncePerCase((params: Named, own: Claim) =>
    fadeIntoScatter(scouts(own, params, SCOUTS.steps).map(withoutPauses)),
  );
  // Rounding keeps steps equal until they have shrunk by a unit, which at the least rate may take a thousand records.
  const longer = oncePerCase((params: Named, own: Claim) => {
    const result = rerun(own, params, scoutingSeeds(1)[0]).result();
    const times = Math.ceil(1 + 1 / (1 - SHRINKING) / pathOf(result, series, 1).length);
    return pathOf(runOn(own, params, result, times), series, 1);
  });
  const shrinking = { ...labelled('the factor by which steps change', atMost(SHRINKING)), isCapped: true };
  return claim<P, G>({
    ...statement,
    measure(this: Claim, result, params) {
      const path = pathOf(result, series, 3);
      if (isStarved(result, series)) return [1, 1, along(0, params)];
      const factor = evenFactor(path, () => scouts(this, params, SCOUTS.noise));
      const goesOn = shows(isUnabated, MOST_UNABATED, path, this, params);
      // Within one run, noise that comes in jumps looks like growth. Only other seeds can tell them apart.
      const isRounded = () => isRoundedApproach(path, () => longer(params, this));
      const mayShrink = factor > SHRINKING && ((isEchoing(path) && !goesOn) || isRounded() || fades(params, this));
      return [mayShrink ? SHRINKING : factor, factor, along(Number(goesOn), params)];
    },
    expect: (params) => [
      shrinking,
      { ...shrinking, doubt: 'Some steps do not shrink, but that may be noise, rounding or a delay.' },
      {
        ...labelled('the share of runs whose steps go on unabated', atMost(along(MOST_UNABATED, params))),
        doubt: 'Steps shrink on average, but some runs end with steps that do not. Run for longer.',
      },
    ],
  });
}

interface Diverges<P extends Params, G extends Given> extends AboutSeries<P, G> {
  /** Default: a million, and growth that is not dying away. */
  beyond?: PerCase<number, CaseValues<P, G>>;
}

const MILLION = 1e6;
/** Growth that keeps less than this share of its pace is dying away. */
const SLOWED = 0.5;
/** The very end of a run is the last of so many parts. */
const LAST_PART = 9;

/** A platform stops when its model diverges, and whatever it drove then stands still. */
const hasOverflowed = ({ diverged }: Result, path: Path) =>
  norm(path[path.length - 1]) > (diverged ? Math.sqrt(DIVERGED) : DIVERGED);

function lastPaceOf(result: Result, series: string): number {
  const path = pathOf(result, series, 1);
  return hasOverflowed(result, path) ? 2 : paceOf(withoutPauses(path), LAST_PART);
}

/** On every run, a series ends at least `beyond` from the origin. */
export function diverges<P extends Params, G extends Given = NothingGiven>(form: Diverges<P, G>): Claim<P> {
  const { series = 'model', beyond, ...statement } = form;
  const size = (least: number) => labelled(`the final size of ${series}`, atLeast(least));
  const pace = (least: number) => labelled(`the late growth of ${series}, as a share of that before`, atLeast(least));
  const doubt = 'It has grown, but not yet plainly without end. Run for longer, or state `beyond`.';
  const { shows } = sharesOfRuns({ exact: true, ...statement }, series);
  return claim<P, G>({
    exact: true,
    ...statement,
    measure(this: Claim, result, params) {
      const path = pathOf(result, series, 1);
      const last = norm(path[path.length - 1]);
      if (beyond !== undefined) return last;
      if (hasOverflowed(result, path)) return [2, 2, last];
      // A million is large only in some units, so the growth must speak too, and to the very end.
      const growth = paceOf(path);
      // A small part may be growing under a large one that has settled.
      const hasSlowed = shows((one) => paceOf(one) < SLOWED && !isLeaving(one, one[0]), 1 / 2, path, this, params);
      // Growth that has only begun to saturate shows it in a longer run.
      const latest = last < MILLION ? growth : lastPaceOf(runOn(this, params, result, 2), series);
      return [hasSlowed ? growth : Math.max(growth, SLOWED), latest < SLOWED ? latest : growth, last];
    },
    expect: (params) =>
      beyond === undefined
        ? [pace(SLOWED), { ...pace(SHRINKING), doubt }, { ...size(MILLION), doubt }]
        : size(inCase(beyond, params)),
  });
}
