import { downhillInverse, multiply, orthogonalize, pseudoInverse } from '../../math/matrices.ts';
import { transpose } from '../../math/statistics.ts';
import { addScaled, dot, inUnits, norm, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { Aim, Stencil } from './finite-differences.ts';

/** With more parameters, the Hessian is guessed, and then corrected only along the directions that steps take. */
export const MOST_MEASURED = 10;
/** A correction that changes a step by less than this share ends the corrections. */
const SETTLED = 0.02;

export const shareOneRisk = (aims: readonly Aim[]): boolean => aims.every(({ risk }) => risk === aims[0].risk);

/** The Hessian of a risk near a profile or, where the aims have several risks, the Jacobian of their own slopes. */
export class Curvature {
  /** Orthonormal, in steps of the stencil. */
  private readonly corrected: Vector[] = [];

  static async at(stencil: Stencil, seeds: number[], least: number): Promise<Curvature> {
    const isGuess = stencil.aims.length > MOST_MEASURED;
    const [matrix, undone] = await Promise.all([
      isGuess ? stencil.roughCurvature(seeds) : stencil.curvature(seeds),
      stencil.undone(seeds.slice(0, 1)),
    ]);
    return new Curvature(stencil, seeds, matrix, undone, least, isGuess);
  }

  private constructor(
    readonly stencil: Stencil,
    private readonly seeds: number[],
    public matrix: Vector[],
    private readonly undone: Vector[],
    /** The curvature to assume where there is none. */
    private readonly least: number,
    private readonly isGuess: boolean,
  ) {}

  /** For each list of slopes, the Newton step, in which only the `free` aims move. */
  async stepsFor(slopes: readonly Vector[], free: readonly number[]): Promise<Vector[]> {
    if (free.length === 0) return slopes.map((own) => zeros(own.length));
    let solve = this.solver(free);
    // The mean's step must be right, and so must the differences between seeds, which give the intervals.
    const tests = this.isGuess ? [slopes[0], ...slopes.slice(1, 3).map((own) => addScaled(own, slopes[0], -1))] : [];
    for (const test of tests) {
      for (let step = solve(test); await this.correctAlong(step); ) {
        solve = this.solver(free);
        const [before, after] = [step, solve(test)];
        if (norm(addScaled(after, before, -1)) <= SETTLED * norm(after)) break;
        step = after;
      }
    }
    return slopes.map(solve);
  }

  /** The same from the matrix as it stands, with no more runs. */
  solver(free: readonly number[]): (slopes: Vector) => Vector {
    const across = (vector: Vector) => orthogonalize(vector, this.undone).rest;
    const stiffness = norm(this.matrix.flat());
    const pinned = this.undone.reduce(
      (rows, direction) => rows.map((row, at) => addScaled(row, direction, stiffness * direction[at])),
      transpose(transpose(this.matrix.map(across)).map(across)),
    );
    const block = free.map((row) => free.map((column) => pinned[row][column]));
    const inverse = shareOneRisk(this.stencil.aims) ? downhillInverse(block, this.least) : pseudoInverse(block);
    return (slopes) => {
      const level = across(slopes);
      const moves = multiply(
        inverse,
        free.map((at) => -level[at]),
      );
      return slopes.map((_, at) => moves[free.indexOf(at)] ?? 0);
    };
  }

  /** A secant update, symmetric for one risk, that keeps the earlier ones. False if the direction is not new. */
  private async correctAlong(move: Vector): Promise<boolean> {
    const { steps, aims } = this.stencil;
    const wanted = inUnits(move, steps);
    const { rest } = orthogonalize(wanted, this.corrected);
    if (!(norm(rest) > 1e-3 * norm(wanted))) return false;
    // Long enough to move a typical parameter by about a step.
    const length = Math.sqrt(aims.length) / 2 / norm(rest);
    const { stencil, shift } = this.stencil.shifted(rest.map((part, at) => part * steps[at] * length));
    const fresh = orthogonalize(inUnits(shift, steps), this.corrected).rest;
    if (norm(fresh) < 0.01) return false;
    const [[here], [there]] = await Promise.all(
      [this.stencil, stencil].map((one) => one.slopes(this.seeds.slice(0, 1))),
    );
    const miss = scale(addScaled(addScaled(there, here, -1), multiply(this.matrix, shift), -1), 1 / norm(fresh));
    if (!miss.every(Number.isFinite)) return false;
    const direction = scale(fresh, 1 / norm(fresh));
    const dual = inUnits(direction, steps);
    const along = dot(
      miss,
      direction.map((part, at) => part * steps[at]),
    );
    const mirror = shareOneRisk(aims) ? addScaled(miss, dual, -along) : zeros(aims.length);
    this.matrix = this.matrix.map((row, at) => addScaled(addScaled(row, dual, miss[at]), mirror, dual[at]));
    this.corrected.push(direction);
    return true;
  }
}
