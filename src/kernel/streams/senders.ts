// Who sent a value that comes down a pipeline? Not always the agent who is acting: a buffer or a queue lets out the
// values of many agents in the turn of one. So the sender is noted where the value enters the pipeline, as part of its
// cause, which `tracer.ts` takes through the operators.

import type { Activity, Actors } from '../activity.ts';
import { type Cause, type Causes, layered } from './causes.ts';

export interface Sending {
  readonly roster: Actors | undefined;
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

  constructor(private readonly engine: Context) {}

  /** Of the value that is arriving. */
  get current(): Sending {
    const noted = this.engine.causes.current?.get(this)?.event as Sending | undefined;
    return noted?.roster ? noted : this.acting;
  }

  /** Wraps a subscriber to a channel or crowd stream at the head of the pipeline. */
  noting<Event>(receive: (event: Event) => void): (event: Event) => void {
    const { engine } = this;
    const { causes } = engine;
    return (event) => {
      if (!this.isNeeded) return receive(event);
      const sent: Cause = new Map([[this, { order: causes.stamps++, event: this.acting, isSender: true }]]);
      const outer = engine.senders;
      // What the value makes the pipeline subscribe to, as in `switchMap`, is a head of it too.
      engine.senders = this;
      causes.during(layered(causes.current, sent), () => receive(event));
      engine.senders = outer;
    };
  }

  private get acting(): Sending {
    const { activity, member: id } = this.engine;
    return { roster: activity.roster, id, agent: activity.roster?.actor(id) };
  }
}
