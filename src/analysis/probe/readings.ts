import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import type { Random } from '../../kernel/random/random.ts';
import { toTicks } from '../../kernel/time.ts';
import { isRoughAt } from '../../learning/losses/global-minimum.ts';
import { empiricalRisk, riskGradient, riskOf } from '../../learning/losses/loss.ts';
import { StepTest } from '../../learning/losses/steps.ts';
import type { Model } from '../../learning/model.ts';
import { isVector } from '../../learning/model.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import type { Problem } from '../../learning/problem.ts';
import { refitsFor } from '../../learning/refit.ts';
import { isDiverged } from '../../math/bounds.ts';
import { thinned } from '../../math/statistics.ts';
import { partWay, type Vector } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { HeldWorld } from './held-world.ts';
import type { Profile } from './joint-models.ts';

/** What to work out from the settled samples, besides the risk of the deployed model. */
export interface Questions {
  /** Other models to score on the same samples. */
  models?: readonly Profile[];
  refit?: boolean;
  gap?: boolean;
  gradient?: boolean;
  samples?: boolean;
}

/** In rounds: the burn-in, and then the length of the sampling window. */
export interface Window {
  wait: number;
  span: number;
}

export interface ProbeInput extends RunOptions, Questions, Window {
  deployed: Profile;
  /** Treat `deployed` as learnt, and deploy what the platforms would release for it. */
  release?: boolean;
}

export interface Sent {
  sample: unknown;
  /** The same agent has the same name in every run of one seed. Empty if no agent sent it. */
  sender: string;
}

/** One platform's answers. With no samples at all, the numbers are NaN. */
export interface Reading {
  /** Empty unless the model is a list of numbers. */
  deployed: Model;
  count: number;
  /** About what the run cost, in simple reactions. Unlike a time, it is the same on every machine. */
  work: number;
  risk: number;
  /** Of `models`. */
  risks: number[];
  /** What retraining would deploy next. */
  refit?: unknown;
  /** With `refit`: the risk on these samples is a step function of the model, as under a 0-1 loss. */
  isRough?: boolean;
  /** With `refit`: the least move towards it gains much of what it gains, as when people bunch at a threshold. */
  isCliff?: boolean;
  /** How much a refit on half of the senders gains on the other half. */
  gap?: number;
  gradient?: Vector;
  samples?: Sent[];
}

/** Where samples are scarce, the window is extended by up to this many spans in all, until one comes. */
const MOST_SPANS = 16;

/** Holds the platforms at a profile, waits, and reads the samples that then come: a reading for each platform. */
export const probeJob: Job<ProbeInput, Reading[]> = {
  name: 'probe',
  perform(scenario, input) {
    const world = new HeldWorld(scenario, input);
    const { platforms, engine } = world;
    const models = input.release ? world.release(input.deployed) : world.split(input.deployed);
    const rivals = input.models?.map((profile) => world.split(profile));
    world.hold(models).finishRounds(input.wait);
    const listeners = platforms.map((platform, index) => {
      const others = rivals?.map((rival) => rival[index]);
      return listen(platform, models[index], { ...input, models: others }, engine);
    });
    for (let spans = 1; spans <= MOST_SPANS && listeners.some(({ isEmpty }) => isEmpty()); spans++) {
      world.finishRounds(input.wait + spans * input.span);
    }
    return listeners.map(({ read }) => read());
  },
};

/** What a sample costs a fit that has to search, in simple reactions. */
const SEARCHING_A_FIT = 8;

type AnyPlatform = Platform<unknown, unknown>;

