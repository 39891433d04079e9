// The exchange as docs/python.md describes it, spoken by a stand-in for R. Python itself is in test/system/python.test.ts.
import { join } from 'node:path';
import { batchLoss, param, platform, run, scenario } from 'performative';
import { loadLearner } from 'performative/node';
import { meanEstimation } from 'performative/scenarios';
import { expect, test, vi } from 'vitest';
import { riskOf } from '../../src/learning/losses/loss.ts';
import { performative } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';

vi.stubEnv('PERFORMATIVE_R', process.execPath);

const speaking = (onFit: string) =>
  loadLearner(
    join(
      folderWith({
        'mine.R': `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
          const { do: action, samples } = JSON.parse(line);
          const reply = (message) => console.log('@reply 0', JSON.stringify(message));
          if (action === 'load') reply({});
          else { ${onFit} }
        });`,
      }),
      'mine.R',
    ),
  );

test('a learner that speaks plain lines of JSON does what `retrain` does', async () => {
  const learner = await speaking('reply({ model: [samples.reduce((a, b) => a + b) / samples.length] })');
  const [theirs, ours] = [{ learner }, {}].map((params) => run(meanEstimation, { params, until: 4 }).last('model'));
  expect(theirs).toBeCloseTo(ours, 10);
});

test.each([
  ["console.log('@reply 0 [1')", 'mine.R sent no valid reply while fitting: [1'],
  ['process.exit(3)', 'The process of mine.R exited with status 3 while fitting.'],
  ["reply({ error: 'singular' })", 'mine.R failed while fitting: singular'],
  ['reply({})', 'fit of mine.R returned nothing'],
  ['reply({ model: 1 })', 'returned a number, but a model here is a list of 1 number.'],
  ['reply({ model: [1, 2] })', 'The model that mine.R returned must be a list of 1 number'],
  ["reply({ model: [{ $number: 'NaN' }] })", 'but is [NaN]'],
])('%s fails the run', async (onFit, message) => {
  const learner = await speaking(onFit);
  expect(() => run(meanEstimation, { params: { learner }, until: 1 })).toThrow(message);
});

test('the explorer refuses a Python learner', () => {
  const { status, stderr } = performative('explore credit --set learner=a.py', folderWith({ 'a.py': '' }));
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot start a.py')]);
});

test('a batch loss is asked once for a round, or for a risk', () => {
  const sizes: number[] = [];
  const loss = batchLoss((model: number, samples: readonly number[]) => {
    sizes.push(samples.length);
    return samples.map((sample) => sample - model);
  });
  const counting = scenario({
    name: 'counting',
    params: { learner: param.learner(() => ({ observe() {}, update: () => undefined })) },
    until: 2,
    setup(world, { learner }) {
      const [models, data] = [world.channel<number>('models'), world.channel<number>('data')];
      world.population('people', 5, (_random, id) => ({ id })).on(models, ({ id }) => data.next(id));
      world.record('risk', platform(world, { models, data, learner, start: 1, train: () => 1, loss }).average(loss));
    },
  });
  expect([run(counting).last('risk'), riskOf(loss, 1, [2, 4]), loss(1, 5), sizes]).toEqual([1, 2, 4, [5, 5, 2, 1]]);
  expect(() =>
    riskOf(
      batchLoss(() => [1]),
      0,
      [1, 2],
    ),
  ).toThrow('a loss for each of its 2 samples');
});
