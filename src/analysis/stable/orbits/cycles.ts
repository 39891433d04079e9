import type { Model } from '../../../learning/model.ts';
import { thinned } from '../../../math/statistics.ts';
import { distance, mean, norm } from '../../../math/vectors.ts';
import type { DistributionProbe } from '../../probe/distribution-probe.ts';
import { surelyAttracts } from '../contraction.ts';
import { type Drift, type DriftField, isUsable } from '../drift.ts';
import { type Fixed, isPartOf } from '../fixed-points.ts';
import { CLOSED, type Cycle, measureCycle, ROUGHLY } from './laps.ts';
import { turningPoint } from './runaway.ts';

/** What exact retraining on settled agents does from the first model. It `wanders` if no rest or cycle was seen. */
export type Course = 'settles' | 'cycles' | 'diverges' | 'wanders';

export interface Orbits {
  cycles: Cycle[];
  course: Course;
  /** Where retraining came to rest or turned back, though no stable point may be known there. */
  rests: Model[];
}

const LONGEST_PERIOD = 16;
const [FEWEST_STEPS, MOST_STEPS] = [24, 300];
const OTHER_STARTS = 4;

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
  const turn = orbits[0].last && (await turningPoint(field, orbits[0].last));
  if (turn) orbits[0] = { course: 'wanders', rest: turn };
  const cycles: Cycle[] = [];
  let { course } = orbits[0];
  for (const [at, { lap }] of orbits.entries()) {
    if (!lap) continue;
    const isNear = ({ model }: Cycle[number]) => distance(model, lap[0]) < distance(lap[0], lap[1]) / 10;
    if (cycles.some((cycle) => cycle.some(isNear))) continue;
    const cycle = await measureCycle(probe, lap);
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
): Promise<{ course: Course; lap?: Model[]; rest?: Model; last?: Model }> {
  const { probe } = field;
  const path = [start];
  let resting = 1e-9;
  for (let step = 0; step < steps; step++) {
    const { next, cliffs } = await (seeds ? field.at(path[step], seeds) : field.glance(path[step]));
    const size = norm(probe.scaleAt(path[Math.min(1, step)]));
    if (next.some(Number.isNaN)) return { course: 'wanders' };
    if (!isUsable(next) || (step > 0 && norm(next) > 1e4 * size)) return { course: 'diverges', last: next };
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
  const isFree = !probe.bounds.flat().every(Number.isFinite);
  return isGrowing && isFree ? { course: 'diverges', last: path.at(-1) } : { course: 'wanders' };
}

/** The path has come to a stable point, or nears one at the very rate that its linearization predicts. */
function isCaught(probe: DistributionProbe, point: Fixed, path: readonly Model[]): boolean {
  const last = path[path.length - 1];
  if (point.leaving) return false;
  if (point.span) return isPartOf(probe, point, last) && isPartOf(probe, point, path[path.length - 2]);
  if (!surelyAttracts(point)) return false;
  const gaps = path.slice(-3).map((profile) => distance(profile, point.profile));
  const isOnCourse = (gap: number, at: number) =>
    gap < gaps[at] && Math.abs(gap / gaps[at] - point.contraction) < (1 - point.contraction) / 4;
  // One glance is noisier than one seed.
  const glanceNoise = (axis: number) => 4 * Math.max(...point.deviations.map((own) => Math.abs(own[axis])));
  return isPartOf(probe, point, last, glanceNoise) || (gaps.length === 3 && gaps.slice(1).every(isOnCourse));
}
