import type { Vector } from './vectors.ts';

/** Beyond this size a number counts as diverged. Its square is still finite, so a fit can report it. */
export const DIVERGED = 1e100;

/** A box: `[low, high]` for each coordinate. */
export type Bounds = readonly (readonly [number, number])[];

export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));

/** Euclidean projection onto the box. */
export const project = (point: Vector, bounds?: Bounds): Vector =>
  bounds ? point.map((value, index) => clamp(value, ...bounds[index])) : point;

export const isWithin = (point: Vector, bounds?: Bounds): boolean =>
  project(point, bounds).every((value, index) => value === point[index]);

export const isDiverged = (point: Vector): boolean => point.some((value) => Math.abs(value) > DIVERGED);

/** The least box that holds the points. */
export const boxOf = (points: readonly Vector[]): Bounds =>
  points[0].map((_, axis) => {
    const values = points.map((point) => point[axis]);
    return [Math.min(...values), Math.max(...values)];
  });
