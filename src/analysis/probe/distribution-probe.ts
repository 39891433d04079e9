// Samples the distribution map D(θ). A probe holds the platforms at θ with learning off, discards a burn-in of `wait`
// rounds, and measures the samples of the next `span` rounds. Every θ gets the same seeds and window (common random
// numbers), so differences between models have little noise.
// Read `readings.ts` next, for one such run, and `settling.ts` for how the burn-in is chosen. `measures.ts` builds
// `risk`, `refit`, `stability` and `move` on them, and `profiles.ts` joins several platforms' models into one vector.

import { InputError } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { isVector } from '../../learning/model.ts';
import { type Bounds, clamp } from '../../math/bounds.ts';
import { count, type Params } from '../../scenario/param.ts';
import type { Job, Runner } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { replicatesParam, runnerOf, type StudyOptions, seedsOf } from '../study.ts';
import { finalProfileJob, HeldWorld } from './held-world.ts';
import type { Profile } from './joint-models.ts';
import { allowedProfile, areVectors, type Player, partOf } from './joint-models.ts';
import { type ProbeInput, probeJob, type Questions, type Reading, type Window } from './readings.ts';
import { settlingJob } from './settling.ts';

export interface LabOptions<P extends Params = Params> extends StudyOptions<P> {
  /** How many samples to gather in each run, in whole rounds. Default: 30,000 for one parameter, else 10,000. */
  samples?: number;
  /** A fixed burn-in, in rounds, instead of finding out when the agents have settled. */
  wait?: number;
}

/** Agents that never settle have no distribution map. */
export class UnsettledError extends InputError {
  constructor(reason: string) {
    super(
      `${reason} To measure them after a fixed number of rounds instead, give \`wait\` (--wait); to watch for longer, raise \`until\`.`,
    );
  }
}

const USUAL_SAMPLES = 10_000;
/** The share of the window that a glance takes. */
const GLANCE = 0.1;
/** The sampling window stops short of the samples wanted rather than cost more than this in one run. */
const MOST_REACTIONS_LISTENING = 300_000;
const MOST_ROUNDS_LISTENING = 2000;

export const playersJob: Job<RunOptions, readonly Player[]> = {
  name: 'players',
  perform: (scenario, input) => new HeldWorld(scenario, input).players,
};

/** Measures a scenario's distribution map. All profiles share seeds and a window: common random numbers. */
export class DistributionProbe {
  readonly start: Model;
  /** Infinite where a platform has none. A simplex lies within its bounds, but does not fill them. */
  readonly bounds: Bounds;
  readonly seeds: number[];
  /** Held-out seeds, which no search has used. */
  readonly freshSeeds: number[];
  window: Window = { wait: 0, span: 1 };
  private readonly samples: number;
  /** A lower target for readings that return their samples, which costs far more than only summing them. */
  private readonly samplesKept: number;
  private readonly readings = new Map<string, Promise<Reading[]>>();

  static async open(scenario: Scenario, options: LabOptions): Promise<DistributionProbe> {
    const runner = runnerOf(options);
    const { params, seed, until, interventions } = options;
    const inputs = { params, seed, until, interventions };
    return new DistributionProbe(scenario, options, inputs, runner, await runner(playersJob, scenario, inputs));
  }

  private constructor(
    private readonly scenario: Scenario,
    private readonly options: LabOptions,
    private readonly inputs: RunOptions,
    private readonly runner: Runner,
    readonly players: readonly Player[],
  ) {
    this.start = players.flatMap(({ start }) => start);
    this.bounds = players.flatMap(
      ({ start, bounds, simplex }) =>
        bounds ?? start.map(() => (simplex ? [start.length === 1 ? 1 : 0, 1] : [-Infinity, Infinity])),
    );
    const replicates = replicatesParam(2).parse(options.replicates ?? replicatesParam(2).default, 'replicates');
    this.seeds = seedsOf(options, replicates);
    this.freshSeeds = seedsOf(options, replicates, replicates);
    const samples = options.samples ?? (this.start.length === 1 ? 3 : 1) * USUAL_SAMPLES;
    this.samples = count(1, { max: 1e7 }).parse(samples, 'samples');
    this.samplesKept = options.samples ?? USUAL_SAMPLES;
    if (options.wait !== undefined) this.window.wait = count(0, { max: 1e5 }).parse(options.wait, 'wait');
  }

  get hasVectors(): boolean {
    return areVectors(this.players);
  }

  /** For whatever moves a model's parameters. `what` begins a sentence. */
  requireVectors(what: string): void {
    if (this.hasVectors) return;
    throw new InputError(
      `${what} needs models that are lists of numbers. For other models, try one with \`compare --deploy\`, claim ` +
        '`isStable`, or measure them with `risk`, `stability` and `move` in a program.',
    );
  }

