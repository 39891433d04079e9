import { firstPassing, type Random } from 'performative';
import type { Errors } from './builders.ts';

/** The examples wanted, in order. They divide a circle of length 1 into arcs, which end at `ends`. */
export interface Call {
  examples: Errors;
  ends: readonly number[];
}

/** Each example's arc is in proportion to its weight. */
export function callFor(wanted: Errors, weightOf: (example: number) => number): Call {
  const examples = wanted.toSorted((a, b) => a - b);
  let total = 0;
  const totals = examples.map((example) => {
    total += weightOf(example);
    return total;
  });
  return { examples, ends: totals.map((upToHere) => upToHere / total) };
}

export const newWorker = (random: Random, habit: number) => ({
  /** Where on the circle it last looked. Workers are spread evenly, and stay so, so together they sample by weight. */
  place: random.uniform(),
  /** How far it roams between calls: a specialist hardly moves. */
  range: random.uniform(0, 0.5),
  repeats: random.bernoulli(habit),
  /** Its latest example. None at first. */
  found: -1,
});

export function search(worker: ReturnType<typeof newWorker>, { examples, ends }: Call, random: Random): void {
  if (worker.repeats && examples[firstPassing(examples, (example) => example >= worker.found)] === worker.found) return;
  worker.place = (worker.place + 1 + random.uniform(-worker.range, worker.range)) % 1;
  worker.found = examples[firstPassing(ends, (end) => end > worker.place)];
}
