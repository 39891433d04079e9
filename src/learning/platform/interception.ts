import type { Actors } from '../../kernel/activity.ts';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous } from '../../kernel/errors.ts';
import { type Key, OccasionsById, rootKey } from '../../kernel/random/keys.ts';
import { Random } from '../../kernel/random/random.ts';
import type { Model } from '../model.ts';

export interface Sender {
  readonly population: string;
  readonly id: number;
  readonly agent: object;
}

/** Where a sample comes from. */
export interface Origin<M = Model> {
  /** Undefined if no agent sent it, or the agent has since left. */
  readonly sender?: Sender;
  readonly time: number;
  /** The model whose deployment set off the sending, however late; otherwise the one now deployed. */
  readonly model: M;
  /** Draws that belong to this sender, hook and occasion. */
  readonly random: Random;
}

/** Gets a copy of a sample, which it may change. Returns what to pass on, or null to withhold it. */
export interface Hook<Sample, M = Model> {
  (sample: Sample, origin: Origin<M>): Sample | null;
  /** If this is false of a sample's sender, the sample passes without the cost of a copy or a call. */
  concerns?(sender: Sender | undefined): boolean;
}

/**
 * One hook's draws for the samples of one population, or for those of nobody. They are keyed by sender, tick and the
 * sender's count within the tick, so that neither other senders nor earlier instants change them.
 */
class Sendings {
  private readonly occasions: OccasionsById;

  constructor(
    key: Key,
    readonly roster: Actors | undefined,
  ) {
    this.occasions = new OccasionsById(roster ? mixKeys(key, roster.key('sending')) : key);
  }

  /** Counts a sample, and returns its ordinal. The first place is for those whose sender is unknown or has left. */
  count(sender: Sender | undefined, tick: number): number {
    return this.occasions.count(tick, sender ? sender.id + 1 : 0);
  }

  /** For the sample last counted. */
  random(id: number, ordinal: number): Random {
    const key = this.occasions.keyOf(ordinal);
    return this.roster ? this.roster.random(key, id) : new Random(...key, 0, 0);
  }
}

interface Entry<Sample, M> {
  hook: Hook<Sample, M>;
  key: Key;
  /** One for each population that has sent, of which there are few. */
  sendings: Sendings[];
  isScreen: boolean;
}

function sendingsOf<Sample, M>({ key, sendings }: Entry<Sample, M>, roster: Actors | undefined): Sendings {
  for (const known of sendings) if (known.roster === roster) return known;
  sendings.push(new Sendings(key, roster));
  return sendings[sendings.length - 1];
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
    this.hooks.push({ hook, key, sendings: [], isScreen });
    this.hooks.sort((a, b) => Number(a.isScreen) - Number(b.isScreen));
  }

  apply(sample: Sample, model: M): Sample | null {
    const { activity, member: id, now: time, tick } = this.engine;
    const { roster } = activity;
    const agent = roster?.agents[id];
    const sender = roster && agent && { population: roster.name, id, agent };
    let passed: Sample | null = sample;
    let isCopy = false;
    for (const entry of this.hooks) {
      const { hook } = entry;
      const sendings = sendingsOf(entry, roster);
      // Counted even if the hook is skipped, so that a sample's draws do not depend on whom it concerned before.
      const ordinal = sendings.count(sender, tick);
      if (hook.concerns && !hook.concerns(sender)) continue;
      passed = hook(isCopy ? passed : copy(passed), {
        sender,
        time,
        model,
        random: sendings.random(id, ordinal),
      });
      isCopy = true;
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
