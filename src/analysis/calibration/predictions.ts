// Sets the data beside runs of the fitted scenario, and tests the fit on the times that it did not see.

import {
  differences,
  type Estimate,
  meanEach,
  meanSquare,
  predictionInterval,
  standardDeviation,
  transpose,
  variance,
} from '../../math/statistics.ts';
import { tQuantile } from '../../math/t-quantile.ts';
import { addScaled, mean, type Vector } from '../../math/vectors.ts';
import { along, roundingVariance, type Track } from './inference/history.ts';
import { LEAST_FOR_NOISE } from './inference/summaries.ts';
import type { Layout } from './layout.ts';

export interface Prediction {
  times: number[];
  observed: number[];
  /** At each time, the mean of the fitted runs and the range of 95% of them. */
  predicted: Estimate[];
}

export interface HeldOutTest {
  /** `misses` is wrong in both directions, at different times. */
  verdict: 'agrees' | 'overpredicts' | 'underpredicts' | 'misses';
  /** Means over the held-out times. */
  observed: number;
  predicted: Estimate;
}

/** The chance that a right scenario fails on some series. */
const FALSE_ALARM = 0.01;
/** The z-score of a series' log roughness, among the runs', below which it is too smooth. */
const TOO_SMOOTH = -4;

export function predictionsOf({ tracks, times, history }: Layout, runs: readonly Vector[]): Record<string, Prediction> {
  const byCell = transpose(runs);
  return Object.fromEntries(
    tracks.map((track) => [
      track.name,
      {
        times: along(track, times),
        observed: along(track, history),
        predicted: track.cells.map((cell) => predictionInterval(byCell[cell].filter((value) => !Number.isNaN(value)))),
      },
    ]),
  );
}

/** The series whose steps, about the mean of the runs, are far smaller than those of every run. */
export function smootherThan({ tracks, history }: Layout, runs: readonly Vector[]): string[] {
  const isSmoother = (track: Track) => {
    const paths = pathsOf(track, runs);
    if (track.cells.length < LEAST_FOR_NOISE || paths.length < runs.length / 2) return false;
    const centre = meanEach(paths);
    const level = (path: Vector) =>
      Math.log(meanSquare(differences(addScaled(path, centre, -1))) + 2 * roundingVariance(track));
    const [own, others] = [level(along(track, history)), paths.map(level)];
    return own < Math.min(...others, mean(others) + TOO_SMOOTH * Math.max(0.1, standardDeviation(others)));
  };
  return tracks.filter(isSmoother).map(({ name }) => name);
}

const pathsOf = (track: Track, runs: readonly Vector[]) =>
  runs.map((run) => along(track, run)).filter((path) => path.every(Number.isFinite));

/** For each series that was observed from that time on. */
export function testHeldOut(layout: Layout, runs: readonly Vector[], from: number): Record<string, HeldOutTest> {
  const tracks = layout.tracks
    .map((track) => ({ ...track, cells: track.cells.filter((cell) => layout.times[cell] >= from) }))
    .filter(({ cells }) => cells.length > 0);
  return Object.fromEntries(
    tracks.map((track) => [track.name, testTrack(track, layout.history, runs, FALSE_ALARM / tracks.length)]),
  );
}

/** Whole runs are compared, not single times, since the noise of one time carries into the next. */
function testTrack(track: Track, history: Vector, runs: readonly Vector[], level: number): HeldOutTest {
  const observed = along(track, history);
  const paths = pathsOf(track, runs);
  const means = { observed: mean(observed), predicted: predictionInterval(paths.map(mean)) };
  if (paths.length < runs.length / 2) return { verdict: 'misses', ...means };
  const cells = transpose(paths).map((values) => ({
    centre: mean(values),
    spread: Math.sqrt(variance(values) + roundingVariance(track)),
  }));
  const scores = (path: Vector) => cells.map(({ centre, spread }, at) => (path[at] - centre) / spread);
  const critical = tQuantile(1 - level / 3, paths.length - 1) * Math.sqrt(1 + 1 / paths.length);
  const isHigh = (statistic: (scores: Vector) => number) => {
    const [own, others] = [statistic(scores(observed)), paths.map((path) => statistic(scores(path)))];
    return own > Math.max(1, ...others, mean(others) + critical * standardDeviation(others));
  };
  if (isHigh((all) => -mean(all))) return { verdict: 'overpredicts', ...means };
  if (isHigh(mean)) return { verdict: 'underpredicts', ...means };
  return { verdict: isHigh((all) => Math.cbrt(meanSquare(all))) ? 'misses' : 'agrees', ...means };
}