  /**
   * Sets the burn-in to what the agents need under these profiles. Returns true if earlier readings must be retaken.
   */
  async settle(profiles: readonly Profile[]): Promise<boolean> {
    if (this.options.wait !== undefined) return this.fitSpanToWait(profiles[0]);
    const otherSeed = this.seeds[1];
    const findings = await Promise.all(
      profiles.map((deployed) =>
        this.runner(settlingJob, this.scenario, {
          ...this.inputs,
          deployed,
          earlier: this.hasVectors && isVector(deployed) ? this.awayFrom(deployed) : undefined,
          otherSeed,
        }),
      ),
    );
    const settled = findings.map((finding) => {
      if (finding.settled) return finding;
      throw new UnsettledError(finding.reason);
    });
    const wait = Math.max(...settled.map((finding) => finding.wait));
    // The burn-in is known only to within a bin, and has a margin, so a slightly longer one invalidates nothing.
    if (this.readings.size > 0 && wait <= 1.5 * this.window.wait) return false;
    const spans = settled.map(({ isStill, samplesPerRound, reactionsPerRound }) =>
      isStill ? 1 : Math.min(this.spanFor(samplesPerRound), Math.ceil(MOST_REACTIONS_LISTENING / reactionsPerRound)),
    );
    this.window = { wait, span: Math.max(...spans) };
    return true;
  }

  /** For each seed, a reading from each platform. */
  read(deployed: Profile, asked: Questions & { release?: boolean } = {}, seeds = this.seeds): Promise<Reading[][]> {
    const { wait, span } = this.window;
    const heard = asked.samples ? Math.min(span, Math.ceil((span * this.samplesKept) / this.samples)) : span;
    return Promise.all(seeds.map((seed) => this.readOnce({ deployed, ...asked, wait, span: heard, seed })));
  }

  /**
   * A cheap reading for a search, on one seed and a short window. It is undefined if the run fails, since a search
   * tries models far beyond those that a scenario was written for.
   */
  glance(deployed: Profile, asked: Questions & { release?: boolean } = {}): Promise<Reading[] | undefined> {
    const { wait, span } = this.window;
    const input = { deployed, ...asked, wait, span: Math.ceil(span * GLANCE), seed: this.seeds[0] };
    return this.readOnce(input).catch(() => undefined);
  }

  /** The models on which an ordinary run ends. */
  async finalProfile(seed: number): Promise<Profile> {
    return (await this.runner(finalProfileJob, this.scenario, { ...this.inputs, seed })).profile;
  }

  /** How far a parameter typically moves near `profile`. */
  scaleAt(profile: Model): number[] {
    const size = Math.max(1, ...profile.map(Math.abs));
    return this.bounds.map(([low, high]) => Math.min(size, high - low));
  }

  allowed(profile: Model): Model {
    return allowedProfile(this.players, profile);
  }

  /** An allowed profile that differs well from `profile`. */
  awayFrom(profile: Model): Model {
    const others = this.otherValues(profile);
    // Weights that all moved the same way would be projected back to where they were.
    const moved = (player: Player) =>
      player.simplex ? partOf(profile, player).with(0, others[player.offset]) : partOf(others, player);
    return this.allowed(this.players.flatMap(moved));
  }

  /** For each parameter, a value within its bounds and well away from that in `profile`. */
  otherValues(profile: Model): number[] {
    const scales = this.scaleAt(profile);
    return profile.map((value, index) => {
      const [low, high] = this.bounds[index] ?? [value, value];
      return clamp(value + (value - low > high - value ? -0.5 : 0.5) * scales[index], low, high);
    });
  }

  private readOnce(input: ProbeInput): Promise<Reading[]> {
    // JSON identifies a list of numbers, but not a function or a private field, so other models get a fresh key.
    const key = this.hasVectors ? JSON.stringify(input) : String(this.readings.size);
    const reading = this.readings.get(key) ?? this.runner(probeJob, this.scenario, { ...this.inputs, ...input });
    if (!input.samples) this.readings.set(key, reading);
    return reading;
  }

  private async fitSpanToWait(profile: Profile): Promise<false> {
    if (this.readings.size > 0) return false;
    const [readings] = await this.read(profile, {}, this.seeds.slice(0, 1));
    const fewest = Math.min(...readings.map((reading) => reading.count));
    // The agents may still be changing, so keep the window short, and thus close to the time asked for.
    this.window.span = Math.min(this.spanFor(fewest), Math.ceil((this.window.wait + 1) / 10));
    return false;
  }

  private spanFor(samplesPerRound: number): number {
    return Math.min(MOST_ROUNDS_LISTENING, Math.ceil(this.samples / samplesPerRound));
  }
}
