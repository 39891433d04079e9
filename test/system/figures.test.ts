import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { run } from 'performative';
import { estimate } from 'performative/analysis';
import { election } from 'performative/scenarios';
import { expect, test } from 'vitest';
import { performative } from '../cli/performative.ts';
import { folderWith } from '../folder.ts';

const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const rowsOf = (folder, name) => Papa.parse(read(folder, name).trim(), { header: true, dynamicTyping: true }).data;

test('one command draws greedy against lazy deployment on log axes, with bands', () => {
  const folder = folderWith({});
  const { status } = performative(
    'tournament mean-estimation --set people=500 --until 6 --replicates 2 --wait 0 --learners greedy,lazy --plot distance-to-stable --over samples --log xy --workers 1 --out a.svg --out a.csv --out a.html',
    folder,
  );
  expect(status).toBe(0);
  for (const text of ['samples (log scale)', '>greedy<', '>lazy<', 'aria-label="area"']) {
    for (const name of ['a.svg', 'a.html']) expect(read(folder, name)).toContain(text);
  }
  const greedy = rowsOf(folder, 'a.csv').filter(({ curve }) => curve === 'greedy');
  expect(greedy.map(({ x }) => x)).toEqual([0, 500, 1000, 1500, 2000, 2500, 3000]);
  expect(greedy[0].y).toBeCloseTo(25, 0);
});

test('run --replicates gives the mean and interval of the runs on its seeds', () => {
  const folder = folderWith({});
  const command = 'run election --set voters=30 --until 4 --seed 5 --replicates 3 --json --out a.csv';
  const { replicates, digest } = JSON.parse(performative(command, folder).stdout);
  const runs = replicates.seeds.map((seed) => run(election, { params: { voters: 30 }, until: 4, seed }));
  expect([runs[0].seed, runs[0].digest, new Set(replicates.seeds).size]).toEqual([5, digest, 3]);
  expect(replicates.summary.share).toEqual([estimate(runs.map((one) => one.last('share')))]);
  const { value: y, low, high } = estimate(runs.map((one) => one.at(2, 'share')));
  expect(rowsOf(folder, 'a.csv').find(({ x }) => x === 2)).toMatchObject({ y, low, high });
});

test('threshold saves what it measured, and the flip', () => {
  const folder = folderWith({});
  const command = 'threshold mean-estimation --set people=1 --set noise=0 --until 12 --vary sensitivity=0.5:1.4';
  const options = '--resolution 0.5 --replicates 8 --workers 1 --json --out a.csv';
  const { steps, flip } = JSON.parse(performative(`${command} ${options}`, folder).stdout);
  const rows = (label) => rowsOf(folder, 'a.csv').filter(({ curve }) => curve === label);
  expect(rows('measured').map(({ x, y }) => [x, y])).toEqual(steps.map(({ at, measured }) => [at, measured.value]));
  expect(rows('flip')[0].x).toBe(flip.value);
});

test('a sweep saves figures in place of a folder or inside it, and never over its own files', () => {
  const folder = folderWith({ 'points.csv': 'pull\n0\n4\n' });
  const run = (more) =>
    performative(`sweep election --set voters=20 --until 3 --replicates 2 --workers 1 ${more}`, folder);
  expect(run('--vary pull=0,4 --out figure.svg').status).toBe(0);
  expect(readdirSync(folder).sort()).toEqual(['figure.svg', 'points.csv']);
  expect(readFileSync(join(folder, 'figure.svg'), 'utf8')).toContain('aria-label="area"');

  const { points } = JSON.parse(run('--points points.csv --series --plot share --json --out d --out d/a.csv').stdout);
  const { value, low, high } = points[1].estimates.share;
  expect(readFileSync(join(folder, 'd/a.csv'), 'utf8')).toContain(
    `over time,pull=4,time,share,3,${value},${low},${high}`,
  );

  expect(run('--points points.csv --out points.csv').stderr).toContain('is an input');
  expect(run('--out e --out e/results.csv').stderr).toContain("a sweep's own file");
  expect(run('--out e --plot shar').stderr).toContain('Did you mean "share"?');
  expect(existsSync(join(folder, 'e'))).toBe(false);
});

test('the commands print one document, and save the plotted numbers', () => {
  const folder = folderWith({});
  const study = (command) =>
    JSON.parse(
      performative(
        `${command} --set people=1 --until 1 --vary mean=0:9 --samples 64 --workers 1 --json --out a.csv`,
        folder,
      ).stdout,
    );
  const saved = () => readFileSync(join(folder, 'a.csv'), 'utf8');
  expect(study('optimize mean-estimation --maximize model')).toMatchObject({
    format: 1,
    best: { params: { mean: 9 } },
  });
  expect(saved()).toContain('model by mean,best,mean,model,9,');
  const { value, low, high } = study('sobol mean-estimation --measure model').indices.mean.total;
  expect(saved()).toContain(`total,share of variance,,${value},mean,${low},${high}`);
});
