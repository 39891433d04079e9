// The Jacobian of the drift, known only along the directions that have been probed. A solve probes what it still needs
// (the generalized conjugate residual method), so Newton's method costs a few runs a step at any number of parameters.

import type { Model } from '../../learning/model.ts';
import { combine, eigenvalues, multiply, orthogonalize, principalAxes, pseudoInverse } from '../../math/matrices.ts';
import { meanEach, standardError, transpose } from '../../math/statistics.ts';
import { addScaled, distance, dot, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import { type Drift, isUsable } from './drift.ts';

/** The drifts at two profiles, on either side of one point, or at it and to one side. */
export type Differences = (step: Vector) => Promise<[Drift, Drift]>;

/** Up to so many parameters, every direction is probed. With more, so many show the largest eigenvalues. */
const KRYLOV_STEPS = 10;
const MOST_DIRECTIONS = 60;
/** A noisier slope could call a point repelling that attracts, so its step is widened. */
const MOST_SLOPE_NOISE = 0.07;

export class Linearization {
  /** The largest standard error of a slope. */
  noise = 0;
  /** How far a slope may be off: by its noise, or because the slopes on the two sides differ. */
  doubt = 0;
  /** The longest step that a slope has needed, in units. */
  widestStep = 0;
  isMeasurable = true;
  /** Orthonormal in `units`, and what the Jacobian makes of each. */
  private readonly basis: Vector[] = [];
  private readonly images: Vector[] = [];

  /** Steps are `step` units long, or up to `widest` where they are noisy. */
  constructor(
    private readonly differences: Differences,
    private readonly units: Vector,
    private readonly step: number,
    private readonly widest = step,
    /** Between central differences. */
    private readonly centre?: Drift,
  ) {}

  /** The move that changes the drift by `change`, to within a share `tolerance`. */
  async solve(change: Vector, tolerance: number): Promise<Model> {
    const target = inUnits(change, this.units);
    for (;;) {
      const weights = this.basis.length > 0 ? multiply(pseudoInverse(transpose(this.images)), target) : [];
      const along = (rows: Vector[]) => (rows.length > 0 ? combine(rows, weights) : zeros(target.length));
      const residual = addScaled(target, along(this.images), -1);
      if (norm(residual) > tolerance * norm(target) && (await this.extend(residual))) continue;
      // Along unknown directions the refit is taken to stay put.
      return this.fromUnits(addScaled(along(this.basis), residual, -1));
    }
  }

  /** Like `solve`, with what is known already, and no move along the `flat` flattest directions. */
  solveAcross(change: Vector, flat: number): Model {
    if (this.basis.length <= flat) return zeros(change.length);
    const steep = principalAxes(transpose(this.images)).slice(0, this.basis.length - flat);
    const target = inUnits(change, this.units);
    const moves = steep.map(({ axis, size }) =>
      scale(combine(this.basis, axis), dot(combine(this.images, axis), target) / size ** 2),
    );
    return this.fromUnits(moves.reduce((total, move) => addScaled(total, move, 1), zeros(target.length)));
  }

  /** Probes enough directions for `spectrum`. */
  async explore(): Promise<this> {
    const { length } = this.units;
    if (length <= KRYLOV_STEPS) {
      for (const axis of this.units.keys()) await this.extend(zeros(length).with(axis, 1));
      return this;
    }
    let direction: Vector = this.units.map((_, axis) => Math.sin((axis + 1) ** 2));
    for (let step = 0; step < KRYLOV_STEPS && (await this.extend(direction)); step++) direction = this.images[step];
    return this;
  }

  /** The eigenvalues of the drift's Jacobian: each is 1 less than a factor by which retraining multiplies departures. */
  get spectrum() {
    return this.basis.length > 0 ? eigenvalues(this.basis.map((row) => multiply(this.images, row))) : [];
  }

  /** The spectral radius of retraining's Jacobian. */
  get contraction(): number {
    return Math.max(0, ...this.spectrum.map(({ real, imaginary }) => Math.hypot(real + 1, imaginary)));
  }

  /** The eigenvalue of least modulus. */
  get weakest(): { real: number; size: number } {
    const all = this.spectrum.map(({ real, imaginary }) => ({ real, size: Math.hypot(real, imaginary) }));
    return all.sort((a, b) => a.size - b.size)[0] ?? { real: Infinity, size: Infinity };
  }

  /** The projection of a direction onto the `count` flattest. */
  alongFlattest(direction: Vector, count: number): Vector {
    const axes = this.flattest(count).map((axis) => inUnits(axis, this.units));
    if (axes.length === 0) return direction;
    return this.fromUnits(combine(axes, multiply(axes, inUnits(direction, this.units))));
  }

  /** The directions along which the drift changes least, the least first. */
  flattest(count: number): Vector[] {
    const axes = principalAxes(transpose(this.images)).toReversed().slice(0, count);
    return axes.map(({ axis }) => this.fromUnits(combine(this.basis, axis)));
  }

  private fromUnits(vector: Vector): Vector {
    return vector.map((part, axis) => part * this.units[axis]);
  }

  /** False if there is nothing new to learn along the direction. */
  private async extend(wanted: Vector): Promise<boolean> {
    const { basis, images, units } = this;
    const { rest } = orthogonalize(wanted, basis);
    if (!(norm(rest) > 1e-3 * norm(wanted)) || basis.length >= MOST_DIRECTIONS) return false;
    for (let { step } = this; ; ) {
      const [above, below] = await this.differences(this.fromUnits(scale(rest, step / norm(rest))));
      // Constraints may have bent the step, so what counts is the move that was made.
      const move = orthogonalize(inUnits(addScaled(above.profile, below.profile, -1), units), basis);
      const length = norm(move.rest);
      if (length < 0.01 * step) return false;
      this.isMeasurable &&= isUsable(above.pooled) && isUsable(below.pooled);
      if (!this.isMeasurable) return false;
      const bySeed = above.bySeed.map((own, seed) =>
        scale(inUnits(addScaled(own, below.bySeed[seed], -1), units), 1 / length),
      );
      const direction = scale(move.rest, 1 / length);
      const noise = standardError(bySeed.map((own) => dot(own, direction))) || 0;
      const slope = meanEach(bySeed);
      const excess = noise / (MOST_SLOPE_NOISE * norm(slope));
      if (excess > 1 && step < this.widest) {
        // With common random numbers, noise falls only as the square root of the step.
        step = Math.min(this.widest, step * Math.max(2, excess ** 2));
        continue;
      }
      this.widestStep = Math.max(this.widestStep, step);
      this.noise = Math.max(this.noise, noise / Math.max(1, norm(slope)));
      const sides = [above, below].map(({ profile }) => distance(profile, this.centre?.profile ?? profile));
      const isCentral = this.centre && Math.min(...sides) > 0.9 * Math.max(...sides);
      const bend = isCentral ? addScaled(addScaled(above.pooled, below.pooled, 1), this.centre.pooled, -2) : [];
      this.doubt = Math.max(this.doubt, 2.5 * noise, Math.abs(dot(inUnits(bend, units), direction)) / length);
      images.push(basis.length > 0 ? addScaled(slope, combine(images, move.parts), -1 / length) : slope);
      basis.push(direction);
      return true;
    }
  }
}
