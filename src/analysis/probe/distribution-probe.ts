// Samples the distribution map D(θ). A probe holds the platforms at θ with learning off, discards a burn-in of `wait`
// rounds, and measures the samples of the next `span` rounds. Every θ gets the same seeds and window (common random
// numbers), so differences between models have little noise.
// Read `readings.ts` next, for one such run, and `settling.ts` for how the burn-in is chosen. `measures.ts` builds
// `risk`, `refit`, `stability` and `move` on them, and `profile-space.ts` joins several platforms' models into one vector.

import { InputError, messageOf } from '../../kernel/errors.ts';
import type { Model } from '../../learning/model.ts';
import { isVector } from '../../learning/model.ts';
import { count, type Params } from '../../scenario/param.ts';
import type { Job, Runner } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { replicatesParam, runnerOf, type StudyOptions, seedsOf } from '../study.ts';
import type { Frame } from './frame.ts';
import { finalProfileJob, HeldWorld } from './held-world.ts';
import type { Player, Profile } from './joint-models.ts';
import { ProfileSpace } from './profile-space.ts';
import { type ProbeInput, probeJob, type Questions, type Reading, type Window } from './readings.ts';
import { SMALL_CROWD, settlingJob } from './settling.ts';

export interface LabOptions<P extends Params = Params> extends StudyOptions<P> {
  /** How many samples to gather in each run, in whole rounds. Default: 30,000 for one parameter, else 10,000. */
  samples?: number;
  /** A fixed burn-in, in rounds, instead of finding out when the agents have settled. */
  wait?: number;
}

/** Agents that never settle have no distribution map. */
export class UnsettledError extends InputError {
  constructor(readonly reason: string) {
    super(
      `${reason} To measure them after a fixed number of rounds instead, give \`wait\` (--wait); to watch for longer, raise \`until\`.`,
    );
  }
}

const USUAL_SAMPLES = 10_000;
/** The share of the window that a glance takes. */
const GLANCE = 0.1;
/** Unless `samples` is given, the sampling window stops short of them rather than cost more than this in one run. */
const MOST_REACTIONS_SAMPLED = 60_000;
const MOST_ROUNDS_SAMPLED = 2000;
const MOST_ROUNDS_ASKED = 1e5;
/** With more parameters, the search for the optimum takes many runs, so all but refits get a shorter window. */
const MOST_FULLY_SAMPLED = 6;
const WITNESSES = 3;
/** What any run costs, in simple reactions. */
const SETTING_UP = 2000;
/** What one reading on all of the seeds chosen may cost, and one along each axis. */
const [WORK_FOR_FEW, WORK_FOR_AXES] = [1e5, 8e5];
/** What a reading may cost that checks an end of an interval, and the most seeds that this may add up to. */
const [WORK_FOR_CHECK, MOST_CHECKING] = [1.5e5, 32];

export type Asked = Questions & {
  /** Treat the profile as learnt, and deploy what the platforms would release for it. */
  release?: boolean;
  /** Double the burn-in, to see what it leaves over. */
  waitsTwice?: boolean;
  /** The refit is only a landmark, so it can do with the shorter window of other questions. */
  isLandmark?: boolean;
};

export const playersJob: Job<RunOptions, Pick<HeldWorld, 'players' | 'usualRounds'>> = {
  name: 'players',
  perform(scenario, input) {
    const { players, usualRounds } = new HeldWorld(scenario, input);
    return { players, usualRounds };
  },
};

/** Measures a scenario's distribution map. All profiles share seeds and a window: common random numbers. */
export class DistributionProbe extends ProfileSpace {
  readonly seeds: number[];
  /** Held-out seeds, which no search has used. */
  readonly freshSeeds: number[];
  window: Window = { wait: 0, span: 1 };
  /** A burn-in that is not measured. */
  private fixedWait: number | undefined;
  private readonly samples: number;
  /** A lower target for readings that return their samples, which costs far more than only summing them. */
  private readonly samplesKept: number;
  private readonly readings = new Map<string, Promise<Reading[]>>();

