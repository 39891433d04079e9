/** An entry is four numbers: its tick, the slot of its task, its member and its count. */
const ENTRY = 4;
/** A power of two. */
const CHUNK = 32 * ENTRY;

/** A chunk allocator for one queue. Its free list is last in, first out, so a reused chunk is still in the cache. */
export class Pool {
  numbers = new Float64Array(2 * CHUNK);
  private readonly vacant = [CHUNK, 0];

  lend(): number {
    if (this.vacant.length === 0) this.grow();
    return this.vacant.pop() as number;
  }

  takeBack(chunks: number[]): void {
    while (chunks.length > 0) this.vacant.push(chunks.pop() as number);
  }

  private grow(): void {
    const { length } = this.numbers;
    const larger = new Float64Array(2 * length);
    larger.set(this.numbers);
    this.numbers = larger;
    for (let chunk = 2 * length - CHUNK; chunk >= length; chunk -= CHUNK) this.vacant.push(chunk);
  }
}

/** Entries in the order of their arrival. They never move, so each is known by its place in the pool. */
export class Bucket {
  size = 0;
  earliest = Infinity;
  private readonly chunks: number[] = [];
  /** The place after the last entry. */
  private end = 0;

  constructor(private readonly pool: Pool) {}

  /** Returns the entry's place. */
  add(tick: number, slot: number, member: number, count: number): number {
    const at = (this.end & (CHUNK - 1)) === 0 ? this.borrowChunk() : this.end;
    const { numbers } = this.pool;
    numbers[at] = tick;
    numbers[at + 1] = slot;
    numbers[at + 2] = member;
    numbers[at + 3] = count;
    this.end = at + ENTRY;
    this.size++;
    if (tick < this.earliest) this.earliest = tick;
    return at;
  }

  /** Writes the place of every entry. */
  list(places: Int32Array): void {
    const { chunks, size } = this;
    for (let index = 0; index < size; index++) {
      const offset = index * ENTRY;
      places[index] = chunks[(offset / CHUNK) | 0] + (offset & (CHUNK - 1));
    }
  }

  clear(): void {
    this.pool.takeBack(this.chunks);
    this.size = 0;
    this.earliest = Infinity;
    this.end = 0;
  }

  private borrowChunk(): number {
    const chunk = this.pool.lend();
    this.chunks.push(chunk);
    return chunk;
  }
}
