// Global search of a noisy, costly function over the unit box. A low-discrepancy design looks everywhere. A small
// evolution strategy then descends from the best point of each basin that the design shows, and the basins that lag
// are dropped (successive halving). The winner of a noisy contest is flattered, so the finalists are measured again.

import { clamp } from './bounds.ts';
import { meanEach } from './statistics.ts';
import { distance, mean, type Vector } from './vectors.ts';

export interface Found {
  readonly point: Vector;
  readonly value: number;
}

/** Each call is a batch, whose points may be measured in parallel. Infinity or NaN rules a point out. */
export type NoisyFunction = (points: readonly Vector[]) => Promise<number[]>;

/** A search as a coroutine, so that it serves functions that answer at once as well as those that take runs. */
export type Search<Outcome> = Generator<readonly Vector[], Outcome, number[]>;

export interface Draws {
  uniform(): number;
  normal(): number;
}

export interface SearchOptions {
  dimension: number;
  /** About how many points to measure. */
  budget: number;
  random: Draws;
  /** Points worth trying, besides the design. They count towards no budget. */
  hints?: readonly Vector[];
}

const DESIGN_SHARE = 0.3;
const MOST_BASINS = 6;
const OFFSPRING = 8;
const PARENTS = 3;
/** The step shrinks to this share of its first size. */
const LAST_STEP = 0.2;
const REMEASURES = 3;

/** Points spread evenly through the unit box: Roberts's Kronecker sequence, with a random shift. */
export function spaceFilling(count: number, dimension: number, random: Pick<Draws, 'uniform'>): Vector[] {
  // The root of x^(dimension + 1) = x + 1, which generalizes the golden ratio.
  let ratio = 2;
  for (let step = 0; step < 40; step++) ratio = (1 + ratio) ** (1 / (dimension + 1));
  const shifts = Array.from({ length: dimension }, () => random.uniform());
  return Array.from({ length: count }, (_, index) =>
    shifts.map((shift, axis) => (shift + index / ratio ** (axis + 1)) % 1),
  );
}

export const byValue = (a: Found, b: Found) => (a.value === b.value ? 0 : a.value - b.value);

/** Nearest-better clustering (Preuss 2010): a good point that is far from any better one heads a basin of its own. */
export function basinHeads<One extends Found>(ranked: readonly One[], count: number): One[] {
  const good = ranked.slice(0, Math.max(count, Math.ceil(ranked.length / 4)));
  const isolation = (found: Found, rank: number) =>
    Math.min(...good.slice(0, rank).map(({ point }) => distance(point, found.point)));
  const scored = good.map((found, rank) => ({
    found,
    score: rank === 0 ? Number.MAX_VALUE : isolation(found, rank) * (1 - rank / (2 * good.length)),
  }));
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ found }) => found);
}

/** A (3/3, 8) evolution strategy. Recombining the best offspring averages their noise away. */
class Descent {
  centre: Vector;
  best: Found;
  /** The mean value of the latest parents. */
  value: number;

  constructor(start: Found) {
    [this.centre, this.best, this.value] = [start.point, start, start.value];
  }

  /** In mirrored pairs, which lowers the variance of the step. */
  offspring(step: number, random: Draws): Vector[] {
    return Array.from({ length: OFFSPRING / 2 }, () => this.centre.map(() => step * random.normal())).flatMap((move) =>
      [1, -1].map((sign) => this.centre.map((share, axis) => clamp(share + sign * move[axis], 0, 1))),
    );
  }

  select(offspring: readonly Found[]): void {
    const parents = offspring
      .filter(({ value }) => value < Infinity)
      .sort(byValue)
      .slice(0, PARENTS);
    if (parents.length === 0) return;
    // The best counts twice.
    this.centre = meanEach([parents[0], ...parents].map(({ point }) => point));
    this.value = mean(parents.map(({ value }) => value));
    if (parents[0].value < this.best.value) this.best = parents[0];
  }
}

/** The lowest points that were found, best first, with values measured afresh. Empty if every point was ruled out. */
export const searchBox = (measure: NoisyFunction, options: SearchOptions): Promise<Found[]> =>
  runSearch(boxSearch(options), measure);

export async function runSearch<Outcome>(search: Search<Outcome>, measure: NoisyFunction): Promise<Outcome> {
  let turn = search.next();
  while (!turn.done) turn = search.next(await measure(turn.value));
  return turn.value;
}

export function runSearchNow<Outcome>(search: Search<Outcome>, measure: (point: Vector) => number): Outcome {
  let turn = search.next();
  while (!turn.done) turn = search.next(turn.value.map(measure));
  return turn.value;
}

export function* measureAll(points: readonly Vector[]): Search<Found[]> {
  return (yield points).map((value, at) => ({ point: points[at], value: Number.isNaN(value) ? Infinity : value }));
}

export function* boxSearch({ dimension, budget, random, hints = [] }: SearchOptions): Search<Found[]> {
  const size = Math.ceil(DESIGN_SHARE * budget);
  const design = yield* measureAll([...hints, ...spaceFilling(size, dimension, random)]);
  const ranked = design.filter(({ value }) => value < Infinity).sort(byValue);
  const basins = clamp(Math.round(budget / (6 * OFFSPRING)), 1, MOST_BASINS);
  const descents = basinHeads(ranked, basins).map((head) => new Descent(head));

  // Every basin gets the first half of the generations, and the better half of them the rest.
  const survivors = Math.ceil(descents.length / 2);
  const spare = budget - size - 2 * REMEASURES * descents.length;
  const generations =
    descents.length && Math.max(1, Math.round((2 * spare) / (OFFSPRING * (descents.length + survivors))));
  const firstStep = Math.min(0.2, 0.6 * size ** (-1 / dimension));
  let active = descents;
  for (let generation = 0; generation < generations; generation++) {
    if (generation === Math.ceil(generations / 2))
      active = active.toSorted((a, b) => a.value - b.value).slice(0, survivors);
    const step = firstStep * LAST_STEP ** (generation / generations);
    const offspring = yield* measureAll(active.flatMap((descent) => descent.offspring(step, random)));
    for (const [at, descent] of active.entries()) descent.select(offspring.slice(at * OFFSPRING, (at + 1) * OFFSPRING));
  }

  const finalists = descents.flatMap(({ centre, best }) => [centre, best.point]);
  const again = yield* measureAll(finalists.flatMap((point) => new Array<Vector>(REMEASURES).fill(point)));
  const meanAt = (at: number) => mean(again.slice(at * REMEASURES, (at + 1) * REMEASURES).map(({ value }) => value));
  return finalists
    .map((point, at) => ({ point, value: meanAt(at) }))
    .filter(({ value }) => value < Infinity)
    .sort(byValue);
}
