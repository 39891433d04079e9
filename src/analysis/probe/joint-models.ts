import type { Model } from '../../learning/model.ts';
import { isVector } from '../../learning/model.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import type { Constraints } from '../../math/constraints.ts';
import { nearestAllowed } from '../../math/constraints.ts';
import { indexOfLargest } from '../../math/statistics.ts';
import { sum, type Vector } from '../../math/vectors.ts';

/**
 * A model for every platform, in order of declaration. Lists of numbers are joined end to end, and so can be searched
 * as one. Otherwise it is the only platform's model, or a list with one for each.
 */
export type Profile = unknown;

/** A platform's place in a profile of numbers. */
export interface Player extends Constraints {
  name: string;
  offset: number;
  /** Empty if its models are not lists of numbers. */
  start: Model;
  /** Of its parameters. */
  names: string[];
  /** It has a `release`, or a `train`, so what it deploys need not minimize its loss. */
  altersFits: boolean;
}

export const partOf = <Item>(profile: readonly Item[], { offset, start }: Player): Item[] =>
  profile.slice(offset, offset + start.length);

export const areVectors = (players: readonly Player[]): boolean => players.every(({ start }) => start.length > 0);

export const joinModels = (models: readonly unknown[], players: readonly Player[]): Profile =>
  areVectors(players) ? models.flat() : models.length === 1 ? models[0] : models;

export function playersOf(platforms: readonly Platform<unknown, unknown>[]): Player[] {
  let offset = 0;
  return platforms.map(({ name, problem: { start, bounds, simplex, names, release, train } }) => {
    const numbers = isVector(start) ? [...start] : [];
    const own = names ?? numbers.map((_, index) => (numbers.length > 1 ? `parameter ${index + 1}` : 'model'));
    const player = {
      name,
      offset,
      start: numbers,
      names: own.map((one) => (platforms.length > 1 ? `${name}'s ${one}` : one)),
      altersFits: Boolean(release ?? train),
      bounds,
      simplex,
    };
    offset += player.start.length;
    return player;
  });
}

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
