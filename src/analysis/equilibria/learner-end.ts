import type { Model } from '../../learning/model.ts';
import { requirePlatforms } from '../../learning/platform/platforms.ts';
import { estimate, isSignificant, transpose } from '../../math/statistics.ts';
import { addScaled, distance, inUnits, mean, norm } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import { type RunOptions, start } from '../../scenario/simulation.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { distanceIn } from '../probe/profile-space.ts';
import { DriftField } from '../stable/drift.ts';
import { intervalsOf, type Point } from './points.ts';

/** Where the platforms' own learners are at the end of an ordinary run. */
export interface LearnerEnd extends Pick<Point, 'model' | 'low' | 'high'> {
  state: 'rests' | 'moves' | 'diverges';
  /** The point that it cannot be told from. `several`: seeds end at different stable points, so their mean says little. `elsewhere`: it is clearly at no stable point. */
  at?: 'stable' | 'optimal' | 'nash' | 'several' | 'elsewhere';
}

/** The best models so far with a quarter of the run left, with one round left, and at the end. None if one diverges. */
export const lateProfilesJob: Job<RunOptions, Model[] | null> = {
  name: 'late-profiles',
  perform(scenario, input) {
    const simulation = start(scenario, input);
    const { until } = simulation;
    const platforms = requirePlatforms(simulation.world);
    const round = Math.max(...platforms.map(({ every }) => every));
    const times = [Math.min(0.75 * until, until - 2 * round), until - round, until];
    const profiles = times.map((time) => {
      simulation.advance(Math.max(0, time));
      return platforms.flatMap(({ best }) => best as Model);
    });
    return platforms.some(({ hasDiverged }) => hasDiverged) ? null : profiles;
  },
};

/** As shares of the scale: a steady movement that does not count, and a jitter that does. */
const [NEGLIGIBLE, RESTLESS] = [2e-3, 0.1];

export async function findLearnerEnd(
  probe: DistributionProbe,
  points: Record<'stable' | 'optimal' | 'nash', readonly Point[]>,
): Promise<LearnerEnd> {
  const seeds = probe.seeds.slice(0, Math.max(4, (await probe.fewSeeds()).length));
  const runs = await Promise.all(seeds.map((seed) => probe.perform(lateProfilesJob, seed)));
  const paths = runs.filter((path) => path !== null).map((path) => path.map(probe.fromOwn));
  if (paths.length < runs.length) return { ...intervalsOf([probe.start.map(() => Number.NaN)]), state: 'diverges' };

  const ends = paths.map(([, , end]) => end);
  const place = intervalsOf(ends);
  const scales = probe.scaleAt(place.model);
  const confidence = 1 - 0.03 / scales.length;
  const movesSince = (time: number) => paths.map((path) => inUnits(addScaled(path[2], path[time], -1), scales));
  const isTrend = (time: number) =>
    transpose(movesSince(time)).some((own) => isSignificant(own, confidence, NEGLIGIBLE));
  const jitter = mean(movesSince(1).map(norm)) / Math.sqrt(scales.length);
  if (isTrend(0) || isTrend(1) || jitter > RESTLESS) return { ...place, state: 'moves' };

  const nearestTo = (end: Model) => points.stable.toSorted((a, b) => distance(a.model, end) - distance(b.model, end));
  const isBeside = (end: Model) => {
    const [first, second] = nearestTo(end);
    return second !== undefined && distance(first.model, end) < distance(first.model, second.model) / 4;
  };
  if (ends.every(isBeside) && new Set(ends.map((end) => nearestTo(end)[0])).size > 1)
    return { ...place, state: 'rests', at: 'several' };
  const holds =
    (error: number) =>
    ({ low, high }: Point) =>
      transpose(ends).every((own, axis) => {
        const interval = estimate(own, 1 - error / scales.length);
        return (
          interval.low - NEGLIGIBLE * scales[axis] <= high[axis] &&
          interval.high + NEGLIGIBLE * scales[axis] >= low[axis]
        );
      });
  // Ends that are widely scattered would pass for any point.
  const isTight = distanceIn(scales, place.high, place.model) <= RESTLESS * Math.sqrt(scales.length);
  const gapTo = ({ model }: Point) => distance(model, place.model);
  const near = (['stable', 'nash', 'optimal'] as const).flatMap((kind) =>
    (isTight ? points[kind] : []).filter(holds(0.05)).map((point) => ({ kind, gap: gapTo(point) })),
  );
  const at =
    near.find(({ gap }) => gap <= 2 * Math.min(...near.map((other) => other.gap)))?.kind ??
    (points.stable.some(holds(0.002)) || (await isLeftInPlace(probe, ends)) ? undefined : 'elsewhere');
  return { ...place, state: 'rests', ...(at && { at }) };
}

/** Whether exact retraining would leave the ends, each on its own seed, about where they are. */
async function isLeftInPlace(probe: DistributionProbe, ends: readonly Model[]): Promise<boolean> {
  const field = new DriftField(probe);
  const drifts = await Promise.all(ends.map((end, at) => field.at(end, [probe.seeds[at]])));
  const moves = drifts.map(({ profile, pooled }) => inUnits(pooled, probe.scaleAt(profile)));
  return !transpose(moves).some((own) => isSignificant(own, 0.95, NEGLIGIBLE));
}
