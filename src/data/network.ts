import { checkOptions, InputError } from '../kernel/errors.ts';
import { readEdgeList } from './edge-list.ts';
import type { Table } from './table.ts';

/** Link `i` runs from `sources[i]` to `targets[i]`. */
export interface Links {
  readonly sources: readonly number[];
  readonly targets: readonly number[];
  /** 1 each if absent. */
  readonly weights?: readonly number[];
}

/** Who is linked to whom. Nodes are numbered from 0, like the agents of a population. */
export class Network {
  /** Compressed sparse rows: the links of node `id` fill the positions from `starts[id]` up to `starts[id + 1]`. */
  private readonly starts: Uint32Array;
  private readonly targets: Uint32Array;
  private readonly strengths: Float64Array | undefined;
  private readonly names: readonly string[] | undefined;

  constructor(
    readonly size: number,
    { sources, targets, weights }: Links,
    { directed = false, names }: { directed?: boolean; names?: readonly string[] } = {},
  ) {
    const forEachArc = (visit: (from: number, to: number, link: number) => void) =>
      sources.forEach((source, link) => {
        visit(source, targets[link], link);
        if (!directed && source !== targets[link]) visit(targets[link], source, link);
      });

    this.names = names;
    this.starts = new Uint32Array(size + 1);
    forEachArc((from) => this.starts[from + 1]++);
    for (let id = 0; id < size; id++) this.starts[id + 1] += this.starts[id];

    this.targets = new Uint32Array(this.starts[size]);
    this.strengths = weights && new Float64Array(this.targets.length);
    const free = this.starts.slice();
    forEachArc((from, to, link) => {
      const position = free[from]++;
      this.targets[position] = to;
      if (this.strengths && weights) this.strengths[position] = weights[link];
    });
  }

  /** The nodes that `id` links to. */
  neighbours(id: number): readonly number[] {
    return this.share(id, this.targets);
  }

  /** The weights of those links, in the same order. */
  weights(id: number): readonly number[] {
    return this.strengths ? this.share(id, this.strengths) : this.neighbours(id).map(() => 1);
  }

  /** The node's label in the file, or its number in a generated network. */
  name(id: number): string {
    this.check(id);
    return this.names?.[id] ?? String(id);
  }

  private share(id: number, values: ArrayLike<number>): number[] {
    this.check(id);
    const start = this.starts[id];
    const share = new Array<number>(this.starts[id + 1] - start);
    for (let index = 0; index < share.length; index++) share[index] = values[start + index];
    return share;
  }

  private check(id: number): void {
    if (Number.isInteger(id) && id >= 0 && id < this.size) return;
    throw new InputError(`The network has no node ${id}: its nodes are numbered from 0 to ${this.size - 1}.`);
  }
}

/**
 * Reads an edge list. Nodes are numbered in order of appearance. A link listed twice becomes one, with the sum of any
 * weights.
 */
export function networkFromTable(table: Table, options: { directed?: boolean } = {}): Network {
  const { directed = false } = checkOptions('networkFromTable', options, ['directed']);
  const { rows, isWeighted, isBipartite } = readEdgeList(table);
  const names: string[] = [];
  const sourceIds = new Map<string, number>();
  const targetIds = isBipartite ? new Map<string, number>() : sourceIds;
  const idOf = (name: string, ids: Map<string, number>) => {
    const id = ids.get(name) ?? names.push(name) - 1;
    ids.set(name, id);
    return id;
  };

  const positions = new Map<number, number>();
  const sources: number[] = [];
  const targets: number[] = [];
  const weights: number[] = [];
  for (const { texts, numbers } of rows) {
    const source = idOf(texts[0], sourceIds);
    const target = idOf(texts[1], targetIds);
    const [first, second] = directed || source < target ? [source, target] : [target, source];
    // Each row brings at most two nodes, so this key is unique.
    const key = first * 2 * rows.length + second;
    const position = positions.get(key) ?? sources.length;
    positions.set(key, position);
    sources[position] = source;
    targets[position] = target;
    if (isWeighted) weights[position] = (weights[position] ?? 0) + numbers[0];
  }
  return new Network(
    names.length,
    { sources, targets, weights: isWeighted ? weights : undefined },
    { directed, names },
  );
}
