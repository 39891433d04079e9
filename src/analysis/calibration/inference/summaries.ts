// Reduces a history to a few statistics, which are learnt from earlier runs (compare Fearnhead and Prangle 2012).
// Poor ones cost precision, but not validity: their distribution is measured on other runs.

import { multiply, orthogonalize, principalAxes } from '../../../math/matrices.ts';
import { centred, differences, meanSquare, transpose } from '../../../math/statistics.ts';
import { addScaled, dot, scale, sum, type Vector, zeros } from '../../../math/vectors.ts';
import { along, type Data, movingMean, type Run, roundingVariance } from './history.ts';
import { byChance, surfaceOf } from './regression.ts';
import { whitener } from './whitening.ts';

export interface Summary {
  /** The whitened history, along each direction in which the parameters move its mean: generalized least squares. */
  readonly path: Vector;
  /** For each track that is long enough, the log variance of the steps of its noise, and that noise's autocorrelation. */
  readonly noise: Vector;
  /** For each track, the size of what no parameter could explain: cell by cell, and over stretches of time. */
  readonly unexplained: Vector;
}

export const LEAST_FOR_NOISE = 6;
const STRETCHES = 5;

export function summarizer(data: Data, runs: readonly Run[]): (history: Vector) => Summary {
  const surface = surfaceOf(runs);
  const whiten = whitener(data, surface);
  const moves = transpose(surface.slopes);
  const whitened = moves.map(whiten);
  // One more than there are parameters, for curvature.
  const leading = principalAxes(whitened)
    .slice(0, runs[0].point.length + 1)
    .filter(({ size }) => size > 1e-9);
  const axes = leading.map(({ axis }) => axis);
  // The noise is read with the clear directions taken out. The others may be noise themselves.
  const rawAxes = leading
    .filter(({ size }) => size * Math.sqrt(runs.length) > byChance(data.history.length, moves.length))
    .map(({ axis, size }) => multiply(surface.slopes, scale(multiply(whitened, axis), size ** -2)));
  const long = data.tracks.filter(({ cells }) => cells.length >= LEAST_FOR_NOISE);
  const spreads = long.map((track) =>
    movingMean(track.cells.map((cell) => surface.noise(cell) ** 2 + roundingVariance(track))).map(Math.sqrt),
  );

  return (history) => {
    const deviation = addScaled(history, surface.mean, -1);
    const { parts: path, rest } = orthogonalize(whiten(deviation), axes);
    const noise = rawAxes.reduce((rest, axis, at) => addScaled(rest, axis, -path[at]), deviation);
    return {
      path,
      noise: long.flatMap((track, at) => noiseMoments(along(track, noise), spreads[at])),
      unexplained: data.tracks.flatMap((track) => unexplainedSizes(along(track, rest))),
    };
  };
}

function noiseMoments(noise: Vector, spreads: Vector): number[] {
  const values = noise.map((value, at) => value / spreads[at]);
  const deviations = centred(values);
  const correlation = dot(deviations.slice(1), deviations.slice(0, -1)) / dot(deviations, deviations) || 0;
  return [Math.log(meanSquare(differences(values)) + 1e-12), Math.atanh(0.999 * correlation)];
}

/** Cube roots make sums of squares about normal (Wilson and Hilferty 1931). The floor is that of rounding. */
function unexplainedSizes(values: Vector): number[] {
  const totals = zeros(Math.min(STRETCHES, values.length));
  for (const [at, value] of values.entries()) totals[Math.floor((at * totals.length) / values.length)] += value;
  return [meanSquare(values), sum(totals.map((total) => total ** 2)) / values.length].map((size) =>
    Math.cbrt(size + 0.01),
  );
}
