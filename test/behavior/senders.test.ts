import { churn, collective, countermeasures, meanLoss, platform, run, scenario } from 'performative';
import {
  buffer,
  bufferCount,
  bufferTime,
  concatMap,
  delay,
  delayWhen,
  filter,
  interval,
  map,
  merge,
  mergeAll,
  mergeMap,
  of,
  Subject,
  timer,
} from 'rxjs';
import { describe, expect, test } from 'vitest';

/** Everyone reports 0 and every tenth person belongs, so a model of 1 shows that just the members' reports became 10. */
const runWith = (dataOf) =>
  run(
    scenario({
      name: 'batches',
      until: 3,
      setup(world) {
        const [models, reports] = [world.channel('models'), world.channel('reports')];
        const population = world.population('people', 100, (_random, id) => ({ id }));
        const data = dataOf({ world, models, reports, population });
        const firm = platform(world, { models, data, start: [0], loss: meanLoss() });
        collective(world, { platform: firm, population, members: ({ id }) => id % 10 === 9, strategy: () => 10 });
        countermeasures(world, { platform: firm, response: 'none', suspects: (value) => value > 0 });
      },
    }),
  ).summary;

const piped =
  (...operators) =>
  ({ models, reports, population }) => {
    population.on(models, () => reports.next(0));
    return reports.pipe(...operators);
  };
const zero = map(() => 0);

test.each([
  ['sent in batches', piped(bufferCount(10), mergeAll())],
  ['sent in batches by a timer', piped(bufferTime(0.5), mergeAll())],
  ['queued', piped(concatMap((value) => of(value).pipe(delay(0.001))))],
  [
    'batched from a crowd stream',
    ({ world, models, population }) => population.events(models).pipe(zero, buffer(world.every(0.7)), mergeAll()),
  ],
  [
    'delayed until their senders have left',
    (parts) => {
      const data = piped(delay(0.5))(parts);
      churn(parts.population, parts.models, { stays: () => 0, newcomers: 100 });
      return data;
    },
  ],
  [
    'sent on leaving',
    ({ models, reports, population }) => {
      population.on(models, (person) => {
        population.remove(person);
        reports.next(0);
        population.add();
      });
      return reports;
    },
  ],
  [
    'merged from a channel and a subject',
    ({ models, reports, population }) => {
      const others = new Subject();
      population.on(models, ({ id }) => (id % 2 === 0 ? reports : others).next(0));
      return merge(reports, others);
    },
  ],
  [
    'asked for by one member',
    ({ models, reports, population }) => {
      population.on(models, ({ id }) => id === 9 && reports.next(0));
      return reports.pipe(
        mergeMap((request) => population.events(of(request))),
        zero,
      );
    },
  ],
])('samples that are %s keep their senders', (_, dataOf) => {
  expect(runWith(dataOf)).toMatchObject({
    model: [expect.closeTo(1, 9)],
    'flagged.members': 1,
    'flagged.bystanders': 0,
  });
});

describe('a lone collective with a fixed share, whose outsiders need not be told apart', () => {
  const runOn = (...operators) =>
    run(
      scenario({
        name: 'share',
        until: 3,
        setup(world) {
          const [models, reports] = [world.channel('models'), world.channel('reports')];
          const population = world.population('people', 1_000, () => ({}));
          const data = piped(...operators)({ models, reports, population });
          const firm = platform(world, { models, data, start: [0], loss: meanLoss() });
          collective(world, { platform: firm, population, members: 0.05, strategy: () => 10 });
        },
      }),
    );

  test.each([
    ['mapped', [zero]],
    ['sent in batches', [bufferCount(4), mergeAll()]],
    ['delayed', [delay(0.5)]],
    ['queued', [concatMap((value) => of(value).pipe(delay(0.0001)))]],
  ])("edits just its members' samples when they are %s", (_, operators) => {
    const result = runOn(...operators);
    expect(result.last('members')).toBeGreaterThan(0);
    expect(result.last('model')).toBeCloseTo(10 * result.last('members'), 9);
  });

  test('says that it could edit nothing if only summaries of batches arrive', () => {
    let sent = 0;
    const inFours = delayWhen(() => timer(0.001 + 0.002 * (Math.floor(sent++ / 4) % 250)));
    expect(() =>
      runOn(
        inFours,
        buffer(interval(0.002)),
        filter(({ length }) => length > 0),
        map(({ length }) => length),
      ),
    ).toThrow('could edit nothing');
  });
});

test("the mean of a timed batch is nobody's sample", () => {
  expect(runWith(piped(bufferTime(0.5), zero))).toMatchObject({ model: [0], flagged: 0 });
});
