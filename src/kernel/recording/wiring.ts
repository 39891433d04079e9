// Traces who sends what to whom, on request. An ordinary run has no `Wiring`, and a traced one gives the same numbers.
// This file has the calls that channels, populations and platforms make. `origins.ts` knows to whom the running code's
// events are due, and `flow-graph.ts` counts them.

import type { Subscriber } from 'rxjs';
import type { Act, Activity, Actors } from '../activity.ts';
import { FlowGraph, type Node, OTHERS } from './flow-graph.ts';
import { Origins } from './origins.ts';
import type { PartKind, Trace } from './trace.ts';

/** What the tracer needs of the engine. */
interface EngineState {
  readonly activity: Activity;
  readonly member: number;
  /** Undefined once setup has ended. */
  readonly held: unknown;
}

export class Wiring {
  /** The id of a listener or clock whose events are dropped, to see what depends on them. */
  muted: string | undefined;
  /** Told of every event that is sent. */
  onSending: ((from: string, to: string, event: unknown) => void) | undefined;

  private readonly graph = new FlowGraph();
  private readonly origins: Origins;
  private readonly namesakes = new Map<string, number>();
  /** Where the streams lead that are being subscribed to. */
  private receiver: Node | undefined;

  constructor(private readonly engine: EngineState) {
    this.origins = new Origins(this.graph, engine);
  }

  get trace(): Trace {
    return this.graph.trace;
  }

  /** Makes `object` a part of the trace, and returns it. */
  declare<Declared extends object>(object: Declared, kind: PartKind, name: string, owner?: object): Declared {
    this.graph.declare(object, kind, name, owner);
    return object;
  }

  idOf(part: object): string {
    return this.graph.nodeOf(part).id;
  }

  /** Notes an arrow that has yet to carry anything. */
  wire(from: object, to: object): void {
    this.graph.add(this.graph.nodeOf(from).alone, this.graph.nodeOf(to), 'events', 0);
  }

  noteClock(roster: Actors): void {
    this.graph.nodeOf(roster).wakes = true;
    if (this.receiver) this.graph.add(this.graph.nodeOf(roster).alone, this.receiver, 'events', 0);
  }

  noteSending(to: object, event: unknown): void {
    const [origin, node] = [this.origins.present(), this.graph.nodeOf(to)];
    this.graph.add(origin, node, 'events');
    this.onSending?.(origin[0].id, node.id, event);
    if (origin[0].kind === 'population' && node.kind !== 'store')
      this.noteAct('sent', node.name === OTHERS ? (Reflect.get(to, 'name') ?? OTHERS) : node.name, event);
  }

  /** The running code has changed a population or a platform from outside. */
  noteChange(part: object, traffic: 'deployments' | 'members' | 'effects'): void {
    const node = this.graph.nodeOf(part);
    if (!this.origins.present().includes(node)) this.graph.add(this.origins.present(), node, traffic);
  }

  /** The running code has looked at `source`, or has had a reply from it. A `value` goes into the reader's biography. */
  noteReading(source: object, traffic: 'reads' | 'replies' = 'reads', value?: unknown): void {
    const [origin, node] = [this.origins.present(), this.graph.nodeOf(source)];
    if (origin === this.origins.setup) return;
    for (const reader of origin) this.graph.add(node.alone, reader, traffic);
    if (value !== undefined && origin[0].kind === 'population') {
      this.noteAct(traffic === 'reads' ? 'read' : 'got', node.name, value);
    }
  }

  /** Runs `work` with `part` as the origin of all that it does. */
  as<Outcome>(part: object, work: () => Outcome): Outcome {
    return this.origins.within(this.graph.nodeOf(part).alone, work);
  }

  /** `work`, which will keep the present origin. One that `setup` defers is a new clock, called `clock`. */
  deferred<Args extends unknown[]>(work: (...args: Args) => void, clock = 'a timer'): (...args: Args) => void {
    const origin =
      this.origins.present() === this.origins.setup ? this.rule('clock', clock).alone : this.origins.present();
    if (this.engine.held && origin[0].kind === 'population') origin[0].wakes = true;
    return (...args) => this.origins.within(origin, () => work(...args));
  }

