import type { Activity, Actors } from '../activity.ts';
import { widened } from '../copy.ts';
import type { Engine } from '../engine.ts';
import { assertSynchronous } from '../errors.ts';
import { declaredHere } from '../guards/shared-data.ts';
import { SharingGuard, Turns } from '../guards/sharing.ts';
import { type Key, Occasions, OccasionsById, rootKey, subkey } from '../random/keys.ts';
import { Random } from '../random/random.ts';
import type { Biographer } from '../recording/biographies.ts';
import { assertRoomFor, assertRoomToGrow, SAMPLE } from './memory.ts';
import { Prefetcher } from './prefetch.ts';
import type { Tamperer } from './tampering.ts';

/** Who is linked to whom, by id. */
export interface Graph {
  readonly size: number;
  neighbours(id: number): readonly number[];
}

export type Create<Agent> = (random: Random, id: number) => Agent;

/** Memory is checked for more founders than this, and again after every so many newcomers. */
const LARGE = 1000;

/** A population's members, and the keys of their random streams. Ids count from 0 and are never reused. */
export class Roster<Agent extends object> implements Actors {
  /** By id; undefined once removed. */
  readonly agents: (Agent | undefined)[] = [];
  /** Ids in order of joining, some of them removed. Compaction makes a new array, so a loop under way is safe. */
  ids: number[] = [];
  size = 0;
  readonly prefetcher = new Prefetcher(this.agents);
  /** Present only if someone is followed. */
  biographer: Biographer | undefined = undefined;
  /** Present only if the scenario has declared one. */
  network: Graph | undefined = undefined;
  /** Present only while claims are tested against broken agents. */
  tamperer: Tamperer | undefined = undefined;
  /** Who belongs to each collective, which is part of an agent's outcome but not of its state. */
  readonly memberships = new Map<string, (agent: object) => boolean>();
  readonly onJoin = new Set<(id: number) => void>();
  readonly onLeave = new Set<(id: number) => void>();

  private readonly title: string;
  private readonly creation: Key;
  private readonly joining: Activity = { label: 'joining', roster: this };
  /** Two words for each newcomer. They come from parent, tick and ordinal, since an id depends on who joined before. */
  private newcomers = new Int32Array(0);
  /** By the parent's population. */
  private readonly births = new Map<Actors, OccasionsById>();
  private birthsWithoutParent: Occasions | undefined = undefined;
  /** Capturing a stack is dear, so it is done ahead only if too few founders could show what all members share. */
  private readonly slip: ((message: string) => Error) | undefined;
  private readonly keys = new Map<string, Key>();
  private readonly behaviours = new Map<string, number>();
  /** Built only when needed: for a large crowd it costs more than the agents. */
  private idsByAgent: Map<Agent, number> | undefined = undefined;
  /** The id last given to `get`, whose agent is likely to be the next one whose id is needed. */
  private lastGot = 0;
  /** The last member to leave while it was acting. */
  private leaver: { id: number; agent: Agent } | undefined = undefined;
  /** Marks places in `ids`, while a sample is drawn. */
  private isDrawn = new Uint8Array(0);

  constructor(
    readonly engine: Engine,
    readonly name: string,
    private readonly founders: number,
    private readonly create: Create<Agent>,
  ) {
    if (!Number.isInteger(founders) || founders < 0) {
      throw new RangeError(`The size of "${name}" must be a whole number, but is ${founders}.`);
    }
    this.title = `Population "${name}"`;
    this.slip = founders < 2 ? declaredHere() : undefined;
    this.creation = this.key('create');
    engine.crowds.push(this);
    engine.actAs({ label: 'being created', roster: this }, 0, () => {
      for (let id = 0; id < founders; id++) {
        if (id === SAMPLE && founders > LARGE) assertRoomFor(name, founders, this.agents);
        engine.member = id;
        this.enrol(create(this.random(this.creation, id), id), id);
      }
    });
    this.findSharing();
  }

  assertRunning(): void {
    this.engine.assertRunning(this.title);
  }

  /** The key of something that this population does, by name. */
  key(name: string): Key {
    const key = this.keys.get(name) ?? rootKey(this.engine.seed, 'population', this.name, name);
    this.keys.set(name, key);
    return key;
  }

  traitKey(name: string): Key {
    return this.key(`trait ${name}`);
  }

  /** The key of a new behaviour. A second behaviour of the same name gets draws of its own. */
  behaviourKey(name: string): Key {
    const earlier = this.behaviours.get(name) ?? 0;
    this.behaviours.set(name, earlier + 1);
    return subkey(this.key(name), earlier);
  }

  /** One agent's draws under a key; `count` selects a further stream under the same key. */
  random(key: Key, id: number, count = 0): Random {
    const at = 2 * (id - this.founders);
    const subject = at < 0 ? id : this.newcomers[at];
    return new Random(key[0], (key[1] + count) | 0, subject, at < 0 ? 0 : this.newcomers[at + 1]);
  }

  /** An identifier that matches the same agent across all runs with this seed. */
  identity(id: number): string {
    const at = 2 * (id - this.founders);
    if (at < 0) return String(id);
    return Array.from(this.newcomers.subarray(at, at + 2), (word) => (word >>> 0).toString(36)).join('-');
  }

  get(id: number): Agent | undefined {
    const agent = this.agents[id];
    if (agent !== undefined && typeof id === 'number') this.lastGot = id;
    return agent;
  }

