// Explores a cheap function on the unit box with a population of points. Moves are differences between members
// (differential evolution), so they adapt to a ridge of any width or direction.

import type { Random } from '../../../../kernel/random/random.ts';
import { clamp } from '../../../../math/bounds.ts';
import { byValue, type Found } from '../../../../math/search.ts';
import type { Vector } from '../../../../math/vectors.ts';
import { quantile } from '../history.ts';

type Cost = (point: Vector) => number;

const WALKERS = 100;
const [SWEEPS_A_STAGE, LAST_SWEEPS] = [2, 12];
const [MINIMIZERS, GENERATIONS] = [12, 25];

function moved(point: Vector, population: readonly Found[], random: Random): number[] {
  const [a, b] = [random.pick(population).point, random.pick(population).point];
  const step = random.uniform(0.1, 1);
  return point.map((share, axis) => share + step * (a[axis] - b[axis]));
}

/** A sample from the density exp(−deviance / (2 × temperature)), by annealing and Metropolis steps (ter Braak 2006). */
export function sample(deviance: Cost, starts: readonly Vector[], temperature: number, random: Random): Found[] {
  let walkers = starts.map((point) => ({ point, value: deviance(point) }));
  for (let heat = Infinity; heat > temperature; ) {
    const values = walkers.map(({ value }) => value);
    const least = Math.min(...values);
    const cooler = Math.max(temperature, Math.min(heat / 3, (quantile(values, 0.5) - least) / 2));
    const weights = values.map((value) => Math.exp(((least - value) * (1 / cooler - 1 / heat)) / 2));
    const parents = walkers;
    walkers = Array.from({ length: WALKERS }, () => parents[random.categorical(weights)]);
    heat = cooler;
    for (let turn = 0; turn < WALKERS * (heat > temperature ? SWEEPS_A_STAGE : LAST_SWEEPS); turn++) {
      const walker = walkers[turn % WALKERS];
      // Resampling leaves copies, whose differences alone could not span the space.
      const point = moved(walker.point, random.bernoulli(0.8) ? walkers : parents, random);
      if (point.some((share) => share < 0 || share > 1)) continue;
      const value = deviance(point);
      if (value < walker.value + 2 * heat * random.exponential(1)) walkers[turn % WALKERS] = { point, value };
    }
  }
  return walkers;
}

/** The lowest point that is reached from the lowest of `starts`. It may lie on the edge of the box. */
export function lowest(cost: Cost, starts: readonly Vector[], random: Random): Found {
  const all = starts.map((point) => ({ point, value: cost(point) })).sort(byValue);
  const population = all.slice(0, MINIMIZERS);
  for (let turn = 0; turn < MINIMIZERS * GENERATIONS * Math.sqrt(starts[0].length); turn++) {
    const from = population[random.index(Math.min(3, population.length))].point;
    const point = moved(from, random.bernoulli(0.8) ? population : all, random).map((share) => clamp(share, 0, 1));
    const value = cost(point);
    if (!(value < population[population.length - 1].value)) continue;
    population[population.length - 1] = { point, value };
    population.sort(byValue);
  }
  return population[0];
}
