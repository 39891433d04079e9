import { meanLoss, platform } from 'performative';
import { expect, test } from 'vitest';
import { crowd, runWorld } from '../../kernel/worlds.ts';

/** One person, who sends back the model that they saw in a sample that they later reuse. */
function echo(learning, { after, ...options } = {}, more = () => {}) {
  const made = {};
  const build = (world) => {
    const [models, data] = [world.channel('models'), world.channel('data')];
    crowd(world, 1).on(models, (person, [model]) => data.next(Object.assign(person, { saw: model })), { after });
    const learner = () => learning(world);
    made.platform = platform(world, { models, data, start: [0], loss: meanLoss(), learner, ...options });
    more(world);
  };
  return Object.assign(runWorld(build, { until: 4 }), made);
}

test.each([
  [{}, [0, 1, 2, 3, 4]],
  [{ labelDelay: 2 }, [2, 3, 4]],
  [{ labelDelay: 2.5 }, [3, 4]],
  [{ after: 1.5 }, [1.5, 2.5, 3.5]],
  [{ after: 1.5, labelDelay: 1 }, [3, 4]],
])('with %o, a learner is told the model under which each sample arose', (options, times) => {
  const received = [];
  echo(
    (world) => ({ observe: ({ saw }, [model]) => received.push([world.now, saw, model]), update: () => [world.now] }),
    options,
  );
  expect(received).toEqual(times.map((time, round) => [time, round, round]));
});

test('only a changed model counts as a deployment', () => {
  const result = echo((world) => ({ observe() {}, update: () => [Math.floor(world.now / 2)] }));
  expect(result.platform).toMatchObject({ samples: 5, deployments: 3 });
});

test("a learner's estimate and findings are recorded, and give way to the scenario's own series", () => {
  const learning = (world) => ({ observe() {}, update() {}, best: () => [7], findings: () => ({ age: world.now }) });
  expect(echo(learning).summary).toEqual({ model: [0], estimate: [7], age: 4 });
  expect(echo(learning, { name: 'bank' }).summary).toEqual({ 'bank.model': [0], 'bank.estimate': [7], 'bank.age': 4 });
  const clash = echo(learning, {}, (world) => world.record('estimate', world.at(1)));
  expect(clash.summary).toMatchObject({ estimate: 1, 'learner.estimate': [7] });
});
