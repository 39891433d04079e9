import { collective, countermeasures, delayEach, meanLoss, param, platform, run, scenario } from 'performative';
import * as builtIn from 'performative/scenarios';
import { bufferTime, delay, filter, map, merge, NEVER, Subject, sample, share, tap, timer, withLatestFrom } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { diagramOf } from '../../src/scenario/loop/diagram.ts';
import { survey } from '../../src/scenario/loop/survey.ts';
import { inWords } from '../../src/scenario/loop/words.ts';
import { Simulation } from '../../src/scenario/simulation.ts';

function loopOf(subject, options = {}) {
  const found = survey(subject, options, true);
  const { boxes, arrows } = inWords(diagramOf(found), {});
  const nameOf = (id) => boxes.find((box) => box.id === id).label;
  return {
    failure: found.failure,
    arrows: arrows.map(({ from, to, label }) => `${nameOf(from)} > ${nameOf(to)}: ${label}`).sort(),
    gaps: Object.fromEntries(boxes.filter(({ gaps }) => gaps.length > 0).map(({ label, gaps }) => [label, gaps])),
  };
}

/** Five people and a platform, which `wire` connects. It deploys at times 0, 1, 2 and 3. */
function town(wire, options = {}) {
  const setup = (world, { push }) => {
    const people = world.population('people', 5, (_random, id) => ({ id, seen: 0 }));
    const [models, data] = [world.channel('models'), world.channel('data')];
    const firm = platform(world, { models, data, start: [1], loss: meanLoss() });
    const answer = (channel = data) => people.on(models, (_person, [model]) => channel.next(model + 1));
    wire({ world, people, models, data, firm, answer, push });
  };
  return loopOf(scenario({ name: 'town', params: { push: param.lever(param.real(0)) }, until: 3.75, setup }), options);
}

const DEPLOYED = 'platform > models: 4 models';
const SEEN = 'models > people: 4 events';
const SENT = 'people > data: 20 events';
const LEARNT = 'data > platform: 20 samples';
const has = (loop, ...arrows) => expect(loop.arrows).toEqual(arrows.sort());

test('a plain loop has four arrows, and nothing that only measures it', () => {
  const loop = town(({ world, people, firm, answer, push }) => {
    answer();
    const sizes = world.channel('sizes');
    world.every(1).subscribe(() => sizes.next(people.mean(({ id }) => id) + firm.deployed[0] + push.value));
    world.record('size', sizes);
    world.record('risk', firm.average(meanLoss()));
  });
  has(loop, DEPLOYED, SEEN, SENT, LEARNT);
  expect(loop.gaps).toEqual({});
});

describe('what was forgotten', () => {
  test('nobody reacts', () => {
    const loop = town(() => {});
    has(loop, DEPLOYED, 'data > platform: 0 samples');
    expect(loop.gaps).toEqual({
      people: ['react to nothing'],
      models: ['nobody listens'],
      data: ['nothing is sent to it'],
      platform: ['gets no samples', 'its model reaches nobody'],
    });
  });

  test('samples go to the wrong channel', () => {
    expect(town(({ world, answer }) => answer(world.channel('stray'))).gaps).toEqual({
      stray: ['nobody listens'],
      data: ['nothing is sent to it'],
      platform: ['gets no samples'],
    });
  });

  test('a filter lets nothing through', () => {
    const loop = town(({ people, models, data }) => people.on(models.pipe(filter(() => false)), () => data.next(1)));
    has(loop, DEPLOYED, 'models > people: 0 events', 'data > platform: 0 samples');
  });

  test('a run that fails is drawn as far as it got', () => {
    const loop = town(({ world, answer }) => {
      answer();
      world.at(3.5).subscribe(() => {
        throw new Error('Slipped');
      });
    });
    has(loop, DEPLOYED, SEEN, SENT, LEARNT);
    expect(loop.failure).toBe('Slipped');
  });
});

