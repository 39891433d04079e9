// Random draws, from a counter-based generator (Threefry, in `threefry.ts`). A stream is a pure function of seed,
// agent, behaviour and occasion, not a position in a global sequence. Two runs that differ in one intervention
// therefore use common random numbers, agent by agent.
// This file has the distributions; normal and exponential draws use the ziggurat method, with tables from
// `ziggurat.ts`. Read `keys.ts` next, for how a stream's key is derived.

import { zeros } from '../../math/vectors.ts';
import { block, Threefry } from './threefry.ts';
import { EXPONENTIAL, LAYERS, NORMAL, type Ziggurat } from './ziggurat.ts';

const normalWidths = NORMAL.widths;
const exponentialWidths = EXPONENTIAL.widths;
// The gaps between the 2^52 points across each layer.
const normalSteps = normalWidths.map((width) => width * 2 ** -52);
const exponentialSteps = exponentialWidths.map((width) => width * 2 ** -52);
const LAYER_BITS = LAYERS - 1;

const isNumber = (value: unknown): value is number => typeof value === 'number' && !Number.isNaN(value);

/** Sums of chances may miss 0 or 1 by rounding. */
const isProbability = (value: unknown): value is number =>
  typeof value === 'number' && value >= -1e-9 && value <= 1 + 1e-9;
const A_PROBABILITY = 'a probability from 0 to 1 (write 30% as 0.3, or use clamp)';

/** Arguments are counted, not defaulted, since a misspelt field is undefined and would get the default. */
function misuse(draw: string, wanted: string, given: readonly unknown[]): RangeError {
  const hint = given.includes(undefined) ? ' Is the name of a field misspelt?' : '';
  const shown = given.map((value) => (typeof value === 'string' ? `"${value}"` : String(value)));
  return new RangeError(`random.${draw} needs ${wanted}, but got ${shown.join(', ')}.${hint}`);
}

/**
 * One stream of random draws. Every reaction gets its own, so keeping it, or drawing more from it, never takes
 * another agent's numbers.
 */
export class Random extends Threefry {
  /** From `low`, included, to `high`, excluded. */
  uniform(...ends: [low?: number, high?: number]): number {
    const low = ends.length > 0 ? ends[0] : 0;
    const high = ends.length > 1 ? ends[1] : 1;
    if (!isNumber(low) || !isNumber(high) || (ends.length === 1 && low >= 1))
      throw misuse('uniform', 'a low end and a high end', ends);
    return low + (high - low) * this.share();
  }

  normal(...moments: [mean?: number, sd?: number]): number {
    const mean = moments.length > 0 ? moments[0] : 0;
    const sd = moments.length > 1 ? moments[1] : 1;
    if (!isNumber(mean) || !isNumber(sd) || sd < 0)
      throw misuse('normal', 'a mean, and an sd of zero or more', moments);
    this.nextBlock();
    const layer = block[1] & LAYER_BITS;
    const x = (block[0] * 2 ** 21 + (block[1] >>> 11) + 0.5) * normalSteps[layer];
    if (Math.abs(x) < normalWidths[layer + 1]) return mean + sd * x;
    return mean + sd * this.normalAtEdge(x, layer);
  }

  /** The waiting time for something that happens `rate` times a unit; its mean is 1 / rate. */
  exponential(...given: [rate?: number]): number {
    const signed = given.length > 0 ? given[0] : 1;
    if (!isNumber(signed) || signed < 0) throw misuse('exponential', 'a rate of zero or more', given);
    // A rate such as -log(1) is -0, which also means never.
    const rate = Math.abs(signed);
    this.nextBlock();
    const layer = block[1] & LAYER_BITS;
    const x = ((block[0] >>> 0) * 2 ** 20 + (block[1] >>> 12) + 0.5) * exponentialSteps[layer];
    if (x < exponentialWidths[layer + 1]) return x / rate;
    return this.exponentialAtEdge(x, layer) / rate;
  }

  bernoulli(...given: [probability?: number]): boolean {
    const probability = given.length > 0 ? given[0] : 0.5;
    if (!isProbability(probability)) throw misuse('bernoulli', A_PROBABILITY, given);
    return this.share() < probability;
  }

