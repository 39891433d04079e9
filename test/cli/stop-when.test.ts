import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../folder.ts';
import { performative } from './performative.ts';

const files = {
  'climb.ts': `
    import { param, platform, scenario } from 'performative';
    import { filter } from 'rxjs';
    export default scenario({
      name: 'climb',
      params: { pace: param.lever(param.real(1)), noise: param.real(0), learner: param.learner('retrain') },
      until: 10,
      setup(world, { pace, noise, learner }) {
        const [models, data] = [world.channel('models'), world.channel('data')];
        world.population('people', 1, () => ({})).on(models, (_, [model]) => data.next(model + pace.value));
        const start = world.random('start').uniform(0, 1) * noise;
        platform(world, { models, data, learner, start: [start], loss: ([model], sample) => (model - sample) ** 2 });
        world.stopWhen(models.pipe(filter(([model]) => model > 3.5)));
      },
    });`,
};
const output = (command: string, folder = folderWith(files)) => performative(`${command} --workers 1`, folder).stdout;
const json = (command: string) => JSON.parse(output(`${command} --json`));

test('a tournament gives every learner the same number of rounds', () => {
  const { standings } = json('tournament climb.ts --learners retrain,median --replicates 2');
  expect(standings.map(({ deployments }) => deployments.value)).toEqual([11, 11]);
});

test('a comparison says when the runs on each side were stopped', () => {
  const text = output('compare climb.ts --change pace=2 --replicates 2');
  expect(text).toContain('at time 10; 95% intervals');
  expect(text).toMatch(/model .* stopped at time 4 in 2 baseline runs; stopped at time 2 in 2 changed runs/);
});

test('replicates are summed up at the end of the longest run', () => {
  const command = 'run climb.ts --set noise=3 --seed 3';
  expect(JSON.parse(performative(`${command} --json`, folderWith(files)).stdout).until).toBeLessThan(4);
  expect(output(`${command} --replicates 20`)).toContain('At time 4');
});

test('a study counts the runs that were stopped', () => {
  expect(json('optimize climb.ts --vary pace=1,2 --maximize model --replicates 2 --samples 30').cutShort).toBe(2);
});

test('a sweep draws no curve over time for the time of the stop', () => {
  const folder = folderWith(files);
  output('sweep climb.ts --set noise=3 --vary pace=1,2 --replicates 6 --series --out curves.csv', folder);
  const csv = readFileSync(join(folder, 'curves.csv'), 'utf8');
  expect(csv).toContain('model.0 over time');
  expect(csv).not.toContain('stopTime over time');
});
