import { createRequire } from 'node:module';
import { InputError, RunError } from 'performative';
import { asapScheduler, catchError, EMPTY, from, map, observeOn, of, Subject, timer } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LoopGuard } from '../../src/kernel/guards/loop-guard.ts';
import { crowd, runWorld, startWorld } from './worlds.ts';

const boom = () => {
  throw new Error('boom');
};
const boomInThird = ({ id }) => (id === 2 ? boom() : 1);
const idle = () => {};

/** `setup(world, people, news)`, in a world where news comes at time 1. */
const withNews = (setup) => (world) => {
  const news = world.channel('news');
  world.at(1).subscribe(news);
  setup(world, crowd(world, 3), news);
};

test.each([
  ['0, in setup', boom],
  ['0, in others #2 being created', (world) => world.population('others', 3, (_, id) => ({ x: boomInThird({ id }) }))],
  ['1, in people #2 reacting to news', (_, people, news) => people.on(news, boomInThird)],
  ['1, in people #2 reacting to news', (_, people, news) => people.on(news, idle, { after: boomInThird })],
  ['3, in people #2 reacting to news', (_, people, news) => people.on(news, boomInThird, { after: 2 })],
  ['2, in people #2 waking', (_, people) => people.wake(2, boomInThird)],
  [
    '2, in people #2 running its pipeline',
    (_, people) => people.each((one) => timer(2).pipe(map(() => boomInThird(one)))),
  ],
  [
    '2, in people #2 answering mail',
    (_, people) => people.inbox('mail', boomInThird).tell([...people], 0, { after: 2 }),
  ],
  ['1, in a subscriber of world.at(1)', (_world, _people, news) => news.subscribe(boom)],
  ['2, in a subscriber of world.every(2)', (world, _, news) => world.every(2).pipe(map(boom)).subscribe(news)],
  ['2, in a subscriber of world.every(2)', (world) => world.record('x', world.every(2).pipe(map(boom)))],
  ['2, in a timer', () => timer(2).subscribe(boom)],
])('an error fails the run at time %s', (where, setup) => {
  const attempt = () => runWorld(withNews(setup), { seed: 7 });
  expect(attempt).toThrow(RunError);
  expect(attempt).toThrow(`The run failed at time ${where}`);
  expect(attempt).toThrow(/: boom\nReplay: performative run \S+ --seed 7$/);
});

test("catching a reaction's error does not save the run, but handling one's own does", () => {
  const swallowing = withNews((world, people, news) => {
    people.on(news, boom);
    const sending = world.at(0.5).pipe(map(() => news.next(0)));
    sending.pipe(catchError(() => EMPTY)).subscribe();
  });
  expect(() => runWorld(swallowing)).toThrow('at time 0.5');
  const handled = timer(1).pipe(
    map(boom),
    catchError(() => of(5)),
  );
  expect(runWorld((world) => world.record('x', handled)).last('x')).toBe(5);
});

test('a failed world stays failed, and gives the host back', () => {
  const globals = () => [Math.random, setTimeout, setInterval, queueMicrotask, Promise.prototype.then];
  const before = globals();
  const simulation = startWorld((world) => world.at(1).subscribe(boom));
  expect(() => simulation.advance()).toThrow('boom');
  expect(() => simulation.advance()).toThrow('boom');
  expect(() => simulation.result()).toThrow('boom');
  expect(globals()).toEqual(before);
});

