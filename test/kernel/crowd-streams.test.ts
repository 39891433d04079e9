import fc from 'fast-check';
import {
  auditEach,
  bufferEach,
  debounceEach,
  delayEach,
  distinctEach,
  distinctUntilChangedEach,
  meanLoss,
  platform,
  run,
  scanEach,
  throttleEach,
} from 'performative';
import { risk } from 'performative/analysis';
import { always, breakAgents } from 'performative/claims';
import * as rx from 'rxjs';
import { describe, expect, test } from 'vitest';
import { crowd, engineOf, logOf, runWorld, sketch, startWorld } from './worlds.ts';

describe('each agent sees what the rxjs operator would give it alone', () => {
  const own = (time) => (agent) => time * (1 + agent.trait);
  const wait = (time, agent) => () => rx.timer(own(time)(agent));
  const edges = [true, false].flatMap((leading) => [true, false].map((trailing) => ({ leading, trailing })));
  const filled = rx.filter((list) => list.length > 0);

  /** The keyed operator, and the plain one for an agent. */
  const OPERATORS = [
    ['delay', (time) => delayEach(time), (time) => rx.delay(time)],
    ['delay by agent', (time) => delayEach(own(time)), (time, agent) => rx.delayWhen(wait(time, agent))],
    ['debounce', (time) => debounceEach(time), (time) => rx.debounce(() => rx.timer(time))],
    ['debounce by agent', (time) => debounceEach(own(time)), (time, agent) => rx.debounce(wait(time, agent))],
    // debounceTime sets its timer anew when it rings, which would decide ties otherwise.
    ['debounceTime', (time) => debounceEach(time + 0.01), (time) => rx.debounceTime(time + 0.01)],
    ['auditTime', (time) => auditEach(time), (time) => rx.auditTime(time)],
    ['audit by agent', (time) => auditEach(own(time)), (time, agent) => rx.audit(wait(time, agent))],
    ['throttleTime', (time) => throttleEach(time), (time) => rx.throttleTime(time)],
    ...edges.map((options) => [
      `throttle ${JSON.stringify(options)}`,
      (time) => throttleEach(own(time), options),
      (time, agent) => rx.throttle(wait(time, agent), options),
    ]),
    [
      'scan',
      () => scanEach((all, { event }) => [...all, event], []),
      () => rx.scan((all, event) => [...all, event], []),
    ],
    ['distinct', () => distinctEach(({ event }) => event % 3), () => rx.distinct((event) => event % 3)],
    ['distinctUntilChanged', () => distinctUntilChangedEach(), () => rx.distinctUntilChanged()],
    ['bufferCount', () => bufferEach(3), () => rx.bufferCount(3)],
    [
      'buffer',
      (_time, world) => bufferEach(world.every(1.1)),
      (_time, _agent, world) => rx.pipe(rx.buffer(world.every(1.1)), filled),
    ],
    [
      'several in a row',
      (time) => rx.pipe(delayEach(own(time)), throttleEach(0.51), debounceEach(0.27), bufferEach(2)),
      (time, agent) =>
        rx.pipe(rx.delayWhen(wait(time, agent)), rx.throttleTime(0.51), rx.debounceTime(0.27), rx.bufferCount(2)),
    ],
  ];

  // Times are quarters, so that events often fall on the very end of a wait.
  const quarters = (most) => fc.nat(most).map((count) => count / 4);
  const step = fc.record({
    at: quarters(24),
    kind: fc.constantFrom('send', 'send', 'send', 'send', 'join', 'leave'),
    number: fc.nat(5),
    byTimer: fc.boolean(),
  });
  const story = fc.record({
    steps: fc.array(step, { maxLength: 30, size: 'max' }),
    time: quarters(5),
    endsAt: fc.option(quarters(24), { freq: 2 }),
  });

  // One scenario for all cases, since a first run has dearer guards.
  let setup = (_world) => {};
  const stage = sketch((world) => setup(world));

  /** By agent, what it got and when. */
  function play({ steps, endsAt }, wire) {
    const got = {};
    setup = (world) => {
      const people = world.population('people', 3, (_, id) => ({ id, trait: id % 3 }));
      const news = world.channel('news');
      for (const { at, kind, number, byTimer } of steps) {
        (byTimer ? rx.timer(at) : world.at(at)).subscribe(() => {
          if (kind === 'send') news.next(number);
          else if (kind === 'join') people.add();
          else if (people.get(number)) people.remove(people.get(number));
        });
      }
      const ended = new rx.ReplaySubject();
      if (endsAt !== null) world.at(endsAt).subscribe(ended);
      wire(world, people, news.pipe(rx.takeUntil(ended)), ({ id }, event) => {
        got[id] = [...(got[id] ?? []), [world.now, event]];
      });
    };
    run(stage);
    return got;
  }

  const concerns = (agent, event) => (agent.id + event) % 4 > 0;

  test.each(OPERATORS)('%s', (name, forAll, forOne) => {
    let items = 0;
    // A crowd stream completes for all agents at once, so an agent's own early end does not reach a later operator.
    const stories = name === 'several in a row' ? story.map((one) => ({ ...one, endsAt: null })) : story;
    fc.assert(
      fc.property(stories, (one) => {
        const together = play(one, (world, people, news, note) =>
          people
            .events(news)
            .pipe(
              rx.filter(({ agent, event }) => concerns(agent, event)),
              forAll(one.time, world),
            )
            .subscribe(({ agent, event }) => note(agent, event)),
        );
        const alone = play(one, (world, people, news, note) =>
          people.each((agent) =>
            news.pipe(
              rx.filter((event) => concerns(agent, event)),
              forOne(one.time, agent, world),
              rx.tap((event) => note(agent, event)),
            ),
          ),
        );
        expect(together).toEqual(alone);
        items += Object.values(alone).flat().length;
      }),
      { numRuns: 40 },
    );
    if (!name.includes('"leading":false,"trailing":false')) expect(items).toBeGreaterThan(30);
  });
});

