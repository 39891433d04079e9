import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventQueue } from '../../src/kernel/queue/event-queue.ts';

/** Few values in each of the seven bytes, so that ties and shared buckets are common. */
const gap = fc
  .array(fc.tuple(fc.nat(6), fc.constantFrom(0, 1, 2, 3, 128, 255)), { maxLength: 3 })
  .map((bytes) => bytes.reduce((sum, [byte, value]) => sum + (byte === 6 ? value % 2 : value) * 256 ** byte, 0));

const operation = fc.oneof(
  fc.record({ offset: gap, pushes: fc.array(gap, { maxLength: 60, size: 'max' }) }),
  fc.record({ takes: fc.nat(40), within: fc.oneof(gap, fc.constant(Infinity)) }),
  fc.record({ dropEvery: fc.integer({ min: 1, max: 5 }) }),
);

test('the queue behaves as a list sorted by tick, then by insertion', () => {
  const agrees = (operations) => {
    const queue = new EventQueue();
    const [actual, expected] = [[], []];
    let list = [];
    let now = 0;
    let serial = 0;
    const take = (limit) => {
      const task = queue.take(limit);
      actual.push(task && [queue.tick, task, queue.member, queue.count]);
      const entry = list[0]?.[0] <= limit ? list.shift() : undefined;
      expected.push(entry);
      now = entry?.[0] ?? now;
    };
    for (const { offset, pushes = [], takes = 0, within, dropEvery } of operations) {
      for (const wait of pushes) {
        // Some tasks are shared, as a crowd's are, and some are not.
        const task = `task ${++serial % 3 ? serial % 2 : serial}`;
        const entry = [Math.min(now + offset + wait, Number.MAX_SAFE_INTEGER), task, serial, serial % 7];
        queue.push(...entry);
        list.push(entry);
      }
      list.sort((a, b) => a[0] - b[0]);
      for (let taken = 0, limit = now + within; taken < takes; taken++) take(limit);
      if (dropEvery) {
        queue.retain((_task, member, count) => (member + count) % dropEvery !== 0);
        list = list.filter(([, , member, count]) => (member + count) % dropEvery !== 0);
      }
      actual.push([queue.size, queue.peek()]);
      expected.push([list.length, list[0]?.[0] ?? Infinity]);
    }
    while (list.length > 0) take(Infinity);
    take(Infinity);
    expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
  };
  fc.assert(fc.property(fc.array(operation, { maxLength: 25, size: 'max' }), agrees), { numRuns: 300 });
});

test.each([1, 1000, 2 ** 40])('20,000 entries that requeue within %d ticks stay in order', (spread) => {
  const queue = new EventQueue();
  let serial = 0;
  const push = (now) => queue.push(now + Math.floor(((++serial * Math.SQRT2) % 1) * spread), 'task', serial);
  while (serial < 20_000) push(0);
  let [tick, member, taken, outOfOrder] = [0, 0, 0, 0];
  while (queue.take(Infinity)) {
    if (queue.tick < tick || (queue.tick === tick && queue.member <= member)) outOfOrder++;
    ({ tick, member } = queue);
    if (++taken <= 40_000) push(tick);
  }
  expect({ taken, outOfOrder }).toEqual({ taken: 60_000, outOfOrder: 0 });
});

test.each([40_000, 300])('%d entries in two clusters, flooded from within, stay in order', (size) => {
  const queue = new EventQueue();
  const pushed = [];
  const push = (tick) => queue.push(tick, 'task', pushed.push([tick, pushed.length + 1]));
  const scatter = (index, width) => Math.floor(((index * Math.SQRT2) % 1) * width);
  for (let index = 0; index < size; index++) push(2 ** 24 + (index % 2) * 2 ** 23 + scatter(index, 2 ** 22));
  const taken = [];
  while (queue.take(Infinity)) {
    taken.push([queue.tick, queue.member]);
    if (taken.length === 10) for (let index = 0; index < 5000; index++) push(queue.tick + scatter(index, 2 ** 24));
  }
  expect(JSON.stringify(taken)).toBe(JSON.stringify(pushed.sort((a, b) => a[0] - b[0])));
});