test.each([
  ['Math.random', (_, people) => people.wake(1, () => Math.random()), /Math.random.*world.random\(name\)/],
  ['setTimeout', () => setTimeout(idle, 1), 'wall-clock timer'],
  ['a promise', () => from(Promise.resolve(1)).subscribe(), 'A promise or asapScheduler'],
  ['asapScheduler', () => of(1).pipe(observeOn(asapScheduler)).subscribe(), 'A promise or asapScheduler'],
  ['an async reaction', (_, people, news) => people.on(news, async () => boom()), 'is async'],
  ['an async wake', (_, people) => people.wake(1, async () => {}), 'is async'],
  ['an async create', (world) => world.population('others', 1, async () => ({})), 'is async'],
  ['a negative delay', (_, people, news) => people.on(news, idle, { after: -1 }), /people #0 reacting to news.* -1/],
  ['a NaN delay', (_, people) => people.wake(() => Number.NaN, idle), /people #0 waking.*NaN/],
  ['a forgotten delay', (_, people) => people.wake(idle, idle), /people #0 waking.*undefined/],
  ['a NaN timer', () => timer(Number.NaN).subscribe(), 'NaN'],
  ['a period of 0', (world) => world.every(0), 'positive period'],
  ['a time in the past', (world, _, news) => news.subscribe(() => world.at(0.5).subscribe()), 'in the past'],
  ['a name used twice', (world) => world.channel('news'), 'already a channel called "news"'],
  ['a fractional size', (world) => crowd(world, 2.5, 'others'), 'whole number, but is 2.5'],
  ['a create that returns nothing', (world) => world.population('others', 1, idle), '() => ({ … })'],
  ['a share above 1', (_, people, news) => people.on(news, idle, { share: 20 }), 'from 0 to 1, but is 20'],
  ['a store as a stream', (world, people) => people.on(world.store('x', 1), idle), 'needs a channel'],
  ['a store as a number', (world) => world.store('x', 1) > 0, 'Read its `.value`'],
  ['a mean of a mistyped field', (_, people) => people.mean(({ idd }) => idd), 'A measure of people gave undefined'],
  ['too few labels', (world) => world.record('x', of([1, 2]), { labels: ['a'] }), '1 label(s), but got 2 number(s)'],
  ['a label used twice', (world) => world.record('x', of([1, 2]), { labels: ['a', 'a'] }), 'list of different texts'],
  ['recording an object', (world) => world.record('x', of({})), 'Series "x" takes numbers'],
])('%s is refused', (_name, setup, message) => {
  expect(() => runWorld(withNews(setup))).toThrow(message);
});

test('an async setup is refused', () => {
  expect(() => runWorld(async () => {})).toThrow('is async');
});

test.each([
  ['a clock', (_, people) => people.wake(0, idle), 'people #. waking'],
  ['an echo', (_world, _people, news) => news.subscribe(news), 'on channel "news"'],
  ['ever shorter waits', (world, people) => people.wake(() => Math.max(1e-12, (1 - world.now) / 2), idle), 'waking'],
])('a zero-delay loop through %s names the offender', (_name, setup, offender) => {
  expect(() => runWorld(withNews(setup))).toThrow(new RegExp(`(?=.*zero-delay loop).*${offender}`));
});

test('a loop that adds agents does not outgrow its allowance', () => {
  const progress = { tick: 0, reactions: 0, agents: 0, held: undefined };
  const guard = new LoopGuard(progress);
  const breed = () => {
    for (; progress.agents < 2_000_000; progress.agents++) guard.noteImmediate();
  };
  expect(breed).toThrow('zero-delay loop');
});

test('a busy instant is not taken for a loop', () => {
  const result = runWorld((world) => {
    const people = crowd(world, 100_000);
    for (let round = 0; round < 11; round++) people.on(world.at(1), idle, { after: 0 });
  });
  expect(result.stats.reactions).toBe(1_100_000);
});

test.each([
  ['a channel', (world) => world.findChannel('news').next(1)],
  ['a store', (world) => world.findStore('mood').update(() => 1)],
  ['a population', (world) => world.findPopulation('people').add()],
])('work that reaches %s between steps fails the run', (_name, work) => {
  const simulation = startWorld(withNews((world) => world.store('mood', 0))).advance(1);
  expect(() => work(simulation.world)).toThrow(RunError);
  expect(() => simulation.result()).toThrow('while the world was not running');
});

test.each([
  ['a reaction', (world, subject) => crowd(world, 1).on(subject, idle)],
  ['a record', (world, subject) => world.record('x', subject)],
])('a Subject that reaches %s between steps fails the run', (_name, listen) => {
  const subject = new Subject();
  const simulation = startWorld((world) => listen(world, subject)).advance(1);
  // Outside a run, rxjs reports the error on a real timer.
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  subject.next(1);
  expect(() => simulation.result()).toThrow('while the world was not running');
});

test('a second copy of rxjs is refused, by its streams and by its timers', () => {
  const second = createRequire(import.meta.url)('../../node_modules/rxjs/dist/bundles/rxjs.umd.js');
  expect(() => runWorld((world) => world.record('x', second.of(1)))).toThrow('second copy of rxjs');
  expect(() => runWorld((world) => world.record('x', world.at(1).pipe(second.delay(1))))).toThrow(
    'second copy of rxjs',
  );
});

test('more agents than memory can hold are refused as bad input', () => {
  expect(() => runWorld((world) => crowd(world, 1e10))).toThrow(InputError);
  expect(() => runWorld((world) => crowd(world, 1e10))).toThrow('10,000,000,000 people do not fit in memory');
});
