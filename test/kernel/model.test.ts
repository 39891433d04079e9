import fc from 'fast-check';
import { timer } from 'rxjs';
import { expect, test } from 'vitest';
import { crowd, startWorld } from './worlds.ts';

// Programs count time in whole tenths. The naive model keeps integers; the kernel is given fractions.
const UNTIL = 20;
const CHANNELS = [0, 1, 2];
const channel = fc.constantFrom(...CHANNELS);
const tenths = fc.nat(6);
const period = fc.integer({ min: 1, max: 7 });
const actions = fc.array(
  fc.oneof(
    fc.record({ send: channel }),
    fc.record({ send: channel, wait: tenths }),
    fc.record({ join: fc.constant(true) }),
    fc.record({ remove: fc.nat(8) }),
  ),
  { maxLength: 3 },
);
const rule = fc.oneof(
  fc.record({ on: channel, actions }),
  fc.record({ on: channel, after: fc.array(tenths, { minLength: 1, maxLength: 3 }), actions }),
  fc.record({ wake: fc.array(period, { minLength: 1, maxLength: 3 }), actions }),
  fc.record({ every: period, actions }),
  fc.record({ at: fc.nat(UNTIL), actions }),
);

/** Installs the rules in either implementation, and returns the log that they will write. */
function install(rules, api) {
  const log = [];
  let fuel = 80;
  rules.forEach((rule, index) => {
    const act = (id, event) => {
      log.push(`at ${api.now()} rule ${index} agent ${id} event ${event}`);
      for (const action of rule.actions) {
        const message = fuel--;
        if (message <= 0) return;
        if (action.join) api.join();
        else if ('remove' in action) api.remove(action.remove);
        else if ('wait' in action) api.later(action.wait, () => api.send(action.send, message));
        else api.send(action.send, message);
      }
    };
    const byId = (delays) => delays && ((id) => delays[id % delays.length]);
    if ('on' in rule) api.on(rule.on, act, byId(rule.after));
    else if (rule.wake) api.wake(byId(rule.wake), act);
    else if (rule.every) api.every(rule.every, act);
    else api.at(rule.at, act);
  });
  return log;
}

function naive(rules, size) {
  let now = 0;
  const alive = Array(size).fill(true);
  const living = () => [...alive.keys()].filter((id) => alive[id]);
  const channels = CHANNELS.map(() => ({ listeners: [], waiting: [] }));
  const [events, alarms, clocks] = [[], [], []];
  const later = (wait, work) => events.push({ time: now + wait, work });
  const log = install(rules, {
    now: () => now,
    later,
    send(index, message) {
      const { listeners, waiting } = channels[index];
      if (waiting.push(message) > 1) return;
      for (; waiting.length > 0; waiting.shift()) for (const listener of listeners) listener(waiting[0]);
    },
    join() {
      const id = alive.push(true) - 1;
      for (const windUp of clocks) windUp(id);
    },
    remove(id) {
      if (alive[id]) alive[id] = false;
    },
    on: (index, act, after) =>
      channels[index].listeners.push((message) => {
        for (const id of living()) {
          const react = () => alive[id] && act(id, message);
          if (after) later(after(id), react);
          else react();
        }
      }),
    wake(delay, act) {
      const windUp = (id) =>
        later(delay(id), () => {
          if (!alive[id]) return;
          act(id);
          windUp(id);
        });
      clocks.push(windUp);
      living().forEach(windUp);
    },
    every: (period, act) => alarms.push(() => now > 0 && now % period === 0 && act()),
    at: (time, act) => alarms.push(() => now === time && act()),
  });
  const settle = () => {
    // The iterator also visits the events that are pushed on the way.
    for (const event of events) {
      if (event.time !== now) continue;
      event.time = undefined;
      event.work();
    }
  };
  for (; now <= UNTIL; now++) {
    settle();
    for (const ring of alarms) {
      ring();
      settle();
    }
  }
  return log;
}

function real(rules, size, pauses) {
  let log = [];
  const simulation = startWorld((world) => {
    const people = crowd(world, size);
    const channels = CHANNELS.map((index) => world.channel(`channel ${index}`));
    const asDelay = (delay) => delay && (({ id }) => delay(id) * 0.1);
    log = install(rules, {
      now: () => Number((world.now * 10).toFixed(10)),
      later: (wait, work) => timer(wait * 0.1).subscribe(work),
      send: (index, message) => channels[index].next(message),
      join: () => people.add(),
      remove: (id) => people.get(id) && people.remove(people.get(id)),
      on: (index, act, after) =>
        people.on(channels[index], ({ id }, event) => act(id, event), { after: asDelay(after) }),
      wake: (delay, act) => people.wake(asDelay(delay), ({ id }) => act(id)),
      every: (period, act) => world.every(period * 0.1).subscribe(() => act()),
      at: (time, act) => world.at(time * 0.1).subscribe(() => act()),
    });
  });
  for (const pause of [...pauses.toSorted((a, b) => a - b), UNTIL]) simulation.advance(pause / 10);
  return log;
}

test('random programs run as on a naive model, wherever they are paused', () => {
  const programs = fc.array(rule, { minLength: 2, maxLength: 8 });
  const agrees = (rules, size, pauses) => {
    expect(real(rules, size, pauses).join('\n')).toBe(naive(rules, size).join('\n'));
  };
  fc.assert(fc.property(programs, fc.nat(5), fc.array(fc.nat(UNTIL), { maxLength: 3 }), agrees), { numRuns: 300 });
});
