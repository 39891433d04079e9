import { InputError, unknownName } from './errors.ts';

/** The things of one kind in a world, by name. */
export class Registry<Item> {
  readonly items = new Map<string, Item>();

  constructor(private readonly kind: string) {}

  add<Added extends Item>(name: string, make: () => Added): Added {
    if (typeof name !== 'string' || name === '')
      throw new TypeError(`A ${this.kind} needs a name as its first argument.`);
    if (this.items.has(name))
      throw new Error(`There is already a ${this.kind} called "${name}". Give each its own name.`);
    const item = make();
    this.items.set(name, item);
    return item;
  }

  get(name: string): Item {
    const item = this.items.get(name);
    if (item === undefined) throw new InputError(unknownName(this.kind, name, this.items.keys()));
    return item;
  }
}
