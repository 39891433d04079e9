import { copy } from '../../kernel/copy.ts';
import { toTicks } from '../../kernel/time.ts';
import { lossesOf } from '../../learning/losses/loss.ts';
import { everyNumber } from '../../learning/sample-vectors.ts';
import { zeros } from '../../math/vectors.ts';
import type { HeldWorld } from './held-world.ts';
import type { Profile } from './joint-models.ts';

/** A stretch of time is judged in this many bins. */
export const BINS = 16;
/** Where a model has no witnesses, the numbers in the samples are watched instead, folded into so many sums. */
const NUMBERS_WATCHED = 8;

/** Round by round, for each platform: the count of samples, and the totals of their loss under a profile and its witnesses. */
export class Watch {
  private readonly rounds: number[][][] = [];
  /** For each platform, how many totals it has. */
  private readonly sizes: number[];
  /** A batch loss scores the samples that have gathered. */
  private readonly flushes: (() => void)[] = [];

  constructor(
    readonly world: HeldWorld,
    private readonly input: { deployed: Profile; witnesses: readonly Profile[] },
  ) {
    const profiles = [input.deployed, ...input.witnesses].map((profile) => world.split(profile));
    const [{ engine }, ticks] = [world, toTicks(world.round, 'A round')];
    this.sizes = world.platforms.map((platform, index) => {
      const { loss } = platform.problem;
      const scored = profiles.map((models) => models[index]);
      const add = (round: number, sample: unknown, lossOf: (which: number) => number) => {
        const [sums, own] = [this.rounds[round][index], lossOf(0)];
        sums[0]++;
        sums[1] += own;
        for (let other = 1; other < scored.length; other++) {
          const difference = lossOf(other) - own;
          if (Number.isFinite(difference)) sums[1 + other] += difference;
        }
        if (scored.length > 1) return;
        for (const [part, value] of everyNumber.toVector(sample).entries()) sums[2 + (part % NUMBERS_WATCHED)] += value;
      };
      const [waiting, times]: [unknown[], number[]] = [[], []];
      platform.watch((sample) => {
        const round = Math.min(this.rounds.length - 1, Math.floor(engine.tick / ticks));
        if (!loss.batch) return add(round, sample, (which) => loss(scored[which], sample));
        waiting.push(copy(sample));
        times.push(round);
      });
      this.flushes.push(() => {
        const losses = scored.map((model) => lossesOf(loss, model, waiting));
        for (const [at, sample] of waiting.splice(0).entries()) add(times[at], sample, (which) => losses[which][at]);
        times.length = 0;
      });
      return 2 + (scored.length - 1 || NUMBERS_WATCHED);
    });
  }

  hold(profile = this.input.deployed): this {
    this.world.hold(this.world.split(profile));
    return this;
  }

  runTo(rounds: number): this {
    if (rounds <= this.rounds.length) return this;
    while (this.rounds.length < rounds) this.rounds.push(this.sizes.map(zeros));
    this.world.finishRounds(rounds);
    for (const flush of this.flushes) flush();
    return this;
  }

  fewestSamples(from: number, to: number): number {
    return Math.min(...this.sizes.map((_, platform) => this.total(platform, 0, from, to)));
  }

  /** For each total, its mean in each bin of two stretches. An empty bin is NaN. */
  binned(stretch: number): number[][] {
    const width = stretch / BINS;
    return this.sizes.flatMap((size, platform) =>
      zeros(size - 1).map((_, part) =>
        zeros(2 * BINS).map((_, bin) => {
          const total = (column: number) => this.total(platform, column, bin * width, (bin + 1) * width);
          return total(part + 1) / total(0);
        }),
      ),
    );
  }

  /** The mean loss in each round, summed over platforms. */
  losses(from: number): number[] {
    return this.rounds.slice(from).map((round) => round.reduce((total, [count, loss]) => total + loss / count, 0));
  }

  isStill(from: number): boolean {
    return new Set(this.rounds.slice(from).map(String)).size === 1;
  }

  private total(platform: number, column: number, from: number, to: number): number {
    return this.rounds.slice(from, to).reduce((total, round) => total + round[platform][column], 0);
  }
}