const drawn = (_agent, random) => random.exponential(1);

describe('a crowd stream does what the reaction would', () => {
  const subscribed = (stream, react) => stream.subscribe(({ agent, event, random }) => react(agent, event, random));
  const paced = (news) => ({ pace: { rate: ({ id }) => 1 + (id % 2), changesOn: news } });
  const PAIRS = [
    [
      'on',
      (people, news, react) => people.on(news, react),
      (people, news, react) => subscribed(people.events(news), react),
    ],
    [
      'on, with options',
      (people, news, react) => people.on(news, react, { share: 0.5, shuffle: true, name: 'a' }),
      (people, news, react) => subscribed(people.events(news, { share: 0.5, shuffle: true, name: 'a' }), react),
    ],
    [
      'on, later',
      (people, news, react) => people.on(news, react, { after: drawn }),
      (people, news, react) => subscribed(people.events(news).pipe(delayEach(drawn)), react),
    ],
    [
      'wake',
      (people, news, react) => people.wake(drawn, (agent, random) => react(agent, undefined, random), paced(news)),
      (people, news, react) =>
        subscribed(people.wakes(drawn, paced(news)), (agent, _time, random) => react(agent, undefined, random)),
    ],
  ];

  /** People come and go, and send samples that a hook sees. */
  function town(wire) {
    const log = [];
    const result = runWorld(
      (world) => {
        const people = crowd(world, 6);
        const [models, data] = [world.channel('models'), world.channel('data')];
        const learner = () => ({ observe() {}, update: () => [world.now] });
        platform(world, { models, data, learner, start: [0], loss: meanLoss() }).intercept((sample, origin) => {
          log.push([sample, origin.sender.id, origin.time, origin.model, origin.random.uniform()]);
          return sample;
        });
        wire(people, models, (agent, model, random) => {
          agent.noise = random.uniform();
          data.next(agent.noise + (model?.[0] ?? 0));
          if (agent.id === 0) return;
          if (random.bernoulli(0.1)) people.add();
          if (random.bernoulli(0.1)) people.remove(agent);
        });
      },
      { outcomes: true, follow: [{ population: 'people', id: 0 }] },
    );
    return {
      log,
      outcomes: result.outcomes,
      entries: result.biographies[0].entries,
      reactions: result.stats.reactions,
    };
  }

  test.each(PAIRS)('%s', (name, reaction, stream) => {
    const [expected, got] = [town(reaction), town(stream)];
    expect(expected.log.length).toBeGreaterThan(20);
    // A stream's reaction begins with its item, so it is counted and written down although it then waits.
    const comparable = ({ entries, reactions, ...rest }) =>
      name === 'on, later'
        ? { ...rest, entries: entries.filter(({ changes }) => changes.length > 0).map(({ since, ...entry }) => entry) }
        : { ...rest, entries, reactions };
    expect(comparable(got)).toEqual(comparable(expected));
  });
});

