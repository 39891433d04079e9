/** Numbers objects for as long as they are in use, so that typed arrays can refer to them. */
export class Slots<Item> {
  private readonly items: (Item | undefined)[] = [undefined];
  private readonly uses: number[] = [0];
  private readonly vacant: number[] = [0];
  /** Only the latest item is recognised again. That is enough: a crowd is scheduled in a row. */
  private latest = 0;

  get(slot: number): Item {
    return this.items[slot] as Item;
  }

  acquire(item: Item): number {
    if (this.items[this.latest] !== item) {
      this.latest = this.vacant.pop() ?? this.items.length;
      this.items[this.latest] = item;
      this.uses[this.latest] = 0;
    }
    this.uses[this.latest]++;
    return this.latest;
  }

  release(slot: number): Item {
    const item = this.get(slot);
    if (--this.uses[slot] === 0) {
      this.items[slot] = undefined;
      this.vacant.push(slot);
    }
    return item;
  }
}
