// The kernel is a discrete-event simulator, and this file is its event loop. Time is a whole number of ticks
// (`time.ts`), and jumps from one scheduled event to the next. At one instant, agents' events and rxjs timers run
// first, in order of scheduling; then come the alarms of `world.every` and `world.at`, in order of subscription.
// Read `world.ts` next, for the interface that scenarios use. `queue/` holds pending events, `agents/` populations,
// `streams/` channels, stores and timers, `crowd-streams/` operators that keep state for each agent, `random/` the
// keyed generator, and `recording/` series, biographies and wiring.
// `guards/` puts rxjs on simulated time while a world runs, and catches the slips that would give a wrong number.

import type { Activity, Actors } from './activity.ts';
import { InputError, RunError } from './errors.ts';
import { LoopGuard } from './guards/loop-guard.ts';
import type { Turns } from './guards/sharing.ts';
import { type Alarm, AlarmHeap } from './queue/alarm-heap.ts';
import { EventQueue } from './queue/event-queue.ts';
import type { Wiring } from './recording/wiring.ts';
import { Causes } from './streams/causes.ts';
import type { Senders } from './streams/senders.ts';
import { delayInTicks, LAST_TICK, TICKS_PER_UNIT } from './time.ts';

/** What an entry of the queue does. One task serves a whole crowd; `member` and `count` tell its entries apart. */
export interface Task {
  fire(member: number, count: number): void;
  /** Called a little before `fire`, with the numbers of a batch of `size` entries. */
  foresee?(members: Int32Array, size: number, counts: Int32Array): void;
  /** False once the entry has been cancelled. */
  isLive(member: number, count: number): boolean;
}

const IDLE: Activity = { label: '' };
const SMALLEST_SWEEP = 1024;

/** The event loop: the time, what is due, who is acting, and whether the run has failed. */
export class Engine {
  tick = 0;
  activity = IDLE;
  member = 0;
  /** Calls of agents' reactions so far. */
  reactions = 0;
  agents = 0;
  /** True while the world is being set up or stepped. */
  running = false;
  /** Deliveries that wait for the end of setup; undefined once it has ended. */
  held: (() => void)[] | undefined = [];
  failure: Error | undefined;
  /** The run ends with this instant. */
  stopTick = Infinity;
  /** False in a tournament or an analysis that holds the models, which decide by themselves how long to watch. */
  mayStop = true;
  /** Every population. */
  readonly crowds: Actors[] = [];
  /** The agents who have left. Remembering them is dear, so it begins with the first crowd stream or keyed operator. */
  departed: WeakSet<object> | undefined = undefined;
  readonly causes = new Causes();
  readonly loops = new LoopGuard(this);
  /** Present only if all members of some population hold the very same list or object. */
  turns: Turns | undefined = undefined;
  /** Present only if the run is traced, or an agent followed. */
  wiring: Wiring | undefined = undefined;
  /** Present only while a pipeline is subscribed to whose subscriber asks who sent each value. */
  senders: Senders | undefined = undefined;
  /** Checks of shared data that is still in use. Each is also called when a step ends. */
  readonly openChecks = new Set<() => void>();

  private readonly events = new EventQueue<Task>((task, members, size, counts) =>
    task.foresee?.(members, size, counts),
  );
  private readonly alarms = new AlarmHeap();
  /** Events run up to this tick, at which an alarm is due or the run ends. */
  private pause = Infinity;
  private sizeAfterSweep = 0;

  constructor(
    readonly seed: number,
    private readonly replay: () => string,
  ) {}

  get now(): number {
    return this.tick / TICKS_PER_UNIT;
  }

  /** Entries in the queues, cancelled ones included. */
  get pending(): number {
    return this.events.size + this.alarms.size;
  }

  /** The tick of the next event, or Infinity. */
  peek(): number {
    return this.held?.length ? 0 : Math.min(this.events.peek(), this.alarms.peek());
  }

  /** The tick by which every repeating alarm has rung again, and all but `spared` of the pending events have come. */
  dueBy(spared: number): number {
    const ticks: number[] = [];
    this.events.retain((task, member, count, tick) => task.isLive(member, count) && ticks.push(tick) > 0);
    const sorted = Float64Array.from(ticks).sort();
    return Math.max(this.tick, this.alarms.lastRepeat, sorted.at(-1 - spared) ?? 0);
  }

  schedule(delay: number, task: Task, member = 0, count = 0): void {
    this.scheduleAt(this.tick + delayInTicks(delay), task, member, count);
  }

