import { isObservable, Subscription } from 'rxjs';
import { Network } from '../../data/network.ts';
import { Table } from '../../data/table.ts';
import { Inbox } from '../../kernel/agents/inbox.ts';
import { Population } from '../../kernel/agents/population.ts';
import type { Roster } from '../../kernel/agents/roster.ts';
import { isObject, isPlainObject } from '../../kernel/copy.ts';
import { Random } from '../../kernel/random/random.ts';
import { sha256 } from '../../kernel/sha256.ts';
import { Store } from '../../kernel/streams/store.ts';
import { World } from '../../kernel/world.ts';
import { Platform } from '../../learning/platform/platform.ts';
import type { Fields } from '../fields.ts';

/** An agent may hold these, but they are the world's state and not its own. */
const MACHINERY = [World, Population, Inbox, Store, Random, Platform, Network, Table, Subscription];
/** A larger object that several hold becomes one text, or each of them would have a copy of its fields. */
const MOST_SHARED_FIELDS = 100;
const DIGITS_OF_FINGERPRINT = 9;

const isList = (value: object) => Array.isArray(value) || ArrayBuffer.isView(value);
const isData = (value: object) => isList(value) || isPlainObject(value) || value instanceof Map || value instanceof Set;
const isMachinery = (value: object) => isObservable(value) || MACHINERY.some((kind) => value instanceof kind);
const join = (path: string, key: unknown) => (path && key !== '' ? `${path}.${key}` : `${path}${key}`);

/** Turns whatever the agents of one world hold into fields: data, class instances, functions and other agents. */
export class Flattener {
  private agents: Map<object, string> | undefined;
  private shared: Set<object> | undefined;
  private readonly sharedFields = new Map<object, Fields>();
  /** The objects being read, so that a circle ends. */
  private readonly open: object[] = [];

  constructor(private readonly rosters: readonly Roster<object>[]) {}

  /** Adds the fields of an agent's own state. */
  addState(agent: object, fields: Fields): void {
    this.addParts(agent, '', fields);
  }

  add(value: unknown, path: string, fields: Fields): void {
    if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'string') fields[path] = value;
    else if (typeof value === 'bigint' || typeof value === 'symbol') fields[path] = String(value);
    else if (typeof value === 'function') fields[path] = value.name || String(value);
    else if (value instanceof Date) fields[path] = value.getTime();
    else if (isObject(value)) this.addObject(value, path, fields);
  }

  private addObject(value: object, path: string, fields: Fields): void {
    const agent = this.nameOf(value);
    if (agent !== undefined) fields[path] = agent;
    else if (isData(value)) this.addParts(value, path, fields);
    else if (!isMachinery(value)) this.addInstance(value, path, fields);
  }

  private addInstance(instance: object, path: string, fields: Fields): void {
    if (instance.constructor) fields[path] = instance.constructor.name;
    this.shared ??= this.findShared();
    if (!this.shared.has(instance)) this.addParts(instance, path, fields);
    else for (const [key, value] of Object.entries(this.fieldsOfShared(instance))) fields[join(path, key)] = value;
  }

  private addParts(value: object, path: string, fields: Fields): void {
    if (this.open.includes(value)) return;
    this.open.push(value);
    for (const [key, part] of this.partsOf(value)) this.add(part, join(path, key), fields);
    this.open.pop();
  }

  private partsOf(value: object): Iterable<[unknown, unknown]> {
    if (Array.isArray(value)) return value.entries();
    const keyOf = (key: unknown, position: number) => (isObject(key) ? (this.nameOf(key) ?? position) : String(key));
    if (value instanceof Map) return [...value].map(([key, item], position) => [keyOf(key, position), item]);
    // Sorted, since the order in which a set was filled is no difference.
    if (value instanceof Set)
      return [...value]
        .map((item) => this.nameOf(item) ?? item)
        .sort()
        .entries();
    return isData(value) ? Object.entries(value) : [...Object.entries(value), ...privateParts(value)];
  }

  private fieldsOfShared(instance: object): Fields {
    const known = this.sharedFields.get(instance);
    if (known) return known;
    const fields: Fields = {};
    this.sharedFields.set(instance, {});
    this.addParts(instance, '', fields);
    const kept = Object.keys(fields).length > MOST_SHARED_FIELDS ? { contents: fingerprint(fields) } : fields;
    this.sharedFields.set(instance, kept);
    return kept;
  }

  /** Another agent stands for who it is, not for its state. */
  private nameOf(value: unknown): string | undefined {
    if (!isObject(value) || isList(value)) return undefined;
    this.agents ??= new Map(
      this.rosters.flatMap((roster) =>
        roster
          .living()
          .map((id): [object, string] => [roster.agents[id] as object, `${roster.name} #${roster.identity(id)}`]),
      ),
    );
    return this.agents.get(value);
  }

  /** The objects that can be reached in more than one way. */
  private findShared(): Set<object> {
    const shared = new Set<object>();
    const seen = new Set(this.agents?.keys());
    // A set's loop also visits what is added on the way.
    for (const holder of seen) {
      if (ArrayBuffer.isView(holder)) continue;
      for (const [, part] of this.partsOf(holder)) {
        if (isObject(part) && !isMachinery(part)) (seen.has(part) ? shared : seen).add(part);
      }
    }
    // Whatever is inside a shared object is shared too.
    for (const holder of shared) {
      if (ArrayBuffer.isView(holder) || this.agents?.has(holder)) continue;
      for (const [, part] of this.partsOf(holder)) if (isObject(part) && !isMachinery(part)) shared.add(part);
    }
    return shared;
  }
}

const gettersByClass = new WeakMap<object, string[]>();

/** Getters are the only view of `#private` fields. Other classes' getters only repeat their public ones. */
function gettersOf(prototype: object | null): string[] {
  if (prototype === null || prototype === Object.prototype) return [];
  const known = gettersByClass.get(prototype);
  if (known) return known;
  // The second form is what esbuild makes of the first for older targets.
  const hasPrivates = /\.#|__private/.test(String(prototype.constructor));
  const own = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(([, { get }]) => hasPrivates && get);
  const getters = [...own.map(([name]) => name), ...gettersOf(Object.getPrototypeOf(prototype))];
  gettersByClass.set(prototype, getters);
  return getters;
}

const privateParts = (instance: object) =>
  gettersOf(Object.getPrototypeOf(instance)).flatMap((name): [string, unknown][] => {
    try {
      const value: unknown = Reflect.get(instance, name);
      // A getter that makes a new instance of its own class would lead on for ever.
      return isObject(value) && value.constructor === instance.constructor ? [] : [[name, value]];
    } catch {
      // Such as the mean of nothing yet: it has no value.
      return [];
    }
  });

function fingerprint(fields: Fields): string {
  const rounded = (_key: string, value: unknown) =>
    typeof value === 'number' ? value.toPrecision(DIGITS_OF_FINGERPRINT) : value;
  return sha256(JSON.stringify(fields, rounded)).slice(0, 16);
}
