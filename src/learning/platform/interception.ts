import type { Actors } from '../../kernel/activity.ts';
import { copy } from '../../kernel/copy.ts';
import type { Engine } from '../../kernel/engine.ts';
import { assertSynchronous } from '../../kernel/errors.ts';
import { type Key, OccasionsById, rootKey } from '../../kernel/random/keys.ts';
import { Random } from '../../kernel/random/random.ts';
import type { Sending } from '../../kernel/streams/senders.ts';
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
  /** For the library's own hooks: it will never concern this agent, whose samples need not even be counted. */
  exempts?(population: Actors, id: number): boolean;
  /** For the library's own hooks: the first sample of such an agent has passed. */
  noteExempt?(): void;
  /** For the library's own hooks: it is told of a sender who has since left. */
  knowsLeavers?: boolean;
}

interface Entry<Sample, M> {
  hook: Hook<Sample, M>;
  key: Key;
  isScreen: boolean;
  /** For each population that has sent, and for nobody. */
  gates: Map<Actors | undefined, Gate<Sample, M>>;
}

/**
 * One hook, for the samples of one population or those of nobody. Its draws are keyed by sender, tick and the sender's
 * count within the tick, so that neither other senders nor earlier instants change them.
 */
interface Gate<Sample, M> {
  readonly hook: Hook<Sample, M>;
  /** By id + 1. The first place is for samples whose sender is unknown or has left. */
  readonly occasions: OccasionsById;
}

function gateOf<Sample, M>({ hook, key, gates }: Entry<Sample, M>, roster: Actors | undefined): Gate<Sample, M> {
  const gate = gates.get(roster) ?? {
    hook,
    occasions: new OccasionsById(roster ? mixKeys(key, roster.key('sending')) : key),
  };
  gates.set(roster, gate);
  return gate;
}

/** The hooks between a platform's data channel and its learner, in the order that they were added, screens last. */
export class Interception<Sample, M> {
  private readonly hooks: Entry<Sample, M>[] = [];
  /** The latest sample's population, which a whole crowd shares, and its gates. Null once they are out of date. */
  private roster: Actors | undefined | null = null;
  private gates: Gate<Sample, M>[] = [];
  private hasExempted = false;

  constructor(
    private readonly engine: Engine,
    private readonly platform: string,
  ) {}

  add(hook: Hook<Sample, M>, isScreen: boolean, name = String(this.hooks.length)): void {
    const key = rootKey(this.engine.seed, 'hook', this.platform, name);
    this.hooks.push({ hook, key, isScreen, gates: new Map() });
    this.roster = null;
    this.hasExempted = false;
    this.hooks.sort((a, b) => Number(a.isScreen) - Number(b.isScreen));
  }

  /** Whether what this agent sends passes every hook unseen. */
  exempts(roster: Actors, id: number): boolean {
    const { hooks } = this;
    for (let index = 0; index < hooks.length; index++) if (!hooks[index].hook.exempts?.(roster, id)) return false;
    return true;
  }

  /** The sender is whoever is acting, unless one was `noted` where the sample entered a pipeline. */
  apply(sample: Sample, model: M, noted: Sending | undefined): Sample | null {
    const { engine } = this;
    const roster = noted ? noted.roster : engine.activity.roster;
    const id = noted ? noted.id : engine.member;
    if (roster === undefined || !this.exempts(roster, id))
      return this.pass(sample, model, roster, id, noted ? noted.agent : roster?.actor(id));
    if (!this.hasExempted) this.noteExemption();
    return sample;
  }

  private noteExemption(): void {
    this.hasExempted = true;
    for (const { hook } of this.hooks) hook.noteExempt?.();
  }

  private pass(sample: Sample, model: M, roster: Actors | undefined, id: number, agent?: object): Sample | null {
    const { tick } = this.engine;
    if (roster !== this.roster) this.turnTo(roster);
    const { gates } = this;
    const known = roster !== undefined && agent !== undefined ? { population: roster.name, id, agent } : undefined;
    const present = roster?.agents[id] === undefined ? undefined : known;
    let passed = sample;
    let isCopy = false;
    for (let index = 0; index < gates.length; index++) {
      const { hook, occasions } = gates[index];
      const sender = hook.knowsLeavers ? known : present;
      // Counted even if the hook is skipped, so that a sample's draws do not depend on whom it concerned before.
      const ordinal = occasions.count(tick, present === undefined ? 0 : id + 1);
      if (hook.concerns !== undefined && !hook.concerns(sender)) continue;
      const key = occasions.keyOf(ordinal);
      const random = roster ? roster.random(key, id) : new Random(key[0], key[1], 0, 0);
      const returned = hook(isCopy ? passed : copy(passed), { sender, time: this.engine.now, model, random });
      assertSynchronous(returned);
      if (returned === null) return null;
      if (returned === undefined) {
        throw new TypeError('A hook or strategy returned nothing. Return the sample to send, or null to withhold it.');
      }
      passed = returned;
      isCopy = true;
    }
    return passed;
  }

  private turnTo(roster: Actors | undefined): void {
    this.roster = roster;
    this.gates = this.hooks.map((entry) => gateOf(entry, roster));
  }
}

const mixKeys = (a: Key, b: Key): Key => [a[0] ^ b[0], a[1] ^ b[1]];