describe('between two channels', () => {
  const piped = (pipe) =>
    town(({ world, data, answer }) => {
      const raw = world.channel('raw');
      answer(raw);
      pipe(raw, data, world);
    }).arrows.filter((arrow) => / > data/.test(arrow));

  test.each([
    ['map', (raw, data) => raw.pipe(map(Math.abs)).subscribe(data), ['raw > data: 20 events']],
    ['delay', (raw, data) => raw.pipe(delay(1)).subscribe(data), ['raw > data: 15 events']],
    ['tap', (raw, data) => raw.pipe(delay(0.5), tap(data)).subscribe(), ['raw > data: 20 events']],
    ['a timer of its own', (raw, data) => raw.subscribe(() => timer(0.5).subscribe(data)), ['raw > data: 20 events']],
    [
      'a buffer',
      (raw, data) =>
        raw
          .pipe(
            bufferTime(1.25),
            map(({ length }) => length),
          )
          .subscribe(data),
      ['raw > data: 3 events', 'timer > data: 3 events'],
    ],
    [
      'a sampler',
      (raw, data, world) =>
        raw
          .pipe(
            map((value) => -value),
            sample(world.every(1.5)),
          )
          .subscribe(data),
      ['every 1.5 units of time > data: 2 events', 'raw > data: 2 events'],
    ],
    [
      'a shared stream',
      (raw, data) => {
        const shared = raw.pipe(share());
        shared.subscribe();
        shared.pipe(delay(0.5)).subscribe(data);
      },
      ['raw > data: 20 events'],
    ],
    [
      'a merge with a source that is filtered out',
      (raw, data, world) =>
        merge(raw, world.every(1).pipe(map(() => -1)))
          .pipe(filter((value) => value > 0))
          .subscribe(data),
      ['raw > data: 20 events'],
    ],
  ])('%s', (_name, pipe, expected) => expect(piped(pipe)).toEqual(expected));
});

describe('how the model reaches agents', () => {
  const onOwnClocks = ({ people, data }, look) => people.wake(0.9, () => data.next(look() + 1));

  test('they read it', () => {
    const loop = town((parts) => onOwnClocks(parts, () => parts.firm.deployed[0]));
    has(loop, 'platform > people: 20 looks', SENT, LEARNT);
    expect(loop.gaps).toEqual({});
  });

  test('through a store', () => {
    const loop = town((parts) => {
      const board = parts.world.store('board', 0);
      parts.models.subscribe(([model]) => board.update(() => model));
      onOwnClocks(parts, () => board.value);
    });
    has(loop, DEPLOYED, 'models > board: 4 updates', 'board > people: 20 looks', SENT, LEARNT);
  });

  test.each([0, undefined])('through a variable that starts as %s, to those who read it and no others', (initial) => {
    const loop = town((parts) => {
      let latest = initial === undefined ? undefined : [initial];
      parts.models.subscribe((model) => {
        latest = model;
      });
      onOwnClocks(parts, () => latest[0]);
      parts.world.population('hermits', 2, () => ({ age: 0 })).wake(1, (hermit) => hermit.age++);
    });
    has(loop, DEPLOYED, 'models > people: through variables', SENT, LEARNT);
    expect(loop.gaps).toEqual({});
  });

  test('through a variable that a recorded pipe sets', () => {
    const loop = town((parts) => {
      let latest = 0;
      parts.world.record('latest', parts.models.pipe(tap(([model]) => (latest = model))));
      onOwnClocks(parts, () => latest);
    });
    has(loop, 'platform > people: through variables', SENT, LEARNT);
  });

  test('not through a variable that nobody reads', () => {
    const loop = town((parts) => {
      const log = [];
      parts.models.subscribe((model) => log.push(model));
      onOwnClocks(parts, () => 0);
    });
    has(loop, DEPLOYED, SENT, LEARNT);
    expect(loop.gaps).toEqual({ models: ['its listeners affect nobody'], platform: ['its model reaches nobody'] });
  });

  test('through a crowd stream, a plain subject and a delay', () => {
    const loop = town(({ people, models, data }) => {
      const relay = new Subject();
      people
        .wakes(0.9)
        .pipe(
          withLatestFrom(models),
          map(([item, [model]]) => ({ ...item, event: model })),
        )
        .subscribe(relay);
      relay.pipe(delayEach(0.1)).subscribe(({ event }) => data.next(event));
    });
    has(loop, DEPLOYED, SEEN, SENT, LEARNT);
  });

  test('through a pipeline for each', () => {
    const loop = town(({ people, models, data }) =>
      people.each(() =>
        models.pipe(
          delay(0.5),
          tap(() => data.next(1)),
        ),
      ),
    );
    has(loop, DEPLOYED, 'models > people: 20 events', SENT, LEARNT);
  });

  test('by a message, whose reply is the sample', () => {
    const loop = town(({ people, models, data }) => {
      const calls = people.inbox('calls', (_person, model) => model + 1);
      models.subscribe(([model]) =>
        calls.tell([people.get(0)], model, { after: 0.5, onReply: (reply) => data.next(reply) }),
      );
    });
    has(
      loop,
      DEPLOYED,
      'models > on models: 4 events',
      'on models > calls: 4 events',
      'calls > people: 4 events',
      'people > on models: 4 replies',
      'on models > data: 4 events',
      'data > platform: 4 samples',
    );
  });
});