test.each([
  ['delayEach', () => delayEach(2.5)],
  [
    'debounceEach',
    () =>
      rx.pipe(
        rx.filter(({ event }) => event % 3 > 0),
        debounceEach(1.5),
      ),
  ],
  ['auditEach', () => auditEach(2.5)],
  ['throttleEach', () => throttleEach(2.5, { trailing: true })],
  [
    'bufferEach',
    () =>
      rx.pipe(
        bufferEach(3),
        rx.mergeMap(({ event }) => event),
        rx.map((event) => ({ event })),
      ),
  ],
  ['plain operators', () => rx.pipe(rx.delay(1), rx.bufferTime(2.5), rx.mergeAll(), rx.skipLast(3))],
])('the learner is told the model behind an item, through %s', (_name, operator) => {
  const told = logOf((world, note) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    const learner = () => ({ observe: (seen, [model]) => note([seen, model]), update: () => [world.now + 1] });
    const bank = platform(world, { models, data, learner, start: [1], loss: meanLoss() });
    const read = rx.map((item) => ({ ...item, event: bank.deployed[0] }));
    const sources = [
      crowd(world, 2).events(models.pipe(rx.map(([n]) => n))),
      crowd(world, 2, 'others').wakes(0.9).pipe(read),
    ];
    for (const source of sources) source.pipe(operator()).subscribe(({ event }) => data.next(event));
  });
  expect(new Set(told.map(([seen]) => seen)).size).toBeGreaterThan(2);
  expect(told.map(([, model]) => model)).toEqual(told.map(([seen]) => seen));
});

describe('draws', () => {
  const timesWith = (...stages) =>
    logOf((world, note) =>
      crowd(world, 3)
        .wakes(drawn)
        .pipe(...stages)
        .subscribe(({ agent }) => note([agent.id, world.now])),
    );

  test('an earlier stage that draws more leaves the delays alone', () => {
    const draw = rx.tap(({ random }) => random.normals(3));
    expect(timesWith(draw, delayEach(drawn), draw, debounceEach(drawn))).toEqual(
      timesWith(delayEach(drawn), debounceEach(drawn)),
    );
  });

  test('no two stages, clocks or subscribers share a draw', () => {
    const draws = logOf((world, note) => {
      const time = (_agent, random) => {
        const drew = random.uniform();
        note(drew);
        return drew;
      };
      const act = ({ agent, random }) => time(agent, random);
      const rings = crowd(world, 3).wakes(time);
      for (let count = 0; count < 3; count++) rings.pipe(rx.tap(act), delayEach(time), delayEach(time)).subscribe(act);
    });
    expect(draws.length).toBeGreaterThan(500);
    expect(new Set(draws).size).toBe(draws.length);
  });
});

