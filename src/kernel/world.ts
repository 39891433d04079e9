import type { Observable } from 'rxjs';
import { Population } from './agents/population.ts';
import { type Create, Roster } from './agents/roster.ts';
import type { Tamperer } from './agents/tampering.ts';
import type { Engine } from './engine.ts';
import { checkOptions, InputError } from './errors.ts';
import { namedRandom } from './random/keys.ts';
import type { Random } from './random/random.ts';
import { Biographer, type BiographyEntry } from './recording/biographies.ts';
import { append, emptySeries, type Recordable, type Series } from './recording/series.ts';
import { Registry } from './registry.ts';
import { Alarms } from './streams/alarms.ts';
import { Channel, listenAs } from './streams/channel.ts';
import { assertObservable } from './streams/names.ts';
import { Store } from './streams/store.ts';

/** A platform, as far as interventions and results need to know it. */
export interface Deployer {
  readonly name: string;
  /** The length of a round. */
  readonly every: number;
  /** It has ended a round, and has never had a sample. */
  readonly isUnfed: boolean;
  /** The name of its model's series, recorded or not, and the time at which that diverged. */
  readonly diverged: { series: string; time: number } | undefined;
  /** The model that `input` stands for. Throws an InputError if the platform cannot deploy it. */
  parseModel(input: unknown): unknown;
  deployInstead(model: unknown, hold: boolean): void;
}

/** Everything that has been made in a world, for the code that runs it. Scenarios see only the `World`. */
export class Contents {
  readonly channels = new Registry<Channel<unknown>>('channel');
  readonly stores = new Registry<Store<unknown>>('store');
  readonly rosters = new Registry<Roster<object>>('population');
  readonly series = new Registry<Series>('series');
  readonly platforms = new Registry<Deployer>('platform');
  /** Checks that only a whole run can fail. Each is called before a result is given out. */
  readonly audits: (() => void)[] = [];
  /** The biographies to write, by population and id. */
  readonly followed = new Map<string, Map<number, BiographyEntry[]>>();
  /** Set before `setup`, and only while claims are tested against broken agents. */
  tamperer: Tamperer | undefined;

  constructor(readonly engine: Engine) {}

  /** In order of declaration. There must be at least one. */
  requirePlatforms(): Deployer[] {
    if (this.platforms.items.size > 0) return [...this.platforms.items.values()];
    throw new InputError('This scenario has no learning problem. Declare one with platform(world, …).');
  }

  /** The name is needed only if there are several. */
  platformCalled(name: string | undefined): Deployer {
    const all = this.requirePlatforms();
    if (name !== undefined) return this.platforms.get(name);
    if (all.length === 1) return all[0];
    throw new InputError(`Say which platform is meant: ${all.map((one) => one.name).join(', ')}.`);
  }
}

type RecordOptions = { labels?: readonly string[] };

/** What a scenario's `setup` builds in. */
export class World {
  private readonly engine: Engine;
  private readonly alarms: Alarms;
  private readonly actors = new Map<string, Random>();
  private recordStop: ((time: number) => void) | undefined;

  constructor(private readonly contents: Contents) {
    this.engine = contents.engine;
    this.alarms = new Alarms(this.engine);
    this.engine.wiring?.declare(this, 'record', 'series');
  }

  /** For the library's own parts, such as the platform. */
  static contentsOf(world: World): Contents {
    return world.contents;
  }

  /** The simulated time. */
  get now(): number {
    return this.engine.now;
  }

  /** Emits the time at `period`, 2 × `period`, …, after the agents' events of that instant. */
  every(period: number): Observable<number> {
    return this.alarms.every(period);
  }

  /** Emits the time once, after the agents' events of that instant. */
  at(time: number): Observable<number> {
    return this.alarms.at(time);
  }

  channel<Event = void>(name: string): Channel<Event> {
    const channel = this.contents.channels.add(name, () => new Channel<unknown>(this.engine, name));
    this.engine.wiring?.declare(channel, 'channel', name);
    return channel as Channel<Event>;
  }

  /** `create` returns one agent's private state. */
  population<Agent extends object>(name: string, size: number, create: Create<Agent>): Population<Agent> {
    const { rosters, followed, tamperer } = this.contents;
    const roster = new Roster(this.engine, name, size, create);
    roster.tamperer = tamperer;
    rosters.add(name, () => roster);
    this.engine.wiring?.declare(roster, 'population', name);
    const biographies = followed.get(name);
    if (biographies) roster.biographer = new Biographer(this.engine, roster, biographies);
    return new Population(roster);
  }

  store<State>(name: string, initial: State): Store<State> {
    return this.contents.stores.add(name, () => new Store<unknown>(this.engine, name, initial)) as Store<State>;
  }

  /** The random stream of a single actor, such as a pollster. The same name continues the same stream. */
  random(name: string): Random {
    const random = this.actors.get(name) ?? namedRandom(this.engine.seed, 'actor', name);
    this.actors.set(name, random);
    return random;
  }

  /** Keeps every value of `stream`, with its time, in the result. `labels` name the components of a list. */
  record(name: string, stream: Observable<Recordable>, options: RecordOptions = {}): void {
    listenAs(this.engine, this)(stream, 'world.record', this.recorder(name, options));
  }

  /** Records a series for each of `measures`, taken at every event of `stream`. One that returns undefined skips it. */
  recordAll<Event>(
    stream: Observable<Event>,
    measures: Record<string, (event: Event) => Recordable | undefined>,
    options: RecordOptions = {},
  ): void {
    assertObservable(stream, 'world.recordAll');
    const columns = Object.entries(measures).map(([name, measure]) => {
      if (typeof measure === 'function') return { measure, record: this.recorder(name, options) };
      throw new TypeError(`The measure "${name}" must be a function, as in ${name}: () => people.mean(…).`);
    });
    listenAs(this.engine, this)(stream, 'world.recordAll', (event) => {
      for (const { measure, record } of columns) {
        const value = measure(event);
        if (value !== undefined) record(value);
      }
    });
  }

  /** Ends the run with the instant in which `stream` first fires. The series `stopTime` records that time. */
  stopWhen(stream: Observable<unknown>): void {
    const { engine } = this;
    this.recordStop ??= this.recorder('stopTime', {});
    listenAs(this.engine, this)(stream, 'world.stopWhen', () => {
      if (!engine.mayStop || engine.stopTick < Infinity) return;
      this.recordStop?.(engine.now);
      engine.stop();
    });
  }

  /** What the scenario being extended has made, by name. The type argument is taken on trust. */
  findChannel<Event>(name: string): Channel<Event> {
    return this.contents.channels.get(name) as Channel<Event>;
  }

  findPopulation<Agent extends object>(name: string): Population<Agent> {
    return new Population(this.contents.rosters.get(name) as Roster<Agent>);
  }

  findStore<State>(name: string): Store<State> {
    return this.contents.stores.get(name) as Store<State>;
  }

  private recorder(name: string, options: RecordOptions): (value: Recordable) => void {
    const { labels } = checkOptions(`the series "${name}"`, options, ['labels']);
    const series = this.contents.series.add(name, () => emptySeries(name, labels));
    const what = `Series "${name}"`;
    return (value) => {
      this.engine.assertRunning(what);
      append(series, name, this.now, value);
    };
  }
}
