import { type Bounds, project } from './bounds.ts';
import { multiply } from './matrices.ts';
import { solveSemidefinite } from './semidefinite.ts';
import { addScaled, dot, type Vector, zeros } from './vectors.ts';

/** A linear change of coordinates that moves only the last parameter. */
interface Coordinates {
  toRows(model: Vector): Vector;
  fromRows(model: Vector): Vector;
}

/** A convex quadratic, by its derivatives at `origin`, taken in the well-conditioned coordinates of a fit's rows. */
export interface Quadratic {
  readonly origin: Vector;
  readonly slope: Vector;
  readonly curvature: readonly Vector[];
}

/** Rounding can make the active set cycle, but only once there is nothing left to gain. */
const MOST_CHANGES_PER_PARAMETER = 10;

/**
 * The exact minimum within `bounds`, which must hold `origin`. This is the active-set method: solve for the free
 * parameters, hold one that meets its bound on the way, and release one that pulls inwards.
 */
export function minimizeQuadratic(
  { origin, slope, curvature }: Quadratic,
  bounds: Bounds,
  design: Coordinates,
): Vector {
  const curve = (vector: Vector) => multiply(curvature, vector);
  const slopeAt = (model: Vector) => addScaled(slope, curve(design.toRows(addScaled(model, origin, -1))), 1);
  /** For each parameter, -1 if it is held at its low bound, 1 at its high bound, and 0 if it is free. */
  const sides = zeros(origin.length);
  let model = origin;
  for (let change = 0; change < MOST_CHANGES_PER_PARAMETER * origin.length; change++) {
    const units = sides.map((_, index) => zeros(sides.length).with(index, 1));
    const axes = sides.at(-1) === 0 ? units : units.map((unit) => design.toRows(unit));
    const free = axes.map((axis, index) => (sides[index] === 0 ? axis : zeros(axis.length)));
    const along = (vector: Vector) => multiply(free, vector);
    const amounts = solveSemidefinite(free.map(curve).map(along), along(slopeAt(model)));
    const retreat = sides.at(-1) === 0 ? design.fromRows(amounts) : amounts;

    const headings = retreat.map((amount) => -Math.sign(amount));
    const walls = headings.map((heading, index) => bounds[index][heading > 0 ? 1 : 0]);
    const room = model.map((value, index) => (headings[index] ? (value - walls[index]) / retreat[index] : Infinity));
    const length = Math.min(1, ...room);
    model = project(addScaled(model, retreat, -length), bounds);
    if (length < 1) {
      const blocked = room.indexOf(length);
      sides[blocked] = headings[blocked];
      model = model.with(blocked, walls[blocked]);
      continue;
    }

    const gradient = slopeAt(model);
    const pulls = axes.map(
      (axis, index) => (sides[index] * dot(axis, gradient)) / Math.sqrt(dot(axis, curve(axis))) || 0,
    );
    const strongest = Math.max(...pulls);
    if (strongest <= 0) break;
    sides[pulls.indexOf(strongest)] = 0;
  }
  return model;
}