test('subscribers share the events, from the first in setup, and each is counted once', () => {
  const logs = [[], []];
  const { stats } = runWorld((world) => {
    const people = crowd(world, 2);
    const items = people.events(world.at(1).pipe(rx.startWith(0)));
    for (const log of logs) items.subscribe({ next: ({ event }) => log.push(event), complete: () => log.push('end') });
  });
  expect(logs).toEqual(Array(2).fill([0, 0, 1, 1, 'end']));
  expect(stats.reactions).toBe(4);
});

test('a clock runs only while it has subscribers', () => {
  const rings = [];
  const { stats } = runWorld((world) => {
    const people = crowd(world, 1);
    const periods = rx.merge(rx.of(1), world.at(2.5).pipe(rx.map(() => 3)));
    periods.pipe(rx.switchMap((period) => people.wakes(period))).subscribe(({ event }) => rings.push(event));
  });
  expect([rings, stats.reactions]).toEqual([[1, 2, 5.5, 8.5], 4]);
});

test('a stream completes once the items that wait have come out, or their agents have left', () => {
  const log = logOf((world, note) => {
    const people = crowd(world, 3);
    world.at(6).subscribe(() => people.remove(people.get(2)));
    people
      .events(world.at(1))
      .pipe(
        delayEach(({ id }) => [1, 2, Infinity][id]),
        rx.count(),
      )
      .subscribe((count) => note([world.now, count]));
  });
  expect(log).toEqual([[6, 2]]);
});

test('populations that are merged keep their own state, and an item may be handed to another agent', () => {
  const log = logOf((world, note) => {
    const [cats, dogs] = [crowd(world, 1, 'cats'), crowd(world, 1, 'dogs')];
    const chased = dogs.events(world.at(2)).pipe(rx.map((item) => ({ ...item, agent: cats.get(0) })));
    rx.merge(cats.events(world.at(1)), dogs.events(world.at(1.5)), chased, rx.NEVER)
      .pipe(debounceEach(3))
      .subscribe(({ event }) => note([engineOf(world).activity.roster.name, event, world.now]));
  });
  expect(log).toEqual([
    ['dogs', 1.5, 4.5],
    ['cats', 2, 5],
  ]);
});

test('items hold a copy of the event, in which agents stay themselves', () => {
  const log = logOf((world, note) => {
    const [people, posts] = [crowd(world, 2), world.channel('posts')];
    const post = { author: people.get(1), likes: [1] };
    people
      .events(posts)
      .pipe(delayEach(1))
      .subscribe(({ agent, event }) => note([agent === event.author, ...event.likes]));
    world.at(1).subscribe(() => {
      posts.next(post);
      post.likes[0]++;
    });
  });
  expect(log).toEqual([
    [false, 1],
    [true, 1],
  ]);
});

test('overtaken waits, and those of agents who have left, do not pile up', () => {
  const live = startWorld((world) => {
    const people = crowd(world, 200);
    const items = people.events(world.every(0.1));
    for (const operator of [debounceEach(1000), delayEach(1000)]) items.pipe(operator).subscribe();
    items.subscribe(({ agent, random }) => random.bernoulli(0.5) && people.add() && people.remove(agent));
  });
  expect(engineOf(live.advance().world).pending).toBeLessThan(3000);
});

const news = (world) => crowd(world, 3).events(world.every(1).pipe(rx.map((time) => ({ time }))));

