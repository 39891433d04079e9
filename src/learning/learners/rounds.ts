import { copy } from '../../kernel/copy.ts';
import type { Learning } from '../learner.ts';
import type { Model } from '../model.ts';

/** A learner that moves from `start` by `step` after every round that had samples. Such rounds count from 1. */
export function eachRound<Sample, M = Model>(
  start: M,
  step: (model: M, samples: readonly Sample[], round: number) => M,
): Learning<Sample, M> {
  let model = start;
  let samples: Sample[] = [];
  let round = 0;
  return {
    observe: (sample) => void samples.push(copy(sample)),
    update() {
      if (samples.length === 0) return undefined;
      model = step(model, samples, ++round);
      samples = [];
      return model;
    },
    adopt(deployed) {
      model = deployed;
    },
  };
}
