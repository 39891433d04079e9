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

// At a pace of 0.2 the start decides whether a run stops by time 10. At a pace of 2 all do.
const slow = 'climb.ts --set noise=3';

test('a mean time of stopping has no upper bound unless every run stopped', () => {
  const [some, all] = json(`sweep ${slow} --vary pace=0.2,2 --replicates 12 --out swept`).points;
  expect(some.counts.stopTime).toBeLessThan(12);
  expect(some.estimates.stopTime.high).toBe('Infinity');
  expect(all.estimates.stopTime.high).toBeLessThan(3);
  expect(json(`run ${slow} --set pace=0.2 --replicates 12`).replicates.summary.stopTime[0].high).toBe('Infinity');
  expect(output(`compare ${slow} --change pace=0.2 --replicates 12`)).toMatch(/stopTime .* ± Infinity/);
  expect(output(`compare ${slow} --change pace=2 --replicates 12`)).not.toContain('Infinity');
});

test('the search for the longest run does not rule out those that never stop', () => {
  const found = json(`optimize ${slow} --vary pace=0.2,1,2 --maximize stopTime --replicates 12 --samples 30`);
  expect(found).toMatchObject({ best: { params: { pace: 0.2 } }, value: { high: 'Infinity' }, ruledOut: 0 });
  expect(found.unstopped).toBeGreaterThan(0);
});
