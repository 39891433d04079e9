import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { namedRandom } from '../../kernel/random/keys.ts';
import type { Random } from '../../kernel/random/random.ts';
import { gradientOf, riskGradient, riskOf } from '../../learning/losses/loss.ts';
import type { Model } from '../../learning/model.ts';
import { isVector } from '../../learning/model.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { refitFor } from '../../learning/refit.ts';
import { addScaled, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { globalRefit } from './global-refit.ts';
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
  risk: number;
  /** Of `models`. */
  risks: number[];
  /** What retraining would deploy next. */
  refit?: unknown;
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

type AnyPlatform = Platform<unknown, unknown>;

function listen(platform: AnyPlatform, deployed: unknown, questions: Questions, engine: Engine) {
  const { loss } = platform.problem;
  const parameters = isVector(platform.problem.start) ? (deployed as Model) : [];
  const random = namedRandom(engine.seed, 'refit', platform.name);
  const scored = [deployed, ...(questions.models ?? [])];
  const totals = new Float64Array(scored.length);
  const fit = questions.refit ? refitFor(platform.problem, random) : undefined;
  const kept: Sent[] | undefined = questions.samples || questions.gap || loss.risk ? [] : undefined;
  let gradient = questions.gradient ? zeros(parameters.length) : undefined;
  let count = 0;

  platform.watch((sample) => {
    count++;
    for (let index = 0; index < scored.length; index++) totals[index] += loss(scored[index], sample);
    fit?.add(sample);
    gradient &&= addScaled(gradient, gradientOf(loss, parameters, sample), 1);
    kept?.push({ sample: copy(sample), sender: senderOf(engine) });
  });

  const read = (): Reading => {
    // A risk that is not a mean, such as the worst group's, needs all the samples at once.
    const pooled = loss.risk && count > 0 ? kept?.map(({ sample }) => sample) : undefined;
    const [risk, ...risks] = scored.map((model, index) =>
      pooled ? riskOf(loss, model, pooled) : totals[index] / count,
    );
    const unknown = parameters.length > 0 ? parameters.map(() => Number.NaN) : undefined;
    return {
      deployed: parameters,
      count,
      risk,
      risks,
      refit: fit && (count > 0 ? platform.exported(platform.release(fit.solve(deployed))) : unknown),
      gap: kept && questions.gap ? heldOutGap(platform, deployed, kept, random) : undefined,
      gradient: gradient && (pooled ? riskGradient(platform.problem, parameters, pooled) : scale(gradient, 1 / count)),
      samples: questions.samples ? kept : undefined,
    };
  };
  return { read, isEmpty: () => count === 0 };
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
    const refit = platform.release(globalRefit(platform.problem, half, deployed, random));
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
