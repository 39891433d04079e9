import type { Model } from '../../learning/model.ts';
import { differences, thinned, transpose } from '../../math/statistics.ts';
import { distance, mean, norm } from '../../math/vectors.ts';
import { intervalsOf } from '../equilibria/points.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { refitsOf } from '../probe/measures.ts';
import { type Drift, type DriftField, isUsable, ROUNDING } from './drift.ts';
import { type Fixed, isPartOf } from './fixed-points.ts';

/** Models that retraining deploys in turn, for ever, each with its interval. */
export type Cycle = { model: Model; low: Model; high: Model }[];

/** What exact retraining on settled agents does from the first model. It `wanders` if no rest or cycle was seen. */
export type Course = 'settles' | 'cycles' | 'diverges' | 'wanders';

export interface Orbits {
  cycles: Cycle[];
  course: Course;
  /** Where retraining came to rest, though no stable point was known there. */
  rests: Model[];
}

const LONGEST_PERIOD = 16;
const [FEWEST_STEPS, MOST_STEPS] = [24, 300];
const OTHER_STARTS = 4;
/** An orbit has closed if it returns to within this share of its shortest return after fewer steps, or at its end roughly so. */
const [CLOSED, ROUGHLY] = [1e-3, 0.1];
/** Each seed goes round so many times to find its own cycle. */
const LAPS = 3;
/** Near a cycle, each lap changes the swing by less than this share of what the lap before did. */
const CONVERGING = 0.9;

/** Follows retraining on one seed, from the first model and a few others. `budget` is in glances. */
export async function followOrbits(
  field: DriftField,
  found: readonly Fixed[],
  seen: readonly Drift[],
  budget: number,
): Promise<Orbits> {
  const { probe } = field;
  const steps = Math.min(MOST_STEPS, Math.max(FEWEST_STEPS, budget / 2));
  const others = thinned(seen, Math.min(OTHER_STARTS, Math.floor(budget / FEWEST_STEPS))).map(({ profile }) => profile);
  const orbits = await Promise.all([probe.start, ...others].map((start) => orbitFrom(field, start, found, steps)));
  // The noise of a glance can hide a cycle.
  if (orbits[0].course === 'wanders' && !seen.some(({ isRough }) => isRough)) {
    orbits[0] = await orbitFrom(field, probe.start, found, FEWEST_STEPS, field.seeds.slice(0, 4));
  }
  const cycles: Cycle[] = [];
  let { course } = orbits[0];
  for (const [at, { lap }] of orbits.entries()) {
    if (!lap) continue;
    const isNear = ({ model }: Cycle[number]) => distance(model, lap[0]) < distance(lap[0], lap[1]) / 10;
    if (cycles.some((cycle) => cycle.some(isNear))) continue;
    const cycle = await measureCycle(field, lap);
    if (cycle) cycles.push(cycle);
    else if (at === 0) course = 'wanders';
  }
  return { cycles, course, rests: orbits.flatMap(({ rest }) => (rest ? [rest] : [])) };
}

async function orbitFrom(
  field: DriftField,
  start: Model,
  found: readonly Fixed[],
  steps: number,
  seeds?: number[],
): Promise<{ course: Course; lap?: Model[]; rest?: Model }> {
  const { probe } = field;
  const path = [start];
  let resting = 1e-9;
  for (let step = 0; step < steps; step++) {
    const { next, cliffs } = await (seeds ? field.at(path[step], seeds) : field.glance(path[step]));
    const size = norm(probe.scaleAt(path[Math.min(1, step)]));
    if (next.some(Number.isNaN)) return { course: 'wanders' };
    if (!isUsable(next) || (step > 0 && norm(next) > 1e4 * size)) return { course: 'diverges' };
    path.push(next);
    const back = (period: number) => distance(next, path[step + 1 - period]);
    if (found.some((point) => isCaught(probe, point, path))) return { course: 'settles' };
    // At a cliff the refit creeps on by ever smaller steps, which are no sign of rest.
    if (cliffs > 0) resting = 0;
    if (back(1) <= resting * size) return { course: 'settles', rest: next };
    for (let period = 2, shortest = back(1); period <= Math.min(LONGEST_PERIOD, step + 1); period++) {
      if (back(period) <= CLOSED * shortest) return { course: 'cycles', lap: path.slice(-period) };
      shortest = Math.min(shortest, back(period));
    }
  }
  // Where the least change of model changes the noise, an orbit closes only roughly.
  const meanBack = (period: number) =>
    mean(path.slice(-8).map((profile, at) => distance(profile, path[path.length - 8 + at - period])));
  const period = [2, 3, 4].find(
    (own) => meanBack(own) <= ROUGHLY * Math.min(meanBack(1), meanBack(own - 1), meanBack(Math.ceil(own / 2))),
  );
  if (period) return { course: 'cycles', lap: path.slice(-period) };
  const lateSizes = path.slice(-Math.floor(steps / 2)).map((profile) => distance(profile, start));
  const isGrowing = lateSizes.slice(2).every((size, at) => size > lateSizes[at] * (1 + 0.5 / steps));
  // A slow journey to a distant stable point grows too.
  const isAhead = ({ profile, contraction }: Fixed) =>
    contraction < 1 && distance(path[path.length - 1], profile) < distance(path[path.length - 3], profile);
  return {
    course: isGrowing && !found.some(isAhead) && !probe.bounds.flat().every(Number.isFinite) ? 'diverges' : 'wanders',
  };
}

