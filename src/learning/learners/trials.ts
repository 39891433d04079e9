import { copy } from '../../kernel/copy.ts';
import { isSameVector } from '../../math/vectors.ts';
import { count } from '../../scenario/param.ts';
import type { Learning } from '../learner.ts';
import type { Model } from '../model.ts';
import type { Problem } from '../problem.ts';

/** A model to deploy, until the end of the round in which it has brought back `samples` samples (default 1). */
export interface Trial {
  readonly model: Model;
  readonly samples?: number;
}

/** Yields trials, is sent the samples of each, and returns its conclusion. */
export type Plan<Conclusion = Model, Sample = unknown> = Generator<Trial, Conclusion, readonly Sample[]>;

export const settleSetting = count(0, { about: 'Rounds to let people settle under a new model before heeding them' });

export const objectionToRelease = ({ release }: Problem): string | undefined =>
  release &&
  'It must choose exactly what is deployed, but this platform alters models with `release`. ' +
    'Remove that, or choose a learner that does not experiment, such as "retrain" or "gradient".';

/** Carries out a plan, and then keeps the model that it returns. Late samples of earlier trials are left out. */
export function carryOut<Sample>(plan: Plan<Model, Sample>, settle: number, best: () => Model): Learning<Sample> {
  let stage = plan.next();
  const wanted = () => (stage.done ? stage.value : stage.value.model);
  /** Models whose samples are discarded: those of earlier trials, and those that interventions deployed. */
  const others = new Set<string>();
  let isInterrupted = false;
  let model = wanted();
  let samples: Sample[] = [];
  let roundsToWait = settle;
  let judged: { origin?: Model; isCurrent?: boolean } = {};

  return {
    first: model,
    best: () => (stage.done ? stage.value : best()),
    observe(sample, origin = model) {
      if (stage.done) return;
      // A learner that wraps this one may alter its models, so an unknown one counts as the current one.
      if (origin !== judged.origin) {
        judged = { origin, isCurrent: isSameVector(origin, model) || !others.has(String(origin)) };
      }
      if (judged.isCurrent) samples.push(copy(sample));
    },
    adopt(deployed) {
      others.add(String(deployed));
      [isInterrupted, judged] = [!isSameVector(deployed, model), {}];
    },
    update() {
      if (isInterrupted) {
        [isInterrupted, roundsToWait] = [false, settle];
        return model;
      }
      if (stage.done || samples.length === 0) return undefined;
      if (roundsToWait > 0) {
        roundsToWait--;
        samples = [];
      }
      if (samples.length < Math.max(1, stage.value.samples ?? 1)) return undefined;
      stage = plan.next(samples);
      samples = [];
      if (isSameVector(wanted(), model)) return undefined;
      others.add(String(model));
      [model, roundsToWait, judged] = [wanted(), settle, {}];
      return model;
    },
  };
}
