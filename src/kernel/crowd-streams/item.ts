import type { Random } from '../random/random.ts';

/** What a crowd stream emits. As an instance of a class it is never copied, so `agent` stays the agent itself. */
export class CrowdItem<Agent, Event> {
  constructor(
    readonly agent: Agent,
    readonly event: Event,
    /** Draws that belong to this agent, behaviour and occasion. */
    readonly random: Random,
  ) {}
}

/** What keyed operators need of an item, which a `map` may have made. */
export interface Keyed {
  readonly agent: object;
  readonly random?: Random;
}
