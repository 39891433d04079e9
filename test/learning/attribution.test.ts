import { allDeployed, meanLoss, platform } from 'performative';
import * as rx from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, runWorld } from '../kernel/worlds.ts';

/** A platform whose t-th model is [t + 1]. Each sample is the model that its sender saw. */
function counting(world, told, name = undefined) {
  const [models, data] = [world.channel(`${name} models`), world.channel(`${name} data`)];
  const learner = () => ({
    observe: (seen, model) => told.push({ seen, told: model[0] }),
    update: () => [world.now + 1],
  });
  return { models, data, bank: platform(world, { name, models, data, learner, start: [1], loss: meanLoss() }) };
}

function expectTruth(wire) {
  const told = [];
  runWorld((world) => wire(world, counting(world, told), told), { until: 12 });
  expect(new Set(told.map(({ seen }) => seen)).size).toBeGreaterThan(2);
  expect(told.map((one) => one.told)).toEqual(told.map(({ seen }) => seen));
}

const number = rx.map(([value]) => value);
const late = (value) => rx.timer(1.5).pipe(rx.map(() => value));

/** Each turns a stream of models into one of the numbers that people see. */
const PIPES = {
  'a map': (models) => models.pipe(number),
  'a wrapper': (models) =>
    models.pipe(
      rx.map((w) => ({ w })),
      rx.delay(2),
      rx.map(({ w }) => w[0]),
    ),
  'a merge': (models, world) => rx.merge(models, world.channel('other')).pipe(number),
  delay: (models) => models.pipe(number, rx.delay(2.5)),
  observeOn: (models) => models.pipe(number, rx.observeOn(rx.asyncScheduler, 2.5)),
  debounceTime: (models) =>
    models.pipe(
      number,
      rx.filter((n) => n % 3 > 0),
      rx.debounceTime(1.5),
    ),
  auditTime: (models) => models.pipe(number, rx.auditTime(2.5)),
  sampleTime: (models) => models.pipe(number, rx.delay(1), rx.sampleTime(1.7)),
  throttleTime: (models) => models.pipe(number, rx.throttleTime(2.5, undefined, { trailing: true })),
  mergeMap: (models) => models.pipe(number, rx.mergeMap(late)),
  'mergeMap to an alarm': (models, world) =>
    models.pipe(
      number,
      rx.mergeMap((n) => world.at(n + 2).pipe(rx.map(() => n))),
    ),
  concatMap: (models) => models.pipe(rx.concatMap(late), number),
  'concatMap of numbers': (models) => models.pipe(number, rx.concatMap(late)),
  'concatMap of a few': (models) => models.pipe(number, rx.take(5), rx.concatMap(late)),
  exhaustMap: (models) => models.pipe(number, rx.exhaustMap(late)),
  'switchMap to a clock': (models) =>
    models.pipe(
      number,
      rx.delay(1),
      rx.switchMap((n) => rx.interval(0.3).pipe(rx.map(() => n))),
    ),
  zip: (models, world) => rx.zip(models, world.every(2)).pipe(rx.map(([model]) => model[0])),
  'zip of numbers': (models, world) => rx.zip(models.pipe(number), world.every(2)).pipe(number),
  withLatestFrom: (models, world) =>
    world.every(0.7).pipe(
      rx.withLatestFrom(models.pipe(number, rx.delay(1))),
      rx.map(([, n]) => n),
    ),
  combineLatest: (models, world) => rx.combineLatest([models.pipe(number), world.every(0.7)]).pipe(number),
  'the older of a pair': (models) =>
    models.pipe(
      rx.pairwise(),
      rx.map(([older]) => older),
      number,
    ),
  'a buffer': (models) => models.pipe(rx.bufferCount(3), rx.mergeAll(), number),
  'the newest of a buffer': (models) =>
    models.pipe(
      number,
      rx.bufferCount(3),
      rx.map((list) => list[2]),
    ),
  skipLast: (models) =>
    models.pipe(
      rx.map(([y]) => ({ y })),
      rx.skipLast(2),
      rx.map(({ y }) => y),
    ),
  'a filter of late objects': (models) =>
    models.pipe(
      rx.map(([y]) => ({ y })),
      rx.delay(1.5),
      rx.filter(({ y }) => y % 3 > 0),
      rx.skipLast(1),
      rx.map(({ y }) => y),
    ),
  'skipLast of repeated numbers': (models) =>
    models.pipe(
      rx.mergeMap(([n]) => [n, n, n]),
      rx.skipLast(2),
    ),
  'a throttle that drops and then holds': (models) =>
    models.pipe(
      number,
      rx.throttle((n) => rx.timer(n % 2 ? 2.5 : 1.2), { trailing: true }),
    ),
  'skipLast of numbers': (models) => models.pipe(number, rx.skipLast(2)),
  'skipLast, after a first value from setup': (models) =>
    models.pipe(
      number,
      rx.startWith(0),
      rx.skipLast(1),
      rx.filter((n) => n > 0),
    ),
  'a scan that keeps an older object': (models) =>
    models.pipe(
      rx.map(([n]) => ({ n })),
      rx.scan((kept, next) => (next.n % 3 === 0 ? next : kept)),
      rx.map(({ n }) => n),
    ),
  'a number read from the older of a pair': (models) =>
    models.pipe(
      rx.pairwise(),
      rx.map(([older]) => older[0]),
    ),
  'numbers read from a buffer': (models) =>
    models.pipe(
      rx.bufferCount(3),
      rx.mergeMap((list) => list.map(([n]) => n)),
    ),
  takeLast: (models) => models.pipe(number, rx.take(6), rx.takeLast(4)),
  'a map onto earlier numbers': (models) =>
    models.pipe(
      number,
      rx.map((n) => n - 1),
      rx.map((n) => n + 1),
    ),
  'the older of a pair of numbers': (models) => models.pipe(number, rx.pairwise(), number),
  'a buffer of numbers': (models) => models.pipe(number, rx.bufferCount(3), rx.mergeAll()),
  'overlapping buffers': (models) => models.pipe(number, rx.bufferCount(3, 1), rx.concatAll()),
  'a buffer by time': (models) =>
    models.pipe(
      number,
      rx.bufferTime(2.5),
      rx.delay(1),
      rx.mergeMap((list) => list.toReversed()),
    ),
  'a buffer by a clock': (models, world) => models.pipe(number, rx.buffer(world.every(3.5)), rx.mergeAll()),
  'a buffer of wrapped numbers': (models) =>
    models.pipe(
      rx.map(([n]) => ({ n })),
      rx.bufferCount(3),
      rx.mergeAll(),
      rx.map(({ n }) => n),
    ),
  'a buffer let out slowly': (models) =>
    models.pipe(
      number,
      rx.bufferCount(3),
      rx.concatMap((list) => rx.from(list).pipe(rx.concatMap(late))),
    ),
  'a window kept by scan': (models) =>
    models.pipe(
      number,
      rx.scan((list, n) => [...list, n].slice(-3), []),
      number,
    ),
  'the earlier half of a zip': (models) => rx.zip(models.pipe(number), models.pipe(number, rx.skip(2))).pipe(number),
  ...Object.fromEntries(
    Object.entries({
      shareReplay: () => rx.shareReplay(3),
      'shareReplay with a window': () => rx.shareReplay({ windowTime: 2.5, refCount: false }),
      'a BehaviorSubject': () => rx.share({ connector: () => new rx.BehaviorSubject(0) }),
    }).map(([name, sharing]) => [
      name,
      (models, world) => {
        const shared = models.pipe(number, rx.delay(1), sharing());
        shared.subscribe();
        return world.every(3.3).pipe(rx.mergeMap(() => shared.pipe(rx.take(3))));
      },
    ]),
  ),
  'another channel': (models, world) => {
    const relay = world.channel('relay');
    models.pipe(number, rx.delay(1)).subscribe(relay);
    return relay;
  },
  'a store': (models, world) => {
    const shown = world.store('shown', 0);
    models.subscribe(([value]) => shown.update(() => value));
    return shown.changes;
  },
};