function listen(platform: AnyPlatform, deployed: unknown, questions: Questions, engine: Engine) {
  const { problem } = platform;
  const { loss } = problem;
  const parameters = isVector(problem.start) ? (deployed as Model) : [];
  const random = namedRandom(engine.seed, 'refit', platform.name);
  const scored = [deployed, ...(questions.models ?? [])];
  const totals = new Float64Array(scored.length);
  const fit = questions.refit ? refitsFor(problem, random, true)() : undefined;
  const isKnownSmooth = loss.gradient && loss.checksSamples;
  const mayBeRough = questions.refit && parameters.length > 0 && !isKnownSmooth;
  const namesSenders = questions.samples || questions.gap;
  // A risk that is not a mean, such as the worst group's, needs all the samples at once. So does a batch loss.
  const isPooled = Boolean(loss.risk ?? loss.batch);
  const keeps = namesSenders || questions.gradient || isPooled;
  const firstRoundEnds = engine.tick + toTicks(platform.every, 'A round');
  const [kept, senders]: [unknown[], string[]] = [[], []];
  let count = 0;

  platform.watch((sample) => {
    count++;
    for (let index = 0; index < scored.length && !isPooled; index++) totals[index] += loss(scored[index], sample);
    fit?.add(sample);
    // Settled rounds are alike, so the first few show roughness as well as all would.
    const showsRoughness = mayBeRough && (count <= MOST_FOR_ROUGHNESS || engine.tick <= firstRoundEnds);
    if (keeps || showsRoughness) kept.push(copy(sample));
    if (namesSenders) senders.push(senderOf(engine));
  });

  const read = (): Reading => {
    const [risk, ...risks] = scored.map((model, index) =>
      isPooled && count > 0 ? riskOf(loss, model, kept) : totals[index] / count,
    );
    const unknown = parameters.length > 0 ? parameters.map(() => Number.NaN) : undefined;
    const refit = fit && (count > 0 ? platform.exported(platform.release(fit.solve(deployed))) : unknown);
    const sent = senders.map((sender, index) => ({ sample: kept[index], sender }));
    return {
      deployed: parameters,
      count,
      work:
        (engine.reactions + count * (fit && !loss.fit ? SEARCHING_A_FIT : 1)) *
        (1 + Math.min(parameters.length, 100) / 8),
      risk,
      risks,
      refit,
      ...(mayBeRough && count > 0 && roughness(problem as Problem, kept, parameters, refit as Model)),
      gap: questions.gap ? heldOutGap(platform, deployed, sent, random) : undefined,
      gradient: questions.gradient ? (count > 0 ? riskGradient(problem, parameters, kept) : unknown) : undefined,
      samples: questions.samples ? sent : undefined,
    };
  };
  return { read, isEmpty: () => count === 0 };
}

/** So short a share of the way to the refit gains as little of a convex risk, and crosses few steps of a rough one. */
const LEAST_MOVE = 1e-3;

const MOST_FOR_ROUGHNESS = 4000;

function roughness(problem: Problem, all: readonly unknown[], deployed: Model, refit: Model) {
  const samples = thinned(all, MOST_FOR_ROUGHNESS);
  const risk = empiricalRisk(problem.loss, samples);
  const hasSteps = () => new StepTest({ ...problem, start: refit }).add(samples).hasSteps();
  if (isDiverged(refit) || !(isRoughAt(risk, refit, problem) || hasSteps())) return {};
  const nudged = partWay(deployed, refit, LEAST_MOVE);
  const [here, there, near] = [deployed, refit, nudged].map(risk.value);
  // One sample is no cliff.
  const step = Math.abs(here) / Math.sqrt(samples.length);
  const isCliff = here - near > Math.max((here - there) / 2, step);
  // A platform's own `train` may be smooth though its loss is not.
  return { isRough: isCliff || !problem.train, isCliff };
}

const senderOf = ({ activity: { roster }, member }: Engine): string =>
  roster ? `${roster.name} ${roster.identity(member)}` : '';

/** Two-fold cross-validation, split by sender, since a refit's gain on its own samples is biased upwards. */
function heldOutGap(platform: AnyPlatform, deployed: unknown, sent: readonly Sent[], random: Random): number {
  if (sent.length < 2) return Number.NaN;
  const { loss } = platform.problem;
  const halves = halve(sent);
  let gain = 0;
  for (const [side, half] of halves.entries()) {
    const fit = refitsFor(platform.problem, random, true)();
    for (const sample of half) fit.add(sample);
    const refit = platform.release(fit.solve(deployed));
    const heldOut = halves[1 - side];
    gain += (riskOf(loss, deployed, heldOut) - riskOf(loss, refit, heldOut)) * heldOut.length;
  }
  return gain / sent.length;
}

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Keeps each sender's samples together. Multiples of the golden ratio split evenly any group that ids cycle through. */
function halve(sent: readonly Sent[]): unknown[][] {
  const ranks = new Map<string, number>();
  for (const { sender } of sent) if (!ranks.has(sender)) ranks.set(sender, ranks.size);
  const halves: unknown[][] = [[], []];
  for (const [index, { sample, sender }] of sent.entries()) {
    const rank = sender && ranks.size > 1 ? (ranks.get(sender) ?? 0) : index;
    halves[Math.floor(2 * rank * GOLDEN_RATIO) % 2].push(sample);
  }
  return halves;
}