  scheduleAt(tick: number, task: Task, member: number, count: number): void {
    if (tick - this.tick <= 1) this.loops.noteImmediate();
    if (tick <= LAST_TICK) this.events.push(tick, task, member, count);
  }

  setAlarm(tick: number, alarm: Alarm): void {
    if (tick - this.tick <= 1) this.loops.noteImmediate();
    alarm.due = tick;
    if (tick <= LAST_TICK) this.alarms.push(alarm);
    this.findPause();
  }

  cancelAlarm(alarm: Alarm): void {
    this.alarms.close(alarm);
    this.findPause();
  }

  stop(): void {
    this.stopTick = this.tick;
    this.findPause();
  }

  /** Notes that an agent will get the event of `activity` as late as `tick`. */
  prolong(activity: Activity, tick: number): void {
    if (activity.lastTick !== undefined && tick > activity.lastTick && tick <= LAST_TICK) activity.lastTick = tick;
  }

  /** Makes a check once every agent has had the event of `activity`, and whenever a step ends before that. */
  keepOpen(check: () => void, activity: Activity): void {
    const { label, roster, lastTick = -1 } = activity;
    if (lastTick < 0) return;
    activity.lastTick = -1;
    this.openChecks.add(check);
    const fire = () => {
      this.openChecks.delete(check);
      this.actAs({ label: `${roster?.name} ${label}` }, 0, check);
      this.keepOpen(check, activity);
    };
    this.scheduleAt(Math.max(lastTick, this.tick), { fire, isLive: () => true }, 0, 0);
  }

  /** Lazy deletion: cancelled entries are swept out whenever the queue has doubled, at amortized constant cost. */
  noteCancellation(): void {
    if (this.events.size < 2 * this.sizeAfterSweep + SMALLEST_SWEEP) return;
    this.events.retain((task, member, count) => task.isLive(member, count));
    this.sizeAfterSweep = this.events.size;
  }

  /** Runs everything up to and including `limit`. At one instant: events, then each alarm with its consequences. */
  advance(limit: number): void {
    const held = this.held ?? [];
    this.held = undefined;
    for (const deliver of held) deliver();
    for (;;) {
      this.runEvents(limit);
      const tick = this.alarms.peek();
      if (tick > limit || tick > this.stopTick) break;
      this.tick = tick;
      const due = this.alarms.takeAll(tick);
      this.findPause();
      for (const alarm of due) {
        if (!alarm.closed) alarm.ring();
        this.runEvents(tick);
      }
    }
    this.tick = Math.min(limit, this.stopTick);
    this.beginAs(IDLE, 0);
  }

  /** Starts an event of the queue, which has nobody to return to. */
  beginAs(activity: Activity, member: number): void {
    if (this.turns !== undefined) this.turns.passTo(activity.roster);
    this.activity = activity;
    this.member = member;
  }

  /** Runs `work` as `member` engaged in `activity`, then returns to whoever was acting. */
  actAs<Outcome>(activity: Activity, member: number, work: () => Outcome): Outcome {
    const outerActivity = this.activity;
    const outerMember = this.member;
    this.activity = activity;
    this.member = member;
    try {
      const outerTurn = this.turns?.passTo(activity.roster);
      const outcome = work();
      this.turns?.passTo(outerTurn);
      activity.roster?.biographer?.note(this.member, activity);
      return outcome;
    } catch (error) {
      throw this.fail(error);
    } finally {
      this.activity = outerActivity;
      this.member = outerMember;
    }
  }

  /** Marks the run as failed, for good: catching the returned error does not save it. */
  fail(error: unknown): Error {
    const { label, roster } = this.activity;
    const culprit = roster ? `${roster.name} #${this.member} ${label}` : label || undefined;
    this.failure ??= error instanceof InputError ? error : new RunError(error, this.now, culprit, this.replay());
    return this.failure;
  }

  assertRunning(what: string): void {
    if (this.running) return;
    throw this.fail(
      new Error(
        `${what} was used while the world was not running, as from a promise or a real timer. ` +
          'Keep reactions synchronous, and change a live world with an intervention.',
      ),
    );
  }

  private findPause(): void {
    this.pause = Math.min(this.alarms.peek(), this.stopTick);
  }

  private runEvents(limit: number): void {
    const { events, causes } = this;
    while (this.failure === undefined) {
      causes.current = undefined;
      const task = events.take(Math.min(limit, this.pause));
      if (task === undefined) return;
      this.tick = events.tick;
      task.fire(events.member, events.count);
    }
    throw this.failure;
  }
}