describe.each(Object.entries(PIPES))('the learner is told the model that was seen, through %s', (_name, pipe) => {
  test.each([undefined, 1.5])('reacting after %s', (after) =>
    expectTruth((world, { models, data }) =>
      crowd(world, 2).on(pipe(models, world), (_, n) => data.next(n), { after }),
    ),
  );
});

test("and through an agent's own pipeline", () =>
  expectTruth((world, { models, data }) =>
    crowd(world, 3).each(({ id }) =>
      models.pipe(
        number,
        rx.auditTime(1.2 + id),
        rx.tap((n) => data.next(n)),
      ),
    ),
  ));

test('and through a message to another agent, and a delay on the way back', () =>
  expectTruth((world, { models, data }) => {
    const [people, sent] = [crowd(world, 2), world.channel('sent')];
    const inbox = people.inbox('news', (_, n) => sent.next(n));
    people.on(models, (person, [n]) => inbox.tell([person], n, { after: 1.5 }));
    sent.pipe(rx.delay(2)).subscribe(data);
  }));

test.each([
  ['a long buffer', (sent, data) => sent.pipe(rx.bufferTime(2.5), rx.mergeAll()).subscribe(data)],
  [
    'a loop over one',
    (sent, data) => sent.pipe(rx.bufferTime(2.5)).subscribe((all) => all.map((one) => data.next(one))),
  ],
  ['skipLast', (sent, data) => sent.pipe(rx.skipLast(450)).subscribe(data)],
])('samples that are equal keep their own models through %s', (_name, relay) => {
  const [told, truth] = [[], []];
  const setup = (world) => {
    const { models, data } = counting(world, told);
    const sent = world.channel('sent');
    crowd(world, 300).on(models, (_, [n], random) => {
      truth.push({ seen: truth.length === 0 ? 0.5 : Number(random.bernoulli(0.5)), told: n });
      sent.next(truth.at(-1).seen);
    });
    relay(sent, data);
  };
  runWorld(setup, { until: 6 });
  expect(told.length).toBeGreaterThan(1000);
  expect(told).toEqual(truth.slice(0, told.length));
});

