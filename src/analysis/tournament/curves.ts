// How each learner fares in the course of a tournament: its regret, its distance to an equilibrium, or any series.

import { InputError } from '../../kernel/errors.ts';
import { UnsuitableLearner } from '../../learning/learner.ts';
import { type Estimate, transpose } from '../../math/statistics.ts';
import { mean } from '../../math/vectors.ts';
import type { Scenario } from '../../scenario/scenario.ts';
import type { RunOptions } from '../../scenario/simulation.ts';
import { equilibria } from '../equilibria/analyze.ts';
import type { LabOptions } from '../probe/distribution-probe.ts';
import { meanOverSeeds } from '../series/intervals.ts';
import { findMeasure, type Measure } from '../series/measure.ts';
import type { Checkpoint, Performance } from './learner-run.ts';

export const DISTANCES = { 'distance-to-stable': 'stable point', 'distance-to-optimum': 'optimum' };

const progressMeasures = ['time', 'samples', 'deployments'] as const;

export type Progress = (typeof progressMeasures)[number];

/** Means over seeds at the ends of rounds, thinned to a few hundred. `samples` are those learnt from by then. */
export interface LearningCurve extends Record<Progress, number[]> {
  learner: string;
  seeds: number;
  measures: Record<string, Estimate[]>;
}

/** The models that each of the distances in `plot` is measured to, and how far those may be from the true ones. */
export async function findTargets(scenario: Scenario, plot: readonly string[], options: LabOptions) {
  const names = plot.filter((name) => Object.hasOwn(DISTANCES, name));
  if (names.length === 0) return [];
  const { stable, optimal, reason } = await equilibria(scenario, options);
  return names.map((name) => {
    const points = name === 'distance-to-stable' ? stable : optimal ? [optimal] : [];
    if (points.length === 0) {
      throw new InputError(
        `Cannot plot ${name}, as no such point was found. ${reason ?? 'See `performative analyze`.'}`,
      );
    }
    const margins = points.map(({ model, low, high }) =>
      Math.hypot(...model.map((value, at) => Math.max(value - low[at], high[at] - value))),
    );
    return { name, models: points.map(({ model }) => model), margin: Math.max(...margins) };
  });
}

/** A series that any of the entrants has. */
export function findSeries(scenario: Scenario, entrants: readonly RunOptions[], name: string): Measure {
  const refusals: InputError[] = [];
  for (const inputs of entrants) {
    try {
      return findMeasure(scenario, inputs, name);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
    }
  }
  const refusal = refusals.find((error) => !(error instanceof UnsuitableLearner)) ?? refusals[0];
  throw new InputError(`${refusal.message} A tournament also plots regret, ${Object.keys(DISTANCES).join(' and ')}.`);
}

/** `regretOf` is given the position of the run's seed. */
export function curveOf(
  learner: string,
  runs: readonly Performance[],
  plot: readonly string[],
  regretOf: (checkpoint: Checkpoint, at: number) => number,
): LearningCurve {
  const moments = transpose(runs.map(({ checkpoints }) => checkpoints));
  const [time, samples, deployments] = progressMeasures.map((name) =>
    moments.map((seeds) => (name === 'time' ? seeds[0].time : mean(seeds.map((checkpoint) => checkpoint[name])))),
  );
  const measured = (name: string) =>
    moments.map((seeds) => meanOverSeeds(seeds.map(name === 'regret' ? regretOf : ({ values }) => values[name])));
  const measures = Object.fromEntries(plot.map((name) => [name, measured(name)]));
  return { learner, seeds: runs.length, time, samples, deployments, measures };
}
