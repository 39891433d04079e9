// Picks a winner: the shared search over the whole box, a race among what it finds, and then both again close up.

import { clamp } from '../../math/bounds.ts';
import { byValue, type Draws, searchBox } from '../../math/search.ts';
import { mean, type Vector } from '../../math/vectors.ts';
import { allLevels, type Candidates, lineThrough } from './candidates.ts';

export interface Effort {
  /** About how many settings the search tries. */
  budget: number;
  replicates: number;
  random: Draws;
}

/** The second search reaches so far either way, as a share of each range. */
const CLOSE_UP = 0.1;
/** The seeds of a race's first round. */
const FIRST_SEEDS = 4;

/** The promising points, each from a basin of its own. Where there are few settings, all of them. */
export async function explore(candidates: Candidates, { budget, random }: Effort): Promise<Vector[]> {
  const levels = candidates.axes.map((axis) => allLevels(axis) ?? []);
  const settings = levels.reduce((product, { length }) => product * (length || Infinity), 1);
  if (settings > budget / FIRST_SEEDS) return search(candidates, (2 * budget) / 3, random, (point) => point);
  return levels.reduce<Vector[]>(
    (points, shares) => points.flatMap((one) => shares.map((share) => [...one, share])),
    [[]],
  );
}

/** The best point along the axes through `start`, and then close to that one. */
export async function refine(candidates: Candidates, start: Vector, effort: Effort): Promise<Vector> {
  const { axes } = candidates;
  const lines = axes.flatMap((_, index) => lineThrough(start, axes, index));
  const [centre = start] = await race(candidates, [start, ...lines], effort);
  const isFine = axes.map((axis) => !allLevels(axis));
  if (!isFine.includes(true)) return centre;
  // Whatever overshoots lands on the edge, where the best often lies.
  const near = (point: Vector) =>
    centre.map((share, axis) => (isFine[axis] ? clamp(share + CLOSE_UP * (2 * point[axis] - 1), 0, 1) : share));
  const found = await search(candidates, effort.budget / 3, effort.random, near);
  return (await race(candidates, [centre, ...found], effort))[0] ?? centre;
}

/** Each batch shares a seed, so that it is ranked on common random numbers, and no two do, so that no seed is overfitted. */
async function search(candidates: Candidates, budget: number, random: Draws, place: (point: Vector) => Vector) {
  const measure = async (points: readonly Vector[]) =>
    (await candidates.costs(points.map(place), candidates.freshSeeds(1))).flat();
  const found = await searchBox(measure, { dimension: candidates.axes.length, budget: Math.ceil(budget), random });
  return found.map(({ point }) => place(point));
}

/** Successive halving on common seeds. Gives the points that are not ruled out, best first, and equals in order. */
export async function race(candidates: Candidates, points: readonly Vector[], effort: Effort): Promise<Vector[]> {
  const seeds = candidates.freshSeeds(2 * effort.replicates);
  let left = candidates.distinct(points);
  const dropped: Vector[] = [];
  for (let count = FIRST_SEEDS; left.length > 1; count *= 2) {
    const costs = await candidates.costs(left, seeds.slice(0, count));
    const ranked = left
      .map((point, at) => ({ point, value: mean(costs[at]) }))
      .filter(({ value }) => !Number.isNaN(value))
      .sort(byValue)
      .map(({ point }) => point);
    left = ranked.splice(0, Math.ceil(ranked.length / 2));
    dropped.unshift(...ranked);
  }
  return [...left, ...dropped];
}
