/** A first-in, first-out queue. An array's own `shift` copies all the rest, once there are many thousands. */
export class Backlog<Item> {
  private items: Item[] = [];
  private head = 0;

  get length(): number {
    return this.items.length - this.head;
  }

  /** As for an array, a negative index counts from the end. */
  at(index: number): Item | undefined {
    const place = index < 0 ? this.items.length + index : this.head + index;
    return place < this.head ? undefined : this.items[place];
  }

  findIndex(test: (item: Item) => boolean): number {
    for (let place = this.head; place < this.items.length; place++)
      if (test(this.items[place])) return place - this.head;
    return -1;
  }

  last(count = this.length): Item[] {
    return this.items.slice(this.items.length - count);
  }

  push(item: Item): void {
    this.items.push(item);
  }

  shift(): Item | undefined {
    const first = this.at(0);
    this.keepLast(this.length - 1);
    return first;
  }

  keepLast(count: number): void {
    if (count >= this.length) return;
    this.head = this.items.length - Math.max(count, 0);
    if (2 * this.head <= this.items.length) return;
    this.items = this.last();
    this.head = 0;
  }

  retain(keep: (item: Item, index: number) => boolean): void {
    this.items = this.last().filter(keep);
    this.head = 0;
  }
}
