// Observations carry errors that no scenario simulates: rounding, and often noise of measurement. Both are added to the
// runs, so that the data and the runs are alike under the true parameters.

import type { Random } from '../../../kernel/random/random.ts';
import { combine, orthogonalize, principalAxes } from '../../../math/matrices.ts';
import { differences, meanSquare, standardDeviation, transpose } from '../../../math/statistics.ts';
import { addScaled, dot, evenlySpaced, mean, norm, scale, sum, type Vector } from '../../../math/vectors.ts';
import { type Departure, departureOf, type Residuals } from './departures.ts';
import { along, type Data, movingMean, type Run, roundingVariance, type Track } from './history.ts';
import { Surface, shapeOf, standardizer, surfaceOf } from './regression.ts';
import { dampedStep } from './search/descent.ts';

/** The measurement error of one track: a first-order autoregression. */
export interface MeasurementError {
  /** The best estimate of its standard deviation. */
  readonly size: number;
  /** For each cell, the root of its variogram at lag 1: the standard deviation that it would have if uncorrelated. */
  readonly spreads: Vector;
  /** The standard error of the logarithm of `spreads`. */
  readonly sizeError: number;
  /** The likelihood of each of the `CORRELATIONS`. Without them the error is independent, as a stated one is. */
  readonly weights?: Vector;
  /** What it would have to explain is too regular to be noise. */
  readonly isPattern: boolean;
}

/** `withheld`: the data are rougher than these runs, but other values of the parameters might make the runs as rough. */
export type Roughness = MeasurementError | 'withheld' | undefined;

/** So many standard deviations make a finding. */
const CLEAR = 2.6;
/** The autocorrelations that an error may have. A short series leaves many open, so each run draws its own. */
const CORRELATIONS = evenlySpaced(-0.5, 0.9, 14);
/** The Mahalanobis distance at which the measures of persistence, taken together, are unlike those of an error. */
const UNLIKE_ERROR = 4.5;
/** An error is told from a drift only in a series that spans so many of its correlation times, or if it is this weak. */
const [LEAST_SPANS, WEAK_CORRELATION] = [7, 0.6];
/** How many errors are simulated to weigh each autocorrelation. */
const TRIALS = 48;

/** Half the mean squared change over a lag. Unlike a variance, it ignores noise that lasts the whole run. */
const variogram = (values: Vector, lag: number) => meanSquare(differences(values, lag)) / 2;

interface Noise extends Residuals {
  /** What least squares leaves of the data within the ranges, which may forbid the change that fits a drift away. */
  readonly misses: Vector;
}

function noiseOf(track: Track, history: Vector, surface: Surface, best: Vector, steps: Vector): Noise {
  const at = (point: Vector) => along(track, surface.at(point));
  // Central differences are exact for a quadratic.
  const moves = steps.map((step, axis) =>
    addScaled(at(best.with(axis, best[axis] + step / 2)), at(best.with(axis, best[axis] - step / 2)), -1),
  );
  const axes = principalAxes(moves)
    .filter(({ size }) => size > track.unit)
    .slice(0, track.cells.length - 2)
    .map(({ axis }) => axis);
  const gaps = addScaled(at(best), along(track, history), -1);
  const slopes = moves.map((move, axis) => scale(move, 1 / steps[axis]));
  const change = addScaled(dampedStep(best, slopes, gaps, 0), best, -1);
  const observed = orthogonalize(gaps, axes).rest;
  const unfitted = Math.sqrt(surface.residuals.length / surface.freedom);
  return {
    axes,
    observed,
    simulated: surface.residuals.map((residual) => orthogonalize(scale(along(track, residual), unfitted), axes).rest),
    misses: gaps.length < best.length + 2 ? observed : addScaled(gaps, combine(slopes, change), 1),
  };
}

