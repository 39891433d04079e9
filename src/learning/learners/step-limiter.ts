import { type Constraints, nearestAllowed } from '../../math/constraints.ts';
import { addScaled, distance, dot, partWay, type Vector } from '../../math/vectors.ts';
import type { Model } from '../model.ts';

/**
 * Leaves default steps alone until a move turns back towards the start, because of noise or because people push back
 * harder than the loss's curvature suggests. From then on a step size is at most the distance travelled over the root
 * of the summed squared gradients (after Ivgi, Hinder and Carmon 2023), which shrinks as moves cancel.
 */
export class StepLimiter {
  private longest = Infinity;
  private squaredSlopes = 0;
  private moves = 0;
  private firstMove = 0;

  constructor(
    private readonly start: Model,
    private readonly allowed: Constraints = {},
  ) {}

  /** The step size that the moves so far permit. */
  cap(proposed: number): number {
    return Math.min(proposed, this.longest);
  }

  /**
   * Takes note of a gradient, or of as much as the constraints let through, and gives the step size to use on it. Trials
   * that `stray` from the model count as travel, or steps would dwindle to nothing whenever it passed the start.
   */
  stepOn(slope: Vector, model: Model, proposed: number, stray = 0): number {
    const tried = this.cap(proposed);
    this.note(model, nearestAllowed(addScaled(model, slope, -tried), this.allowed), tried, stray);
    return this.cap(proposed);
  }

  /** For a learner that has `reached` a model by a fit or many steps, of size `tried`: how far to go towards it. */
  towards(reached: Model, model: Model, tried: number): Model {
    this.note(model, reached, tried);
    return this.longest < tried ? partWay(model, reached, this.longest / tried) : reached;
  }

  private note(model: Model, reached: Model, tried: number, stray = 0): void {
    const move = distance(model, reached);
    if (move === 0) return;
    this.firstMove ||= move;
    this.squaredSlopes += (move / tried) ** 2;
    // The first move may be mostly noise, so it counts for ever less.
    const travelled = Math.max(distance(model, this.start), this.firstMove / Math.sqrt(++this.moves), stray);
    const turnsBack = dot(addScaled(reached, model, -1), addScaled(model, this.start, -1)) < 0;
    if (turnsBack || this.longest < Infinity) this.longest = travelled / Math.sqrt(this.squaredSlopes);
  }
}
