import type { Flow, Part, PartKind, Trace, Traffic } from './trace.ts';

export interface Node extends Part {
  readonly outflows: Map<Node, Flow[]>;
  /** The origin that consists of this node alone. */
  readonly alone: Node[];
}

/** The parts to which an event is due. */
export type Origin = readonly Node[];

/** Further parts of one kind, as with a channel for each agent, are traced as one. */
const mostOf = (kind: PartKind) => (kind === 'listener' || kind === 'clock' || kind === 'signal' ? 200 : 40);
export const OTHERS = 'all others';

/** The parts of a traced run, and the count of what has flowed between them. */
export class FlowGraph {
  readonly nodes = new Map<string, Node>();
  private readonly byObject = new WeakMap<object, Node>();
  private readonly counts = new Map<PartKind, number>();

  get trace(): Trace {
    const nodes = [...this.nodes.values()];
    return {
      parts: nodes.map(({ outflows: _outflows, alone: _alone, ...part }) => part),
      flows: nodes.flatMap(({ outflows }) => [...outflows.values()].flat().map((flow) => ({ ...flow }))),
    };
  }

  /** Objects of one kind, name and owner are one part. */
  declare(object: object, kind: PartKind, name: string, owner?: object): void {
    this.byObject.set(object, this.node(kind, name, owner && this.nodeOf(owner).id));
  }

  add(origin: Origin, to: Node, traffic: Traffic, count = 1): void {
    for (const from of origin) {
      const flows = from.outflows.get(to);
      const flow = flows?.find((known) => known.traffic === traffic);
      if (flow) flow.count += count;
      else from.outflows.set(to, [...(flows ?? []), { from: from.id, to: to.id, traffic, count }]);
    }
  }

  node(kind: PartKind, name: string, owner?: string): Node {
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
  nodeOf(object: object): Node {
    return (
      this.byObject.get(object) ?? this.node('agents' in object ? 'population' : 'signal', Reflect.get(object, 'name'))
    );
  }
}
