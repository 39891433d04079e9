// Closes in on one region of fitting parameters. Each wave of runs covers a little more than the uncertainty that the last one
// left, so the region may shrink, move or spread along a ridge, until the quadratic holds where it matters.

import type { Random } from '../../../kernel/random/random.ts';
import { clamp } from '../../../math/bounds.ts';
import { principalAxes } from '../../../math/matrices.ts';
import { transpose, variance } from '../../../math/statistics.ts';
import { addScaled, isSameVector, norm, scale, type Vector, zeros } from '../../../math/vectors.ts';
import { type Departure, departed } from './departures.ts';
import { along, type Data, quantile, type Run, type Simulate, type Track } from './history.ts';
import { type Likelihood, likelihoodOf } from './likelihood.ts';
import { departuresIn, errorsIn, observer, type Roughness, roughness } from './measurement.ts';
import { quadraticTerms, shapeOf, standardizer } from './regression.ts';
import type { Start, StartSearch } from './search/starts.ts';
import { lowest, sample } from './search/walkers.ts';
import { type Summary, summarizer } from './summaries.ts';

/** What every stage of one fit shares. */
export interface Context {
  readonly data: Data;
  readonly simulate: Simulate;
  readonly search: StartSearch;
  readonly random: Random;
  /** For each parameter that is a whole number, the width of one value; otherwise 0. */
  readonly grains: Vector;
  /** How many runs the last wave has. */
  readonly replicates: number;
}

/**
 * Why a region does not fit. A track's supposed measurement error may be too regular, or swamp its own noise.
 * `undecided` is a failure of the search, which says nothing about the scenario.
 */
export type Fault = { kind: 'unlike' } | { kind: 'undecided' } | { kind: 'pattern' | 'rough'; track: Track };

/** What one wave shows. */
export interface Region {
  readonly best: Vector;
  /** The deviance over that of `best`. It is infinite far from the runs. */
  excess(point: Vector): number;
  /** Whether a point is at the limit of what the runs can speak for. */
  isAtLimit(point: Vector): boolean;
  /** Points spread over a little more than the uncertainty. */
  readonly cloud: readonly Vector[];
  readonly roughness: readonly Roughness[];
  /** By track, the departures that it allows for. */
  readonly departures: readonly (Departure | undefined)[];
  readonly likelihood: Likelihood;
  /** The statistics of a run, as it would have been observed. */
  summarize(history: Vector, random: Random): Summary;
  /** Whether the data are unlike the runs, even at `best`. */
  readonly isRejected: boolean;
  /** Whether it was still moving or spreading when the waves ran out. */
  readonly isLost?: boolean;
  /** Whether it may be only part of what fits, since its waves had to be kept small. */
  readonly isPartial?: boolean;
  /** The misfit between two of its runs at one point: a rough measure of the scenario's own noise. */
  readonly noise?: number;
  readonly fault?: Fault;
  /** The misfits of its better and of its typical runs. */
  readonly misfits: { better: number; typical: number };
}

const MOST_WAVES = 9;
/** The variance of a wave's points, in that of the estimate. A wider wave mixes in noise that is unlike the truth's. */
const TEMPERATURE = 2.5;
/** A surface is trusted for so many of its points' standard deviations beyond the typical point. */
const TRUST = 2.5;
/** Runs whose misfit is so many times that of the nearer ones are in another regime, and would swamp the surface. */
const [LEAST_STRAY, MOST_STRAY] = [4, 100];
/** A wave has closed in if the next would be at least this share of its size, in every direction. */
const LEAST_FILLED = 0.3;
/** The first wave is at least this thick beside its length, since a ridge may bend. */
const LEAST_THICKNESS = 0.1;
/** Measurement error may account for this share of a random track's variance, and no more, unless it is stated. */
const MOST_ERROR = 2 / 3;
/** A first wave whose runs are too far from the data is shrunk by this factor, at most so many times. */
const [SHRINKING, MOST_SHRINKINGS] = [0.25, 10];
/** The standard deviation of a uniform draw from the unit interval. */
const WHOLE_RANGE = 0.29;

export const waveSize = (dimension: number): number => 2 * quadraticTerms(dimension) + 14;

interface Approach {
  mayWithhold: boolean;
  isKnown(point: Vector): boolean;
  /** Keeps the waves so small that their `levelOf` misfit stays below this. */
  mostMisfit?: number;
}

/** The typical misfit, or the better one if many runs are at neighbouring whole numbers, which may be far off. */
export const levelOf = ({ better, typical }: Region['misfits'], grains: Vector): number =>
  grains.some((grain) => grain > 0) ? better : typical;

function misfitsOf({ search }: Context, histories: readonly Vector[]): Region['misfits'] {
  const misfits = histories.map((history) => search.misfit(history));
  return { better: quantile(misfits, 0.05), typical: quantile(misfits, 0.5) };
}

