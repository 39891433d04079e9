/** A subscription to `every` or `at`. Those due at one instant ring in the order of their `rank`. */
export interface Alarm {
  readonly rank: number;
  readonly repeats: boolean;
  /** The tick at which it rings next. */
  due: number;
  closed: boolean;
  ring(): void;
}

const precedes = (a: Alarm, b: Alarm) => a.due < b.due || (a.due === b.due && a.rank < b.rank);

/** Alarms that are set, in a binary heap. A world usually has a handful, for which a radix heap is too much. */
export class AlarmHeap {
  private alarms: Alarm[] = [];
  private closings = 0;

  get size(): number {
    return this.alarms.length;
  }

  /** The earliest tick, or Infinity if there is none. */
  peek(): number {
    return this.alarms.length > 0 ? this.alarms[0].due : Infinity;
  }

  /** The last tick at which a repeating alarm rings next, or 0. */
  get lastRepeat(): number {
    return this.alarms.reduce((last, { repeats, closed, due }) => (repeats && !closed ? Math.max(last, due) : last), 0);
  }

  push(alarm: Alarm): void {
    const { alarms } = this;
    let at = alarms.length;
    for (; at > 0 && precedes(alarm, alarms[(at - 1) >> 1]); at = (at - 1) >> 1) alarms[at] = alarms[(at - 1) >> 1];
    alarms[at] = alarm;
  }

  /** Removes those that are due at `tick`, which must be the earliest, and returns them in order. */
  takeAll(tick: number): Alarm[] {
    const due: Alarm[] = [];
    while (this.peek() === tick) due.push(this.pop());
    return due;
  }

  /** Lazy deletion: closed alarms are dropped once they may be the majority, at amortized constant cost. */
  close(alarm: Alarm): void {
    alarm.closed = true;
    if (2 * ++this.closings <= this.size) return;
    const open = this.alarms.filter(({ closed }) => !closed);
    this.alarms = [];
    this.closings = 0;
    for (const one of open) this.push(one);
  }

  private pop(): Alarm {
    const { alarms } = this;
    const first = alarms[0];
    const last = alarms.pop() as Alarm;
    let at = 0;
    for (let child = 1; child < alarms.length; at = child, child = 2 * at + 1) {
      if (child + 1 < alarms.length && precedes(alarms[child + 1], alarms[child])) child++;
      if (!precedes(alarms[child], last)) break;
      alarms[at] = alarms[child];
    }
    if (alarms.length > 0) alarms[at] = last;
    return first;
  }
}
