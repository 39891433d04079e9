// Data may depart from the scenario for a while: they shift, bend, or hold a wild value. The parameters absorb much of
// that, and what is left passes for noise, so the estimate is biased by more than its interval allows. A short series
// seldom proves a departure. So a likely one is not refused, but added to the runs at random, as one more error.

import type { Random } from '../../../kernel/random/random.ts';
import { orthogonalize, principalAxes } from '../../../math/matrices.ts';
import { indexOfLargest } from '../../../math/statistics.ts';
import { dot, mean, sum, type Vector } from '../../../math/vectors.ts';
import { along, type Data, quantile, roundingVariance, type Track } from './history.ts';

/** How the data, and each run, differ from the surface on one track. */
export interface Residuals {
  /** The directions in which a small change of the parameters moves the track. Noise along them is fitted away. */
  readonly axes: readonly Vector[];
  readonly observed: Vector;
  readonly simulated: readonly Vector[];
}

interface Shape {
  /** Where it leaves the scenario's course. */
  readonly time: number;
  /** Between 0 and 1. */
  heightAt(time: number): number;
  readonly prior: number;
}

/** The shapes that a track's departure may have, with the likeliest size and the posterior weight of each. */
export interface Departure {
  /** That of the likeliest shape. */
  readonly time: number;
  readonly cells: Track['cells'];
  readonly shapes: readonly (Shape & { size: number })[];
  readonly weights: Vector;
}

/** A longer track is averaged over blocks, and a shorter one cannot show a departure. */
const [LEAST_BLOCKS, MOST_BLOCKS] = [8, 40];
/** Some of a track must follow the scenario, or nothing would say which part does. */
const LONGEST = 0.75;
/** A temporary shift leaves more to see for the same bias, so it needs less help from the prior. */
const KIND_PRIORS = [0.5, 0.4, 0.1];
const CORRELATIONS = [0, 0.3, 0.6, 0.8, 0.9];
/** The prior standard deviation of a departure's size, in that of the noise's innovations. */
const USUAL_SIZE = 3;
/** The Bayes factor, for each track, below which the data speak against a departure. */
const LEAST_EVIDENCE = 0.4;
/**
 * The share of the scenario's own runs that would be taken to depart. A false alarm costs only width. Persistent noise
 * needs fewer, since its intervals already allow for slow swings.
 */
const FALSE_ALARMS = { independent: 0.2, persistent: 0.1 };
/** An interval must reach past the bias of the true shape, which may have only half of the weight. */
const MARGIN = 1.5;

/** Lasting shifts, changes of slope, and temporary shifts down to a single value. */
function shapesOver(times: Vector): Shape[] {
  const last = times.length - 1;
  const longest = Math.floor(LONGEST * times.length);
  /** Halfway to the block before. */
  const edge = (at: number) => ((times[at - 1] ?? -Infinity) + (times[at] ?? Infinity)) / 2;
  const shift = (from: number, to: number) => ({
    time: times[from || to],
    heightAt: (time: number) => Number(edge(from) <= time && time < edge(to)),
  });
  const bend = (from: number, to: number) => ({
    time: times[from],
    heightAt: (time: number) => Math.max(0, (time - times[from]) / (times[to] - times[from])),
  });
  const lengths = Array.from({ length: longest }, (_, at) => at + 1);
  const kinds = [
    lengths.flatMap((length) => [shift(0, length), shift(times.length - length, times.length)]),
    lengths.flatMap((length) => [bend(length, 0), bend(last - length, last)]),
    lengths
      .filter((length) => length < 4 || length % 3 === 0)
      .flatMap((length) => times.slice(length + 1).map((_, at) => shift(at + 1, at + 1 + length))),
  ];
  return kinds.flatMap((kind, at) => kind.map((shape) => ({ ...shape, prior: KIND_PRIORS[at] / kind.length })));
}

