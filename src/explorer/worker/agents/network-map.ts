import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Graph } from '../../../kernel/agents/roster.ts';

/** A larger layout would be unreadable. */
const MOST_NODES = 400;
const TICKS = 150;

export interface NetworkMap {
  readonly nodes: readonly { id: number; x: number; y: number }[];
  readonly links: readonly (readonly [number, number])[];
}

/** Lays out the whole of a small network, or else the neighbourhood of its first node. */
export function mapOf(network: Graph): NetworkMap {
  const ids = new Set<number>();
  for (let root = 0; root < network.size && ids.size < MOST_NODES; root++) {
    const reached = new Set(ids.has(root) ? [] : [root]);
    for (const id of reached) {
      if (ids.add(id).size === MOST_NODES) break;
      for (const other of network.neighbours(id)) if (!ids.has(other)) reached.add(other);
    }
  }
  const links = [...ids].flatMap((id) =>
    network
      .neighbours(id)
      .filter((other) => ids.has(other))
      .map((other) => [id, other] as const),
  );
  const nodes = [...ids].map((id) => ({ id, x: Number.NaN, y: Number.NaN }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const springs = links.map(([source, target]) => ({ source: byId.get(source) ?? 0, target: byId.get(target) ?? 0 }));
  forceSimulation(nodes)
    .stop()
    .force('links', forceLink(springs))
    .force('repulsion', forceManyBody())
    .force('across', forceX().strength(0.05))
    .force('up', forceY().strength(0.05))
    .tick(TICKS);
  return { nodes, links };
}