/** Undefined if too many runs diverge, or as soon as the region turns out to be `known`. */
export async function closeIn(
  context: Context,
  start: Start,
  { mayWithhold, isKnown, mostMisfit }: Approach,
): Promise<Region | undefined> {
  const { data, simulate, grains, random } = context;
  const size = waveSize(start.point.length);
  const [another = start.history] = await simulate([start.point]);
  // A whole number that seems certain must still be compared with its neighbours.
  const widened = (points: readonly Vector[]) =>
    points.map((point) => point.map((share, axis) => clamp(share + grains[axis] * random.uniform(-1, 1), 0, 1)));

  async function runNear(cloud: readonly Vector[], count = size) {
    const runs = await runWave(context, cloud, count);
    if (!runs || !mostMisfit) return runs;
    const histories = runs.map(({ history }) => history);
    return levelOf(misfitsOf(context, histories), grains) > mostMisfit ? undefined : runs;
  }

  let first = firstCloud(context, start, another);
  let cloud = widened(first);
  let earlier = await runNear(cloud);
  for (let turn = 0; mostMisfit && !earlier && turn < MOST_SHRINKINGS; turn++) {
    first = first.map((point) => addScaled(scale(start.point, 1 - SHRINKING), point, SHRINKING));
    cloud = widened(first);
    earlier = await runNear(cloud);
  }
  if (!earlier) return undefined;
  // Not judged at the start, since the least misfit is often where a parameter has turned the noise off.
  const [{ point, history }] = earlier;
  const [again = history] = await simulate([point]);
  const areRandom = data.tracks.map((track) => !isSameVector(along(track, again), along(track, history)));
  const withholds = areRandom.map((isRandom) => isRandom && mayWithhold);
  let [best, previous, isLast] = [start.point, cloud, false];
  let departures: Region['departures'] = [];
  let plain: Region | undefined;
  for (let wave = 1; ; wave++) {
    let runs = await runNear(cloud, isLast ? context.replicates : size);
    const isTooWide = !runs && mostMisfit !== undefined;
    if (isTooWide) runs = await runWave(context, previous, context.replicates);
    if (!runs) return plain && { ...plain, departures, isLost: true };
    const place = standardizer(runs.map(({ point }) => point));
    const near = nearest(earlier, place, size);
    const region = regionOf(context, near, runs, best, withholds, departures);
    if (isKnown(region.best)) return undefined;
    [best, previous, cloud] = [region.best, cloud, widened(region.cloud)];
    const { isWithin, isFilled } = coverOf(cloud.map(place));
    const isSettled = isWithin && isFilled;
    if (isTooWide || (isLast && (isSettled || wave >= MOST_WAVES))) {
      // Small waves can seem to settle where a ridge bends away from them.
      const isPartial = mostMisfit !== undefined && (isTooWide || !isWithin || best.length > 1);
      const noise = context.search.misfit(again, history);
      const ended = { ...region, isLost: isPartial || !isWithin, isPartial, noise };
      // Whether the data fit is judged without departures, which would excuse any misfit. They only widen the region.
      if (plain) return { ...ended, isRejected: false, misfits: plain.misfits, roughness: plain.roughness };
      const fault = faultOf(data, region, areRandom);
      // The last wave alone is too narrow to tell a departure from a change of the parameters.
      departures = fault ? [] : departuresIn(data, [...near, ...runs], best, region.roughness, random);
      if (!departures.some(Boolean)) return { ...ended, fault };
      [plain, wave] = [region, 0];
    }
    isLast = wave > 0 && (isSettled || wave >= MOST_WAVES - 1);
    earlier.push(...runs);
  }
}

function faultOf(data: Data, region: Region, areRandom: readonly boolean[]): Fault | undefined {
  const errors = errorsIn(region.roughness);
  const patterned = data.tracks.find((_, at) => errors[at]?.isPattern);
  if (patterned) return { kind: 'pattern', track: patterned };
  const swamped = data.tracks.find((track, at) => {
    const size = areRandom[at] && track.error === undefined ? (errors[at]?.size ?? 0) : 0;
    return size ** 2 > MOST_ERROR * variance(along(track, data.history));
  });
  if (swamped) return { kind: 'rough', track: swamped };
  return region.isRejected ? { kind: 'unlike' } : undefined;
}

/** Laplace's approximation, at its widest: as if all cells shared their noise. */
function firstCloud({ search, random }: Context, start: Start, another: Vector): Vector[] {
  const { point, slopes, history, value } = start;
  const noise = Math.sqrt(Math.max(value, search.misfit(another, history), search.leastMisfit));
  const withPrior = slopes.map((slope, axis) => [
    ...scale(slope, 1 / noise),
    ...zeros(point.length).with(axis, 1 / WHOLE_RANGE),
  ]);
  const axes = principalAxes(transpose(withPrior));
  const longest = 1 / axes[axes.length - 1].size;
  return Array.from({ length: 200 }, () =>
    axes
      .reduce(
        (sofar, { axis, size }) =>
          addScaled(sofar, axis, random.normal() * Math.max(1 / size, LEAST_THICKNESS * longest)),
        point,
      )
      .map((share) => clamp(1 - Math.abs(1 - Math.abs(share)), 0, 1)),
  );
}

