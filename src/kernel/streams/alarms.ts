import { Observable } from 'rxjs';
import type { Engine } from '../engine.ts';
import type { Alarm } from '../queue/alarm-heap.ts';
import { TICKS_PER_UNIT, toTicks } from '../time.ts';
import { nameStream } from './names.ts';

/** The observables behind `world.every` and `world.at`. Each emits the time. */
export class Alarms {
  private subscriptions = 0;

  constructor(private readonly engine: Engine) {}

  every(period: number): Observable<number> {
    if (!(period * TICKS_PER_UNIT >= 1))
      throw new RangeError(`world.every needs a positive period, but got ${period}.`);
    const tickOf = (count: number) => toTicks(count * period, 'The period');
    return this.ringing(`every(${period})`, true, () => {
      let count = Math.max(0, Math.floor(this.engine.now / period) - 1);
      return () => {
        while (tickOf(++count) <= this.engine.tick);
        return tickOf(count);
      };
    });
  }

  at(time: number): Observable<number> {
    const tick = toTicks(time, 'The time given to world.at');
    return this.ringing(`at(${time})`, false, () => {
      if (tick < this.engine.tick) throw new RangeError(`world.at(${time}) is in the past.`);
      const remaining = [tick];
      return () => remaining.pop();
    });
  }

  /** `timetable` gives each subscriber a function that returns its next tick, or undefined at the end. */
  private ringing(name: string, repeats: boolean, timetable: () => () => number | undefined): Observable<number> {
    const { engine } = this;
    const stream = new Observable<number>((subscriber) => {
      engine.assertRunning(`world.${name}`);
      const { activity: outer, member } = engine;
      const activity = outer.roster ? outer : { label: `a subscriber of world.${name}` };
      const { current: cause } = engine.causes;
      const nextTick = timetable();
      const setNext = () => {
        const tick = nextTick();
        if (tick === undefined) subscriber.complete();
        else engine.setAlarm(tick, alarm);
      };
      const emit = () => subscriber.next(engine.now);
      const tell = engine.wiring?.deferred(emit, name) ?? emit;
      const alarm: Alarm = {
        rank: this.subscriptions++,
        repeats,
        due: Infinity,
        closed: false,
        ring: () =>
          engine.actAs(activity, member, () => {
            engine.causes.during(cause, tell);
            if (!alarm.closed) setNext();
          }),
      };
      setNext();
      return () => engine.cancelAlarm(alarm);
    });
    return nameStream(stream, name);
  }
}
