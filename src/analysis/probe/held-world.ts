import { InputError } from '../../kernel/errors.ts';
import { TICKS_PER_UNIT } from '../../kernel/time.ts';
import { World } from '../../kernel/world.ts';
import type { Model } from '../../learning/model.ts';
import { isModel } from '../../learning/platform/checks.ts';
import { requirePlatforms } from '../../learning/platform/find-platform.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { isDiverged } from '../../math/bounds.ts';
import type { Constraints } from '../../math/constraints.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, type Simulation, start } from '../../scenario/simulation.ts';

/** A platform's place in a profile: the models of all platforms, end to end, in order of declaration. */
export interface Player extends Constraints {
  name: string;
  offset: number;
  start: Model;
}

export const partOf = <Item>(profile: readonly Item[], { offset, start }: Player): Item[] =>
  profile.slice(offset, offset + start.length);

/** A live world whose platforms do not learn, but deploy what they are told. */
export class HeldWorld {
  readonly platforms: readonly Platform<unknown>[];
  readonly players: Player[] = [];
  /** The longest of the platforms' rounds. */
  readonly round: number;
  private readonly simulation: Simulation;

  constructor(scenario: Scenario, { params, seed, until, interventions }: RunOptions) {
    this.simulation = start(scenario, { params, seed, until, interventions });
    const { world } = this.simulation;
    this.platforms = requirePlatforms(world);
    this.round = Math.max(...this.platforms.map(({ every }) => every));
    let offset = 0;
    for (const { name, problem } of this.platforms) {
      this.players.push({ name, offset, start: [...problem.start], bounds: problem.bounds, simplex: problem.simplex });
      offset += problem.start.length;
    }
  }

  /** The length of an ordinary run. */
  get usualRounds(): number {
    return Math.ceil(this.simulation.until / this.round);
  }

  get engine() {
    return World.contentsOf(this.simulation.world).engine;
  }

  /** A profile's models, one for each platform. */
  split(profile: Model): Model[] {
    const size = this.players.reduce((total, { start }) => total + start.length, 0);
    if (isModel(profile, size) && !isDiverged(profile)) return this.players.map((player) => partOf(profile, player));
    const whose = this.players.length > 1 ? ` (${this.players.map(({ name }) => name).join(', then ')})` : '';
    throw new InputError(`A model here is a list of ${size} finite number(s)${whose}, but got [${profile}].`);
  }

  /** What each platform would deploy if its part of `profile` were learnt. */
  release(profile: Model): Model[] {
    return this.split(profile).map((model, index) => this.platforms[index].release(model));
  }

  hold(profile: Model): this {
    for (const [index, model] of this.split(profile).entries()) this.platforms[index].hold(model);
    return this;
  }

  /** Runs until `rounds` rounds have passed in all, stopping just short of the deployment that opens the next. */
  finishRounds(rounds: number): void {
    if (rounds > 0) this.simulation.advance(rounds * this.round - 1 / TICKS_PER_UNIT);
  }
}
