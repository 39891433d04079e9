// Tests for change in the binned totals of two watched worlds. Each gives the bins that the change lasts, which are
// infinite if it has not faded, or else the share of it that persists.

import { variance } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import { binsOfTrend } from './trend.ts';
import { BINS } from './watch.ts';

/** A transient is tracked until this share of it is left; the burn-in is then extrapolated to `LEFT_OVER`. */
const FOLLOWED_TO = 1e-3;
const LEFT_OVER = 1e-4;
export const MOST_EXTRAPOLATION = 3;
const NOISE_WIDTHS = 5;
const ROUNDING = 1e-10;

type Test = (own: number[], other: number[], rounding: number) => number;

export function longest(own: number[][], other: number[][], test: Test): number {
  const rounding = ROUNDING * largest([...own.flat(), ...other.flat()]);
  return Math.max(...own.map((bins, index) => test(bins, other[index], rounding)));
}

const largest = (values: number[]) => Math.max(0, ...values.filter(Number.isFinite).map(Math.abs));

export function binsRemembered(own: number[], switched: number[], rounding: number): number {
  const traces = switched.map((value, bin) => value - own[bin]);
  const late = traces.slice(-BINS / 2);
  // Second differences, so that a trace that is still fading does not pass for noise.
  const bends = late.slice(2).map((value, bin) => (value - 2 * late[bin + 1] + late[bin]) ** 2 / 6);
  const noise = Math.max(NOISE_WIDTHS * Math.sqrt(mean(bends)), rounding);
  return binsToFade(traces.slice(BINS), largest(traces), noise);
}

export function binsDrifting(own: number[], twin: number[], rounding: number): number {
  const both = own.map((value, bin) => (value + twin[bin]) / 2);
  const level = mean(both.slice(BINS));
  const apart = own.map((value, bin) => (value - twin[bin]) / 2).slice(BINS);
  const departures = both.map((value) => value - level);
  const noise = Math.max(NOISE_WIDTHS * Math.sqrt(variance(apart)), rounding);
  return binsToFade(departures, largest(departures), noise);
}

/** Tests the bins that follow the first `skipped`. Infinite unless the burn-in that it gives fits into a stretch. */
export const binsTrending =
  (skipped: number): Test =>
  (own, twin, rounding) => {
    const size = Math.max(...own) - Math.min(...own);
    const bins = MOST_EXTRAPOLATION * binsOfTrend(own, twin, skipped, Math.max(FOLLOWED_TO * size, rounding));
    return bins > BINS ? Infinity : bins;
  };

/** For a total that fails `test`, how far it moves in the last quarter of the watch, as a share of its largest earlier move. */
export const driftPersisting =
  (test: Test): Test =>
  (own, twin, rounding) => {
    if (test(own, twin, rounding) < Infinity) return 0;
    const quarter = (part: number) =>
      mean([own, twin].flatMap((bins) => bins.slice((part * BINS) / 2, ((part + 1) * BINS) / 2)));
    const [first, second, third] = [0, 1, 2].map((part) => Math.abs(quarter(part + 1) - quarter(part)));
    // A total may turn on its way, as a loss does when the samples pass the model.
    return third / Math.max(first, second);
  };

/** For a remembered model, the trace in the last quarter of the stretch, as a share of that in the first. */
export function memoryPersisting(own: number[], switched: number[], rounding: number): number {
  if (binsRemembered(own, switched, rounding) < Infinity) return 0;
  const traces = switched.map((value, bin) => value - own[bin]);
  return Math.abs(mean(traces.slice(-BINS / 4)) / mean(traces.slice(BINS, 1.25 * BINS)));
}

/** A cycle shorter than a bin averages out in it, but shows as steps from round to round that two seeds share. */
export function swings(own: number[], twin: number[]): boolean {
  const step = (sign: number) => {
    const joint = own.map((value, round) => value + sign * twin[round]).filter(Number.isFinite);
    return Math.sqrt(mean(joint.slice(1).map((value, round) => (value - joint[round]) ** 2)));
  };
  return step(1) > Math.max(NOISE_WIDTHS * step(-1), FOLLOWED_TO * largest(own), ROUNDING);
}

/** Infinite unless the change has faded with a quarter of a stretch to spare. */
function binsToFade(changes: number[], size: number, noise: number): number {
  const tolerance = Math.max(FOLLOWED_TO * size, noise);
  const bins = changes.findLastIndex((change) => !(Math.abs(change) <= tolerance)) + 1;
  if (bins > 0.75 * BINS) return Infinity;
  // Extrapolate the decay geometrically. Noise, or a small population with no slow agents left, hides a remainder that
  // would bias a mean over many runs.
  const lastSeen = Math.abs(changes[bins - 1]) / size;
  const stretch = lastSeen < 1 ? Math.log(LEFT_OVER) / Math.log(lastSeen) : Infinity;
  return bins && bins * Math.min(MOST_EXTRAPOLATION, stretch);
}
