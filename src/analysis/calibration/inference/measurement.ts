// Observations carry errors that no scenario simulates: rounding, and often noise of measurement. Both are added to the
// runs, so that the data and the runs are alike under the true parameters.

import { clamp } from '../../../math/bounds.ts';
import { principalAxes } from '../../../math/matrices.ts';
import type { Draws } from '../../../math/search.ts';
import { tQuantile } from '../../../math/t-quantile.ts';

import { addScaled, mean, scale, type Vector } from '../../../math/vectors.ts';
import {
  along,
  type Data,
  differences,
  meanSquare,
  movingMean,
  quantile,
  type Run,
  roundingVariance,
  type Track,
} from './history.ts';
import { outside, Surface, surfaceOf } from './regression.ts';

/** The measurement error of one track. */
export interface MeasurementError {
  /** The best estimate of its standard deviation. */
  readonly size: number;
  /** The standard deviation to give each cell. It allows for the estimate's own error. */
  readonly spreads: Vector;
  /** The standard error of log `size`. */
  readonly doubt: number;
  /** From one time to the next. */
  readonly correlation: number;
  /** What it would have to explain is too regular to be noise. */
  readonly isPattern: boolean;
}

/** `withheld`: the data are rougher than these runs, but other values of the parameters might make the runs as rough. */
export type Roughness = MeasurementError | 'withheld' | undefined;

/** So many standard deviations make a finding. */
const CLEAR = 2.6;
const [LEAST_CORRELATION, MOST_CORRELATION] = [-0.5, 0.7];
const LEAST_FOR_CORRELATION = 8;
/** The variance that noise may have, in units of its variogram at lag 1: 1 / (1 − ρ). More than that is a drift. */
const [LIKELY_DRIFT, ALLOWED_DRIFT] = [1.6, 2.5];

/** Half the mean squared change over a lag. Unlike a variance, it ignores luck that lasts the whole run. */
const variogram = (values: Vector, lag: number) => meanSquare(differences(values, lag)) / 2;

/** A track's noise in the data and in each run, once whatever a small change of the parameters could do is taken out. */
function noiseOf(track: Track, misses: Vector, surface: Surface, slopes: readonly Vector[]) {
  const axes = principalAxes(slopes.map((slope) => along(track, slope)))
    .filter(({ size }) => size > track.unit)
    .slice(0, track.cells.length - 2)
    .map(({ axis }) => axis);
  const unfitted = Math.sqrt(surface.residuals.length / surface.freedom);
  return {
    observed: outside(axes, along(track, misses)),
    simulated: surface.residuals.map((residual) => outside(axes, scale(along(track, residual), unfitted))),
    freedom: track.cells.length - axes.length,
  };
}

/**
 * For each track, by how much the data are rougher than the runs near `best`. The runs are rounded already.
 * `mayWithhold` says of each track whether the scenario's own noise comes first.
 */
export function roughness(
  data: Data,
  runs: readonly Run[],
  best: Vector,
  mayWithhold: readonly boolean[],
): Roughness[] {
  const points = runs.map(({ point }) => point);
  const surface = surfaceOf(runs);
  const misses = addScaled(data.history, surface.at(best), -1);
  // Central differences are exact for a quadratic.
  const slopes = principalAxes(points.map((point) => addScaled(point, best, -1))).map(({ axis, size }) => {
    const step = size / Math.sqrt(points.length);
    return addScaled(surface.at(addScaled(best, axis, step)), surface.at(addScaled(best, axis, -step)), -1);
  });
  return data.tracks.map((track, index) => {
    const { cells, error } = track;
    if (error !== undefined) {
      return { size: error, spreads: cells.map(() => error), doubt: 0, correlation: 0, isPattern: false };
    }
    if (cells.length < 4) return undefined;
    const { observed, simulated, freedom } = noiseOf(track, misses, surface, slopes);
    const level = (noise: Vector) => Math.log(variogram(noise, 1) + 3 * roundingVariance(track));
    const levels = new Surface(
      points,
      simulated.map((noise) => [level(noise)]),
      'linear',
    );
    const margin = CLEAR * Math.max(levels.noise(0), 0.1);
    if (level(observed) < levels.mean[0] + margin) return undefined;
    const isInReach = levels.dependence(0) > CLEAR && level(observed) < levels.reach(0, best.length)[1] + margin;
    if (mayWithhold[index] && isInReach) return 'withheld';
    const excess = excessOf(observed, simulated, freedom);
    const miss = along(track, misses);
    const drift = (meanSquare(miss) - quantile(simulated.map(meanSquare), 0.95)) / variogram(miss, 1);
    const isDrifting = drift > Math.max(ALLOWED_DRIFT, LIKELY_DRIFT * Math.exp(CLEAR * Math.sqrt(2 / freedom)));
    return excess && { ...excess, isPattern: excess.isPattern || isDrifting };
  });
}

