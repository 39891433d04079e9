import { intervalProvider } from 'rxjs/internal/scheduler/intervalProvider';
import type { Activity } from '../activity.ts';
import type { Engine, Task } from '../engine.ts';
import { delayInTicks } from '../time.ts';
import type { Cause } from './causes.ts';

const NOBODYS_TIMER: Activity = { label: 'a timer of rxjs' };

/** Stands in for `setInterval`, `clearInterval` and `Date.now` inside rxjs. */
export class Timers {
  /** Overrides `now()` while a timer fires whose period is only floating-point error. */
  roundedNow: number | undefined;

  constructor(readonly engine: Engine) {}

  now(): number {
    return this.roundedNow ?? this.engine.now;
  }

  setInterval(handler: () => void, period = 0): Timer {
    return new Timer(this, this.engine.wiring?.deferred(handler) ?? handler, period);
  }

  clearInterval(timer: Timer): void {
    timer.cancel();
  }
}

/** The engine of the world that is being set up or stepped, for an operator that is subscribed to. */
export function runningEngine(operator: string): Engine {
  const timers: unknown = intervalProvider.delegate;
  if (timers instanceof Timers) return timers.engine;
  throw new Error(`${operator} works only inside a run. Subscribe to it in a scenario's setup.`);
}

class Timer implements Task {
  private readonly start: number;
  /** A timer acts for whoever set it, so a delayed event still has its sender. */
  private readonly activity: Activity;
  private readonly member: number;
  private readonly cause: Cause | undefined;
  private readonly roundedNow: number | undefined;

  constructor(
    private readonly timers: Timers,
    private handler: (() => void) | undefined,
    private readonly period: number,
  ) {
    const { engine } = timers;
    this.start = engine.tick;
    this.activity = engine.activity.roster ? engine.activity : NOBODYS_TIMER;
    this.member = engine.member;
    this.cause = engine.causes.current;
    // debounceTime(0.2) from 0.1 finds 0.3 a little short of 0.1 + 0.2, and asks for the rest: the same instant.
    if (period > 0 && period <= 4 * Number.EPSILON * engine.now) this.roundedNow = timers.now() + period;
    this.scheduleFiring(1);
  }

  isLive(): boolean {
    return this.handler !== undefined;
  }

  cancel(): void {
    this.handler = undefined;
    this.timers.engine.noteCancellation();
  }

  fire(_member: number, count: number): void {
    const { timers, handler } = this;
    if (!handler) return;
    timers.engine.causes.current = this.cause;
    timers.engine.actAs(this.activity, this.member, () => {
      timers.roundedNow = this.roundedNow;
      handler();
      timers.roundedNow = undefined;
      if (this.handler) this.scheduleFiring(count + 1);
    });
  }

  /** From count × period, since a sum of rounded periods would drift. */
  private scheduleFiring(count: number): void {
    const { engine } = this.timers;
    const wait = this.roundedNow === undefined ? delayInTicks(count * this.period) : 0;
    engine.scheduleAt(this.start + wait, this, 0, count);
  }
}
