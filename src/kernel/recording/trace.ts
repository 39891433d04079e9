// What `wiring.ts` finds out about a run: its parts, and what has flowed between them.

/**
 * A `signal` is a platform's own channel, and a `hook` intercepts its samples. A `listener` is one subscription to a
 * channel, and a `clock` one to a timer. `outside` is `setup` or an intervention, and `record` the recorded series.
 */
export type PartKind =
  | ('population' | 'platform' | 'collective' | 'hook')
  | ('channel' | 'signal' | 'inbox' | 'store')
  | ('listener' | 'clock' | 'outside' | 'record');

export interface Part {
  /** The same in every run of one scenario and its parameters. */
  readonly id: string;
  readonly kind: PartKind;
  readonly name: string;
  /** Its members act on their own clocks. */
  wakes?: boolean;
}

/** An intervention's `deployments` go to a platform. `members` are added or removed, and `effects` change them directly. */
export type Traffic = 'events' | 'reads' | 'replies' | 'deployments' | 'members' | 'effects';

export interface Flow {
  readonly from: string;
  readonly to: string;
  readonly traffic: Traffic;
  /** 0 if it is wired, but has carried nothing. */
  count: number;
}

/** What has been traced so far, as plain data. */
export interface Trace {
  readonly parts: readonly Part[];
  readonly flows: readonly Flow[];
}
