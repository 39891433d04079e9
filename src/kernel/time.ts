/** Time is kept in whole ticks. This many to a unit makes thirds, sevenths, tenths and sixtieths exact. */
export const TICKS_PER_UNIT = 1_008_000_000;

/** Up to here, a time written as a double still rounds to the right tick. */
export const MAX_TIME = 1_000_000;
export const LAST_TICK = MAX_TIME * TICKS_PER_UNIT;

const notATime = (time: unknown, what: string) =>
  new RangeError(`${what} must be a number that is zero or more, but is ${time}.`);

export function toTicks(time: number, what: string): number {
  if (typeof time !== 'number' || !(time >= 0)) throw notATime(time, what);
  return Math.round(time * TICKS_PER_UNIT);
}

/** A positive delay takes at least one tick, so that time always moves on. */
export function delayInTicks(delay: number): number {
  if (typeof delay !== 'number' || !(delay >= 0)) throw notATime(delay, 'A delay');
  // Math.round costs more than this, and runs once for every event.
  return Math.floor(delay * TICKS_PER_UNIT + 0.5) || (delay > 0 ? 1 : 0);
}
