import { collective, delayEach, meanLoss, param, platform, run, scenario } from 'performative';
import { expect, test } from 'vitest';
import { tell } from '../../src/charts/biography/sentences.ts';
import { addFile } from '../../src/explorer/worker/catalogue.ts';
import { frame } from '../../src/explorer/worker/frames.ts';

function entriesOf(first, wire) {
  const setup = (world) =>
    wire(
      world,
      world.population('people', 1, () => structuredClone(first)),
    );
  return run(scenario({ name: 'life', until: 2, setup }), { follow: [{ population: 'people', id: 0 }] }).biographies[0]
    .entries;
}

const life = (first, wire, guide = {}) =>
  tell(entriesOf(first, wire), 'people', guide).map(({ time, text }) => `${time} ${text}`);

const voting = (world, people) => {
  const [offers, answers] = [world.channel('offers'), world.channel('answers')];
  world.at(1).subscribe(() => offers.next({ payRise: 2.5 }));
  people.on(offers, (person) => {
    person.forA = true;
    person.wait = 1;
    answers.next(1);
  });
};

test('a sentence says what an agent saw, how it changed and what it sent', () => {
  expect(life({ forA: false, wait: 3 }, voting)).toEqual([
    '0 began with for A: no, wait: 3',
    '1 saw (pay rise: 2.5) from offers, changed “for A” from no to yes and its wait from 3 to 1, and sent 1 to answers',
  ]);
});

test("it uses the guide's names", () => {
  const fields = [
    { name: 'forA', label: 'vote', categories: { true: 'A', false: 'B' } },
    { name: 'wait', unit: 'days' },
  ];
  const channels = {
    offers: { event: 'an offer', fields: [{ name: 'payRise', label: 'raise' }] },
    answers: { event: 'an answer' },
  };
  expect(life({ forA: false, wait: 3 }, voting, { populations: { people: { fields } }, channels })[1]).toBe(
    '1 saw an offer (raise: 2.5), changed its vote from “B” to “A” and its wait from 3 to 1 day, and sent an answer of 1',
  );
});

test('what cannot be shown in a few words is counted, and a long list is told by the item that moved most', () => {
  const told = life({ taste: [0, 0, 0, 0, 0, 0, 0] }, (world, people) => {
    const offers = world.channel('offers');
    world.at(1).subscribe(() => offers.next([{ a: 1 }, { a: 2 }]));
    people.on(offers, ({ taste }) => Object.assign(taste, [1, -5, 2]));
  });
  expect(told).toEqual([
    '0 began with taste: 7 numbers',
    '1 saw 2 items from offers, and changed its taste 2 from 0 to -5 (and 2 more in that list)',
  ]);
});

test('a message is received once, though the agent comes back to it', () => {
  const told = life({ done: 0 }, (world, people) => {
    const orders = world.channel('orders');
    const calls = people.inbox('calls', () => true);
    world.at(0.5).subscribe(() => calls.ask(people.get(0), 'hello'));
    world.at(1).subscribe(() => orders.next(7));
    people
      .events(orders)
      .pipe(delayEach(0.5))
      .subscribe(({ agent }) => agent.done++);
  });
  expect(told.slice(1)).toEqual([
    '0.5 received “hello” from calls, and replied yes',
    '1 saw 7 from orders',
    '1.5 followed up what it saw at 1, and changed its done from 0 to 1',
  ]);
});

test('it tells of the model that was read, and of what a collective did with the sample', () => {
  const told = life({}, (world, people) => {
    const data = world.channel('data');
    const firm = platform(world, { models: world.channel('models'), data, start: [3], loss: meanLoss() });
    people.wake(0.75, () => data.next(firm.deployed[0] + firm.deployed[0]));
    collective(world, {
      platform: firm,
      population: people,
      members: 1,
      strategy: (_sample, { time }) => (time < 1 ? 9 : null),
    });
  });
  expect(told).toEqual([
    '0 began',
    '0.75 read the platform’s model (3), sent 6 to data, and let its collective pass it on as 9',
    '1.5 read the platform’s model (9), sent 18 to data, and had it held back by its collective',
  ]);
});

test('a shortened biography still knows what each change started from', () => {
  const entries = entriesOf({ age: 0 }, (_world, people) => people.wake(0.25, (person) => person.age++));
  expect(tell(entries, 'people', {}, 1).map(({ text }) => text)).toEqual([
    'began with age: 0',
    'changed its age from 7 to 8',
  ]);
});

test("a fork marks where two lives differ, and does not pass a stranger's off as the same agent's", () => {
  const setup = (world, { early }) => {
    const people = world.population('people', 1, () => ({ age: 0 }));
    people.wake(1, (person) => (person.age += early.value && world.now > 1 ? 2 : 1));
    for (const time of [1.25, 1.5]) world.at(time).subscribe(() => (early.value || time === 1.5) && people.add());
  };
  addFile('lives.ts', {
    default: scenario({ name: 'lives', params: { early: param.lever(param.flag(false)) }, until: 2, setup }),
  });
  const lives = (agent) =>
    frame({ scenario: 'lives', fork: '1', 'change.early': 'true', time: '2', agent }).biographies;
  expect(lives('0').map(({ entries }) => entries.map(({ differs }) => differs))).toEqual([
    [true, false, false],
    [true, false, false],
  ]);
  expect(lives('1').map(({ isAnother, entries }) => [isAnother, entries.length])).toEqual([
    [true, 0],
    [false, 1],
  ]);
});