  /** A whole number from 0 to `count` - 1. */
  index(count: number): number {
    if (!(count >= 1)) throw new RangeError(`There is nothing to pick from: the count is ${count}.`);
    if (!Number.isInteger(count)) throw misuse('index', 'a whole number', [count]);
    return Math.floor(count * this.share());
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.index(items.length)];
  }

  /** An index, with probability proportional to its weight. */
  categorical(weights: readonly number[]): number {
    const total = weights.reduce((sum, weight) => (isNumber(weight) && weight >= 0 ? sum + weight : Number.NaN), 0);
    if (!(total > 0 && total < Infinity)) {
      throw new RangeError(`random.categorical needs finite weights, none negative and not all 0, but got ${weights}.`);
    }
    let remaining = this.uniform(0, total);
    for (let index = 0; index < weights.length; index++) {
      remaining -= weights[index];
      if (remaining < 0) return index;
    }
    return weights.findLastIndex((weight) => weight > 0);
  }

  /** A copy of `items` in random order. */
  shuffle<Item>(items: Iterable<Item>): Item[] {
    const shuffled = [...items];
    for (let last = shuffled.length - 1; last > 0; last--) {
      const other = this.index(last + 1);
      [shuffled[last], shuffled[other]] = [shuffled[other], shuffled[last]];
    }
    return shuffled;
  }

  normals(count: number, ...moments: [mean?: number, sd?: number]): number[] {
    const draws = zeros(count);
    const mean = moments.length > 0 ? moments[0] : 0;
    const sd = moments.length > 1 ? moments[1] : 1;
    for (let index = 0; index < count; index++) draws[index] = this.normal(mean, sd);
    return draws;
  }

  /** `mean` and `sd` are those of the logarithm. */
  logNormal(...moments: [mean?: number, sd?: number]): number {
    return Math.exp(this.normal(...moments));
  }

  /** Marsaglia and Tsang's (2000) rejection method. */
  gamma(shape: number, ...given: [scale?: number]): number {
    const scale = given.length > 0 ? given[0] : 1;
    if (!isNumber(scale) || scale < 0) throw misuse('gamma', 'a scale of zero or more', given);
    if (!(shape > 0 && shape < Infinity)) throw new RangeError(`A gamma shape must be positive, but is ${shape}.`);
    if (shape < 1) return this.gamma(shape + 1, scale) * this.uniform() ** (1 / shape);
    const centre = shape - 1 / 3;
    for (;;) {
      const x = this.normal();
      const cube = (1 + x / Math.sqrt(9 * centre)) ** 3;
      if (cube > 0 && -this.exponential() < 0.5 * x * x + centre * (1 - cube + Math.log(cube))) {
        return centre * cube * scale;
      }
    }
  }

  beta(a: number, b: number): number {
    const first = this.gamma(a);
    const total = first + this.gamma(b);
    // With tiny shapes both draws can underflow; all the mass is then at the two ends.
    return total > 0 ? first / total : Number(this.bernoulli(a / (a + b)));
  }

  binomial(trials: number, probability: number): number {
    if (!(Number.isInteger(trials) && trials >= 0)) {
      throw new RangeError(`random.binomial needs a whole number of trials, but got ${trials}.`);
    }
    if (!isProbability(probability)) throw misuse('binomial', A_PROBABILITY, [probability]);
    if (trials <= 1) return trials && Number(this.bernoulli(probability));
    // Beta splitting: the median of the trials' uniform draws is beta-distributed, and decides half of them at once.
    const rank = Math.ceil(trials / 2);
    const median = this.beta(rank, trials + 1 - rank);
    return median < probability
      ? rank + this.binomial(trials - rank, (probability - median) / (1 - median))
      : this.binomial(rank - 1, probability / median);
  }

  poisson(mean: number): number {
    if (!isNumber(mean) || mean < 0)
      throw new RangeError(`random.poisson needs a mean of zero or more, but got ${mean}.`);
    // A late arrival time of a unit-rate Poisson process is gamma-distributed. Draw it, then count on or back from it.
    const arrivals = Math.max(1, Math.floor(mean * 0.875));
    const time = this.gamma(arrivals);
    return time < mean ? arrivals + this.poisson(mean - time) : this.binomial(arrivals - 1, mean / time);
  }

  private share(): number {
    this.nextBlock();
    return ((block[0] >>> 11) * 2 ** 32 + (block[1] >>> 0)) * 2 ** -53;
  }

  /** The one draw in a hundred that falls outside the inner box of its ziggurat layer. */
  private normalAtEdge(x: number, layer: number): number {
    if (layer > 0) return this.isUnderCurve(NORMAL, x, layer) ? x : this.normal();
    const tailStart = normalWidths[1];
    for (;;) {
      const beyond = this.exponential(tailStart);
      if (2 * this.exponential() > beyond * beyond) return Math.sign(x) * (tailStart + beyond);
    }
  }

  private exponentialAtEdge(x: number, layer: number): number {
    if (layer > 0) return this.isUnderCurve(EXPONENTIAL, x, layer) ? x : this.exponential();
    return exponentialWidths[1] + this.exponential();
  }

  private isUnderCurve({ density, heights }: Ziggurat, x: number, layer: number): boolean {
    return this.uniform(heights[layer], heights[layer + 1]) < density(x);
  }
}