  /** A new subscriber of a channel. An agent's own pipeline listens for its population. */
  listener<Event>(channel: object, receive: (event: Event) => void): (event: Event) => void {
    const source = this.graph.nodeOf(channel);
    const { roster } = this.engine.activity;
    const node = roster ? this.graph.nodeOf(roster) : this.rule('listener', source.name);
    this.graph.add(source.alone, node, 'events', 0);
    return (event) => {
      this.graph.add(source.alone, node, 'events');
      if (node.id !== this.muted) this.origins.within(node.alone, () => receive(event));
    };
  }

  /** Subscribes `receive` to a stream on behalf of `part`, so that the stream's sources are wired to it. */
  connect<Event, Outcome>(
    part: object,
    receive: (event: Event) => void,
    subscribe: (receive: (event: Event) => void) => Outcome,
  ): Outcome {
    const [outer, node] = [this.receiver, this.graph.nodeOf(part)];
    // A crowd stream: the population passes on what it gets.
    if (outer) this.graph.add(node.alone, outer, 'events', 0);
    this.receiver = node;
    try {
      return subscribe((event) =>
        this.origins.within(this.origins.present(), () => {
          if (node.kind === 'platform' && this.origins.current[0]?.kind === 'population')
            this.noteAct('sent', node.name, event);
          receive(event);
          // Counted afterwards, since a hook may have taken the event over.
          this.graph.add(this.origins.current, node, 'events');
        }),
      );
    } finally {
      this.receiver = outer;
    }
  }

  /** Declares an inbox. Returns its reaction, traced. */
  answering<Args extends unknown[], Reply>(
    inbox: object,
    name: string,
    roster: Actors,
    react: (...args: Args) => Reply,
  ) {
    this.wire(this.declare(inbox, 'inbox', name, roster), roster);
    return (...args: Args): Reply => {
      this.graph.add(this.graph.nodeOf(inbox).alone, this.graph.nodeOf(roster), 'events');
      const reply = react(...args);
      if (reply !== undefined) this.noteAct('replied', name, reply);
      return reply;
    };
  }

  awaitingReply<Reply, Agent>(roster: Actors, onReply: (reply: Reply, from: Agent) => void): typeof onReply {
    return this.deferred((reply, from) => {
      this.noteReading(roster, 'replies', reply);
      onReply(reply, from);
    });
  }

  /** A hook that stands before `part`. It becomes the origin of what it passes on, and returns null to withhold. */
  intercepting<Args extends unknown[], Sample>(hook: (...args: Args) => Sample | null, part: object) {
    const [node, end] = [this.graph.nodeOf(hook), this.graph.nodeOf(part)];
    for (const source of this.graph.nodes.values()) {
      const isData = source.outflows.has(end) && source.kind !== 'hook' && source.kind !== 'collective';
      if (isData) this.graph.add(source.alone, node, 'events', 0);
    }
    this.graph.add(node.alone, end, 'events', 0);
    return (...args: Args): Sample | null => {
      this.graph.add(this.origins.present(), node, 'events');
      const passed = this.origins.within(node.alone, () => hook(...args));
      this.origins.current = passed === null ? [] : node.alone;
      if (passed === null) this.noteAct('withheld', node.name, undefined);
      else if (node.kind === 'collective') this.noteAct('edited', node.name, passed);
      return passed;
    };
  }

  /** A stand-in for `Subscriber.prototype.next`, which takes origins through operators that hold values back. */
  following(next: (this: Subscriber<unknown>, value: unknown) => void): typeof next {
    const wiring = this;
    return function (value) {
      const { muted, origins } = wiring;
      if (muted === undefined || origins.present()[0]?.id !== muted)
        origins.pass(this, value, () => next.call(this, value));
    };
  }

  private noteAct(verb: Act['verb'], name: string, value: unknown): void {
    const { activity, member } = this.engine;
    activity.roster?.biographer?.noteAct(member, activity, { verb, name, value });
  }

  /** Each subscription in `setup` is a part of its own. Later ones may be countless, so namesakes are one. */
  private rule(kind: 'listener' | 'clock', name: string): Node {
    const ordinal = this.engine.held ? (this.namesakes.get(name) ?? 0) + 1 : 0;
    if (ordinal > 0) this.namesakes.set(name, ordinal);
    const node = this.graph.node(kind, name, String(ordinal));
    if (this.receiver) this.graph.add(node.alone, this.receiver, 'events', 0);
    return node;
  }
}

/** Runs `work`. In a traced run, `part` is the origin of all that it does or schedules. */
export function actingAs({ wiring }: { readonly wiring: Wiring | undefined }, part: object, work: () => void): void {
  if (wiring) wiring.as(part, work);
  else work();
}