/** To the middle of a whole number's stretch. */
export const snap = (share: number, grain: number): number =>
  grain > 0 ? Math.min(1 - grain / 2, (Math.floor(share / grain) + 0.5) * grain) : share;

const snapped = (point: Vector, grains: Vector) => point.map((share, axis) => snap(share, grains[axis]));

/** Nearly `count` runs, each on a new seed, that neither diverge nor stray. */
async function runWave(context: Context, cloud: readonly Vector[], count: number): Promise<Run[] | undefined> {
  const { simulate, search, grains, random } = context;
  const places = random.shuffle(cloud).map((point) => snapped(point, grains));
  const runs: (Run & { misfit: number })[] = [];
  let kept = runs;
  for (let tried = 0; tried < 6 * count; ) {
    const points = Array.from({ length: count - kept.length }, () => places[tried++ % places.length]);
    for (const [at, history] of (await simulate(points)).entries()) {
      if (history) runs.push({ point: points[at], history, misfit: search.misfit(history) });
    }
    const misfits = runs.map(({ misfit }) => misfit);
    const [nearest, near] = [0.05, 1 / 3].map((share) => Math.max(quantile(misfits, share), search.leastMisfit));
    // The fewer independent cells there are, the more the misfit varies by chance alone.
    const most = near * clamp((near / nearest) ** 4, LEAST_STRAY, MOST_STRAY);
    // Runs that move in steps of the data's last digit must be seen to take a few.
    kept = runs.filter(({ misfit }) => misfit <= Math.max(most, MOST_STRAY * search.leastMisfit));
    // The neighbours of a whole number may all be far off, and are needed to show that.
    if (!spansBox(kept)) kept = [...runs];
    if (kept.length >= 0.85 * count) return spansBox(kept) ? kept : undefined;
  }
  return undefined;
}

const spansBox = (runs: readonly Run[]) =>
  runs.length > 0 && runs[0].point.every((share, axis) => runs.some(({ point }) => point[axis] !== share));

const limitIn = (dimension: number) => Math.sqrt(dimension) + TRUST;

/** The runs that lie among a wave's points, or the nearest if those are too few. */
function nearest(runs: readonly Run[], place: (point: Vector) => Vector, least: number): Run[] {
  const limit = 1.5 * limitIn(runs[0].point.length);
  return runs
    .map((run) => ({ run, away: norm(place(run.point)) }))
    .sort((a, b) => a.away - b.away)
    .filter(({ away }, rank) => rank < least || away < limit)
    .map(({ run }) => run);
}

/** The statistics are learnt from `earlier` runs, since the runs that chose them would flatter them. */
function regionOf(
  context: Context,
  earlier: readonly Run[],
  runs: readonly Run[],
  guess: Vector,
  withholds: readonly boolean[],
  departures: Region['departures'],
): Region {
  const { data, grains, random } = context;
  const seenBy = (observe: ReturnType<typeof observer>, some: readonly Run[]) =>
    some.map(({ point, history }) => ({ point, history: observe(history, random) }));
  const errors = roughness(data, seenBy(observer(data, []), runs), guess, withholds, random);
  const measure = observer(data, errorsIn(errors));
  const observe = (history: Vector, own: Random) => measure(departed(data, departures, history, own), own);
  // Statistics that knew of the departures would trust their shapes, and lean on the part of the data that they spare.
  const summarize = summarizer(data, seenBy(measure, earlier));
  const points = runs.map(({ point }) => point);
  const histories = runs.map(({ history }) => observe(history, random));
  const likelihood = likelihoodOf(summarize(data.history), points, histories.map(summarize));
  const place = standardizer(points);
  const away = (point: Vector) => norm(place(point)) / limitIn(point.length);
  const deviance = (point: Vector) => {
    const own = snapped(point, grains);
    return away(own) > 1 ? Infinity : likelihood.deviance(own);
  };
  const sampleAt = (temperature: number) => sample(deviance, points, temperature, random).map(({ point }) => point);
  const cloud = sampleAt(TEMPERATURE);
  const { point: found, value: least } = lowest(deviance, cloud, random);
  const best = snapped(found, grains);
  const isRejected = likelihood.rejects(best);
  return {
    best,
    excess: (point) => deviance(point) - least,
    isAtLimit: (point) => away(point) > 0.95,
    // A likelihood that the data contradict is too sharp to steer by.
    cloud: isRejected && least > likelihood.size ? sampleAt((TEMPERATURE * least) / likelihood.size) : cloud,
    roughness: errors,
    departures,
    likelihood,
    summarize: (history, own) => summarize(observe(history, own)),
    isRejected,
    misfits: misfitsOf(context, histories),
  };
}

/** Whether a cloud, in the standard coordinates of a wave, lies within it and fills much of each direction. */
function coverOf(cloud: readonly Vector[]) {
  const { centre, axes } = shapeOf(cloud);
  const typical = Math.sqrt(centre.length);
  return {
    isWithin: norm(centre) + axes[0].spread < 1.5 + typical / 3,
    isFilled: axes[axes.length - 1].spread > LEAST_FILLED,
  };
}