  /** `usualSamples` replaces the default of `options.samples`. */
  static async open(scenario: Scenario, options: LabOptions, usualSamples?: number): Promise<DistributionProbe> {
    const runner = runnerOf(options);
    const { params, seed, until, interventions } = options;
    const inputs = { params, seed, until, interventions };
    const { players, usualRounds } = await runner(playersJob, scenario, inputs);
    return new DistributionProbe(scenario, options, inputs, runner, players, usualRounds, usualSamples);
  }

  private constructor(
    private readonly scenario: Scenario,
    private readonly options: LabOptions,
    private readonly inputs: RunOptions,
    private readonly runner: Runner,
    players: readonly Player[],
    /** The length of an ordinary run. */
    readonly usualRounds: number,
    private readonly usualSamples?: number,
    /** The coordinates of profiles, if they are not the platforms' own. */
    readonly frame?: Frame,
    /** Why runs failed under the models that searches left out. */
    readonly failures = new Set<string>(),
  ) {
    super(players, frame?.isFocused);
    const replicates = replicatesParam(2).parse(options.replicates ?? replicatesParam(2).default, 'replicates');
    this.seeds = seedsOf(options, replicates);
    this.freshSeeds = seedsOf(options, replicates, replicates);
    const samples = options.samples ?? usualSamples ?? (this.start.length === 1 ? 3 : 1) * USUAL_SAMPLES;
    this.samples = count(1, { max: 1e7 }).parse(samples, 'samples');
    this.samplesKept = options.samples ?? usualSamples ?? USUAL_SAMPLES;
    if (options.wait !== undefined) this.fixedWait = count(0, { max: 1e5 }).parse(options.wait, 'wait');
  }

  /** A probe with this one's window, whose profiles are in the frame's coordinates. */
  inFrame(frame: Frame): DistributionProbe {
    const { scenario, options, inputs, runner, usualRounds, usualSamples, failures, window, fixedWait } = this;
    const players = this.players.map((player) => frame.player(player));
    const twin = new DistributionProbe(
      scenario,
      options,
      inputs,
      runner,
      players,
      usualRounds,
      usualSamples,
      frame,
      failures,
    );
    return Object.assign(twin, { window, fixedWait });
  }

  /** A profile in the platforms' own units. */
  readonly toOwn = <Own extends Profile>(profile: Own): Own | Model => this.frame?.toOwn(profile as Model) ?? profile;

  readonly fromOwn = (profile: Model): Model => this.frame?.fromOwn(profile) ?? profile;