test('a crowd stream that never fires is still wired to its platform', () => {
  const setup = (world) => {
    const data = world
      .population('people', 2, () => ({}))
      .events(NEVER)
      .pipe(map(() => 1));
    platform(world, { models: world.channel('models'), data, start: [0], loss: meanLoss() });
  };
  expect(loopOf(scenario({ name: 'idle', until: 2, setup })).arrows).toContain('people > platform: 0 samples');
});

test('samples go through a collective and countermeasures, which may keep them or strike back', () => {
  const loop = town(({ world, people, firm, answer }) => {
    answer();
    const penalty = { population: people, apply: (person) => person.seen++ };
    countermeasures(world, { platform: firm, suspects: (value) => value < 0, response: 'punish', penalty });
    const strategy = (_sample, { agent }) => (agent.id === 0 ? null : -1);
    collective(world, { platform: firm, population: people, members: ({ id }) => id < 2, strategy });
  });
  has(
    loop,
    ...[DEPLOYED, SEEN, SENT],
    'data > collective: 8 samples',
    'data > countermeasures: 12 samples',
    'collective > countermeasures: 4 samples',
    'countermeasures > people: 4 changes',
    'countermeasures > platform: 16 samples',
  );
});

test('a lever and a platform that an intervention reaches', () => {
  const loop = town(({ people, models, data, push }) => people.on(models, () => data.next(push.value)), {
    interventions: [{ at: 2, set: { push: 1 }, deploy: [5] }],
  });
  has(
    loop,
    ...[DEPLOYED, SEEN, SENT, LEARNT],
    'interventions > push: 1 update',
    'push > people: 20 looks',
    'interventions > platform: 1 model',
  );
});

test('a channel for each of many agents does not make a box for each', () => {
  const { arrows } = town(({ world, data }) => {
    for (let id = 0; id < 3000; id++) world.channel(`line ${id}`).subscribe(data);
  });
  expect(arrows.length).toBeLessThan(50);
});

describe('built-in scenarios', () => {
  const election = (params) => loopOf(builtIn.election, { params: { voters: 100, ...params }, until: 3 });

  test("the election's loop closes, unless the forecast is private", () => {
    expect(election({}).arrows).toContain('models > voters: through variables');
    expect(election({}).gaps.platform).toBeUndefined();
    expect(election({ forecaster: 'private' }).gaps.platform).toEqual(['its model reaches nobody']);
  });

  test('a pilot run outlasts the interventions', () => {
    const options = {
      params: { forecaster: 'private', voters: 20_000 },
      until: 20,
      interventions: [{ at: 6, set: { forecaster: 'repeat' } }],
    };
    expect(survey(builtIn.election, options).influences.map(({ to }) => to)).toEqual(['population voters']);
  });

  test('rival platforms each have their own arrows', () => {
    const { arrows } = loopOf(builtIn.traffic, { params: { drivers: 20, apps: 2 }, until: 3 });
    for (const app of [1, 2]) {
      expect(arrows).toContain(`app ${app} > drivers: 30 looks`);
      expect(arrows).toContain(`app ${app} trips > app ${app}: 30 samples`);
    }
  });

  test.each(Object.values(builtIn).map((one) => [one.name, one]))('tracing %s changes nothing', (name, one) => {
    const options = { until: name === 'ad-auction' ? 0.2 : 1.5 };
    const traced = new Simulation(one, options, { isTraced: true }).advance().result();
    expect(traced.digest).toBe(run(one, options).digest);
  });
});
