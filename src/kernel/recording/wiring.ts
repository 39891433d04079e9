// Traces who sends what to whom, on request. An ordinary run has no `Wiring`, and a traced one gives the same numbers.
// An event's origin is the population that is acting, or else the subscription or timer whose code is running. Timers
// keep the origin that set them, and an rxjs operator passes on the origins of all it has taken in since it last emitted.

import { Subscriber } from 'rxjs';
import type { Act, Activity, Actors } from '../activity.ts';
import type { Flow, Part, PartKind, Trace, Traffic } from './trace.ts';

interface Node extends Part {
  readonly outflows: Map<Node, Flow[]>;
  /** The origin that consists of this node alone. */
  readonly alone: Node[];
}

type Origin = readonly Node[];

/** What the tracer needs of the engine. */
interface Stage {
  readonly activity: Activity;
  readonly member: number;
  /** Undefined once setup has ended. */
  readonly held: unknown;
}

const union = (a: Origin, b: Origin): Origin => (b.every((node) => a.includes(node)) ? a : [...new Set([...a, ...b])]);

const NO_VALUE = Symbol();
/** Further parts of one kind, as with a channel for each agent, are traced as one. */
const mostOf = (kind: PartKind) => (kind === 'listener' || kind === 'clock' || kind === 'signal' ? 200 : 40);
const OTHERS = 'all others';

export class Wiring {
  /** The id of a listener or clock whose events are dropped, to see what depends on them. */
  muted: string | undefined;
  /** Told of every event that is sent. */
  onSending: ((from: string, to: string, event: unknown) => void) | undefined;

  private readonly nodes = new Map<string, Node>();
  private readonly byObject = new WeakMap<object, Node>();
  private readonly namesakes = new Map<string, number>();
  private readonly counts = new Map<PartKind, number>();
  private readonly setup = this.node('outside', 'setup').alone;
  /** The origin, until an agent begins an activity other than `since`. */
  private current: Origin = this.setup;
  private since: Activity | undefined;
  /** Where the streams lead that are being subscribed to. */
  private receiver: Node | undefined;
  /** By an operator's subscriber, the origins of what the operator has taken in since it last emitted. */
  private readonly absorbed = new WeakMap<object, Origin>();
  /** The value on its way through a pipe. */
  private passing: unknown = NO_VALUE;

  constructor(private readonly stage: Stage) {}

  get trace(): Trace {
    const nodes = [...this.nodes.values()];
    return {
      parts: nodes.map(({ outflows: _outflows, alone: _alone, ...part }) => part),
      flows: nodes.flatMap(({ outflows }) => [...outflows.values()].flat().map((flow) => ({ ...flow }))),
    };
  }

  /** Objects of one kind, name and owner are one part. Returns the object. */
  declare<Declared extends object>(object: Declared, kind: PartKind, name: string, owner?: object): Declared {
    this.byObject.set(object, this.node(kind, name, owner && this.nodeOf(owner).id));
    return object;
  }

  idOf(part: object): string {
    return this.nodeOf(part).id;
  }

  /** Notes an arrow that has yet to carry anything. */
  wire(from: object, to: object): void {
    this.add(this.nodeOf(from).alone, this.nodeOf(to), 'events', 0);
  }

  noteClock(roster: Actors): void {
    this.nodeOf(roster).wakes = true;
    if (this.receiver) this.add(this.nodeOf(roster).alone, this.receiver, 'events', 0);
  }

  noteSending(to: object, event: unknown): void {
    const [origin, node] = [this.origin(), this.nodeOf(to)];
    this.add(origin, node, 'events');
    this.onSending?.(origin[0].id, node.id, event);
    if (origin[0].kind === 'population' && node.kind !== 'store')
      this.noteAct('sent', node.name === OTHERS ? (Reflect.get(to, 'name') ?? OTHERS) : node.name, event);
  }

  /** The running code has changed a population or a platform from outside. */
  noteChange(part: object, traffic: 'deployments' | 'members' | 'effects'): void {
    const node = this.nodeOf(part);
    if (!this.origin().includes(node)) this.add(this.origin(), node, traffic);
  }

  /** The running code has looked at `source`, or has had a reply from it. A `value` goes into the reader's biography. */
  noteReading(source: object, traffic: 'reads' | 'replies' = 'reads', value?: unknown): void {
    const [origin, node] = [this.origin(), this.nodeOf(source)];
    if (origin === this.setup) return;
    for (const reader of origin) this.add(node.alone, reader, traffic);
    if (value !== undefined && origin[0].kind === 'population') {
      this.noteAct(traffic === 'reads' ? 'read' : 'got', node.name, value);
    }
  }

  /** Runs `work` with `part` as the origin of all that it does. */
  as<Outcome>(part: object, work: () => Outcome): Outcome {
    return this.within(this.nodeOf(part).alone, work);
  }

  /** `work`, which will keep the present origin. One that `setup` defers is a new clock, called `clock`. */
  deferred<Args extends unknown[]>(work: (...args: Args) => void, clock = 'a timer'): (...args: Args) => void {
    const origin = this.origin() === this.setup ? this.rule('clock', clock).alone : this.origin();
    if (this.stage.held && origin[0].kind === 'population') origin[0].wakes = true;
    return (...args) => this.within(origin, () => work(...args));
  }

