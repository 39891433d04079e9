import seedrandom from 'seedrandom';
import { widened } from '../copy.ts';
import { Random } from './random.ts';

/** 64 bits that select one family of random streams. */
export type Key = readonly [number, number];

/** The key of something with a name, such as `(seed, 'voters', 'on polls')`. */
export function rootKey(seed: number, ...names: string[]): Key {
  // seedrandom's default generator gives the seeds "1", "11" and "111" the same stream; alea does not.
  const alea = seedrandom.alea(JSON.stringify([seed, ...names]));
  return [alea.int32(), alea.int32()];
}

/** The stream that belongs to a seed and a name. */
export const namedRandom = (seed: number, ...names: string[]): Random => new Random(...rootKey(seed, ...names), 0, 0);

/** Derives a child key for any whole number below 2^53, such as a tick or an ordinal. */
export const subkey = (key: Key, number: number): Key =>
  Random.drawKey(new Random(key[0], key[1], number | 0, (number / 2 ** 32) | 0));

/** Keys each occurrence by its tick and its ordinal within that tick, so that earlier instants change no key. */
export class Occasions {
  private tick = -1;
  private ordinal = 0;

  constructor(private readonly key: Key) {}

  next(tick: number): Key {
    this.ordinal = tick === this.tick ? this.ordinal + 1 : 0;
    this.tick = tick;
    return subkey(subkey(this.key, tick), this.ordinal);
  }
}

/** Like `Occasions`, but counted apart for each agent, so that one agent's occasions change no other's keys. */
export class OccasionsById {
  private tick = Number.NaN;
  /** Numbers the ticks that have had an occasion. */
  private instant = 0;
  /** Two words for each id: the instant of its latest occasion, and the ordinal of that. */
  private latest = new Int32Array(0);
  /** The key of this tick, and those of its ordinals so far, which a crowd that acts at one instant shares. */
  private keys: { ofTick: Key; byOrdinal: Key[] } | undefined = undefined;

  constructor(private readonly key: Key) {}

  next(tick: number, id: number): Key {
    return this.keyOf(this.count(tick, id));
  }

  /** Counts an occasion, and returns how many `id` has had before it in this tick. */
  count(tick: number, id: number): number {
    if (tick !== this.tick) {
      this.tick = tick;
      this.instant = (this.instant + 1) | 0;
      this.keys = undefined;
    }
    if (2 * id >= this.latest.length) this.latest = widened(this.latest, 2 * id + 2);
    const { latest, instant } = this;
    const ordinal = latest[2 * id] === instant ? latest[2 * id + 1] + 1 : 0;
    latest[2 * id] = instant;
    latest[2 * id + 1] = ordinal;
    return ordinal;
  }

  /** For the tick last counted. */
  keyOf(ordinal: number): Key {
    this.keys ??= { ofTick: subkey(this.key, this.tick), byOrdinal: [] };
    const { ofTick, byOrdinal } = this.keys;
    while (byOrdinal.length <= ordinal) byOrdinal.push(subkey(ofTick, byOrdinal.length));
    return byOrdinal[ordinal];
  }
}
