import type { Model } from '../../learning/model.ts';
import { clamp, project } from '../../math/bounds.ts';
import { nullDirections } from '../../math/matrices.ts';
import { meanEach, transpose } from '../../math/statistics.ts';
import { addScaled, mean, scale, type Vector, zeros } from '../../math/vectors.ts';
import { AS_LEARNT, type RiskOf } from '../probe/comparison.ts';
import type { DistributionProbe } from '../probe/distribution-probe.ts';
import { simplexAsBox } from '../probe/joint-models.ts';
import { deployedOf } from '../probe/measures.ts';
import type { Reading } from '../probe/readings.ts';

/** One coordinate of a search: a parameter, and the risk to minimize over it. */
export interface Aim {
  index: number;
  risk: RiskOf;
}

/** Finite differences of performative risks around a profile. Near a bound they are taken further in. */
export class Stencil {
  /** For each aim, how far the profile lies from where the differences are taken. */
  readonly offsets: Vector;
  private readonly centre: Model;
  private readonly toProfile: (moved: Model) => Model;

  /** `steps` has one for each aim. */
  constructor(
    private readonly probe: DistributionProbe,
    profile: Model,
    readonly aims: readonly Aim[],
    readonly steps: Vector,
  ) {
    const centre = [...profile];
    for (const [at, { index }] of aims.entries()) {
      const [low, high] = probe.bounds[index];
      centre[index] = clamp(profile[index], low + steps[at], high - steps[at]);
    }
    this.centre = centre;
    this.offsets = aims.map(({ index }) => profile[index] - centre[index]);
    this.toProfile = simplexAsBox(probe.players, profile).toProfile;
  }

  /** For each seed, the slope of each aim's risk along its own parameter. */
  async slopes(seeds: number[]): Promise<Vector[]> {
    const along = async ({ risk }: Aim, at: number) => {
      const [above, below] = await Promise.all([this.read([at], 1, seeds), this.read([at], -1, seeds)]);
      return above.map((readings, seed) => (risk(readings) - risk(below[seed])) / (2 * this.steps[at]));
    };
    return transpose(await Promise.all(this.aims.map(along)));
  }

  /** For each seed, the curvature of each aim's risk along its own parameter. It needs no runs that `slopes` does not, but one. */
  async bends(seeds: number[]): Promise<Vector[]> {
    const along = async (aim: Aim, at: number) => scale(await this.bend(aim, [at], seeds), this.steps[at] ** -2);
    return transpose(await Promise.all(this.aims.map(along)));
  }

  /** How the mean slopes change with each parameter. It costs two runs for each pair of them. */
  async curvature(seeds: number[]): Promise<Vector[]> {
    const { aims, steps } = this;
    const entry = async (aim: Aim, row: number, column: number) => {
      const moves = row === column ? [[row]] : [[row, column], [row], [column]];
      const [both, ...singly] = await Promise.all(moves.map(async (own) => mean(await this.bend(aim, own, seeds))));
      return row === column
        ? both / steps[row] ** 2
        : (both - singly[0] - singly[1]) / (2 * steps[row] * steps[column]);
    };
    return Promise.all(aims.map((aim, row) => Promise.all(aims.map((_, column) => entry(aim, row, column)))));
  }

  /** A guess at `curvature` from one more run: off the diagonal, it is that of the loss on samples that stay put. */
  async roughCurvature(seeds: number[]): Promise<Vector[]> {
    const { aims, steps } = this;
    const pairs = aims.flatMap((_, row) => zeros(row).map((_, column) => [row, column]));
    const models = [...aims.map((_, at) => [at]), ...pairs].map((moves) => this.moved(moves, 1));
    const [readings, bends] = await Promise.all([this.probe.glance(this.moved([], 1), { models }), this.bends(seeds)]);
    const diagonal = meanEach(bends);
    return aims.map(({ risk }, row) =>
      aims.map((_, column) => {
        if (row === column || !readings) return row === column ? diagonal[row] : 0;
        const [larger, smaller] = [Math.max(row, column), Math.min(row, column)];
        const scored = (model: number) => risk(readings.map(({ risks }) => ({ risk: risks[model] })));
        const both = scored(aims.length + (larger * (larger - 1)) / 2 + smaller);
        return (both - scored(row) - scored(column) + risk(readings)) / (steps[row] * steps[column]);
      }),
    );
  }

  /** The same differences, about a centre that has moved by `shift`, with one part for each aim. */
  shifted(shift: Vector): { stencil: Stencil; shift: Vector } {
    const moved = [...this.centre];
    for (const [at, { index }] of this.aims.entries()) moved[index] += shift[at];
    const stencil = new Stencil(this.probe, moved, this.aims, this.steps);
    return { stencil, shift: this.aims.map(({ index }) => stencil.centre[index] - this.centre[index]) };
  }

  /** The allowed profile that a move leads to, with one part for each aim. */
  allowedAfter(profile: Model, move: Vector): Model {
    const moved = [...profile];
    for (const [at, { index }] of this.aims.entries()) moved[index] += move[at];
    return this.probe.allowed(this.toProfile(project(moved, this.probe.bounds)));
  }

  /** Directions that `release` undoes, such as the length of a model that is deployed normalized. */
  async undone(seeds: number[]): Promise<Vector[]> {
    if (!this.probe.altersFits) return [];
    const along = async (_: Aim, at: number) => {
      const [[above], [below]] = await Promise.all([this.read([at], 1, seeds), this.read([at], -1, seeds)]);
      return scale(addScaled(deployedOf(above), deployedOf(below), -1), 1 / (2 * this.steps[at]));
    };
    return nullDirections(transpose(await Promise.all(this.aims.map(along))));
  }

  private moved(moves: number[], sign: number): Model {
    const moved = [...this.centre];
    for (const at of moves) moved[this.aims[at].index] += sign * this.steps[at];
    return this.toProfile(moved);
  }

  private read(moves: number[], sign: number, seeds: number[]): Promise<Reading[][]> {
    return this.probe.read(this.moved(moves, sign), AS_LEARNT, seeds);
  }

  private async bend({ risk }: Aim, moves: number[], seeds: number[]): Promise<number[]> {
    const [above, below, middle] = await Promise.all([
      this.read(moves, 1, seeds),
      this.read(moves, -1, seeds),
      this.read([], 1, seeds),
    ]);
    return middle.map((readings, seed) => risk(above[seed]) + risk(below[seed]) - 2 * risk(readings));
  }
}