  /**
   * Sets the burn-in to what the agents need under these profiles. Returns true if earlier readings must be retaken.
   */
  async settle(profiles: readonly Profile[], isBrief = false): Promise<boolean> {
    if (this.fixedWait !== undefined) {
      if (this.readings.size === 0) await this.waitFor(this.fixedWait, profiles[0]);
      return false;
    }
    const otherSeed = this.seeds[1];
    const findings = await Promise.all(
      profiles.map((deployed) =>
        this.runner(settlingJob, this.scenario, {
          ...this.inputs,
          deployed: this.toOwn(deployed),
          earlier: this.hasVectors && isVector(deployed) ? this.toOwn(this.awayFrom(deployed)) : undefined,
          witnesses:
            this.hasVectors && isVector(deployed)
              ? this.scattered(deployed, Math.min(WITNESSES, deployed.length + 1), 0.1).map(this.toOwn)
              : [],
          otherSeed,
          seeds: this.seeds,
          isBrief,
          span: this.window.span,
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
      isStill ? 1 : this.spanFor(samplesPerRound, MOST_REACTIONS_SAMPLED / reactionsPerRound),
    );
    this.window = { wait, span: Math.max(...spans) };
    return true;
  }

  /** Fixes the burn-in, whether or not the agents have settled by then. */
  async waitFor(rounds: number, profile: Profile): Promise<void> {
    this.fixedWait = rounds;
    this.window = { wait: rounds, span: 1 };
    const [readings] = await this.read(profile, {}, this.seeds.slice(0, 1));
    // The agents may still be changing, so keep the window short, and thus close to the time asked for.
    this.window.span = this.spanFor(Math.min(...readings.map((reading) => reading.count)), (rounds + 1) / 10);
  }

  /** For each seed, a reading from each platform. */
  read(deployed: Profile, asked: Asked = {}, seeds = this.seeds): Promise<Reading[][]> {
    const isShort = this.options.samples === undefined && (!asked.refit || asked.samples || asked.isLandmark);
    const share =
      Math.min(1, asked.samples ? this.samplesKept / this.samples : 1) *
      Math.min(1, isShort ? MOST_FULLY_SAMPLED / this.start.length : 1);
    return Promise.all(seeds.map((seed) => this.readOnce(deployed, asked, seed, share)));
  }

  /**
   * A cheap reading for a search, on one seed and a short window. It is undefined if the run fails, since a search
   * tries models far beyond those that a scenario was written for.
   */
  glance(deployed: Profile, asked: Asked = {}, seed = this.seeds[0]): Promise<Reading[] | undefined> {
    return this.readOnce(deployed, asked, seed, GLANCE).catch(this.noteFailure);
  }

  /** Like `read`, and undefined if a run fails. */
  tryReading(deployed: Profile, asked: Asked = {}, seeds = this.seeds): Promise<Reading[][] | undefined> {
    return this.read(deployed, asked, seeds).catch(this.noteFailure);
  }

  /** The first seeds, and then fresh ones if there are too few. */
  firstSeeds(count: number): number[] {
    return this.seedsAfter(0, count);
  }

  /** Up to `most` seeds to check a search on. One that needed more seeds than usual gets as many again. */
  freshSeedsFor({ length }: readonly number[], most = Infinity): number[] {
    return length > this.seeds.length ? this.seedsAfter(length, length) : this.freshSeeds.slice(0, most);
  }

  /** As many fresh seeds as a search has used or, where runs are cheap, up to `MOST_CHECKING`. */
  async checkingSeedsFor({ length }: readonly number[]): Promise<number[]> {
    const [[{ work }]] = await this.read(this.start, {}, this.seeds.slice(0, 1));
    return this.seedsAfter(length, Math.max(length, Math.min(MOST_CHECKING, Math.floor(WORK_FOR_CHECK / work))));
  }

  /** The `count` seeds that follow the first `skipped`. */
  seedsAfter(skipped: number, count: number): number[] {
    return seedsOf(this.options, count, skipped);
  }

  /** How many glances cost as much as `work` simple reactions. */
  async glancesWorth(work: number, asked: Asked): Promise<number> {
    const readings = await this.glance(this.start, asked);
    return work / (SETTING_UP + Math.max(0, ...(readings ?? []).map((reading) => reading.work)));
  }

  /** How many refits under the profile cost as much as `work` simple reactions. */
  async refitsWorth(work: number, profile: Profile): Promise<number> {
    const [readings] = await this.read(profile, { refit: true }, this.seeds.slice(0, 1));
    return work / (SETTING_UP + Math.max(...readings.map((reading) => reading.work)));
  }

  /** All seeds or, where runs are dear, at least three: enough for the landscape around the points. */
  async fewSeeds(): Promise<number[]> {
    const [[{ work }]] = await this.read(this.start, { refit: true, isLandmark: true }, this.seeds.slice(0, 1));
    return this.seeds.slice(0, Math.max(3, Math.floor(WORK_FOR_FEW / work)));
  }

  /** At least four seeds: all, unless they were not asked for and a search along so many axes is dear. */
  async seedsFor(axes: number): Promise<number[]> {
    if (this.options.replicates !== undefined || axes <= 0) return this.firstSeeds(Math.max(4, this.seeds.length));
    const [[{ work }]] = await this.read(this.start, {}, this.seeds.slice(0, 1));
    return this.seeds.slice(0, Math.max(4, Math.floor(WORK_FOR_AXES / axes / work)));
  }

  /** Whether a run has so few samples that one agent's choice is a large step in it. */
  async isSmallCrowd(): Promise<boolean> {
    const [readings] = await this.read(this.start, {}, this.seeds.slice(0, 1));
    return readings.some(({ count }) => count <= SMALL_CROWD);
  }

  /** Whether the samples are the very same under these profiles as under `profile`. */
  async isIgnored(profile: Model, others = this.scattered(profile, 2, 0.25)): Promise<boolean> {
    const asked = { models: this.scattered(profile, 1, 0.25) };
    // In a small crowd, it may be chance that nobody responds on one seed.
    for (const seed of (await this.isSmallCrowd()) ? this.seeds : this.seeds.slice(0, 1)) {
      const scores = async (at: Model) => String((await this.glance(at, asked, seed))?.map(({ risks }) => risks));
      const own = await scores(profile);
      if (/NaN|undefined/.test(own)) return false;
      // One at a time, since the first usually differs.
      for (const other of others) if ((await scores(other)) !== own) return false;
    }
    return true;
  }

  /** An ordinary run, with learning. */
  perform<Output>(job: Job<RunOptions, Output>, seed: number): Promise<Output> {
    return this.runner(job, this.scenario, { ...this.inputs, seed });
  }

  /** The models on which an ordinary run ends. */
  async finalProfile(seed: number): Promise<Profile> {
    return (await this.perform(finalProfileJob, seed)).profile;
  }

  readonly noteFailure = (error: unknown): undefined => {
    this.failures.add(messageOf(error).split('\n')[0]);
  };

  private readOnce(
    deployed: Profile,
    { release, waitsTwice, isLandmark: _, ...questions }: Asked,
    seed: number,
    share: number,
  ): Promise<Reading[]> {
    const { span } = this.window;
    const wait = this.window.wait * (waitsTwice && this.fixedWait === undefined ? 2 : 1);
    const isReleased = Boolean(release) && this.altersFits;
    const run: ProbeInput = { deployed, release: isReleased, wait, span: Math.ceil(span * share), seed };
    // JSON identifies a list of numbers, but not a function or a private field, so other models get a fresh key.
    const keyOf = (asked: Questions) => (this.hasVectors ? JSON.stringify([run, asked]) : String(this.readings.size));
    const key = keyOf(questions);
    const reading = this.readings.get(key) ?? this.run({ ...this.inputs, ...run, ...questions });
    // Every reading has the risk, so one run serves both searches.
    if (!questions.samples) {
      this.readings.set(keyOf({}), this.readings.get(keyOf({})) ?? reading).set(key, reading);
      return reading;
    }
    return reading.then((readings) => {
      // Samples are too bulky to keep.
      const risks = Promise.resolve(readings.map(({ samples: _, ...rest }) => rest));
      if (!this.readings.has(keyOf({}))) this.readings.set(keyOf({}), risks);
      return readings;
    });
  }

  private async run(input: ProbeInput): Promise<Reading[]> {
    const { frame, players } = this;
    const own = frame
      ? { ...input, deployed: this.toOwn(input.deployed), models: input.models?.map(this.toOwn) }
      : input;
    const readings = await this.runner(probeJob, this.scenario, own);
    return frame
      ? readings.map((reading, at) => frame.reading(reading, players[at], input.deployed as Model))
      : readings;
  }

  /** The rounds that bring the samples wanted. `most` limits only the default. */
  private spanFor(samplesPerRound: number, most: number): number {
    const rounds = this.samples / samplesPerRound;
    if (this.options.samples !== undefined && Number.isFinite(rounds))
      return Math.ceil(Math.min(rounds, MOST_ROUNDS_ASKED));
    return Math.ceil(Math.min(rounds, most, MOST_ROUNDS_SAMPLED));
  }
}
