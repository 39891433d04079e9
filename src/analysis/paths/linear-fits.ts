import { multiply, principalAxes, spectralRadius } from '../../math/matrices.ts';
import { meanEach, transpose } from '../../math/statistics.ts';
import { addScaled, dot, norm, scale, sum, type Vector } from '../../math/vectors.ts';

export type Path = readonly Vector[];

export const stepsOf = (path: Path): Vector[] => path.slice(1).map((point, at) => addScaled(point, path[at], -1));

const energyOf = (rows: Path) => sum(rows.map((row) => dot(row, row)));

function centredRows(rows: Path): Vector[] {
  const centre = meanEach(rows);
  return rows.map((row) => addScaled(row, centre, -1));
}

/**
 * One factor for all components, by regressing each point on the one before. Least squares understates a factor near 1
 * or -1 when noise is all that moves the path (Dickey and Fuller 1979), so `factor` is its size with that bias added.
 */
export function autoregression(path: Path): { factor: number; noise: number } {
  const [before, after] = [centredRows(path.slice(0, -1)), centredRows(path.slice(1))];
  const spread = energyOf(before);
  const slope = spread && sum(before.map((point, at) => dot(point, after[at]))) / spread;
  const residual = energyOf(after.map((point, at) => addScaled(point, before[at], -slope)));
  const noise = Math.sqrt(residual / Math.max(1, before.length - 2));
  const error = spread && noise / Math.sqrt(spread);
  const bias = Math.min((slope > 0 ? 1.7 : 0.5) * error, before.length * error ** 2);
  return { factor: Math.abs(slope) + bias, noise };
}

export interface Modes {
  /** The factor by which the slowest mode changes each step. */
  radius: number;
  /** The size of a step's unexplained part. */
  residual: number;
}

const MOST_MODES = 8;
/** Each state holds this many steps, which shows the modes of momentum, slow agents or a cycle in a single number. */
const DELAYS = [3, 2, 1];

/**
 * Dynamic mode decomposition: the linear law by which steps follow each other, in as many directions as it predicts to
 * within the share `error` of the weakest one. Noise is never predicted, and so adds no mode.
 */
export function modesOf(steps: Path, error: number, rounding: number): Modes | undefined {
  let best: (Modes & { rank: number }) | undefined;
  for (const delays of DELAYS.toReversed()) {
    const states = steps.slice(delays - 1).map((_, at) => steps.slice(at, at + delays).flat());
    const [before, after] = [states.slice(0, -1), states.slice(1)];
    // A law needs more transitions than it has modes, or it would fit anything.
    const most = Math.min(MOST_MODES, Math.floor((before.length - 1) / 2));
    if (most <= (best?.rank ?? 0)) continue;
    const axes = principalAxes(before).filter(({ size }, at) => at < most && size > rounding / error);
    for (let rank = axes.length; rank > (best?.rank ?? 0); rank--) {
      const basis = axes.slice(0, rank).map(({ axis }) => axis);
      const inputs = before.map((state) => multiply(basis, state));
      // The columns are orthogonal, so this is the pseudo-inverse.
      const inverse = transpose(inputs).map((column, at) => scale(column, 1 / axes[at].size ** 2));
      const weights = transpose(after).map((column) => multiply(inverse, column));
      const misses = after.map((state, at) => addScaled(state, multiply(weights, inputs[at]), -1));
      const miss = Math.sqrt(energyOf(misses) / (before.length - rank));
      if (miss * Math.sqrt(before.length) > error * axes[rank - 1].size) continue;
      // Standing still, as at a bound, obeys every law.
      if (before.filter((state) => norm(state) > 3 * miss + rounding).length <= 2 * rank) continue;
      const law = basis.map((axis) => multiply(transpose(weights), axis));
      best = { rank, radius: spectralRadius(law), residual: miss };
    }
  }
  return best;
}

/** The root mean square of the lengths. */
export const typicalLength = (vectors: Path): number => norm(vectors.map(norm)) / Math.sqrt(vectors.length);
