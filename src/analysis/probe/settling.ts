import { MAX_TIME } from '../../kernel/time.ts';
import { isVector } from '../../learning/model.ts';
import type { Job } from '../../scenario/runner.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { HeldWorld } from './held-world.ts';
import type { Profile } from './joint-models.ts';
import {
  binsDrifting,
  binsRemembered,
  binsTrending,
  driftPersisting,
  longest,
  MOST_EXTRAPOLATION,
  memoryPersisting,
  swings,
} from './transients.ts';
import { BINS, Watch } from './watch.ts';

export interface SettlingInput extends RunOptions {
  deployed: Profile;
  /** A model to deploy beforehand, to see how long it is remembered. Default: those that the platforms learn. */
  earlier?: Profile;
  otherSeed: number;
  /** All the seeds that runs are read on. */
  seeds: readonly number[];
  /** Models near `deployed`. Their losses show changes in the samples that its own would miss. */
  witnesses: readonly Profile[];
  /** Begin with the shortest stretch, not one that takes the watch to the length of a run. For a first look. */
  isBrief?: boolean;
  /** The rounds that a run samples. A trend is looked for over twice as many, since it would bias their mean. */
  span: number;
}

export type Settling =
  | {
      settled: true;
      /** Rounds until the samples no longer drift, nor depend on earlier models. */
      wait: number;
      /** For the platform that gets the fewest. */
      samplesPerRound: number;
      reactionsPerRound: number;
      /** Every round after the burn-in has identical totals, so a window of one round is enough. */
      isStill: boolean;
    }
  | { settled: false; reason: string };

/** In a crowd of no more, one agent's choice is a large step, and it may be chance that nobody responds. */
export const SMALL_CROWD = 1000;
/** With fewer samples in a stretch, slow change hides in the noise. */
const FEWEST_SAMPLES = 4000;
const MOST_ROUNDS = 8192;
/** Of reactions and samples in one world, once the watch is as long as a run. */
const MOST_WORK = 1e7;
/** The limit for agents whose change shows no sign of fading. */
const MOST_WORK_IN_VAIN = 5e5;
/** Once the watch is as long as so many runs, a fifth of that. */
const SEVERAL_RUNS = 4;
/** A change counts as fading if at most this share of it persists from one part of the watch to the next. */
const FADING = 0.9;
/** A smaller share is too noisy to show how the change fades. */
const NEARLY_FADED = 0.05;

/**
 * Chooses the burn-in under a model, by three tests. Memory, a coupling test: a world that first faced another model must
 * come to agree with one that never did; common random numbers expose even a small difference. Drift, a stationarity
 * test: the samples must stop changing by more than two seeds differ. Trend: what follows must have no slope, which
 * shows a drift too slow for any one bin. The stretch doubles until all pass, and outlasts what agents have scheduled.
 */
export const settlingJob: Job<SettlingInput, Settling> = {
  name: 'settling',
  perform(scenario, input) {
    const worlds = new Worlds(scenario, input);
    return watchFrom(worlds, wholeBins(input.isBrief ? 1 : worlds.usualRounds / 2), { persists: 1, isHopeful: true });
  },
};

/** A test that has failed on a stretch of so many rounds. */
interface Unrest {
  rounds: number;
  symptom: string;
  /** The share of the change that is left from one part of the watch to the next. */
  persists: number;
}

type Outlook = { persists: number; isHopeful: boolean };

const [CHANGING, REMEMBERING] = ['their samples are still changing', 'they still remember an earlier model'];
const WAITING = 'some of what is scheduled has yet to happen';

const wholeBins = (rounds: number) => BINS * Math.ceil(rounds / BINS);

