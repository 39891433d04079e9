import { copy } from '../../kernel/copy.ts';
import type { Learning } from '../learner.ts';
import type { Model } from '../model.ts';

/** A learner that moves from `start` by `step` after every round that had samples. Such rounds count from 1. */
export function eachRound<Sample>(
  start: Model,
  step: (model: Model, samples: readonly Sample[], round: number) => Model,
): Learning<Sample> {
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
  };
}

/** At most `most` of the items, spread through the list by the golden ratio, which no pattern in it will match. */
export function thinned<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  const golden = (Math.sqrt(5) - 1) / 2;
  return Array.from({ length: most }, (_, index) => items[Math.floor(((index * golden) % 1) * items.length)]);
}