test.each([
  [
    'a pipeline for each of 100 senders',
    rx.pipe(
      rx.groupBy(({ id }) => id),
      rx.mergeMap(rx.auditTime(1.5)),
    ),
  ],
  ['a queue of them', rx.concatMap((sample) => rx.of(sample).pipe(rx.delay(0.02)))],
  ['a delay for each', rx.delayWhen(({ id }) => rx.timer(id / 30))],
])('samples keep their own models through %s', (_name, holding) =>
  expectTruth((world, { models, data }) => {
    const sent = world.channel('sent');
    crowd(world, 100).on(models, ({ id }, [n]) => sent.next({ id, n }));
    sent
      .pipe(
        holding,
        rx.map(({ n }) => n),
      )
      .subscribe(data);
  }),
);

test('an agent who reacts to a list answers its newest model, whatever it sends', () => {
  const told = [];
  const setup = (world) => {
    const { models, data } = counting(world, told);
    crowd(world, 1).on(models.pipe(number, rx.bufferCount(3)), () => data.next(1));
  };
  runWorld(setup, { until: 2 });
  expect(told).toEqual([{ seen: 1, told: 3 }]);
});

test('a sample from an own clock answers the model that was last read on its way', () =>
  expectTruth((world, { data, bank }) => {
    const [people, sent] = [crowd(world, 2), world.channel('sent')];
    const reminder = people.inbox('reminder', () => sent.next(bank.deployed[0]));
    people.wake(0.7, (person) => {
      sent.next(bank.deployed[0]);
      reminder.tell([person], undefined, { after: 1.1 });
    });
    sent.pipe(rx.delay(2)).subscribe(data);
  }));

test('a sample that no deployment set off answers the model now deployed', () =>
  expectTruth((world, { models, data, bank }) => {
    const people = crowd(world, 1);
    people.wake(0.7, () => data.next(bank.deployed[0]));
    people.each(() => rx.interval(0.9).pipe(rx.tap(() => data.next(bank.deployed[0]))));
    people.on(models.pipe(rx.take(1)), () => people.add());
    people.on(world.every(0.3).pipe(rx.skipUntil(models)), () => data.next(bank.deployed[0]));
  }));

test('an event that merely looks like a model is not taken for one', () =>
  expectTruth((world, { models, data }) =>
    crowd(world, 1).on(models.pipe(rx.map(([n]) => [10 * n])), (_, [n]) => data.next(n / 10), { after: 1.5 }),
  ));

test('each of two platforms is told its own model', () =>
  expectTruth((world, first, told) => {
    const second = counting(world, told, 'rival');
    const both = rx.combineLatest([first.models.pipe(number), second.models.pipe(number, rx.delay(2))]);
    const send = (_, [own, rivals]) => {
      first.data.next(own);
      second.data.next(rivals);
    };
    crowd(world, 1).on(both, send, { after: 1.5 });
  }));

test('allDeployed fires once an instant, after every platform that is due', () => {
  const { series } = runWorld(
    (world) => {
      const firms = [1, 1.5].map((every, index) => {
        const [models, data] = [world.channel(`models${index}`), world.channel(`data${index}`)];
        const learner = () => ({ observe() {}, update: () => [world.now] });
        return platform(world, { name: `firm${index}`, models, data, learner, every, start: [0], loss: meanLoss() });
      });
      world.record('both', allDeployed(world, firms).pipe(rx.map((models) => models.flat())));
    },
    { until: 3 },
  );
  expect(series.both).toEqual({
    times: [0, 1, 1.5, 2, 3],
    values: [
      [0, 0],
      [1, 0],
      [1, 1.5],
      [2, 1.5],
      [3, 3],
    ],
  });
});

test('allDeployed answers the deployments that it reports', () =>
  expectTruth((world, first, told) => {
    const second = counting(world, told, 'rival');
    const send = (_, [[own], [rivals]]) => {
      first.data.next(own);
      second.data.next(rivals);
    };
    crowd(world, 1).on(allDeployed(world, [first.bank, second.bank]), send, { after: 1.5 });
  }));
