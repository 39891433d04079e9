// Who sent a value that comes down a pipeline? Not always the agent who is acting: a buffer or a queue lets out the
// values of many agents in the turn of one. So the sender is noted where the value enters the pipeline, as part of its
// cause, which `tracer.ts` takes through the operators.

import type { Activity, Actors } from '../activity.ts';
import type { Cause, Causes } from './causes.ts';

export interface Sending {
  readonly roster: Actors;
  readonly id: number;
  /** It may have left since. */
  readonly agent: object | undefined;
}

/** The part of the engine that this needs. */
interface Context {
  readonly causes: Causes;
  readonly activity: Activity;
  readonly member: number;
  senders: Senders | undefined;
}

/** The senders of what one subscriber gets. */
export class Senders {
  /** Noting senders is dear, so it waits until somebody needs them. */
  isNeeded = false;
  /** The latest cause to arrive, which a whole crowd may share, and the sender in it. */
  private arrived: Cause | undefined = undefined;
  private noted: Sending | undefined = undefined;
  /** The cause of the last sender who did not matter. It stands for all such members who answer the same event. */
  private standIn: { under: Cause | undefined; roster: Actors; cause: Cause } | undefined = undefined;

  constructor(
    private readonly engine: Context,
    private readonly matters: (roster: Actors, id: number) => boolean,
  ) {}

  /** Of the value that is arriving, if one was noted. Otherwise whoever is acting has sent it. */
  get current(): Sending | undefined {
    const { current } = this.engine.causes;
    if (current !== this.arrived) {
      this.arrived = current;
      this.noted = current?.get(this)?.event as Sending | undefined;
    }
    return this.noted;
  }

  /** Wraps a subscriber to a channel or crowd stream at the head of the pipeline. */
  noting<Event>(receive: (event: Event) => void): (event: Event) => void {
    const { engine } = this;
    const { causes } = engine;
    return (event) => {
      if (!this.isNeeded) return receive(event);
      const [outer, under] = [engine.senders, causes.current];
      // What the value makes the pipeline subscribe to, as in `switchMap`, is a head of it too.
      engine.senders = this;
      causes.current = this.withSender(under);
      receive(event);
      causes.current = under;
      engine.senders = outer;
    };
  }

  private withSender(under: Cause | undefined): Cause {
    const {
      activity: { roster },
      member,
      causes,
    } = this.engine;
    const { standIn } = this;
    const isAnybody = roster !== undefined && !this.matters(roster, member);
    if (isAnybody && standIn?.roster === roster && standIn.under === under) return standIn.cause;
    const event: Sending | undefined = roster && { roster, id: member, agent: roster.actor(member) };
    const cause = new Map(under).set(this, { order: causes.stamps++, event, isSender: true });
    if (isAnybody) this.standIn = { under, roster, cause };
    return cause;
  }
}
