import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { empiricalRisk, fitFor, gradientOf, riskGradient } from '../../learning/losses/loss.ts';
import type { Model } from '../../learning/model.ts';
import type { Platform } from '../../learning/platform/platform.ts';
import { addScaled, scale, type Vector, zeros } from '../../math/vectors.ts';
import type { Job } from '../../scenario/runner.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { HeldWorld, partOf } from './held-world.ts';

/** What to work out from the settled samples, besides the risk of the deployed model. */
export interface Questions {
  /** Other models to score on the same samples. */
  models?: readonly Model[];
  refit?: boolean;
  gap?: boolean;
  gradient?: boolean;
  samples?: boolean;
}

/** In rounds: how long to let the agents settle, and then how long to listen. */
export interface Window {
  wait: number;
  span: number;
}

export interface ProbeInput extends RunOptions, Questions, Window {
  deployed: Model;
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
  deployed: Model;
  count: number;
  risk: number;
  /** Of `models`. */
  risks: number[];
  /** What retraining would deploy next. */
  refit?: Model;
  /** How much a refit on half of the senders gains on the other half. */
  gap?: number;
  gradient?: Vector;
  samples?: Sent[];
}

/** Where samples are scarce, listening goes on for up to this many spans until one comes. */
const MOST_SPANS = 16;

/** Holds the platforms at a profile, waits, and reads the samples that then come: a reading for each platform. */
export const probeJob: Job<ProbeInput, Reading[]> = {
  name: 'probe',
  perform(scenario, input) {
    const world = new HeldWorld(scenario, input);
    const { platforms, players, engine } = world;
    const models = input.release ? world.release(input.deployed) : world.split(input.deployed);
    for (const model of input.models ?? []) world.split(model);
    world.hold(models.flat()).finishRounds(input.wait);
    const listeners = platforms.map((platform, index) => {
      const others = input.models?.map((profile) => partOf(profile, players[index]));
      return listen(platform, models[index], { ...input, models: others }, engine);
    });
    for (let spans = 1; spans <= MOST_SPANS && listeners.some(({ isEmpty }) => isEmpty()); spans++) {
      world.finishRounds(input.wait + spans * input.span);
    }
    return listeners.map(({ read }) => read());
  },
};

function listen(platform: Platform<unknown>, deployed: Model, questions: Questions, engine: Engine) {
  const { loss, bounds } = platform.problem;
  const scored = [deployed, ...(questions.models ?? [])];
  const totals = new Float64Array(scored.length);
  const fit = questions.refit ? fitFor(platform.problem) : undefined;
  const kept: Sent[] | undefined = questions.samples || questions.gap || loss.risk ? [] : undefined;
  let gradient = questions.gradient ? zeros(deployed.length) : undefined;
  let count = 0;

  platform.watch((sample) => {
    count++;
    for (let index = 0; index < scored.length; index++) totals[index] += loss(scored[index], sample);
    fit?.add(sample);
    gradient &&= addScaled(gradient, gradientOf(loss, deployed, sample), 1);
    kept?.push({ sample: copy(sample), sender: senderOf(engine) });
  });

  const read = (): Reading => {
    // A risk that is not a mean, such as the worst group's, needs all the samples at once.
    const pooled = loss.risk && count > 0 ? kept?.map(({ sample }) => sample) : undefined;
    const [risk, ...risks] = scored.map((model, index) =>
      pooled ? empiricalRisk(loss, pooled).value(model) : totals[index] / count,
    );
    const refit = fit && (count > 0 ? platform.release(fit.solve(deployed, bounds)) : deployed.map(() => Number.NaN));
    return {
      deployed,
      count,
      risk,
      risks,
      refit,
      gap: kept && questions.gap ? heldOutGap(platform, deployed, kept) : undefined,
      gradient: gradient && (pooled ? riskGradient(platform.problem, deployed, pooled) : scale(gradient, 1 / count)),
      samples: questions.samples ? kept : undefined,
    };
  };
  return { read, isEmpty: () => count === 0 };
}

const senderOf = ({ activity: { roster }, member }: Engine): string =>
  roster ? `${roster.name} ${roster.identity(member)}` : '';

/** A refit always wins on its own samples, so each half of the senders judges the refit on the other. */
function heldOutGap(platform: Platform<unknown>, deployed: Model, sent: readonly Sent[]): number {
  if (sent.length < 2) return Number.NaN;
  const { loss, bounds } = platform.problem;
  const halves = halve(sent);
  let gain = 0;
  for (const [side, half] of halves.entries()) {
    const fit = fitFor(platform.problem);
    for (const sample of half) fit.add(sample);
    const refit = platform.release(fit.solve(deployed, bounds));
    const heldOut = empiricalRisk(loss, halves[1 - side]);
    gain += (heldOut.value(deployed) - heldOut.value(refit)) * halves[1 - side].length;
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
