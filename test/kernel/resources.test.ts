import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { meanLoss, platform } from 'performative';
import { defer, interval, switchMap, timer } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { crowd, engineOf, runWorld, startWorld } from './worlds.ts';

const idle = () => {};

test('a crowd costs one subscription, and its agents stay plain objects', () => {
  const source = vi.fn(() => interval(5));
  const simulation = startWorld((world) => crowd(world, 10_000).on(defer(source), (agent) => agent.id++));
  const agent = simulation.world.findPopulation('people').get(7);
  expect(simulation.advance().result().stats.reactions).toBe(20_000);
  expect(source).toHaveBeenCalledOnce();
  expect(engineOf(simulation.world).pending).toBe(1);
  expect(agent).toStrictEqual({ id: 9 });
});

test('a crowd unsubscribes in linear work', () => {
  let visits = 0;
  let left = -1;
  runWorld((world) => {
    const news = world.channel('news');
    const subscriptions = Array.from({ length: 4096 }, () => news.subscribe());
    for (const subscription of subscriptions) {
      const before = news.listeners;
      subscription.unsubscribe();
      if (news.listeners !== before) visits += before.length;
    }
    left = news.listeners.length;
  });
  expect(left).toBe(0);
  expect(visits).toBeLessThanOrEqual(2 * 4096);
});

test.each([
  ['timers', (_world, ticks) => ticks.pipe(switchMap(() => timer(1000))).subscribe()],
  ['alarms', (world, ticks) => ticks.pipe(switchMap(() => world.at(1000))).subscribe()],
  [
    'wakes of agents who left',
    (world, ticks) => {
      const people = crowd(world, 1);
      people.wake(1000, idle);
      ticks.subscribe(() => people.remove(people.add()));
    },
  ],
  [
    'rescaled waits',
    (world, changesOn) => crowd(world, 1).wake(1e5, idle, { pace: { rate: () => 1 + world.now, changesOn } }),
  ],
])('cancelled %s do not pile up, and live events survive the sweep', (_name, churn) => {
  const simulation = startWorld((world) => {
    churn(world, world.every(0.002));
    world.record('timer', timer(10));
    world.record('alarm', world.at(10));
  });
  expect(simulation.advance().result().summary).toEqual({ timer: 0, alarm: 10 });
  expect(engineOf(simulation.world).pending).toBeLessThan(1100);
});

test('a thousand finished worlds are freed, though their results are kept', async () => {
  setFlagsFromString('--expose-gc');
  const references = [];
  const setup = (world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    const people = crowd(world, 2);
    people.on(models, ({ id }) => data.next(id), { after: 0.5 });
    people.each(() => interval(100));
    platform(world, { models, data, start: [0], loss: meanLoss() });
    references.push(new WeakRef(engineOf(world)), new WeakRef(people.get(0)));
  };
  const results = Array.from({ length: 1000 }, () => runWorld(setup, { until: 1, outcomes: true }));
  await nextTurn();
  runInNewContext('gc')();
  // V8's own caches may pin a world or two.
  expect(references.filter((reference) => reference.deref()).length).toBeLessThan(10);
  expect(results[999].last('model')).toBe(0.5);
});
