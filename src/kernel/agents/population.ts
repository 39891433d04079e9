// Populations of agents. An agent is a plain object, and each behaviour is declared once for the whole population, so
// that a broadcast costs one subscription and a loop. This file is the interface that scenarios see.
// Read `roster.ts` next: it holds the members and keys their random streams. Each kind of behaviour has its own file:
// `reactions.ts` (`on`), `clocks.ts` (`wake`), `pipelines.ts` (`each`) and `inbox.ts` (messages to chosen members).
// `../crowd-streams/` turns the first two into observables (`events` and `wakes`).

import type { Observable } from 'rxjs';
import type { CrowdItem } from '../crowd-streams/item.ts';
import { eventsOf, wakesOf } from '../crowd-streams/sources.ts';
import { checkOptions, measured } from '../errors.ts';
import type { Random } from '../random/random.ts';
import { assertObservable } from '../streams/names.ts';
import { type ClockOptions, startClock, type Wake } from './clocks.ts';
import { Inbox } from './inbox.ts';
import { type Pipeline, startPipelines } from './pipelines.ts';
import { type BroadcastOptions, type Delay, type React, type ReactionOptions, reactToStream } from './reactions.ts';
import type { Create, Graph, Roster } from './roster.ts';

/** A crowd of agents. Each is a plain object that its reactions change in place. */
export class Population<Agent extends object> implements Iterable<Agent> {
  constructor(private readonly roster: Roster<Agent>) {}

  get name(): string {
    return this.roster.name;
  }

  get size(): number {
    return this.roster.size;
  }

  /** Every member reacts to every event of `stream`: at once, in order of joining, unless `options` say otherwise. */
  on<Event>(stream: Observable<Event>, react: React<Agent, Event>, options: ReactionOptions<Agent> = {}): void {
    assertObservable(stream, `${this.name}.on`);
    reactToStream(
      this.roster,
      stream,
      react,
      checkOptions(`${this.name}.on`, options, ['after', 'skipOvertaken', 'share', 'shuffle', 'name']),
    );
  }

  /** Every member runs on its own clock: it waits for `delay`, reacts, and starts again. */
  wake(delay: Delay<Agent>, react: Wake<Agent>, options: ClockOptions<Agent> = {}): void {
    startClock(this.roster, delay, react, checkOptions(`${this.name}.wake`, options, ['pace', 'name']));
  }

  /** `on` as an observable: an item for each member and each event of `stream`. */
  events<Event>(stream: Observable<Event>, options: BroadcastOptions = {}): Observable<CrowdItem<Agent, Event>> {
    assertObservable(stream, `${this.name}.events`);
    return eventsOf(this.roster, stream, checkOptions(`${this.name}.events`, options, ['share', 'shuffle', 'name']));
  }

  /** `wake` as an observable: an item for each ring of a member's own clock. Its event is the time. */
  wakes(delay: Delay<Agent>, options: ClockOptions<Agent> = {}): Observable<CrowdItem<Agent, number>> {
    return wakesOf(this.roster, delay, checkOptions(`${this.name}.wakes`, options, ['pace', 'name']));
  }

  /** Every member runs its own rxjs pipeline, with its own random stream. More flexible than `on`, but far slower. */
  each(pipeline: Pipeline<Agent>, options: { name?: string } = {}): void {
    const { name = 'its pipeline' } = checkOptions(`${this.name}.each`, options, ['name']);
    startPipelines(this.roster, pipeline, name);
  }

  /** How members react to messages that are sent to them in particular. */
  inbox<Message = void, Reply = void>(name: string, react: React<Agent, Message, Reply>): Inbox<Agent, Message, Reply> {
    return new Inbox(this.roster, name, react);
  }

  /** Adds an agent, made by the population's own `create` unless another is given. It takes up every behaviour. */
  add(create?: Create<Agent>): Agent {
    this.roster.engine.wiring?.noteChange(this.roster, 'members');
    return this.roster.add(create);
  }

  remove(agent: Agent): void {
    this.roster.engine.wiring?.noteChange(this.roster, 'members');
    this.roster.remove(agent);
  }

  has(agent: Agent): boolean {
    return this.roster.idOf(agent) !== undefined;
  }

  /** The member with this id, unless it has left. Ids count from 0 in order of joining. */
  get(id: number): Agent | undefined {
    return this.roster.get(id);
  }

  idOf(agent: Agent): number {
    return this.roster.memberId(agent);
  }

  /** The same draws whenever it is called with this agent and name: a trait that `create` did not give it. */
  randomFor(agent: Agent, name: string): Random {
    return this.roster.random(this.roster.traitKey(name), this.idOf(agent));
  }

  /** `count` different members, or all if there are fewer, in random order. */
  sample(count: number, random: Random): Agent[] {
    if (!(count >= 0)) throw new RangeError(`The size of a sample must be zero or more, but is ${count}.`);
    if (count > 0 && count < 1)
      throw new RangeError(`A sample's size is a number of members, not a share, but is ${count}. Round it.`);
    if (2 * count >= this.size) return random.shuffle(this).slice(0, count);
    return this.roster.sample(Math.floor(count), random);
  }

  /** Says which network the members live on, for the explorer to draw. It changes nothing in a run. */
  drawOn(network: Graph): void {
    this.roster.network = network;
  }

  /** The members next to `agent` in a network whose nodes are ids. */
  neighbours(agent: Agent, network: { neighbours(id: number): readonly number[] }): Agent[] {
    this.noteReading();
    const { agents } = this.roster;
    const found = network.neighbours(this.idOf(agent)).map((id) => agents[id]);
    return found.includes(undefined) ? found.filter((one) => one !== undefined) : (found as Agent[]);
  }

  sum(measure: (agent: Agent) => number): number {
    this.noteReading();
    const { ids, agents } = this.roster;
    let total = 0;
    for (let index = 0; index < ids.length; index++) {
      const agent = agents[ids[index]];
      if (agent !== undefined) total += measured(measure(agent), this.roster.name);
    }
    return total;
  }

  /** NaN if there are no members. */
  mean(measure: (agent: Agent) => number): number {
    return this.sum(measure) / this.size;
  }

  /** Visits those who are members when the loop starts and still are when their turn comes. */
  [Symbol.iterator](): Iterator<Agent> {
    this.noteReading();
    const { ids, agents } = this.roster;
    const { length } = ids;
    let index = 0;
    // A generator would take several times as long.
    return {
      next() {
        let value: Agent | undefined;
        while (value === undefined && index < length) value = agents[ids[index++]];
        return { done: value === undefined, value } as IteratorResult<Agent>;
      },
    };
  }

  private noteReading(): void {
    this.roster.engine.wiring?.noteReading(this.roster);
  }
}
