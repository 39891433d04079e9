import { sha256 as portable } from '@noble/hashes/sha2.js';
import fc from 'fast-check';
import * as rx from 'rxjs';
import { expect, test } from 'vitest';
import { AlarmHeap } from '../../src/kernel/queue/alarm-heap.ts';
import { CountingSort } from '../../src/kernel/queue/counting-sort.ts';
import { Occasions, OccasionsById } from '../../src/kernel/random/keys.ts';
import { sha256 } from '../../src/kernel/sha256.ts';
import { Backlog } from '../../src/kernel/streams/backlog.ts';
import { crowd, logOf, runWorld } from './worlds.ts';

const many = (item) => fc.array(item, { maxLength: 200, size: 'max' });

test('open alarms come out by tick and then by rank, in whatever order they were set', () => {
  fc.assert(
    fc.property(many(fc.record({ due: fc.nat(9), rank: fc.nat(), isCancelled: fc.boolean() })), (alarms) => {
      const heap = new AlarmHeap();
      for (const alarm of alarms) heap.push(alarm);
      for (const alarm of alarms) if (alarm.isCancelled) heap.close(alarm);
      const taken = [];
      while (heap.size > 0) taken.push(...heap.takeAll(heap.peek()));
      const open = alarms.filter(({ isCancelled }) => !isCancelled);
      expect(taken.length).toBeLessThanOrEqual(2 * open.length);
      expect(taken.filter(({ closed }) => !closed)).toEqual(open.sort((a, b) => a.due - b.due || a.rank - b.rank));
    }),
  );
});

test('the counting sort is stable, and gives up on clustered keys unless told not to', () => {
  const sort = new CountingSort(200);
  fc.assert(
    fc.property(many(fc.nat(999)), (keys) => {
      sort.keys.set(keys);
      expect(sort.trySort(keys.length, 0, 1000, Infinity)).toBe(true);
      expect([...sort.order.subarray(0, keys.length)]).toEqual([...keys.keys()].sort((a, b) => keys[a] - keys[b]));
    }),
  );
  sort.keys.fill(1);
  expect(sort.trySort(200, 0, 1000)).toBe(false);
});

test("an agent's occasions have the keys that they would have if it were alone", () => {
  fc.assert(
    fc.property(many(fc.tuple(fc.constantFrom(0, 0, 0, 1, 2 ** 32), fc.constantFrom(0, 1, 5, 300))), (steps) => {
      const together = new OccasionsById([1, 2]);
      const alone = {};
      let tick = 0;
      for (const [gap, id] of steps) {
        tick += gap;
        alone[id] ??= new Occasions([1, 2]);
        expect(together.next(tick, id)).toEqual(alone[id].next(tick));
      }
    }),
  );
});

test('each message keeps its own content and reply, as recipients leave and places are used again', () => {
  const sent = [];
  const replies = logOf(
    (world, log) => {
      const people = crowd(world, 3000);
      const echo = people.inbox('echo', (_person, message) => message);
      world.every(1).subscribe((time) => {
        for (const person of people) {
          const message = person.id % 2 ? time + person.id / 4096 : { time, id: person.id };
          const onReply = (reply, from) => log([from.id, reply, message]);
          echo.tell([person], message, { after: (_person, random) => random.uniform(0, 0.9), onReply });
          if (person.id % 5 === time) people.remove(person);
          else if (time < 4) sent.push(person.id);
        }
      });
    },
    { until: 4 },
  );
  expect(replies.map(([id]) => id).sort()).toEqual(sent.sort());
  expect(replies.map(([, reply]) => reply)).toEqual(replies.map(([, , message]) => message));
});

test('every descendant has its own draws, whoever else has children', () => {
  const genesOf = (breeds) =>
    logOf(
      (world, log) => {
        const people = world.population('people', 20, (random, id) => ({ family: id, gene: random.uniform() }));
        const pets = crowd(world, 20, 'pets');
        const bear = (family) => log(people.add((random) => ({ family, gene: random.uniform() })));
        people.on(world.every(1), ({ family }) => breeds(family) && [bear(family), bear(family)]);
        pets.on(world.every(1), ({ id }) => breeds(id) && bear(id));
      },
      { until: 3 },
    );
  const all = genesOf(() => true);
  expect(new Set(all.map(({ gene }) => gene)).size).toBe(all.length);
  expect(genesOf((family) => family === 7)).toEqual(all.filter(({ family }) => family === 7));
});

test("a store's new value shares the parts that were kept or moved, and is frozen throughout", () => {
  runWorld((world) => {
    const store = world.store('store', { kept: [1], queue: [{ id: 1 }, { id: 2 }] });
    const words = world.store('words', JSON.parse('{ "__proto__": { "count": 1 } }'));
    world.at(1).subscribe(() => {
      const before = store.value;
      store.update(({ queue }) => {
        queue.shift();
        queue.push({ id: 3, tags: [] });
      });
      const { kept, queue } = store.value;
      expect(kept).toBe(before.kept);
      expect(queue[0]).toBe(before.queue[1]);
      expect([store.value, queue, queue[1], queue[1].tags].every(Object.isFrozen)).toBe(true);
      expect(Object.keys(words.value)).toEqual(['__proto__']);
    });
  });
  expect.assertions(4);
});

test('a backlog holds what an array would', () => {
  const step = fc.oneof(fc.constantFrom('push', 'push', 'push', 'shift', 'retain'), fc.nat(20));
  fc.assert(
    fc.property(many(step), (steps) => {
      const backlog = new Backlog();
      let list = [];
      const isKept = (item, index) => (item + index) % 5 > 0;
      for (const [item, action] of steps.entries()) {
        if (action === 'push') for (const queue of [backlog, list]) queue.push(item);
        else if (action === 'shift') expect(backlog.shift()).toBe(list.shift());
        else if (action === 'retain') backlog.retain(isKept);
        else backlog.keepLast(action);
        if (action === 'retain') list = list.filter(isKept);
        if (typeof action === 'number') list = list.slice(Math.max(0, list.length - action));
        const seen = (queue) => [queue.length, queue.at(1), queue.at(-2), queue.findIndex((one) => one % 3 === 0)];
        expect([backlog.last(), seen(backlog)]).toEqual([list, seen(list)]);
      }
    }),
  );
});

test('inner subscriptions that end are swept out, and the rest still end with their parent', () => {
  const ended = [];
  const sizes = logOf((world, log) => {
    const parent = new rx.Subscription();
    const children = Array.from({ length: 1000 }, (_, id) => new rx.Subscription(() => ended.push(id)));
    for (const child of [...children, () => ended.push('last')]) parent.add(child);
    world.at(1).subscribe(() => {
      parent.remove(children[999]);
      for (const child of children.slice(0, 900)) child.unsubscribe();
      log(parent._finalizers.length);
      parent.unsubscribe();
    });
  });
  expect(sizes[0]).toBeLessThanOrEqual(200);
  expect(ended).toEqual([...Array(999).keys(), 'last']);
});

test("a hash is the same in Node as with a browser's code, however its text is divided", () => {
  fc.assert(
    fc.property(many(fc.oneof(fc.string({ unit: 'grapheme' }), fc.uint8Array())), (parts) => {
      const whole = Buffer.concat(parts.map((part) => Buffer.from(part)));
      expect(sha256(parts)).toBe(Buffer.from(portable(whole)).toString('hex'));
    }),
    { numRuns: 10 },
  );
});
