import type { Observable } from 'rxjs';
import type { Activity } from '../activity.ts';
import type { Engine, Task } from '../engine.ts';
import { checkOptions } from '../errors.ts';
import type { Key } from '../random/keys.ts';
import type { Random } from '../random/random.ts';
import { listenAs } from '../streams/channel.ts';
import { TICKS_PER_UNIT } from '../time.ts';
import { type Delay, endReaction } from './reactions.ts';
import type { Roster } from './roster.ts';

export type Wake<Agent> = (agent: Agent, random: Random) => unknown;

/** How fast each member's clock runs. */
export interface Pace<Agent> {
  /** 1 is normal, 2 halves the wait, and 0 pauses the clock. */
  rate(agent: Agent): number;
  /** Rates are read again on each event of this stream, and what remains of each wait is rescaled. */
  changesOn: Observable<unknown>;
}

export interface ClockOptions<Agent> {
  pace?: Pace<Agent>;
  /** Keys the clock's random draws, to tell it from the population's other clocks. */
  name?: string;
}

/** Wakes every member, again and again. A member's draws are keyed by how often it has woken. */
class Clock<Agent extends object> implements Task {
  protected readonly engine: Engine;
  protected readonly activity: Activity;
  /** What undoes each of its subscriptions. */
  protected readonly teardowns: (() => void)[] = [];
  private readonly key: Key;
  /** By id. A clock that has been stopped has none. */
  private agents: readonly (Agent | undefined)[];

  constructor(
    protected readonly roster: Roster<Agent>,
    private readonly delay: Delay<Agent>,
    private readonly react: Wake<Agent>,
    label: string,
  ) {
    this.engine = roster.engine;
    this.agents = roster.agents;
    this.activity = { label, roster };
    this.key = roster.behaviourKey(label);
  }

  start(): void {
    const { engine, roster } = this;
    this.teardowns.push(roster.forEveryMember((id) => engine.actAs(this.activity, id, () => this.windUp(id, 0))));
  }

  stop(): void {
    this.agents = [];
    for (const teardown of this.teardowns) teardown();
    this.engine.noteCancellation();
  }

  isLive(id: number, _count: number): boolean {
    return this.agents[id] !== undefined;
  }

  foresee(ids: Int32Array, count: number): void {
    this.roster.prefetcher.fetch(ids, count);
  }

  fire(id: number, wakes: number): void {
    const { engine, roster } = this;
    const agent = this.agents[id];
    if (agent === undefined) return;
    engine.beginAs(this.activity, id);
    engine.reactions++;
    const random = roster.random(this.key, id, 2 * wakes + 1);
    endReaction(roster, id, this.react(agent, random));
    this.windUp(id, wakes + 1);
  }

  protected wait(id: number, delay: number, wakes: number): void {
    this.engine.schedule(delay, this, id, wakes);
  }

  private windUp(id: number, wakes: number): void {
    const { delay, roster } = this;
    const agent = this.agents[id];
    if (agent === undefined) return;
    if (typeof delay === 'number') this.wait(id, delay, wakes);
    else this.wait(id, delay(agent, roster.random(this.key, id, 2 * wakes)), wakes);
  }
}

interface Wait {
  wakes: number;
  /** What was left at the tick `since`, at rate 1. */
  remaining: number;
  since: number;
  rate: number;
  /** Only the queue entry with the latest version counts. */
  version: number;
}

/** Rescaling a wait, rather than drawing it again, leaves alone every agent whose rate did not change. */
class PacedClock<Agent extends object> extends Clock<Agent> {
  /** By id. Each is reused, since objects that outlive a wait are dear to collect. */
  private readonly waits = this.roster.column<Wait | undefined>(undefined);

  constructor(
    roster: Roster<Agent>,
    delay: Delay<Agent>,
    react: Wake<Agent>,
    label: string,
    private readonly pace: Pace<Agent>,
  ) {
    super(roster, delay, react, label);
    const forget = (id: number) => {
      this.waits[id] = undefined;
    };
    roster.onLeave.add(forget);
    this.teardowns.push(
      listenAs(this.engine, roster)(pace.changesOn, 'pace.changesOn', () =>
        this.engine.actAs(this.activity, 0, () => this.readRates()),
      ),
      () => roster.onLeave.delete(forget),
      () => this.waits.fill(undefined),
    );
  }

  override isLive(id: number, version: number): boolean {
    return this.waits[id]?.version === version;
  }

  override fire(id: number, version: number): void {
    const wait = this.waits[id];
    if (wait?.version === version) super.fire(id, wait.wakes);
  }

  protected override wait(id: number, delay: number, wakes: number): void {
    this.waits[id] ??= { wakes, remaining: delay, since: this.engine.tick, rate: 0, version: 0 };
    const wait = this.waits[id];
    wait.wakes = wakes;
    this.enqueue(id, wait, delay, this.rateOf(id));
  }

  private readRates(): void {
    const { engine } = this;
    for (const id of this.roster.ids) {
      const wait = this.waits[id];
      if (!wait) continue;
      engine.member = id;
      const rate = this.rateOf(id);
      if (rate === wait.rate) continue;
      const spent = (wait.rate * (engine.tick - wait.since)) / TICKS_PER_UNIT;
      this.enqueue(id, wait, Math.max(0, wait.remaining - spent), rate);
    }
    engine.noteCancellation();
  }

  private enqueue(id: number, wait: Wait, remaining: number, rate: number): void {
    wait.remaining = remaining;
    wait.since = this.engine.tick;
    wait.rate = rate;
    wait.version++;
    if (rate > 0) this.engine.schedule(remaining / rate, this, id, wait.version);
  }

  private rateOf(id: number): number {
    const rate = this.pace.rate(this.roster.agents[id] as Agent);
    if (!(rate >= 0 && rate < Infinity)) throw new RangeError(`A clock's rate must be zero or more, but is ${rate}.`);
    return rate;
  }
}

/** Returns the way to stop it. */
export function startClock<Agent extends object>(
  roster: Roster<Agent>,
  declaredDelay: Delay<Agent>,
  declared: Wake<Agent>,
  { pace, name }: ClockOptions<Agent>,
): () => void {
  if (pace) checkOptions('pace', pace, ['rate', 'changesOn']);
  const label = name === undefined ? 'waking' : `waking for ${name}`;
  const tampered = roster.tamperer?.reaction({ population: roster.name, label }, declared);
  const react = tampered?.react ?? declared;
  // A clock that is switched off still takes its key, so that the others keep their draws.
  const delay = tampered?.isOff ? Infinity : declaredDelay;
  const clock = pace ? new PacedClock(roster, delay, react, label, pace) : new Clock(roster, delay, react, label);
  roster.engine.wiring?.noteClock(roster);
  clock.start();
  return () => clock.stop();
}
