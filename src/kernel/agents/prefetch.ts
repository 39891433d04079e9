/**
 * Reads agents shortly before their events, to pull them into the processor's cache. Many reads in a tight loop
 * overlap their waits for memory, which one read at the start of each reaction cannot. Without it, `run election` with
 * 100,000 voters takes about 1.7 times as long.
 */
export class Prefetcher {
  /** Meaningless, but the compiler drops a read that nothing uses. */
  total = 0;
  /** V8 boxes an object's doubles outside it but near each other, so reading one fetches both object and boxes. */
  private field: string | undefined = undefined;

  constructor(private readonly agents: readonly (object | undefined)[]) {}

  fetch(ids: ArrayLike<number>, count: number): void {
    const agents = this.agents as readonly (Record<string, unknown> | undefined)[];
    this.field ??= fieldToRead(agents[ids[0]]);
    const { field } = this;
    if (field === undefined) return;
    let total = 0;
    // The fewer instructions lie between reads, the more of them overlap: hence two passes, four agents at a time.
    for (let at = 0; at < count - 3; at += 4) {
      if (agents[ids[at]] === agents[ids[at + 1]] || agents[ids[at + 2]] === agents[ids[at + 3]]) total++;
    }
    for (let at = 0; at < count - 3; at += 4) {
      const a = agents[ids[at]];
      const b = agents[ids[at + 1]];
      const c = agents[ids[at + 2]];
      const d = agents[ids[at + 3]];
      if (a === undefined || b === undefined || c === undefined || d === undefined) continue;
      if (a[field] === b[field] || c[field] === d[field]) total++;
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
