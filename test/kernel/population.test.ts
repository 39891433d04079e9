import { debounceTime, finalize, interval, map, Subject, tap } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, logOf, runWorld } from './worlds.ts';

const idsOf = (agents) => [...agents].map(({ id }) => id);

describe('membership', () => {
  test('joining and leaving in mid-broadcast skips nobody and serves nobody twice', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 6);
      people.on(world.every(5), ({ id }) => {
        log(id);
        if (id !== 1) return;
        for (const leaver of [0, 1, 2, 4]) people.remove(people.get(leaver));
        people.add();
      });
    });
    expect(log).toEqual([0, 1, 3, 5, 3, 5, 6]);
  });

  test('a newcomer takes up every behaviour, and one who leaves drops them all', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 0);
      const note = (what) => () => log(`${what} ${world.now}`);
      people.wake(2, note('wakes'));
      people.on(world.every(2), note('reacts'), { after: 1.5 });
      people.each(() => interval(2.25).pipe(tap(note('ticks')), finalize(note('ends'))));
      const mail = people.inbox('mail', note('reads'));
      world.at(1).subscribe(() => mail.tell([people.add()], 0, { after: 5 }));
      world.at(4.5).subscribe(() => people.remove(people.get(0)));
    });
    expect(log).toEqual(['wakes 3', 'ticks 3.25', 'reacts 3.5', 'ends 4.5']);
  });

  test('size, sum, mean and iteration cover the present members', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 4);
      const first = people.get(0);
      people.remove(first);
      log([people.size, people.sum(({ id }) => id), people.mean(({ id }) => id), idsOf(people)]);
      log([people.has(first), people.has(people.get(0)), people.has(people.get(3)), people.idOf(people.get(3))]);
    });
    expect(log).toEqual([
      [3, 6, 2, [1, 2, 3]],
      [false, false, true, 3],
    ]);
  });

  test('removing someone twice is refused', () => {
    const twice = (world) => {
      const people = crowd(world, 2);
      for (const id of [0, 0]) people.remove(people.get(id));
    };
    expect(() => runWorld(twice)).toThrow('not one of the people');
  });

  test('agents that are all one object are refused', () => {
    const initial = { wealth: 0 };
    expect(() => runWorld((world) => world.population('people', 2, () => initial))).toThrow('a new object');
  });

  test('adding a member while another is being made is refused', () => {
    const nested = (world) => {
      const people = crowd(world, 1);
      people.add(() => ({ child: people.add() }));
    };
    expect(() => runWorld(nested)).toThrow('cannot add');
  });
});

describe('audiences', () => {
  const audiences = (size, options, until = 10) => {
    const rounds = Array.from({ length: until }, () => []);
    runWorld((world) => crowd(world, size).on(world.every(1), ({ id }, time) => rounds[time - 1].push(id), options), {
      until,
    });
    return rounds;
  };

  test('share reaches a fresh part of the crowd, and a larger share only adds to it', () => {
    const [first, second] = audiences(10_000, { share: 0.2 }, 2);
    expect(Math.abs(first.length - 2000)).toBeLessThan(4 * 40);
    const both = first.filter(Set.prototype.has, new Set(second));
    expect(Math.abs(both.length - 400)).toBeLessThan(4 * 20);
    const larger = new Set(audiences(10_000, { share: 0.3 }, 1)[0]);
    expect(first.filter((id) => !larger.has(id))).toEqual([]);
    expect(audiences(5, { share: 0 }).flat()).toEqual([]);
  });

  test('shuffle makes every order equally likely, and one more agent leaves the rest in order', () => {
    const orders = audiences(3, { shuffle: true }, 1200).map(String);
    const counts = [...new Set(orders)].map((order) => orders.filter((other) => other === order).length);
    expect(counts).toHaveLength(6);
    for (const count of counts) expect(Math.abs(count - 200)).toBeLessThan(4 * 13);
    const withFourth = audiences(4, { shuffle: true }).map((order) => String(order.filter((id) => id < 3)));
    expect(withFourth).toEqual(orders.slice(0, 10));
  });

  test.each([1, 256, 700])('a shuffled event reaches each of %d once, though another interrupts it', (size) => {
    const served = { outer: [], inner: [] };
    runWorld((world) => {
      const news = new Subject();
      const react = ({ id }, event) => {
        if (served[event].push(id) === 1 && event === 'outer') news.next('inner');
      };
      crowd(world, size).on(news, react, { shuffle: true, name: 'news' });
      world.at(1).subscribe(() => news.next('outer'));
    });
    const everyone = [...Array(size).keys()];
    for (const ids of Object.values(served)) expect(ids.toSorted((a, b) => a - b)).toEqual(everyone);
  });

  test.each([2, 6, 20])('a sample of %d holds different members, all equally likely', (count) => {
    const samples = logOf((world, log) => {
      const people = crowd(world, 12);
      for (const id of [0, 5]) people.remove(people.get(id));
      for (let draw = 0; draw < 1000; draw++) log(idsOf(people.sample(count, world.random('pollster'))));
    });
    const size = Math.min(count, 10);
    expect(new Set(samples.map((sample) => new Set(sample).size))).toEqual(new Set([size]));
    for (const id of [1, 2, 3, 4, 6, 7, 8, 9, 10, 11]) {
      expect(Math.abs(samples.filter((sample) => sample.includes(id)).length - 100 * size)).toBeLessThan(4 * 16);
    }
  });

  test.each([-1, Number.NaN])('a sample of %d is refused', (count) => {
    expect(() => runWorld((world) => crowd(world, 9).sample(count, world.random('pollster')))).toThrow(`is ${count}`);
  });

  test('neighbours leaves out those who have left', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 5);
      people.remove(people.get(2));
      log(idsOf(people.neighbours(people.get(1), { neighbours: (id) => [id - 1, id + 1, id + 2] })));
    });
    expect(log).toEqual([[0, 3]]);
  });
});