test.each([
  [
    'an error, with its agent',
    (world) =>
      news(world)
        .pipe(delayEach(0.5))
        .subscribe(({ agent }) => agent.id === 2 && agent.a.b),
    /time 1.5, in people #2 reacting to every\(1\)/,
  ],
  [
    'a late change to the event',
    (world) =>
      news(world)
        .pipe(delayEach(2), delayEach(drawn))
        .subscribe(({ agent, event }) => agent.id === 2 && event.time === 3 && event.time++),
    'changed its event',
  ],
  ['a negative time', () => debounceEach(-1), 'debounceEach needs a time'],
  [
    'a drawn time that is none',
    (world) =>
      news(world)
        .pipe(throttleEach(({ typo }) => typo))
        .subscribe(),
    'A delay must be',
  ],
  ['a plain stream', (world) => world.every(1).pipe(delayEach(1)).subscribe(), 'name their `agent`'],
  [
    'a copy of an agent',
    (world) =>
      news(world)
        .pipe(
          rx.map(({ agent }) => ({ agent: { ...agent } })),
          delayEach(1),
        )
        .subscribe(),
    'in no population',
  ],
  [
    'a drawn time without `random`',
    (world) =>
      news(world)
        .pipe(
          rx.map(({ agent }) => ({ agent })),
          delayEach(drawn),
        )
        .subscribe(),
    "item's `random`",
  ],
  ['objects as keys', (world) => news(world).pipe(distinctEach()).subscribe(), 'Give it a key'],
  ['a scan with no seed', () => scanEach(Math.max), 'a seed'],
  ['an empty buffer', () => bufferEach(0), '1 or more'],
  ['a zero-delay loop', (world) => crowd(world, 1).wakes(0).subscribe(), 'zero-delay loop'],
])('a run fails on %s', (_name, setup, message) => expect(() => runWorld(setup)).toThrow(message));

test('crowd streams can be broken, to test a claim', async () => {
  const scenario = sketch((world) => {
    const people = crowd(world, 2);
    world.record(
      'woken',
      people.wakes(1).pipe(
        rx.map(() => 1),
        rx.startWith(0),
      ),
    );
    people.events(world.every(1)).subscribe();
  });
  const report = await breakAgents(always({ name: 'wakes', scenario, holds: (result) => result.last('woken') === 1 }));
  expect(report.claims[0].attempts.map(({ breakage, outcome }) => [breakage.behaviour, outcome])).toEqual([
    ['reacting to every(1)', 'missed'],
    ['waking', 'refuted'],
  ]);
});

describe('stopWhen', () => {
  const setup = (world) => {
    const people = crowd(world, 3);
    const rings = people.wakes(({ id }) => [1.5, 4.5, 4.5][id]);
    world.stopWhen(rings.pipe(rx.filter(({ agent }) => agent.id === 1)));
    world.stopWhen(world.at(7));
    world.record('rings', rings.pipe(rx.map(({ agent }) => agent.id)));
    world.record('ticks', world.every(0.5));
    world.record('sent', world.channel('late'));
  };

  test('ends the run with that instant, and records when', () => {
    const result = runWorld(setup, { interventions: [{ at: 5, send: { late: 1 } }] });
    expect(result).toMatchObject({ until: 4.5, summary: { stopTime: 4.5, ticks: 4.5 } });
    expect([result.trace('rings'), result.trace('sent')]).toEqual([[0, 0, 1, 2, 0], []]);
    expect(runWorld(setup, { until: result.until }).digest).toBe(result.digest);
  });

  test('however the run is stepped', () => {
    const live = startWorld(setup);
    while (live.step());
    expect([live.now, live.peek(), live.advance(9).result().digest]).toEqual([4.5, Infinity, runWorld(setup).digest]);
  });

  test('records nothing if the run ends first', () =>
    expect(runWorld(setup, { until: 4 }).trace('stopTime')).toEqual([]));

  test('does not cut an analysis short', async () => {
    const scenario = sketch((world) => {
      const [models, data] = [world.channel('models'), world.channel('data')];
      crowd(world, 2).on(models, (_, [model]) => data.next(model + 2), { after: 0.75 });
      platform(world, { models, data, start: [0], loss: ([model], sample) => (model - sample) ** 2 });
      world.stopWhen(world.at(0.5));
    });
    expect((await risk(scenario, { model: [1] })).value).toBeCloseTo(4);
  });
});