  /** A new subscriber of a channel. An agent's own pipeline listens for its population. */
  listener<Event>(channel: object, receive: (event: Event) => void): (event: Event) => void {
    const source = this.nodeOf(channel);
    const { roster } = this.stage.activity;
    const node = roster ? this.nodeOf(roster) : this.rule('listener', source.name);
    this.add(source.alone, node, 'events', 0);
    return (event) => {
      this.add(source.alone, node, 'events');
      if (node.id !== this.muted) this.within(node.alone, () => receive(event));
    };
  }

  /** Subscribes `receive` to a stream on behalf of `part`, so that the stream's sources are wired to it. */
  connect<Event, Outcome>(
    part: object,
    receive: (event: Event) => void,
    subscribe: (receive: (event: Event) => void) => Outcome,
  ): Outcome {
    const [outer, node] = [this.receiver, this.nodeOf(part)];
    // A crowd stream: the population passes on what it gets.
    if (outer) this.add(node.alone, outer, 'events', 0);
    this.receiver = node;
    try {
      return subscribe((event) =>
        this.within(this.origin(), () => {
          if (node.kind === 'platform' && this.current[0]?.kind === 'population')
            this.noteAct('sent', node.name, event);
          receive(event);
          // Counted afterwards, since a hook may have taken the event over.
          this.add(this.current, node, 'events');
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
      this.add(this.nodeOf(inbox).alone, this.nodeOf(roster), 'events');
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
    const [node, end] = [this.nodeOf(hook), this.nodeOf(part)];
    for (const source of this.nodes.values()) {
      const isData = source.outflows.has(end) && source.kind !== 'hook' && source.kind !== 'collective';
      if (isData) this.add(source.alone, node, 'events', 0);
    }
    this.add(node.alone, end, 'events', 0);
    return (...args: Args): Sample | null => {
      this.add(this.origin(), node, 'events');
      const passed = this.within(node.alone, () => hook(...args));
      this.current = passed === null ? [] : node.alone;
      if (passed === null) this.noteAct('withheld', node.name, undefined);
      else if (node.kind === 'collective') this.noteAct('edited', node.name, passed);
      return passed;
    };
  }

  /** A stand-in for `Subscriber.prototype.next`, which takes origins through operators that hold values back. */
  following(next: (this: Subscriber<unknown>, value: unknown) => void): typeof next {
    const wiring = this;
    return function (value) {
      wiring.pass(this, value, () => next.call(this, value));
    };
  }

  private pass(subscriber: Subscriber<unknown>, value: unknown, deliver: () => void): void {
    const present = this.origin();
    if (this.muted !== undefined && present[0]?.id === this.muted) return;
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
    this.add(others, present[0], 'events');
    return union(
      present,
      earlier.filter(({ kind }) => kind === 'population'),
    );
  }

  private origin(): Origin {
    const { activity } = this.stage;
    return activity.roster && activity !== this.since ? this.nodeOf(activity.roster).alone : this.current;
  }

  private within<Outcome>(origin: Origin, work: () => Outcome): Outcome {
    const { current, since } = this;
    this.current = origin;
    this.since = this.stage.activity;
    try {
      return work();
    } finally {
      this.current = current;
      this.since = since;
    }
  }

  private add(origin: Origin, to: Node, traffic: Traffic, count = 1): void {
    for (const from of origin) {
      const flows = from.outflows.get(to);
      const flow = flows?.find((known) => known.traffic === traffic);
      if (flow) flow.count += count;
      else from.outflows.set(to, [...(flows ?? []), { from: from.id, to: to.id, traffic, count }]);
    }
  }

  private noteAct(verb: Act['verb'], name: string, value: unknown): void {
    const { activity, member } = this.stage;
    activity.roster?.biographer?.noteAct(member, activity, { verb, name, value });
  }

  /** Each subscription in `setup` is a part of its own. Later ones may be countless, so namesakes are one. */
  private rule(kind: 'listener' | 'clock', name: string): Node {
    const ordinal = this.stage.held ? (this.namesakes.get(name) ?? 0) + 1 : 0;
    if (ordinal > 0) this.namesakes.set(name, ordinal);
    const node = this.node(kind, name, String(ordinal));
    if (this.receiver) this.add(node.alone, this.receiver, 'events', 0);
    return node;
  }

  private node(kind: PartKind, name: string, owner?: string): Node {
    const id = `${kind} ${name}${owner === undefined ? '' : ` (${owner})`}`;
    const known = this.nodes.get(id);
    if (known) return known;
    const count = this.counts.get(kind) ?? 0;
    if (count >= mostOf(kind) && name !== OTHERS) return this.node(kind, OTHERS);
    this.counts.set(kind, count + 1);
    const node: Node = { id, kind, name, outflows: new Map(), alone: [] };
    node.alone.push(node);
    this.nodes.set(id, node);
    return node;
  }

  /** A population acts before it is declared, while its founders are created. Others are the library's own channels. */
  private nodeOf(object: object): Node {
    return (
      this.byObject.get(object) ?? this.node('agents' in object ? 'population' : 'signal', Reflect.get(object, 'name'))
    );
  }
}

/** Runs `work`. In a traced run, `part` is the origin of all that it does or schedules. */
export function actingAs({ wiring }: { readonly wiring: Wiring | undefined }, part: object, work: () => void): void {
  if (wiring) wiring.as(part, work);
  else work();
}
