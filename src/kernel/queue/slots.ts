/** So many items may take turns, as a clock and the operators behind it do, and each keep one handle. */
const RECENT = 4;

/** Reference-counted integer handles for objects, so that typed arrays can refer to them. */
export class Slots<Item> {
  private readonly items: (Item | undefined)[] = [undefined];
  private readonly uses: number[] = [0];
  private readonly vacant: number[] = [];
  /** The handles last given out. No others are looked through, so an item may have several. */
  private readonly recent = new Int32Array(RECENT);
  private turn = 0;
  /** The latest item's uses are counted here, since a broadcast's entries come in a row. */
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
    this.uses[this.latestSlot] = this.latestUses;
    if (this.latestUses === 0) this.vacate(this.latestSlot);
    this.latest = item;
    this.latestSlot = this.slotFor(item);
    this.latestUses = this.uses[this.latestSlot];
  }

  private slotFor(item: Item): number {
    const { items, recent } = this;
    for (let index = 0; index < RECENT; index++) if (items[recent[index]] === item) return recent[index];
    const slot = this.vacant.pop() ?? items.length;
    items[slot] = item;
    this.uses[slot] = 0;
    this.turn = (this.turn + 1) % RECENT;
    recent[this.turn] = slot;
    return slot;
  }

  private vacate(slot: number): void {
    this.items[slot] = undefined;
    this.vacant.push(slot);
  }

  private releaseEarlier(slot: number): Item {
    const item = this.get(slot);
    if (--this.uses[slot] === 0) this.vacate(slot);
    return item;
  }
}
