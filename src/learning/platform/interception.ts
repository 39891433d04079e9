import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous } from '../../kernel/errors.ts';
import { type Key, OccasionsBySubject, rootKey } from '../../kernel/random/keys.ts';
import { Random } from '../../kernel/random/random.ts';
import type { Model } from '../model.ts';

/** Where a sample comes from. */
export interface Origin<M = Model> {
  /** Undefined if no agent sent it, or the agent has since left. */
  readonly sender?: { readonly population: string; readonly id: number; readonly agent: object };
  readonly time: number;
  /** The model whose deployment set off the sending, however late; otherwise the one now deployed. */
  readonly model: M;
  /** Draws that belong to this sender, hook and occasion. */
  readonly random: Random;
}

/** Gets a copy of a sample, which it may change. Returns what to pass on, or null to withhold it. */
export type Hook<Sample, M = Model> = (sample: Sample, origin: Origin<M>) => Sample | null;

interface Entry<Sample, M> {
  hook: Hook<Sample, M>;
  key: Key;
  occasions: OccasionsBySubject<object | undefined>;
  isScreen: boolean;
}

/** The hooks between a platform's data channel and its learner, in the order that they were added, screens last. */
export class Interception<Sample, M> {
  private readonly hooks: Entry<Sample, M>[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly platform: string,
  ) {}

  get isEmpty(): boolean {
    return this.hooks.length === 0;
  }

  add(hook: Hook<Sample, M>, isScreen: boolean, name = String(this.hooks.length)): void {
    const key = rootKey(this.engine.seed, 'hook', this.platform, name);
    this.hooks.push({ hook, key, occasions: new OccasionsBySubject(), isScreen });
    this.hooks.sort((a, b) => Number(a.isScreen) - Number(b.isScreen));
  }

  apply(sample: Sample, model: M): Sample | null {
    const { activity, member: id, now: time, tick } = this.engine;
    const { roster } = activity;
    const agent = roster?.agents[id];
    const sender = roster && agent && { population: roster.name, id, agent };
    let passed: Sample | null = copy(sample);
    for (const { hook, key, occasions } of this.hooks) {
      const occasion = occasions.next(roster ? mixKeys(key, roster.key('sending')) : key, tick, agent);
      const random = roster ? roster.random(occasion, id) : new Random(...occasion, 0, 0);
      passed = hook(passed, { sender, time, model, random });
      assertSynchronous(passed);
      if (passed === null) break;
      if (passed === undefined) {
        throw new TypeError('A hook or strategy returned nothing. Return the sample to send, or null to withhold it.');
      }
    }
    return passed;
  }
}

const mixKeys = (a: Key, b: Key): Key => [a[0] ^ b[0], a[1] ^ b[1]];
