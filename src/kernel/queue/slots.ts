/** Reference-counted integer handles for objects, so that typed arrays can refer to them. */
export class Slots<Item> {
  private readonly items: (Item | undefined)[] = [undefined];
  private readonly uses: number[] = [0];
  private readonly vacant: number[] = [];
  /** Only the latest item's handle is reused, and counted here. That suffices: a broadcast's entries come in a row. */
  private latest: Item | undefined = undefined;
  private latestSlot = 0;
  private latestUses = 0;

  get(slot: number): Item {
    return this.items[slot] as Item;
  }

  acquire(item: Item): number {
    if (item !== this.latest) this.admit(item);
    this.latestUses++;
    return this.latestSlot;
  }

  release(slot: number): Item {
    if (slot !== this.latestSlot) return this.releaseEarlier(slot);
    this.latestUses--;
    return this.latest as Item;
  }

  private admit(item: Item): void {
    if (this.latestUses > 0) {
      this.uses[this.latestSlot] = this.latestUses;
      this.latestSlot = this.vacant.pop() ?? this.items.length;
      this.latestUses = 0;
    }
    this.latest = item;
    this.items[this.latestSlot] = item;
  }

  private releaseEarlier(slot: number): Item {
    const item = this.get(slot);
    if (--this.uses[slot] === 0) {
      this.items[slot] = undefined;
      this.vacant.push(slot);
    }
    return item;
  }
}
