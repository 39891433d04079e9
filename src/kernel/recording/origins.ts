// An event's origin is the population that is acting, or else the subscription or timer whose code is running. Timers
// keep the origin that set them, and an rxjs operator passes on the origins of all it has taken in since it last emitted.

import { Subscriber } from 'rxjs';
import type { Activity } from '../activity.ts';
import type { FlowGraph, Origin } from './flow-graph.ts';

const union = (a: Origin, b: Origin): Origin => (b.every((node) => a.includes(node)) ? a : [...new Set([...a, ...b])]);

const NO_VALUE = Symbol();

/** Keeps track of the origin of the code that is running. */
export class Origins {
  readonly setup: Origin;
  /** The origin, until an agent begins an activity other than `since`. */
  current: Origin;
  private since: Activity | undefined;
  /** By an operator's subscriber, the origins of what the operator has taken in since it last emitted. */
  private readonly absorbed = new WeakMap<object, Origin>();
  /** The value on its way through a pipe. */
  private passing: unknown = NO_VALUE;

  constructor(
    private readonly graph: FlowGraph,
    private readonly engine: { readonly activity: Activity },
  ) {
    this.setup = this.current = graph.node('outside', 'setup').alone;
  }

  present(): Origin {
    const { activity } = this.engine;
    return activity.roster && activity !== this.since ? this.graph.nodeOf(activity.roster).alone : this.current;
  }

  within<Outcome>(origin: Origin, work: () => Outcome): Outcome {
    const { current, since } = this;
    this.current = origin;
    this.since = this.engine.activity;
    try {
      return work();
    } finally {
      this.current = current;
      this.since = since;
    }
  }

  /** Delivers a value to an operator's subscriber, with the origins that the operator has held back. */
  pass(subscriber: Subscriber<unknown>, value: unknown, deliver: () => void): void {
    const present = this.present();
    const [outer, earlier] = [this.passing, this.absorbed.get(subscriber)];
    if (earlier) this.absorbed.delete(subscriber);
    // What comes out just as it went in, as from `merge` or `filter`, owes nothing to earlier events.
    const origin = earlier && earlier !== present && !Object.is(value, outer) ? this.joined(present, earlier) : present;
    const destination: unknown = Reflect.get(subscriber, 'destination');
    if (destination instanceof Subscriber) {
      this.absorbed.set(destination, union(this.absorbed.get(destination) ?? origin, origin));
    }
    this.passing = value;
    this.within(origin, deliver);
    this.passing = outer;
  }

  /** An agent stays the sender of what it sends. Other streams that its pipe draws on are its population's input. */
  private joined(present: Origin, earlier: Origin): Origin {
    if (present[0]?.kind !== 'population') return union(present, earlier);
    const others = earlier.filter(({ kind }) => kind !== 'population');
    this.graph.add(others, present[0], 'events');
    return union(
      present,
      earlier.filter(({ kind }) => kind === 'population'),
    );
  }
}
