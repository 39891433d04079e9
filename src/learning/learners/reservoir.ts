import type { Random } from '../../kernel/random/random.ts';

/** A uniform sample of at most `size` items from a stream of unknown length, by reservoir sampling. */
export class Reservoir<Item> {
  readonly items: Item[] = [];
  seen = 0;

  constructor(
    private readonly size: number,
    private readonly random: Random,
  ) {}

  /** `make` is called only if its item is kept. */
  offer(make: () => Item): void {
    const place = this.seen < this.size ? this.seen : this.random.index(this.seen + 1);
    if (place < this.size) this.items[place] = make();
    this.seen++;
  }
}