/** Regression on the axes under first-order autoregressive noise of unknown size, whose variance is at least `floor`. */
function regressionUnder(correlation: number, axes: readonly Vector[], floor: number) {
  const first = Math.sqrt(1 - correlation ** 2);
  const whiten = (values: Vector) =>
    values.map((value, at) => (at > 0 ? value - correlation * values[at - 1] : first * value));
  const fitted = principalAxes(axes.map(whiten)).filter(({ size }) => size > 1e-9);
  const directions = fitted.map(({ axis }) => axis);
  const logVolume = Math.log(first) - sum(fitted.map(({ size }) => Math.log(size)));
  return (values: Vector) => {
    const { rest } = orthogonalize(whiten(values), directions);
    const freedom = values.length - fitted.length;
    const squares = dot(rest, rest) + freedom * floor;
    return { rest, squares, freedom, logLikelihood: logVolume - (freedom / 2) * Math.log(squares) };
  };
}

/** Gives each shape's posterior size, and its weight. The weights add up to the Bayes factor against no departure. */
function weigher(shapes: readonly Shape[], times: Vector, regress: ReturnType<typeof regressionUnder>) {
  const regressors = shapes.map(({ heightAt }) => regress(times.map(heightAt)).rest);
  return (values: Vector) => {
    const { rest, squares, freedom } = regress(values);
    return regressors.map((regressor, at) => {
      const [overlap, precision] = [dot(regressor, rest), dot(regressor, regressor) + USUAL_SIZE ** -2];
      const gain = (1 - overlap ** 2 / precision / squares) ** (-freedom / 2);
      return { size: overlap / precision, weight: (shapes[at].prior * gain) / (USUAL_SIZE * Math.sqrt(precision)) };
    });
  };
}

export function departureOf(data: Data, track: Track, residuals: Residuals) {
  const { length } = track.cells;
  const count = Math.floor(length / Math.ceil(length / MOST_BLOCKS));
  if (count < Math.max(LEAST_BLOCKS, residuals.axes.length + 4)) return undefined;
  const inBlocks = (values: Vector) =>
    Array.from({ length: count }, (_, at) => mean(values.slice((at * length) / count, ((at + 1) * length) / count)));
  const [times, observed] = [along(track, data.times), residuals.observed].map(inBlocks);
  const [axes, simulated] = [residuals.axes, residuals.simulated].map((all) => all.map(inBlocks));

  const regressions = CORRELATIONS.map((correlation) => regressionUnder(correlation, axes, roundingVariance(track)));
  const logs = regressions.map((regress) => sum(simulated.map((values) => regress(values).logLikelihood)));
  const likeliest = indexOfLargest(logs);
  const shapes = shapesOver(times);
  const weigh = weigher(shapes, times, regressions[likeliest]);
  const parts = weigh(observed);
  const weights = parts.map(({ weight }) => weight);
  if (!(sum(weights) > LEAST_EVIDENCE * data.tracks.length)) return undefined;
  // Evidence counts by the departure's sum of squares: one that the parameters nearly absorb is faint, but biases most.
  const extents = shapes.map(({ heightAt }) => sum(times.map((time) => heightAt(time) ** 2)));
  const riskOf = (all: typeof parts) => sum(all.map(({ weight, size }, at) => weight * size ** 2 * extents[at]));
  const byChance = simulated.map((values) => riskOf(weigh(values)));
  const falseAlarms = FALSE_ALARMS[CORRELATIONS[likeliest] > 0 ? 'persistent' : 'independent'];
  if (riskOf(parts) <= quantile(byChance, 1 - falseAlarms / data.tracks.length)) return undefined;
  return {
    time: shapes[indexOfLargest(weights)].time,
    cells: track.cells,
    shapes: shapes.map((shape, at) => ({ ...shape, size: parts[at].size })),
    weights,
  } satisfies Departure;
}

/** A history with a random departure on each track that may have one, of either sign. */
export function departed(data: Data, departures: readonly (Departure | undefined)[], history: Vector, random: Random) {
  const moved = [...history];
  for (const departure of departures) {
    if (!departure) continue;
    const { size, heightAt } = departure.shapes[random.categorical(departure.weights)];
    const height = random.normal(0, MARGIN * Math.abs(size));
    for (const cell of departure.cells) moved[cell] += height * heightAt(data.times[cell]);
  }
  return moved;
}