function noiseNear(data: Data, runs: readonly Run[], best: Vector): (track: Track) => Noise {
  const surface = surfaceOf(runs);
  const steps = transpose(runs.map(({ point }) => point)).map((shares) => 2 * standardDeviation(shares));
  return (track) => noiseOf(track, data.history, surface, best, steps);
}

/** For each track, how the data may depart from the runs near `best`. */
export function departuresIn(
  data: Data,
  runs: readonly Run[],
  best: Vector,
  errors: readonly Roughness[],
  random: Random,
): (Departure | undefined)[] {
  // An estimated error counts as independent, since its autocorrelation may be the departure's doing.
  const observe = observer(
    data,
    errorsIn(errors).map((error) => error && { ...error, weights: undefined }),
  );
  // The errors are added after the surface is fitted, since noise in its axes would hide a departure.
  const seen = runs.map(({ history }) => observe(history, random));
  const added = runs.map(({ history }, at) => addScaled(seen[at], history, -1));
  const noiseOn = noiseNear(data, runs, best);
  return data.tracks.map((whole) => {
    // A value that every run shares, such as a fixed start, has no noise, so a departure there would swamp the statistics.
    const track = { ...whole, cells: whole.cells.filter((cell) => seen.some((one) => one[cell] !== seen[0][cell])) };
    if (track.cells.length === 0) return undefined;
    const noise = noiseOn(track);
    const simulated = noise.simulated.map((own, at) => addScaled(own, along(track, added[at]), 1));
    return departureOf(data, track, { ...noise, simulated });
  });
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
  random: Random,
): Roughness[] {
  const points = runs.map(({ point }) => point);
  const noiseOn = noiseNear(data, runs, best);
  return data.tracks.map((track, index) => {
    const { cells, error } = track;
    if (error !== undefined) {
      return { size: error, spreads: cells.map(() => error), sizeError: 0, isPattern: false };
    }
    if (cells.length < 4) return undefined;
    const noise = noiseOn(track);
    const { observed, simulated } = noise;
    const level = (values: Vector) => Math.log(variogram(values, 1) + 3 * roundingVariance(track));
    const levels = new Surface(
      points,
      simulated.map((values) => [level(values)]),
      'linear',
    );
    const margin = CLEAR * Math.max(levels.noise(0), 0.1);
    if (level(observed) < levels.mean[0] + margin) return undefined;
    const isInReach = levels.dependence(0) > CLEAR && level(observed) < levels.reach(0, best.length)[1] + margin;
    return mayWithhold[index] && isInReach ? 'withheld' : errorIn(noise, random);
  });
}

/** An autoregression whose variogram at lag 1 is the square of `spreads`. */
function autoregression(shocks: Vector, spreads: Vector, correlation: number): number[] {
  let state = shocks[0];
  return shocks.map((shock, at) => {
    if (at > 0) state = correlation * state + Math.sqrt(1 - correlation ** 2) * shock;
    return (state * spreads[at]) / Math.sqrt(1 - correlation);
  });
}

/** Measures that rise with the autocorrelation: over two steps, over four, and over the whole series. */
function persistence(values: Vector): number[] {
  const step = variogram(values, 1);
  const lags = values.length > 8 ? [2, 4] : [2];
  return [...lags.map((lag) => variogram(values, lag)), meanSquare(values)].map((size) => Math.log(size / step + 0.01));
}

/** Whether measures of persistence are unlike those of all these trials, which are in order of autocorrelation. */
function isUnlikeAll(measures: Vector, trials: readonly Vector[][]): boolean {
  const scoresIn = (cloud: readonly Vector[]) =>
    transpose(cloud).map((all, at) => (measures[at] - mean(all)) / standardDeviation(all));
  return (
    Math.min(...scoresIn(trials[0])) < -CLEAR ||
    Math.max(...scoresIn(trials[trials.length - 1])) > CLEAR ||
    // A slow drift under independent noise is persistent over the whole series, but not over a few steps.
    trials.every((cloud) => norm(standardizer(cloud)(measures)) > UNLIKE_ERROR)
  );
}

