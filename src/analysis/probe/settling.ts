import { MAX_TIME } from '../../kernel/time.ts';
import { isVector } from '../../learning/model.ts';
import { variance } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { HeldWorld } from './held-world.ts';
import type { Profile } from './joint-models.ts';
import { binsOfTrend } from './trend.ts';
import { BINS, Watch } from './watch.ts';

export interface SettlingInput extends RunOptions {
  deployed: Profile;
  /** A model to deploy beforehand, to see how long it is remembered. Default: those that the platforms learn. */
  earlier?: Profile;
  otherSeed: number;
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
/** A transient is tracked until this share of it is left; the burn-in is then extrapolated to `LEFT_OVER`. */
const FOLLOWED_TO = 1e-3;
const LEFT_OVER = 1e-4;
const MOST_EXTRAPOLATION = 3;
const NOISE_WIDTHS = 5;
const ROUNDING = 1e-10;

/**
 * Chooses the burn-in under a model, by three tests. Memory, a coupling test: a world that first faced another model must
 * come to agree with one that never did; common random numbers expose even a small difference. Drift, a stationarity
 * test: the samples must stop changing by more than two seeds differ. Trend: what follows must have no slope, which
 * shows a drift too slow for any one bin. The stretch doubles until all pass.
 */
export const settlingJob: Job<SettlingInput, Settling> = {
  name: 'settling',
  perform(scenario, input) {
    const watch = (seed = input.seed) => new Watch(new HeldWorld(scenario, { ...input, seed }), input);
    const under = isVector(input.deployed)
      ? `[${input.deployed.map((value) => Number(value.toPrecision(4)))}]`
      : 'this model';
    const unsettled = (rounds: number, symptom: string): Settling => ({
      settled: false,
      reason: `The agents have not settled after ${rounds} rounds under ${under}: ${symptom}.`,
    });
    const steady = watch().hold();
    const twin = watch(input.otherSeed).hold();
    const { world } = steady;
    const mostRounds = Math.min(MOST_ROUNDS, MAX_TIME / world.round / 8);
    const usualRounds = Math.min(world.usualRounds || 1, mostRounds);
    let [persisted, wasHopeful] = [1, true];
    for (let rounds = BINS * Math.ceil((input.isBrief ? 1 : usualRounds / 2) / BINS); ; rounds *= 2) {
      steady.runTo(2 * rounds);
      const samples = steady.fewestSamples(rounds, 2 * rounds);
      const hasSpent = (work: number) =>
        rounds >= mostRounds || (2 * rounds >= usualRounds && world.engine.reactions + 2 * samples > work);
      if (samples < FEWEST_SAMPLES && !hasSpent(MOST_WORK)) continue;

      const binned = () => [steady, twin].map((one) => one.runTo(2 * rounds).binned(rounds));
      let [own, others] = binned();
      let drift = longest(own, others, binsDrifting);
      let [memory, persists] = [Infinity, longest(own, others, driftPersisting(binsDrifting))];
      if (drift < Infinity) {
        const switched = watch();
        if (input.earlier) switched.hold(input.earlier);
        switched.runTo(rounds).hold();
        const traced = switched.runTo(2 * rounds).binned(rounds);
        [memory, persists] = [binsRemembered, memoryPersisting].map((test) => longest(own, traced, test));
      }
      if (Math.max(memory, drift) < Infinity) {
        if (swings(steady.losses(rounds), twin.losses(rounds))) return unsettled(rounds, 'their samples keep cycling');
        // A change that is over within the first bin is timed again, in bins of one round.
        const isQuick = drift > 0 && drift <= MOST_EXTRAPOLATION && rounds <= BINS * BINS;
        const closer = isQuick ? longest(steady.binned(BINS), twin.binned(BINS), binsDrifting) : Infinity;
        const waits = [(memory * rounds) / BINS, Math.min((drift * rounds) / BINS, closer || Infinity)];
        const usual = {
          samplesPerRound: samples / rounds,
          reactionsPerRound: world.engine.reactions / (2 * rounds),
          isStill: steady.isStill(rounds),
        };
        rounds = Math.max(rounds, BINS * Math.ceil(Math.min(input.span, mostRounds) / BINS));
        [own, others] = binned();
        const trending = binsTrending(Math.min(BINS, Math.ceil((Math.max(...waits) * BINS) / rounds)));
        drift = longest(own, others, trending);
        const wait = Math.ceil(Math.max(...waits, (drift * rounds) / BINS));
        if (drift < Infinity) return { settled: true, wait, ...usual };
        persists = longest(own, others, driftPersisting(trending));
      }
      // Doubling the watch squares the share that persists of an exponential decay, but not that of a power law.
      const isHopeful = persists <= Math.min(FADING, Math.max(NEARLY_FADED, persisted ** 1.4));
      // One watch may mislead, by noise or because the change is still gathering speed.
      const isInVain = !isHopeful && !wasHopeful;
      [persisted, wasHopeful] = [Math.min(1, persists), isHopeful];
      const inVain = MOST_WORK_IN_VAIN / (2 * rounds >= SEVERAL_RUNS * usualRounds ? 5 : 1);
      if (!hasSpent(isInVain ? inVain : MOST_WORK)) continue;
      const isSilent = own.some((bins) => Number.isNaN(bins.at(-1)));
      const symptom = drift === Infinity ? 'their samples are still changing' : 'they still remember an earlier model';
      return unsettled(rounds, isSilent ? 'they send no usable samples' : symptom);
    }
  },
};

type Test = (own: number[], other: number[], rounding: number) => number;

function longest(own: number[][], other: number[][], test: Test): number {
  const rounding = ROUNDING * largest([...own.flat(), ...other.flat()]);
  return Math.max(...own.map((bins, index) => test(bins, other[index], rounding)));
}

const largest = (values: number[]) => Math.max(0, ...values.filter(Number.isFinite).map(Math.abs));

function binsRemembered(own: number[], switched: number[], rounding: number): number {
  const traces = switched.map((value, bin) => value - own[bin]);
  const late = traces.slice(-BINS / 2);
  // Second differences, so that a trace that is still fading does not pass for noise.
  const bends = late.slice(2).map((value, bin) => (value - 2 * late[bin + 1] + late[bin]) ** 2 / 6);
  const noise = Math.max(NOISE_WIDTHS * Math.sqrt(mean(bends)), rounding);
  return binsToFade(traces.slice(BINS), largest(traces), noise);
}

function binsDrifting(own: number[], twin: number[], rounding: number): number {
  const both = own.map((value, bin) => (value + twin[bin]) / 2);
  const level = mean(both.slice(BINS));
  const apart = own.map((value, bin) => (value - twin[bin]) / 2).slice(BINS);
  const departures = both.map((value) => value - level);
  const noise = Math.max(NOISE_WIDTHS * Math.sqrt(variance(apart)), rounding);
  return binsToFade(departures, largest(departures), noise);
}

/** Tests the bins that follow the first `skipped`. Infinite unless the burn-in that it gives fits into a stretch. */
const binsTrending =
  (skipped: number): Test =>
  (own, twin, rounding) => {
    const size = Math.max(...own) - Math.min(...own);
    const bins = MOST_EXTRAPOLATION * binsOfTrend(own, twin, skipped, Math.max(FOLLOWED_TO * size, rounding));
    return bins > BINS ? Infinity : bins;
  };

/** For a total that fails `test`, how far it moves in the last quarter of the watch, as a share of its largest earlier move. */
const driftPersisting =
  (test: Test): Test =>
  (own, twin, rounding) => {
    if (test(own, twin, rounding) < Infinity) return 0;
    const quarter = (part: number) =>
      mean([own, twin].flatMap((bins) => bins.slice((part * BINS) / 2, ((part + 1) * BINS) / 2)));
    const [first, second, third] = [0, 1, 2].map((part) => Math.abs(quarter(part + 1) - quarter(part)));
    // A total may turn on its way, as a loss does when the samples pass the model.
    return third / Math.max(first, second);
  };

/** For a remembered model, the trace in the last quarter of the stretch, as a share of that in the first. */
function memoryPersisting(own: number[], switched: number[], rounding: number): number {
  if (binsRemembered(own, switched, rounding) < Infinity) return 0;
  const traces = switched.map((value, bin) => value - own[bin]);
  return Math.abs(mean(traces.slice(-BINS / 4)) / mean(traces.slice(BINS, 1.25 * BINS)));
}

/** A cycle shorter than a bin averages out in it, but shows as steps from round to round that two seeds share. */
function swings(own: number[], twin: number[]): boolean {
  const step = (sign: number) => {
    const joint = own.map((value, round) => value + sign * twin[round]).filter(Number.isFinite);
    return Math.sqrt(mean(joint.slice(1).map((value, round) => (value - joint[round]) ** 2)));
  };
  return step(1) > Math.max(NOISE_WIDTHS * step(-1), FOLLOWED_TO * largest(own), ROUNDING);
}

/** Infinite unless the change has faded with a quarter of a stretch to spare. */
function binsToFade(changes: number[], size: number, noise: number): number {
  const tolerance = Math.max(FOLLOWED_TO * size, noise);
  const bins = changes.findLastIndex((change) => !(Math.abs(change) <= tolerance)) + 1;
  if (bins > 0.75 * BINS) return Infinity;
  // Extrapolate the decay geometrically. Noise, or a small population with no slow agents left, hides a remainder that
  // would bias a mean over many runs.
  const lastSeen = Math.abs(changes[bins - 1]) / size;
  const stretch = lastSeen < 1 ? Math.log(LEFT_OVER) / Math.log(lastSeen) : Infinity;
  return bins && bins * Math.min(MOST_EXTRAPOLATION, stretch);
}
