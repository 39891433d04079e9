import { auditTime, bufferTime, debounceTime, delay, interval, map, of, take, throttleTime, timer } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { MAX_TIME, TICKS_PER_UNIT } from '../../src/kernel/time.ts';
import { crowd, logOf, runWorld } from './worlds.ts';

const timesOf = (stream, until = 10) => runWorld((world) => world.record('x', stream(world)), { until }).series.x.times;

describe('the grid', () => {
  test.each([3, 7, 10, 60])('%d steps of a fraction are one step of 1, on every kind of clock', (parts) => {
    const wakes = logOf((world, log) => crowd(world, 1).wake(1 / parts, () => log(world.now)));
    expect(wakes).toHaveLength(10 * parts);
    expect(wakes[parts - 1]).toBe(1);
    expect(timesOf((world) => world.every(1 / parts))).toEqual(wakes);
    expect(timesOf(() => interval(1 / parts))).toEqual(wakes);
  });

  test('every and interval do not drift on a period that is off the grid', () => {
    expect(timesOf((world) => world.every(1 / 11), 100)[1099]).toBe(100);
    expect(timesOf(() => interval(1 / 11), 100)[1099]).toBe(100);
  });

  test('a positive delay takes at least one tick', () => {
    expect(timesOf(() => timer(1e-15))).toEqual([1 / TICKS_PER_UNIT]);
  });

  test('a run includes the events at until, up to the last time allowed', () => {
    expect(timesOf((world) => world.every(0.1), 0.3)).toEqual([0.1, 0.2, 0.3]);
    expect(timesOf((world) => world.at(0), 0)).toEqual([0]);
    expect(timesOf((world) => world.every(MAX_TIME / 2), MAX_TIME)).toEqual([MAX_TIME / 2, MAX_TIME]);
    expect(() => runWorld(() => {}, { until: MAX_TIME + 1 })).toThrow('until must be from 0 to 1000000');
  });

  test('a late subscriber to every joins the same timetable', () => {
    const log = logOf((world, log) => timer(4).subscribe(() => world.every(3).subscribe(log)));
    expect(log).toEqual([6, 9]);
  });

  test('an infinite delay means never', () => {
    expect(runWorld((world) => crowd(world, 3).wake(Infinity, () => {})).stats.reactions).toBe(0);
  });
});

describe('the timers of rxjs', () => {
  const burst = () => interval(1).pipe(take(4));
  test.each([
    ['delay', () => of(1).pipe(delay(3)), [3]],
    ['timer', () => timer(2, 4), [2, 6, 10]],
    ['debounceTime', (world) => world.every(3).pipe(debounceTime(0.5)), [3.5, 6.5, 9.5]],
    ['debounceTime, where 0.1 + 0.2 > 0.3', () => timer(0.1, 100).pipe(debounceTime(0.2)), [0.3]],
    ['throttleTime', () => burst().pipe(throttleTime(1.5)), [1, 3]],
    ['auditTime', () => burst().pipe(auditTime(1.5)), [2.5, 4.5]],
    ['bufferTime', (world) => world.every(1).pipe(bufferTime(4)), [4, 8]],
  ])('%s runs in simulated time', (_name, stream, times) => {
    expect(timesOf(stream)).toEqual(times);
  });

  test('debounceTime ends on a wait that is off the grid', () => {
    const times = timesOf((world) => world.every(1).pipe(debounceTime(1 / 11)));
    expect(times).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9].map((time) => expect.closeTo(time + 1 / 11, 8)));
  });

  test('a run may start inside a real rxjs timer, which still works afterwards', async () => {
    const runs = [];
    await interval(1)
      .pipe(take(2))
      .forEach(() => void runs.push(timesOf(() => interval(5))));
    expect(runs.flat()).toEqual([5, 10, 5, 10]);
  });

  test('a run may start inside another', () => {
    const result = runWorld((world) => world.record('inner', interval(4).pipe(map(() => timesOf(() => timer(7))))));
    expect(result.series.inner).toEqual({ times: [4, 8], values: [[7], [7]] });
  });
});

describe('one instant', () => {
  test('runs events and timers, then each alarm with its consequences', () => {
    const log = logOf((world, log) => {
      const news = world.channel('news');
      const people = crowd(world, 1);
      world.every(5).subscribe(() => [log('every'), news.next()]);
      world.at(10).subscribe(() => log('at'));
      people.on(news, () => log('late reaction'), { after: 5 });
      people.on(news, () => log('consequence'), { after: 0 });
      timer(10).subscribe(() => log('timer'));
    });
    expect(log).toEqual(['every', 'consequence', 'timer', 'late reaction', 'every', 'consequence', 'at']);
  });

  test.each([
    [false, [2, 1]],
    [true, [2]],
  ])('with skipOvertaken %s, a slow reaction to an old event gives %j', (skipOvertaken, seen) => {
    const log = logOf((world, log) => {
      const after = () => (world.now === 1 ? 5 : 1);
      crowd(world, 1).on(world.every(1).pipe(take(2)), (_agent, time) => log(time), { after, skipOvertaken });
    });
    expect(log).toEqual(seen);
  });
});
