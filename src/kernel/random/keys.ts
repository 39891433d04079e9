import seedrandom from 'seedrandom';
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
  Random.blockAt(key[0], key[1], number | 0, (number / 2 ** 32) | 0);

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

/** Like `Occasions`, but counted apart for each subject, so that one subject's occasions change no other's keys. */
export class OccasionsBySubject<Subject> {
  private tick = -1;
  private readonly counts = new Map<Subject, number>();

  next(key: Key, tick: number, subject: Subject): Key {
    if (tick !== this.tick) this.counts.clear();
    this.tick = tick;
    const ordinal = this.counts.get(subject) ?? 0;
    this.counts.set(subject, ordinal + 1);
    return subkey(subkey(key, tick), ordinal);
  }
}