describe('messages', () => {
  test('ask replies at once; tell waits for the sender to finish, or for its delay', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 3);
      const offers = people.inbox('offers', ({ id }, price) => id * price);
      const onReply = (reply, from) => log(`${reply} from ${from.id} at ${world.now}`);
      world.at(1).subscribe(() => {
        offers.tell([people.get(1), people.get(2)], 10, { after: ({ id }) => 4 - id, onReply });
        offers.tell([people.get(1)], 7, { onReply });
        log(offers.ask(people.get(2), 3));
      });
    });
    expect(log).toEqual([6, '7 from 1 at 1', '20 from 2 at 3', '10 from 1 at 4']);
  });

  test('each recipient gets its own copy of a message as it was sent', () => {
    const log = logOf((world, log) => {
      const people = crowd(world, 2);
      const rumour = { hops: 0 };
      people.inbox('rumours', (_agent, received) => log(++received.hops)).tell([...people], rumour);
      rumour.hops = 100;
    });
    expect(log).toEqual([1, 1]);
  });
});

test('each agent may run its own pipeline', () => {
  const log = logOf((world, log) => {
    crowd(world, 2).each(({ id }) =>
      world.every(4).pipe(
        debounceTime(id + 1),
        map((time) => log(`${id} saw ${time} at ${world.now}`)),
      ),
    );
  });
  expect(log).toEqual(['0 saw 4 at 5', '1 saw 4 at 6', '0 saw 8 at 9', '1 saw 8 at 10']);
});

describe('paced clocks', () => {
  const wakes = (rateAt, delay = 4) => {
    const times = [[], []];
    runWorld((world) => {
      const pace = { rate: ({ id }) => (id === 0 ? rateAt(world.now) : 1), changesOn: world.every(1) };
      crowd(world, 2).wake(delay, ({ id }) => times[id].push(world.now), { pace });
    });
    return times;
  };

  test('a new rate rescales what is left of the wait, and 0 pauses it', () => {
    expect(wakes((time) => (time < 2 ? 1 : 2))[0]).toEqual([3, 5, 7, 9]);
    expect(wakes((time) => (time >= 1 && time < 6 ? 0 : 1))[0]).toEqual([9]);
  });

  test("one agent's rate leaves another's clock alone", () => {
    const delay = (_agent, random) => random.exponential(2);
    expect(wakes((time) => time, delay)[1]).toEqual(wakes(() => 1, delay)[1]);
  });

  test('a negative rate is refused', () => {
    expect(() => wakes((time) => 1 - time)).toThrow(/time 2, in people #0 waking.*rate must be zero or more/);
  });
});

test('preparing a crowd for fractions leaves its agents as they were made, and calls no setter', () => {
  const create = () => ({
    score: 0,
    debt: -0,
    set alarm(_value) {
      throw new Error('set');
    },
  });
  const made = (make) => logOf((world, log) => log(world.population('people', 2000, make).get(0)))[0];
  expect(made(create)).toMatchObject({ score: 0, debt: -0 });
  expect(made(() => [0, 1])).toEqual([0, 1]);
  expect(made(() => new Proxy({ score: 0 }, { set: () => expect.unreachable() })).score).toBe(0);
  expect(made(() => Object.freeze({ score: 0 }))).toEqual({ score: 0 });
});
