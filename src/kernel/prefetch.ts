/**
 * Reads agents shortly before their events, to pull them into the processor's cache. Many reads in a tight loop
 * overlap their waits for memory, which one read at the start of each reaction cannot.
 */
export class Prefetcher {
  /** Meaningless, but the compiler drops a read that nothing uses. */
  total = 0;
  /** V8 keeps an object's fractions apart from it and near each other, so reading one of them fetches both places. */
  private field: string | undefined = undefined;

  constructor(private readonly agents: readonly (object | undefined)[]) {}

  fetch(ids: Int32Array, count: number): void {
    const agents = this.agents as readonly (Record<string, unknown> | undefined)[];
    this.field ??= fieldToRead(agents[ids[0]]);
    const { field } = this;
    if (field === undefined) return;
    let total = 0;
    // The shorter a loop's body, the more of its reads overlap: hence two passes, and no `?.`, which allocates.
    for (let index = 0; index < count; index++) if (agents[ids[index]] === undefined) total++;
    for (let index = 0; index < count; index++) {
      const agent = agents[ids[index]];
      if (agent !== undefined && agent[field] === 0.5) total++;
    }
    this.total = total;
  }
}

/** Never a getter, which would be the user's code. */
function fieldToRead(agent: object | undefined): string | undefined {
  if (!agent) return undefined;
  const fields = Object.entries(Object.getOwnPropertyDescriptors(agent));
  return fields.find(([, { value }]) => typeof value === 'number' && !Number.isInteger(value))?.[0] ?? '';
}
