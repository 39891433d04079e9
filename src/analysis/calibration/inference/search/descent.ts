// Levenberg–Marquardt descent in the unit box, with derivatives by finite differences.

import { clamp } from '../../../../math/bounds.ts';
import type { Found } from '../../../../math/search.ts';
import { solveSemidefinite } from '../../../../math/semidefinite.ts';
import { indexOfLargest } from '../../../../math/statistics.ts';
import { addScaled, distance, dot, scale, type Vector } from '../../../../math/vectors.ts';

/** Where a descent ended. `value` is the sum of the squared gaps. */
export interface End extends Found {
  /** For each parameter, the derivative of the gaps. */
  readonly slopes: readonly Vector[];
}

interface Limits {
  /** For each parameter, the least move that shows its effect. */
  leastProbes: Vector;
  /** It stops once the value is no more than this. */
  enough: number;
  /** It gives up if it is bound for such a point. */
  isKnown?(point: Vector): boolean;
}

const MOST_STEPS = 10;
const [FIRST_PROBE, LEAST_PROBE] = [0.03, 1e-4];

/** `gapsAt` gives undefined where a run fails. */
export async function descend(
  gapsAt: (points: readonly Vector[]) => Promise<(Vector | undefined)[]>,
  origin: Vector,
  { leastProbes, enough, isKnown }: Limits,
): Promise<End | undefined> {
  async function slopesAt(point: Vector, gaps: Vector, probe: number): Promise<Vector[]> {
    const moves = point.map((share, axis) => Math.max(probe, leastProbes[axis]) * (share < 0.5 ? 1 : -1));
    const moved = await gapsAt(moves.map((move, axis) => point.with(axis, point[axis] + move)));
    return moved.map((there, axis) => scale(addScaled(there ?? gaps, gaps, -1), 1 / moves[axis]));
  }

  let [point, probe, damping] = [origin, FIRST_PROBE, 1e-4];
  let [gaps] = await gapsAt([point]);
  if (!gaps) return undefined;
  let slopes: Vector[] = [];
  for (let step = 0; step < MOST_STEPS; step++) {
    const before = dot(gaps, gaps);
    // Where runs move in steps, a fine probe may fall within one, and the coarser slope is the truer.
    slopes = (await slopesAt(point, gaps, probe)).map((slope, axis) =>
      probe < FIRST_PROBE && dot(slope, slope) === 0 ? slopes[axis] : slope,
    );
    let next: Vector | undefined;
    for (let attempt = 0; attempt < 3 && !next; attempt++) {
      const target = dampedStep(point, slopes, gaps, damping);
      if (isKnown?.(target)) return undefined;
      const [there] = await gapsAt([target]);
      if (there && dot(there, there) < before) [next, gaps, damping] = [target, there, damping / 10];
      else if (distance(target, point) < probe) break;
      else damping = Math.max(0.05, damping * 20);
    }
    if (!next) break;
    probe = clamp(distance(next, point) / 4, LEAST_PROBE, FIRST_PROBE);
    point = next;
    const after = dot(gaps, gaps);
    if (after > 0.9 * before || after <= enough) break;
  }
  return { point, slopes, value: dot(gaps, gaps) };
}

/** The Levenberg–Marquardt step. A parameter that it would take out of the box stops there, and the rest are solved again. */
export function dampedStep(point: Vector, slopes: readonly Vector[], gaps: Vector, damping: number): Vector {
  const normal = slopes.map((a, i) => slopes.map((b, j) => dot(a, b) * (i === j ? 1 + damping : 1)));
  const move = solveSemidefinite(
    normal,
    slopes.map((slope) => -dot(slope, gaps)),
  );
  const allowed = move.map((part, axis) => clamp(part, -point[axis], 1 - point[axis]));
  const axis = indexOfLargest(move.map((part, at) => Math.abs(part - allowed[at])));
  if (allowed[axis] === move[axis]) return addScaled(point, move, 1);
  const [stopped, rest] = [point.with(axis, move[axis] > 0 ? 1 : 0), addScaled(gaps, slopes[axis], allowed[axis])];
  return dampedStep(stopped, slopes.with(axis, scale(slopes[axis], 0)), rest, damping);
}
