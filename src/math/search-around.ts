// Global search where the scale is unknown and the bounds may be infinite: the box search on a linear and on a
// logarithmic scale, steps of every size along each axis, and then the box search again in ever smaller boxes.

import { type Bounds, clamp, project } from './bounds.ts';
import { boxSearch, byValue, type Draws, type Found, measureAll, type Search } from './search.ts';
import { thinned } from './statistics.ts';
import type { Vector } from './vectors.ts';

interface Surroundings {
  centre: Vector;
  /** A coordinate whose bounds coincide stays put. */
  bounds: Bounds;
  random: Draws;
  hints?: readonly Vector[];
  /** About how many points to measure, if fewer than usual. */
  budget?: number;
}

/** Steps run from the least to the greatest of these multiples of the centre's size. */
const [LEAST_STEP, GREATEST_STEP] = [4 ** -11, 4 ** 8];
/** The logarithmic scale spans this factor either way. */
const LOG_SPAN = 1e3;
/** The linear scale reaches so many sizes where no bound stops it. */
const OPEN_REACH = 4;
const ZOOMS = [1, 1 / 4, 1 / 16];
const MOST_BUDGET = 300;
/** A smaller budget all goes to the linear scale. */
const LEAST_FOR_ALL_SCALES = 120;

const freeAxes = (bounds: Bounds) => bounds.flatMap(([low, high], axis) => (low < high ? [axis] : []));

/** The largest coordinate, at least 1, and at most the width of an axis's bounds. */
const sizeAlong = (axis: number, centre: Vector, bounds: Bounds) =>
  Math.min(Math.max(1, ...centre.map(Math.abs)), bounds[axis][1] - bounds[axis][0]);

/** Steps of every size, either way along each axis. */
export function ladderAround(centre: Vector, bounds: Bounds): Vector[] {
  const axes = freeAxes(bounds);
  // Closer together near the centre's own size, as far as the number of axes allows.
  const ratioAt = (share: number) =>
    Math.min(16, 2 ** (axes.length / 3) * (share > 1 / LOG_SPAN && share < LOG_SPAN ? 1 : 4));
  return axes.flatMap((axis) => {
    const values = new Set<number>();
    for (let share = LEAST_STEP; share <= GREATEST_STEP; share *= ratioAt(share)) {
      const step = share * sizeAlong(axis, centre, bounds);
      for (const sign of [-1, 1]) values.add(clamp(centre[axis] + sign * step, ...bounds[axis]));
    }
    return [...values].map((value) => centre.with(axis, value));
  });
}

/** The box search, with each free coordinate placed by its share of the unit interval. */
function* searchPlaced(
  { centre, bounds, random }: Surroundings,
  budget: number,
  place: (share: number, axis: number) => number,
): Search<Found[]> {
  const axes = freeAxes(bounds);
  const toPoint = (shares: Vector) =>
    project(
      axes.reduce((point, axis, at) => point.with(axis, place(shares[at], axis)), centre),
      bounds,
    );
  const search = boxSearch({ dimension: axes.length, budget, random });
  let turn = search.next();
  while (!turn.done) turn = search.next(yield turn.value.map(toPoint));
  return turn.value.map(({ point, value }) => ({ point: toPoint(point), value }));
}

/** The lowest points that were found, best first. */
export function* searchAround(surroundings: Surroundings): Search<Found[]> {
  const { centre, bounds, hints = [], budget: allowed = Infinity } = surroundings;
  const axes = freeAxes(bounds);
  const found = yield* measureAll([centre, ...hints].map((point) => project(point, bounds)));
  const ranked = () => found.filter(({ value }) => value < Infinity).sort(byValue);
  if (axes.length === 0) return ranked();

  const budget = Math.min(MOST_BUDGET, 80 * axes.length, allowed / 3);
  const size = (axis: number) => sizeAlong(axis, centre, bounds);
  const ends = bounds.map((own, axis) =>
    own.map((end) => (Number.isFinite(end) ? end : centre[axis] + Math.sign(end) * OPEN_REACH * size(axis))),
  );
  const linear = (share: number, axis: number) => ends[axis][0] * (1 - share) + ends[axis][1] * share;
  const logarithmic = (share: number, axis: number) => {
    const unit = size(axis) / LOG_SPAN;
    const [low, high] = bounds[axis].map((end) =>
      Math.asinh(clamp((end - centre[axis]) / unit, -(LOG_SPAN ** 2), LOG_SPAN ** 2)),
    );
    return centre[axis] + unit * Math.sinh(low * (1 - share) + high * share);
  };
  if (allowed < LEAST_FOR_ALL_SCALES) {
    found.push(...(yield* searchPlaced(surroundings, allowed, linear)));
    return ranked();
  }
  found.push(...(yield* searchPlaced(surroundings, budget, linear)));
  found.push(...(yield* searchPlaced(surroundings, budget, logarithmic)));
  found.push(
    ...(yield* measureAll(thinned(ladderAround(centre, bounds), Math.floor(allowed / 3)))).sort(byValue).slice(0, 1),
  );

  for (const zoom of ZOOMS) {
    const best = ranked().at(0)?.point ?? centre;
    // How far the search has come is the best guess at the scale of what it found.
    const moves = best.map((value, axis) => Math.abs(value - centre[axis]));
    const reach = (axis: number) => zoom * (moves[axis] || Math.max(...moves) || size(axis) / 16);
    const near = (share: number, axis: number) => best[axis] + (2 * share - 1) * reach(axis);
    found.push(...(yield* searchPlaced(surroundings, budget / 4, near)));
  }
  return ranked();
}
