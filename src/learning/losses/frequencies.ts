import { checkOptions } from '../../kernel/errors.ts';
import { type Bounds, project } from '../../math/bounds.ts';
import { sum, type Vector, zeros } from '../../math/vectors.ts';
import type { Model } from '../model.ts';
import type { Fit, Loss } from './loss.ts';

/** An outcome seen in a context. Both are numbered from 0. */
export interface Observation {
  context: number;
  outcome: number;
}

export interface FrequencyTable {
  /** All outcomes equally likely. A context with no samples is fitted to this too. */
  readonly start: Model;
  /** Chances lie from 0 to 1. */
  readonly bounds: Bounds;
  /** Half the Brier score. Its fit is the frequency of each outcome in each context. */
  readonly loss: Loss<Observation>;
  /** The chance that a model gives each outcome in a context. */
  chances(model: Model, context: number): Vector;
}

/** A tabular model: a row of outcome probabilities for each of finitely many contexts. */
export function frequencyTable(options: { contexts: number; outcomes: number }): FrequencyTable {
  const { contexts, outcomes } = checkOptions('frequencyTable', options, ['contexts', 'outcomes']);
  const start = zeros(contexts * outcomes).fill(1 / outcomes);
  const chances = (model: Model, context: number) => model.slice(context * outcomes, (context + 1) * outcomes);
  const isIndex = (index: number, count: number) => Number.isInteger(index) && index >= 0 && index < count;

  function cellOf({ context, outcome }: Observation): number {
    if (isIndex(context, contexts) && isIndex(outcome, outcomes)) return context * outcomes + outcome;
    throw new RangeError(
      `The table has contexts 0 to ${contexts - 1} and outcomes 0 to ${outcomes - 1}, but got ${context} and ${outcome}.`,
    );
  }

  function loss(model: Model, sample: Observation): number {
    return (sum(chances(model, sample.context).map((chance) => chance ** 2)) + 1) / 2 - model[cellOf(sample)];
  }

  function gradient(model: Model, sample: Observation): Vector {
    const slopes = model.map((chance, cell) => (Math.floor(cell / outcomes) === sample.context ? chance : 0));
    slopes[cellOf(sample)] -= 1;
    return slopes;
  }

  function fit(): Fit<Observation> {
    const [counts, totals] = [zeros(start.length), zeros(contexts)];
    const frequency = (count: number, cell: number) => {
      const total = totals[Math.floor(cell / outcomes)];
      return total > 0 ? count / total : start[cell];
    };
    return {
      add(sample) {
        counts[cellOf(sample)]++;
        totals[sample.context]++;
      },
      solve: (_start, bounds) => project(counts.map(frequency), bounds),
    };
  }

  return { start, bounds: start.map(() => [0, 1]), loss: Object.assign(loss, { gradient, fit }), chances };
}
