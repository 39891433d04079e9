import type { Model } from '../../learning/model.ts';
import { nearestAllowed } from '../../math/constraints.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { sum, type Vector } from '../../math/vectors.ts';
import { type Player, partOf } from './held-world.ts';

/** The nearest profile that every platform may deploy. */
export const allowedProfile = (players: readonly Player[], profile: Model): Model =>
  players.flatMap((player) => nearestAllowed(partOf(profile, player), player));

/**
 * Weights that sum to 1 cannot move singly. Near `profile`, a search treats each simplex as a box of all its weights but
 * the largest, which is left to make up the sum.
 */
export function simplexAsBox(players: readonly Player[], profile: Model) {
  const largest = players
    .filter(({ simplex }) => simplex)
    .map((player) => ({ player, index: player.offset + indexOfLargest(partOf(profile, player)) }));
  const balance = (vector: Vector, total: number) =>
    largest.reduce((own, { player, index }) => own.with(index, own[index] + total - sum(partOf(own, player))), vector);
  return {
    isFree: (index: number) => largest.every((one) => one.index !== index),
    toProfile: (moved: Model): Model => (largest.length > 0 ? allowedProfile(players, balance(moved, 1)) : moved),
    toStep: (step: Vector): Vector => balance(step, 0),
  };
}
