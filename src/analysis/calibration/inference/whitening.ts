// Decorrelates the noise of a history. A full covariance would need more runs than cells, so each cell is regressed on
// a few earlier ones (Vecchia 1988): recent cells of any track, and the running mean of its own, which stands for noise
// that lasts the whole run.

import { solveSemidefinite } from '../../../math/semidefinite.ts';
import { indexOfLargest, transpose } from '../../../math/statistics.ts';
import { addScaled, dot, type Vector, zeros } from '../../../math/vectors.ts';
import { byCell, type Data, roundingVariance } from './history.ts';
import type { Surface } from './regression.ts';

const RECENT_CELLS = 6;
const MOST_PREDICTORS = 3;
/** The F statistic that admits a predictor. */
const TO_ENTER = 5;

/** A linear map under which the residuals of `surface` are about independent, with variance 1. */
export function whitener(data: Data, surface: Surface): (deviation: Vector) => number[] {
  const size = data.history.length;
  const floors = byCell(data, roundingVariance);
  const spreads = floors.map((floor, cell) => Math.sqrt(surface.noise(cell) ** 2 + floor));
  const previous = zeros(size).fill(-1);
  for (const { cells } of data.tracks) for (let at = 1; at < cells.length; at++) previous[cells[at]] = cells[at - 1];

  /** The cells, followed by each one's running total. */
  const extended = (deviation: Vector) => {
    const totals = zeros(size);
    for (let cell = 0; cell < size; cell++) {
      totals[cell] = deviation[cell] / spreads[cell] + (previous[cell] < 0 ? 0 : totals[previous[cell]]);
    }
    return [...deviation, ...totals];
  };
  const columns = transpose(surface.residuals.map(extended));
  const rules = previous.map((last, cell) => {
    const recent = Array.from({ length: Math.min(cell, RECENT_CELLS) }, (_, back) => cell - 1 - back);
    const candidates = [...new Set([...(last < 0 ? [] : [last, size + last]), ...recent])];
    const { chosen, variance } = forwardSelection(columns, cell, candidates, surface.freedom);
    const weights = solveSemidefinite(
      chosen.map((a) => chosen.map((b) => dot(columns[a], columns[b]))),
      chosen.map((a) => dot(columns[a], columns[cell])),
    );
    return { chosen, weights, spread: Math.sqrt(variance + floors[cell]) };
  });
  return (deviation) => {
    const values = extended(deviation);
    return rules.map(
      ({ chosen, weights, spread }, cell) =>
        chosen.reduce((rest, predictor, at) => rest - weights[at] * values[predictor], values[cell]) / spread,
    );
  };
}

/** The candidates that best predict the target column, and the variance that they leave. */
function forwardSelection(columns: readonly Vector[], target: number, candidates: readonly number[], freedom: number) {
  const chosen: number[] = [];
  const sizes = candidates.map((candidate) => dot(columns[candidate], columns[candidate]));
  let rest = columns[target];
  let parts = candidates.map((candidate) => columns[candidate]);
  while (chosen.length < Math.min(MOST_PREDICTORS, candidates.length)) {
    const gains = parts.map((part, at) => {
      const size = dot(part, part);
      return size > 1e-9 * sizes[at] ? dot(part, rest) ** 2 / size : 0;
    });
    const best = indexOfLargest(gains);
    if (!(gains[best] > (TO_ENTER * Math.abs(dot(rest, rest) - gains[best])) / (freedom - chosen.length - 1))) break;
    const axis = parts[best];
    const without = (column: Vector) => addScaled(column, axis, -dot(axis, column) / dot(axis, axis));
    [rest, parts] = [without(rest), parts.map(without)];
    chosen.push(candidates[best]);
  }
  return { chosen, variance: dot(rest, rest) / (freedom - chosen.length) };
}