/** Tests a stretch of `rounds`, and then ever longer ones, until the agents have settled or the work is spent. */
function watchFrom(worlds: Worlds, rounds: number, before: Outlook): Settling {
  if (worlds.samplesIn(rounds) < FEWEST_SAMPLES && !worlds.hasSpent(MOST_WORK, rounds))
    return watchFrom(worlds, 2 * rounds, before);
  const found = testStretch(worlds, rounds);
  if ('settled' in found) {
    const responsive = found.settled ? worlds.withResponse() : undefined;
    return responsive ? watchFrom(responsive, Math.max(rounds, responsive.roundsSampled), before) : found;
  }

  // Doubling the watch squares the share that persists of an exponential decay, but not that of a power law.
  const isHopeful = found.persists <= Math.min(FADING, Math.max(NEARLY_FADED, before.persists ** 1.4));
  const inVain = MOST_WORK_IN_VAIN / (2 * found.rounds >= SEVERAL_RUNS * worlds.usualRounds ? 5 : 1);
  // One watch may mislead, by noise or because the change is still gathering speed.
  if (!worlds.hasSpent(isHopeful || before.isHopeful ? MOST_WORK : inVain, found.rounds, rounds))
    return watchFrom(worlds, 2 * found.rounds, { persists: Math.min(1, found.persists), isHopeful });
  const [own] = worlds.binned(found.rounds);
  const isSilent = own.some((bins) => Number.isNaN(bins.at(-1)));
  return worlds.unsettled(found.rounds, isSilent ? 'they send no usable samples' : found.symptom);
}

/** Each test is done only if those before it pass. */
function testStretch(worlds: Worlds, rounds: number): Settling | Unrest {
  const drift = testDrift(worlds, rounds);
  if (typeof drift !== 'number') return drift;
  const memory = testMemory(worlds, rounds);
  if (typeof memory !== 'number') return memory;
  if (swings(worlds.steady.losses(rounds), worlds.twin.losses(rounds)))
    return worlds.unsettled(rounds, 'their samples keep cycling');
  // Samples look steady until a slow response begins.
  const pending = worlds.roundsPendingAfter(rounds);
  if (pending > worlds.mostRounds) return worlds.unsettled(rounds, WAITING);
  if (pending > rounds) return { rounds, symptom: WAITING, persists: 0 };
  // The test of trend may run the worlds on.
  const pace = worlds.paceIn(rounds);
  const wait = testTrend(worlds, rounds, Math.max(drift, memory));
  return typeof wait === 'number' ? { settled: true, wait: Math.ceil(wait), ...pace } : wait;
}

/** The rounds for which the samples drift. */
function testDrift(worlds: Worlds, rounds: number): number | Unrest {
  const [own, others] = worlds.binned(rounds);
  const bins = longest(own, others, binsDrifting);
  if (!(bins < Infinity))
    return { rounds, symptom: CHANGING, persists: longest(own, others, driftPersisting(binsDrifting)) };
  // A change that is over within the first bin is timed again, in bins of one round.
  const isQuick = bins > 0 && bins <= MOST_EXTRAPOLATION && rounds <= BINS * BINS;
  const closer = isQuick ? longest(...worlds.binned(BINS), binsDrifting) : Infinity;
  return Math.min((bins * rounds) / BINS, closer || Infinity);
}

/** The rounds for which an earlier model is remembered. */
function testMemory(worlds: Worlds, rounds: number): number | Unrest {
  const [own, traced] = [worlds.steady.binned(rounds), worlds.switchedAfter(rounds).binned(rounds)];
  const bins = longest(own, traced, binsRemembered);
  if (bins < Infinity) return (bins * rounds) / BINS;
  return { rounds, symptom: REMEMBERING, persists: longest(own, traced, memoryPersisting) };
}

/** The burn-in: `wait`, or longer if a trend follows that. The stretch grows to the rounds that a run samples. */
function testTrend(worlds: Worlds, least: number, wait: number): number | Unrest {
  const rounds = Math.max(least, worlds.roundsSampled);
  const [own, others] = worlds.binned(rounds);
  const trending = binsTrending(Math.min(BINS, Math.ceil((wait * BINS) / rounds)));
  const bins = longest(own, others, trending);
  if (bins < Infinity) return Math.max(wait, (bins * rounds) / BINS);
  return { rounds, symptom: CHANGING, persists: longest(own, others, driftPersisting(trending)) };
}