/** The log density at `point` of the normal distribution that fits `cloud`, less a constant. */
function logDensity(point: Vector, cloud: readonly Vector[]): number {
  const { centre, axes } = shapeOf(cloud);
  const gap = addScaled(point, centre, -1);
  return -sum(axes.map(({ axis, spread }) => Math.log(spread) + (dot(axis, gap) / spread) ** 2 / 2));
}

/** The error that makes the runs as rough, and as persistent, as the data. */
function errorIn({ axes, observed, simulated, misses }: Noise, random: Random): MeasurementError | undefined {
  const own = mean(simulated.map((values) => variogram(values, 1)));
  const excess = variogram(observed, 1) - own;
  if (!(excess > 0)) return undefined;
  // The error may be larger at some times, as when it is a share of the value.
  const local = movingMean(differences(observed).map((step) => step ** 2 / 2 - own));
  const spreads = [local[0], ...local].map((part) => Math.sqrt(Math.max(excess, part)));

  // Fitting a short series hides much of its error's persistence, so the trials lose the same axes as the data.
  const shocks = Array.from({ length: TRIALS }, () => random.normals(observed.length));
  const trials = CORRELATIONS.map((correlation) =>
    shocks.map((some, at) => {
      const error = orthogonalize(autoregression(some, spreads, correlation), axes).rest;
      return persistence(addScaled(simulated[at % simulated.length], error, 1));
    }),
  );
  const logs = trials.map((cloud) => logDensity(persistence(observed), cloud));
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  const most = Math.max(WEAK_CORRELATION, 1 - LEAST_SPANS / observed.length);
  const credible = trials.filter((_, at) => CORRELATIONS[at] < most + 0.05);
  const isPattern = isUnlikeAll(persistence(misses), credible);
  return {
    size: Math.sqrt(excess / (1 - dot(weights, CORRELATIONS) / sum(weights))),
    spreads,
    sizeError: Math.min(0.3, (1 + own / excess) / Math.sqrt(observed.length - axes.length)),
    // A drift taken for a persistent error would spread the next wave so far that the drift no longer showed.
    weights: isPattern ? undefined : weights,
    isPattern,
  };
}

export const errorsIn = (all: readonly Roughness[]): (MeasurementError | undefined)[] =>
  all.map((one) => (one === 'withheld' ? undefined : one));

/** Gives a simulated history as it would have been observed. */
export function observer(data: Data, errors: readonly (MeasurementError | undefined)[]) {
  // Series that repeat each other, as a forecast and the model often do, must not count as independent measurements.
  const firsts = new Map<string, number>();
  const twins = data.history.map((value, cell) => {
    const key = `${data.times[cell]} ${value}`;
    return firsts.get(key) ?? (firsts.set(key, cell) && cell);
  });
  const hasErrors = errors.some(Boolean);
  return (history: Vector, random: Random): Vector => {
    const observed = [...history];
    const shocks = hasErrors ? random.normals(history.length) : [];
    const [shift, loudness] = [random.uniform(), random.normal()];
    data.tracks.forEach((track, index) => {
      const error = errors[index];
      const added =
        error &&
        autoregression(
          track.cells.map((cell) => shocks[twins[cell]] * Math.exp(error.sizeError * loudness)),
          error.spreads,
          error.weights ? CORRELATIONS[random.categorical(error.weights)] : 0,
        );
      for (const [at, cell] of track.cells.entries()) {
        observed[cell] = dithered(history[cell] + (added?.[at] ?? 0), track, shift);
      }
    });
    return observed;
  };
}

/** Rounds to a shifted grid. The error then lasts while the value stands still, yet leaves no steps in the mean. */
function dithered(value: number, { unit }: Track, shift: number): number {
  const units = value / unit;
  return Math.abs(units - Math.round(units)) < 1e-6 ? value : (Math.round(units + shift) - shift) * unit;
}
