import type { Key } from './random/keys.ts';
import type { Random } from './random/random.ts';

/**
 * An agent `sent` a value to a channel or an inbox, `read` a platform's model, `got` a population's reply, or `replied`
 * to an inbox. What it last sent was `edited` by a collective, or `withheld` by a hook. `name` is the other party's.
 */
export interface Act {
  verb: 'sent' | 'read' | 'got' | 'replied' | 'edited' | 'withheld';
  name: string;
  value?: unknown;
}

/** What code outside a population needs to know of the agent who is acting. `Roster` implements it. */
export interface Actors {
  readonly name: string;
  readonly agents: readonly (object | undefined)[];
  readonly biographer:
    | {
        note(id: number, activity: Activity, always?: boolean): void;
        noteAct(id: number, activity: Activity, act: Act): void;
      }
    | undefined;
  idOf(agent: object): number | undefined;
  /** The member with this id, even if it has just left in its own reaction. */
  actor(id: number): object | undefined;
  identity(id: number): string;
  key(name: string): Key;
  random(key: Key, id: number): Random;
}

/** The context of the running code. With `Engine.member`, it attributes errors, messages and births to an agent. */
export interface Activity {
  /** Completes "voters #17 …", or stands alone if no agent is acting. */
  readonly label: string;
  readonly roster?: Actors;
  readonly event?: unknown;
  /** Only if the event is guarded: the last tick at which an agent may still get it. */
  lastTick?: number;
}