/** The first-order autoregression that makes up the difference between the variograms, at lags 1 and 2. */
function excessOf(observed: Vector, simulated: readonly Vector[], freedom: number): MeasurementError | undefined {
  const own = [1, 2].map((lag) => mean(simulated.map((residual) => variogram(residual, lag))));
  const [near, far] = own.map((part, at) => variogram(observed, at + 1) - part);
  if (!(near > 0)) return undefined;
  const doubt = (1 + own[0] / near) / Math.sqrt(freedom);
  // The correlation of successive steps is (ρ − 1) / 2, and its inverse tanh has about that standard error.
  const stepScore = Math.atanh(clamp(far / near / 2 - 1, -0.99, 0.99));
  const correlationAt = (errors: number) => 1 + 2 * Math.tanh(stepScore + errors * doubt);
  const isCorrelated = freedom >= LEAST_FOR_CORRELATION && correlationAt(-0.5) > 0;
  const correlation = isCorrelated ? Math.min(correlationAt(0), MOST_CORRELATION) : 0;
  const allowance = tQuantile(0.975, (2 * freedom) / 3) / 1.96;
  // The error may be larger at some times, as when it is a share of the value.
  const local = movingMean(differences(observed).map((step) => step ** 2 / 2 - own[0]));
  const spreads = [local[0], ...local].map((part) => allowance * Math.sqrt(Math.max(near, part) / (1 - correlation)));
  return {
    size: Math.sqrt(near / (1 - correlation)),
    spreads,
    doubt: Math.min(0.3, doubt),
    correlation,
    isPattern: correlationAt(-CLEAR) > MOST_CORRELATION || correlationAt(CLEAR) < LEAST_CORRELATION,
  };
}

export const errorsIn = (all: readonly Roughness[]): (MeasurementError | undefined)[] =>
  all.map((one) => (one === 'withheld' ? undefined : one));

/** Gives a simulated history as it would have been observed. */
export function observer(data: Data, errors: readonly (MeasurementError | undefined)[], random: Draws) {
  // Series that repeat each other, as a forecast and the model often do, must not count as independent measurements.
  const firsts = new Map<string, number>();
  const twins = data.history.map((value, cell) => {
    const key = `${data.times[cell]} ${value}`;
    return firsts.get(key) ?? (firsts.set(key, cell) && cell);
  });
  const hasErrors = errors.some(Boolean);
  return (history: Vector): Vector => {
    const observed = [...history];
    const shocks = hasErrors ? history.map(() => random.normal()) : [];
    const [shift, luck] = [random.uniform(), random.normal()];
    data.tracks.forEach((track, index) => {
      const error = errors[index];
      let state = 0;
      track.cells.forEach((cell, at) => {
        if (error) {
          const kept = at === 0 ? 0 : error.correlation;
          state = kept * state + Math.sqrt(1 - kept ** 2) * shocks[twins[cell]];
          observed[cell] += state * error.spreads[at] * Math.exp(error.doubt * luck - error.doubt ** 2);
        }
        observed[cell] = dithered(observed[cell], track, shift);
      });
    });
    return observed;
  };
}

/** Rounds to a shifted grid. The error then lasts while the value stands still, yet leaves no steps in the mean. */
function dithered(value: number, { unit }: Track, shift: number): number {
  const units = value / unit;
  return Math.abs(units - Math.round(units)) < 1e-6 ? value : (Math.round(units + shift) - shift) * unit;
}
