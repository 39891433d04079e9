import { InputError } from '../../kernel/errors.ts';
import { TICKS_PER_UNIT } from '../../kernel/time.ts';
import { World } from '../../kernel/world.ts';
import { isModel } from '../../learning/model-space.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { requirePlatforms } from '../../learning/platform/platforms.ts';
import { isDiverged } from '../../math/bounds.ts';
import type { Job } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import { type RunOptions, type Simulation, start } from '../../scenario/simulation.ts';
import type { Player, Profile } from './joint-models.ts';
import { areVectors, joinModels, partOf, playersOf } from './joint-models.ts';

/** The share of agents whose next act is not waited for, since waits may have a long tail. */
const STRAGGLERS = 0.01;

/** A live world whose platforms do not learn, but deploy what they are told. */
export class HeldWorld {
  readonly platforms: readonly Platform<unknown, unknown>[];
  readonly players: readonly Player[];
  /** The longest of the platforms' rounds. */
  readonly round: number;
  private readonly simulation: Simulation;

  constructor(scenario: Scenario, { params, seed, until, interventions }: RunOptions) {
    // Drop the interventions' deployments, since the analysis chooses what is deployed.
    const others = interventions?.map(({ at, set, send }) => ({ at, set, send }));
    this.simulation = start(scenario, { params, seed, until, interventions: others });
    const { world } = this.simulation;
    this.platforms = requirePlatforms(world);
    this.round = Math.max(...this.platforms.map(({ every }) => every));
    this.players = playersOf(this.platforms);
  }

  /** The length of an ordinary run. */
  get usualRounds(): number {
    return Math.ceil(this.simulation.until / this.round);
  }

  /** The rounds until what is scheduled now has come: delayed reactions, wakes, messages, timers and `world.every`. */
  get roundsPending(): number {
    const { engine } = this;
    const due = engine.dueBy(Math.floor(STRAGGLERS * engine.agents));
    return (due - engine.tick) / TICKS_PER_UNIT / this.round;
  }

  get engine() {
    return World.contentsOf(this.simulation.world).engine;
  }

  /** A profile's models, one for each platform. */
  split(profile: Profile): unknown[] {
    const { players, platforms } = this;
    const whose = players.length > 1 ? ` (${players.map(({ name }) => name).join(', then ')})` : '';
    if (areVectors(players)) {
      const size = players.reduce((total, { start }) => total + start.length, 0);
      if (isModel(profile, size) && !isDiverged(profile)) return players.map((player) => partOf(profile, player));
      throw new InputError(`A model here is a list of ${size} finite number(s)${whose}, but got [${profile}].`);
    }
    const models = players.length === 1 ? [profile] : profile;
    if (Array.isArray(models) && models.length === players.length) {
      return platforms.map((platform, index) => platform.modelFrom(models[index]));
    }
    throw new InputError(`Give a list with a model for each platform${whose}.`);
  }

  /** What each platform would deploy if its part of `profile` were learnt. */
  release(profile: Profile): unknown[] {
    return this.split(profile).map((model, index) => this.platforms[index].release(model));
  }

  /** One model for each platform. */
  hold(models: readonly unknown[]): this {
    for (const [index, model] of models.entries()) this.platforms[index].hold(model);
    return this;
  }

  /** Runs until `rounds` rounds have passed in all, stopping just short of the deployment that opens the next. */
  finishRounds(rounds: number): void {
    if (rounds > 0) this.simulation.advance(rounds * this.round - 1 / TICKS_PER_UNIT);
  }
}

/** The models that people face at the end of an ordinary run. */
export const finalProfileJob: Job<RunOptions, { profile: Profile }> = {
  name: 'final-profile',
  perform(scenario, input) {
    const platforms = requirePlatforms(start(scenario, input).advance().world);
    const diverged = platforms.find(({ hasDiverged }) => hasDiverged);
    if (diverged)
      throw new InputError(`The model of ${diverged.name} diverges, so the run ends on none. Give a \`model\`.`);
    const models = platforms.map((platform) => platform.exported(platform.deployed));
    return { profile: joinModels(models, playersOf(platforms)) };
  },
};