/** The path has come to a stable point, or nears one at the very rate that its linearization predicts. */
function isCaught(probe: DistributionProbe, point: Fixed, path: readonly Model[]): boolean {
  const last = path[path.length - 1];
  if (point.leaving) return false;
  if (point.span) return isPartOf(probe, point, last) && isPartOf(probe, point, path[path.length - 2]);
  if (point.contraction >= 1) return false;
  const gaps = path.slice(-3).map((profile) => distance(profile, point.profile));
  const isOnCourse = (gap: number, at: number) =>
    gap < gaps[at] && Math.abs(gap / gaps[at] - point.contraction) < (1 - point.contraction) / 4;
  // One glance is noisier than one seed.
  const glanceNoise = (axis: number) => 4 * Math.max(...point.deviations.map((own) => Math.abs(own[axis])));
  return isPartOf(probe, point, last, glanceNoise) || (gaps.length === 3 && gaps.slice(1).every(isOnCourse));
}

/** Nothing, if the cycle is one seed's accident. */
async function measureCycle(field: DriftField, lap: readonly Model[]): Promise<Cycle | undefined> {
  const period = lap.length;
  const seeds = field.probe.seeds.slice(0, 4);
  const paths = await Promise.all(
    seeds.map(async (seed) => {
      const path = [lap[period - 1]];
      for (let step = 0; step < LAPS * period; step++) {
        const [next = []] = refitsOf(
          (await field.probe.tryReading(path[step], { refit: true, isLandmark: true }, [seed])) ?? [],
        );
        path.push(next.length > 0 && isUsable(next) ? next : path[step]);
      }
      return path;
    }),
  );
  const swingAt = (path: Model[], laps: number) => distance(path[laps * period], path[laps * period - 1]);
  const missAt = (path: Model[], laps: number) => distance(path[laps * period], path[(laps - 1) * period]);
  const meanOf = (measure: typeof swingAt, laps: number) => mean(paths.map((path) => measure(path, laps)));
  // A chaotic orbit passes near cycles too, and then leaves them. A slow spiral inwards shrinks.
  const isLeaving =
    meanOf(missAt, LAPS) >
    Math.min(ROUGHLY * meanOf(swingAt, LAPS), 3 * meanOf(missAt, 1) + CLOSED * meanOf(swingAt, LAPS));
  // So slow a spiral, inwards or outwards, that it all but closes. Its swing keeps changing at the same pace.
  const spirals = (sign: number) =>
    paths.every((path) => {
      const [earlier, later] = differences([1, 2, LAPS].map((laps) => sign * swingAt(path, laps)));
      return earlier > ROUNDING * swingAt(path, 1) && later > CONVERGING * earlier;
    });
  if (isLeaving || meanOf(swingAt, LAPS) < 0.95 * meanOf(swingAt, 1) || spirals(1) || spirals(-1)) return undefined;
  const cycle = transpose(paths.map((path) => path.slice(-period))).map(intervalsOf);
  const [first, second] = cycle;
  const isApart =
    distance(first.model, second.model) >
    distance(first.low, first.high) + distance(second.low, second.high) + distance(lap[0], lap[1]) / 4;
  return isApart ? cycle : undefined;
}