/** The worlds that are watched under one model. A stretch of `rounds` takes a watch of twice as many. */
class Worlds {
  readonly steady: Watch;
  /** On another seed. */
  readonly twin: Watch;
  readonly mostRounds: number;
  readonly usualRounds: number;
  private readonly firstPending: number;
  /** Whether the earlier model has changed any sample. */
  private hasResponded = false;

  constructor(
    private readonly scenario: Scenario,
    readonly input: SettlingInput,
  ) {
    this.steady = this.watch(input.seed).hold();
    this.twin = this.watch(input.otherSeed).hold();
    const { round, usualRounds } = this.steady.world;
    this.mostRounds = Math.min(MOST_ROUNDS, MAX_TIME / round / 8);
    this.usualRounds = Math.min(usualRounds || 1, this.mostRounds);
    this.firstPending = this.steady.runTo(1).world.roundsPending;
  }

  get roundsSampled(): number {
    return wholeBins(Math.min(this.input.span, this.mostRounds));
  }

  /** The first round shows the whole period of a clock, and the end of the watch shows waits that follow others. */
  roundsPendingAfter(rounds: number): number {
    return Math.max(this.firstPending, this.steady.runTo(2 * rounds).world.roundsPending);
  }

  /** If nobody in a small crowd has responded, which may be chance: the worlds of a seed on which somebody does. */
  withResponse(): Worlds | undefined {
    const { earlier, seeds, seed: own = seeds[0], isBrief } = this.input;
    if (this.hasResponded || isBrief || !earlier || this.steady.world.engine.agents > SMALL_CROWD) return undefined;
    const totals = (seed: number, profile?: Profile) => {
      const { span } = this.input;
      return String(this.watch(seed).hold(profile).runTo(Math.min(span, this.mostRounds)).losses(0));
    };
    const seed = seeds.find((one) => totals(one) !== totals(one, earlier));
    if (seed === undefined) return undefined;
    const otherSeed = seed === this.input.otherSeed ? own : this.input.otherSeed;
    return new Worlds(this.scenario, { ...this.input, seed, otherSeed, seeds: [] });
  }

  binned(rounds: number): [number[][], number[][]] {
    return [this.steady.runTo(2 * rounds).binned(rounds), this.twin.runTo(2 * rounds).binned(rounds)];
  }

  /** A world on the steady one's seed, which faces the earlier model for a stretch first. */
  switchedAfter(rounds: number): Watch {
    const switched = this.watch(this.input.seed);
    if (this.input.earlier) switched.hold(this.input.earlier);
    switched
      .runTo(rounds)
      .hold()
      .runTo(2 * rounds);
    this.hasResponded ||= String(switched.binned(rounds)) !== String(this.steady.binned(rounds));
    return switched;
  }

  samplesIn(rounds: number): number {
    return this.steady.runTo(2 * rounds).fewestSamples(rounds, 2 * rounds);
  }

  paceIn(rounds: number) {
    return {
      samplesPerRound: this.samplesIn(rounds) / rounds,
      reactionsPerRound: this.steady.world.engine.reactions / (2 * rounds),
      isStill: this.steady.isStill(rounds),
    };
  }

  /** The samples that count as work are those of the stretch `counted`. */
  hasSpent(work: number, rounds: number, counted = rounds): boolean {
    const spent = this.steady.world.engine.reactions + 2 * this.samplesIn(counted);
    return rounds >= this.mostRounds || (2 * rounds >= this.usualRounds && spent > work);
  }

  unsettled(rounds: number, symptom: string): Settling {
    const { deployed } = this.input;
    const under = isVector(deployed) ? `[${deployed.map((value) => Number(value.toPrecision(4)))}]` : 'this model';
    return { settled: false, reason: `The agents have not settled after ${rounds} rounds under ${under}: ${symptom}.` };
  }

  private watch(seed: SettlingInput['seed']): Watch {
    return new Watch(new HeldWorld(this.scenario, { ...this.input, seed }), this.input);
  }
}