  actor(id: number): Agent | undefined {
    return this.agents[id] ?? (this.leaver?.id === id ? this.leaver.agent : undefined);
  }

  idOf(agent: Agent): number | undefined {
    if (agent === undefined) return undefined;
    if (this.agents[this.engine.member] === agent) return this.engine.member;
    if (this.agents[this.lastGot] === agent) return this.lastGot;
    this.idsByAgent ??= new Map(this.living().map((id) => [this.agents[id] as Agent, id]));
    return this.idsByAgent.get(agent);
  }

  memberId(agent: Agent): number {
    const id = this.idOf(agent);
    if (id !== undefined) return id;
    throw new Error(
      `This object is not one of the ${this.name}: it has left, or is a copy. Events that wait are copied, so send ids.`,
    );
  }

  living(): number[] {
    return this.ids.filter((id) => this.agents[id] !== undefined);
  }

  /** Rejection sampling, for up to half of the members. */
  sample(count: number, random: Random): Agent[] {
    const { ids, agents } = this;
    if (this.isDrawn.length < ids.length) this.isDrawn = new Uint8Array(2 * ids.length);
    const { isDrawn } = this;
    const places: number[] = [];
    while (places.length < count) {
      const place = random.index(ids.length);
      if (isDrawn[place] || (this.size < ids.length && agents[ids[place]] === undefined)) continue;
      isDrawn[place] = 1;
      places.push(place);
    }
    // Looked up apart from the drawing, so that the waits for memory overlap.
    return places.map((place) => {
      isDrawn[place] = 0;
      return agents[ids[place]] as Agent;
    });
  }

  /** Calls `begin` for every member, present and future. Returns the way to stop. */
  forEveryMember(begin: (id: number) => void): () => void {
    this.onJoin.add(begin);
    for (const id of this.living()) if (this.agents[id]) begin(id);
    return () => this.onJoin.delete(begin);
  }

  /** A list by id. Filled at once, it stays a plain array in whatever order it is written to. */
  column<Value>(value: Value): Value[] {
    return this.agents.map(() => value);
  }

  add(create = this.create): Agent {
    const { engine } = this;
    this.assertRunning();
    const id = this.agents.length;
    const at = 2 * (id - this.founders);
    if (at >= this.newcomers.length) this.newcomers = widened(this.newcomers, at + 2);
    const key = this.nextBirth();
    this.newcomers[at] = key[0];
    this.newcomers[at + 1] = key[1];
    const agent = engine.actAs(this.joining, id, () => this.enrol(create(this.random(this.creation, id), id), id));
    if (id < SAMPLE) this.findSharing();
    if ((id + 1 - this.founders) % LARGE === 0) assertRoomToGrow(this.name, this.size, this.agents);
    if (this.onJoin.size === 0) return agent;
    // Clear the cause, so that a newcomer's timers are not traced to the event that added it.
    engine.causes.during(undefined, () => {
      for (const begin of [...this.onJoin]) if (this.agents[id]) begin(id);
    });
    return agent;
  }

  remove(agent: Agent): void {
    this.assertRunning();
    const id = this.memberId(agent);
    this.biographer?.note(id, { label: 'leaving' }, true);
    this.agents[id] = undefined;
    if (this.engine.activity.roster === this && this.engine.member === id) this.leaver = { id, agent };
    this.engine.departed?.add(agent);
    this.idsByAgent?.delete(agent);
    this.size--;
    this.engine.agents--;
    if (this.ids.length > 2 * this.size) this.ids = this.living();
    for (const end of this.onLeave) end(id);
    this.engine.noteCancellation();
  }

  /** The key of the next newcomer. Its parent is whoever is acting. */
  private nextBirth(): Key {
    const { activity, member, tick } = this.engine;
    const { roster: parents } = activity;
    if (!parents) {
      this.birthsWithoutParent ??= new Occasions(this.lineage(''));
      return this.birthsWithoutParent.next(tick);
    }
    let births = this.births.get(parents);
    if (!births) {
      births = new OccasionsById(this.lineage(parents.name));
      this.births.set(parents, births);
    }
    return Random.drawKey(parents.random(births.next(tick, member), member));
  }

  private lineage(parents: string): Key {
    return rootKey(this.engine.seed, 'newcomer', this.name, parents);
  }

  /** The first and the last members stand for all. */
  private findSharing(): void {
    const sample = new Set([...this.agents.slice(0, SAMPLE / 2), ...this.agents.slice(-SAMPLE / 2)]);
    const guard = SharingGuard.over(
      [...sample].filter((agent) => agent !== undefined),
      this.engine,
      this.slip,
    );
    if (guard) this.engine.turns ??= new Turns();
    this.engine.turns?.guard(this, guard);
  }

  private enrol(agent: Agent, id: number): Agent {
    assertSynchronous(agent);
    if (typeof agent !== 'object' || agent === null) {
      throw new TypeError(
        `An agent must be an object, but got ${agent}. An arrow function returns one as () => ({ … }).`,
      );
    }
    if (id !== this.agents.length) throw new Error('A `create` cannot add to its own population. Add one at a time.');
    if (id > 0 && agent === this.agents[id - 1]) {
      throw new Error('Two agents are the same object. Return a new object for each, as in () => ({ ...initial }).');
    }
    this.agents.push(agent);
    this.ids.push(id);
    this.idsByAgent?.set(agent, id);
    this.size++;
    this.engine.agents++;
    return agent;
  }
}
