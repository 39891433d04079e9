import { meanLoss, platform, run, scenario } from 'performative';
import { map, take } from 'rxjs';
import { expect, test } from 'vitest';
import { linesOf } from '../../src/charts/blocks.ts';
import { plainText } from '../../src/charts/text.ts';
import { showResult } from '../../src/cli/output/result.ts';
import { stoppedAt } from '../../src/scenario/stopped.ts';

const runOf = (setup, until = 20) => run(scenario({ name: 'mine', params: {}, until, setup }));
const textOf = (result) =>
  showResult(result)
    .flatMap((block) => linesOf(block, 80).map(plainText))
    .join('\n');

test('a last value is shown with its own time, and a series that stopped has not settled', () => {
  const fading = map((time: number) => 1e-4 ** time);
  const text = textOf(
    runOf((world) => {
      world.record('brief', world.every(0.25).pipe(take(16), fading));
      world.record('slow', world.every(3).pipe(fading));
      world.record('whole', world.every(1).pipe(fading));
      world.record('once', world.at(2));
    }),
  );
  expect(text).toMatch(/brief +\S+ +stopped at time 4$/m);
  expect(text).toMatch(/slow +\S+ +settled, as of time 18$/m);
  expect(text).toMatch(/whole +\S+ +settled$/m);
  expect(text).toMatch(/once +2 +recorded once, at time 2$/m);
});

test.each([
  [[16, 17, 18, 19], 19],
  [[16.5, 17.5, 18.5, 19.5], undefined],
  [[0, 10, 11, 12], 12],
  [[3, 3, 4, 4], 4],
  [[15, 15.2, 16.4, 17, 18.5], undefined],
  [[5, 5.2, 6.4, 7, 8.5], 8.5],
  [[], undefined],
])('by time 20, a series at %j stopped at %s', (times, time) => {
  expect(stoppedAt({ times, values: times }, 20)).toBe(time);
});

const firm =
  (sends: (time: number) => boolean, options = {}) =>
  (world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    world.population('people', 1, () => ({})).on(models, () => void (sends(world.now) && data.next(0)));
    platform(world, { models, data, start: [0], loss: meanLoss(), ...options });
  };

test('a platform that nobody sends a sample is named in the result and its summary', () => {
  const result = runOf(firm(() => false));
  expect(result.unfed).toEqual(['platform']);
  expect(textOf(result)).toMatch(/model +\[0\] +nobody sent the platform a sample/);
  expect(textOf(result)).not.toContain('never changed');
  expect(textOf(runOf(firm(() => false, { name: 'bank', recordModel: false })))).toContain(
    'No sample reached the platform "bank"',
  );
});

test('a platform is not unfed before its first round ends, or after any sample', () => {
  let sent = 0;
  expect(
    runOf(
      firm(() => false),
      0.5,
    ),
  ).not.toHaveProperty('unfed');
  expect(runOf(firm((time) => time === 7))).not.toHaveProperty('unfed');
  expect(runOf(firm(() => sent++ === 0, { warmUp: true }))).not.toHaveProperty('unfed');
});

test.each([true, false])('what a diverged model drove has not settled (recordModel: %s)', (recordModel) => {
  const result = runOf((world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    const people = world.population('people', 1, () => ({ seen: 0 }));
    people.on(models, (person, [model]) => {
      person.seen++;
      data.next(1e30 * model);
    });
    platform(world, { models, data, start: [1], loss: meanLoss(), recordModel });
    world.record('seen', world.every(1).pipe(map(() => people.mean(({ seen }) => Math.min(seen, world.now)))));
  });
  expect(result.diverged).toEqual({ series: 'model', time: 4 });
  expect(textOf(result)).toMatch(/seen +4 +stood still after model diverged at time 4/);
});
