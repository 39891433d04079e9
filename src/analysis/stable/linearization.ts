// The Jacobian of the drift, known only along the directions that have been probed. A solve probes what it still needs
// (the generalized conjugate residual method), so Newton's method costs a few runs a step at any number of parameters.

import type { Model } from '../../learning/model.ts';
import {
  combine,
  eigenvalues,
  multiply,
  orthogonalize,
  principalAxes,
  pseudoInverse,
  spectralRadius,
} from '../../math/matrices.ts';
import { isSignificant, meanEach, meanSquare, standardError, transpose } from '../../math/statistics.ts';
import {
  addScaled,
  distance,
  dot,
  inUnits,
  mean,
  norm,
  partWay,
  scale,
  type Vector,
  zeros,
} from '../../math/vectors.ts';
import { type Drift, type DriftField, isUsable } from './drift.ts';

/** The drifts at two profiles, on either side of one point, or at it and to one side. */
export type Differences = (step: Vector) => Promise<[Drift, Drift]>;

/** Up to so many parameters, every direction is probed. With more, so many show the largest eigenvalues. */
const KRYLOV_STEPS = 10;
const MOST_DIRECTIONS = 60;
/** As a share of a slope. The step of a noisier one is widened. */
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
  /** Along each of the basis: how much the slope on one side surely differs from the central one, and over what length. */
  private readonly bends: { size: number; over: number }[] = [];
  /** The images as each seed alone has them. */
  private readonly ownImages: Vector[][] = [];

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
    return this.radiusOf(this.images);
  }

  /**
   * Its standard error: how far it moves when the Jacobian is shaken by as much as its noise. Unlike the error of one
   * slope, that holds where eigenvalues are close together, or sensitive to the entries off the diagonal.
   */
  get contractionError(): number {
    const { images, ownImages, contraction, seedCount } = this;
    if (seedCount < 2) return 0;
    const shaken = (own: Vector[], sign: number) =>
      this.radiusOf(images.map((image, at) => partWay(image, own[at], sign / Math.sqrt(seedCount - 1))));
    return Math.sqrt(meanSquare(ownImages.flatMap((own) => [1, -1].map((sign) => shaken(own, sign) - contraction))));
  }

  /** How far the contraction may be off for want of directions: twice what the last third of Arnoldi's steps changed. */
  get unexplored(): number {
    const { basis, images, units, contraction } = this;
    if (basis.length < KRYLOV_STEPS || basis.length === units.length) return 0;
    return 2 * Math.abs(contraction - this.radiusOf(images.slice(0, Math.ceil((2 / 3) * KRYLOV_STEPS))));
  }

  /** The most that a slope changes within the steps, or within `reach` of the centre in each parameter. */
  bendWithin(reach: Vector): number {
    const lengths = this.basis.map((row) => dot(row.map(Math.abs), inUnits(reach, this.units)));
    return Math.max(0, ...this.bends.map(({ size, over }, at) => size * Math.max(1, lengths[at] / over)));
  }

  get seedCount(): number {
    return this.ownImages.length;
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

  private radiusOf(images: Vector[]): number {
    const rows = this.basis
      .slice(0, images.length)
      .map((row, at) => multiply(images, row).map((slope, other) => slope + Number(at === other)));
    return rows.length > 0 ? spectralRadius(rows) : 0;
  }

  /** For each seed, by how much the slope to one side differs from the central one. */
  private bendsOf(above: Drift, below: Drift, direction: Vector, length: number): number[] {
    const { centre, units } = this;
    const sides = [above, below].map(({ profile }) => distance(profile, centre?.profile ?? profile));
    if (!centre || !(Math.min(...sides) > 0.9 * Math.max(...sides))) return [0];
    return centre.bySeed.map((own, seed) => {
      const bend = addScaled(addScaled(above.bySeed[seed], below.bySeed[seed], 1), own, -2);
      return dot(inUnits(bend, units), direction) / length;
    });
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
      const bends = this.bendsOf(above, below, direction, length);
      this.doubt = Math.max(this.doubt, 2.5 * noise, Math.abs(mean(bends)));
      this.bends.push({ size: isSignificant(bends, 0.95) ? Math.abs(mean(bends)) : 0, over: step / 2 });
      const add = (known: Vector[], own: Vector) =>
        known.push(basis.length > 0 ? addScaled(own, combine(known, move.parts), -1 / length) : own);
      add(images, slope);
      for (const [seed, own] of bySeed.entries()) {
        this.ownImages[seed] ??= [];
        add(this.ownImages[seed], own);
      }
      basis.push(direction);
      return true;
    }
  }
}

/** By central differences on these seeds. */
export async function linearizationOn(
  field: DriftField,
  profile: Model,
  seeds: number[],
  units: Vector,
  step: number,
  widest = step,
): Promise<Linearization> {
  const at = (move: Vector, sign: number) => field.at(field.probe.allowed(addScaled(profile, move, sign)), seeds);
  const both = (move: Vector) => Promise.all([at(move, 1), at(move, -1)]);
  return new Linearization(both, units, step, widest, await field.at(profile, seeds)).explore();
}
